<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>DynaHill's runs</title>
<id>{{ site }}/feed.xml</id>
<link rel="self" href="{{ site }}/feed.xml"/>
<link href="{{ site }}/runs"/>
<author><name>DynaHill</name></author>
<updated>{{ updated.to_rfc3339() }}</updated>
{% for run in runs -%}
<entry>
<title>Run {{ run.run }}: {{ run.king.name }} is King</title>
<id>{{ site }}/runs/{{ run.run }}</id>
<link href="{{ site }}/runs/{{ run.run }}"/>
<updated>{{ run.finished_at.to_rfc3339() }}</updated>
<summary>{{ run.king.name }} by {{ run.king.author }} stands first of {{ crate::text::count(run.warriors, "warrior") }}, after {{ crate::text::count(run.bouts, "bout") }}.</summary>
</entry>
{% endfor -%}
</feed>
