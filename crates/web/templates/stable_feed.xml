<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>The stable of {{ name }} on the DynaHill</title>
<id>{{ own_address }}</id>
<link rel="self" href="{{ own_address }}"/>
<link href="{{ page }}"/>
<author><name>DynaHill</name></author>
<updated>{{ updated.to_rfc3339() }}</updated>
{% for entry in entries -%}
<entry>
<title>Run {{ entry.run.run }}: {{ entry.results[0].warrior.name }} is at rank {{ entry.results[0].step.next_rank }}{% if !entry.honours.is_empty() %}, and the stable won {{ crate::text::count(entry.honours.len(), "honour") }}{% endif %}</title>
<id>{{ own_address }}#run-{{ entry.run.run }}</id>
<link href="{{ page }}"/>
<updated>{{ entry.run.finished_at.to_rfc3339() }}</updated>
<content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><ul>
{% for honour in entry.honours -%}
{% let words = crate::honours::words(honour.kind) -%}
<li><a href="{{ site }}/warriors/{{ honour.warrior.id }}">{{ honour.warrior.name }}</a>: {{ words.sumo }} ({{ words.plain }}), in {{ honour.segment }}</li>
{% endfor -%}
{% for one in entry.results -%}
<li><a href="{{ site }}/warriors/{{ one.warrior.id }}?run={{ one.step.run }}">{{ one.warrior.name }}</a> went {{ one.step.wins }}–{{ 15 - one.step.wins }} in {{ one.step.segment }}, from rank {{ one.step.rank }} to {{ one.step.next_rank }}</li>
{% endfor -%}
</ul></div></content>
</entry>
{% endfor -%}
</feed>
