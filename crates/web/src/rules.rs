//! The rules page, which is made of the manual's own chapters, so that the two always agree.

use std::sync::LazyLock;

use askama::Template;
use axum::routing::get;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd, html};
use utoipa_axum::router::OpenApiRouter;

use crate::{
    app::App,
    http::{Rendered, render},
    text::slug,
};

const CHAPTERS: &str = concat!(
    include_str!("../../../docs/rules.md"),
    "\n",
    include_str!("../../../docs/entering.md")
);

const SIDE_HILLS: &str = include_str!("../../../docs/side-hills.md");

static MANUAL: LazyLock<Manual> =
    LazyLock::new(|| Manual::read(&format!("{CHAPTERS}\n{}", side_rules())));
static SIDE_MANUAL: LazyLock<Manual> = LazyLock::new(|| Manual::read(&side_rules()));

struct Manual {
    html: String,
    headings: Vec<String>,
}

#[derive(Template)]
#[template(path = "rules.html")]
struct RulesPage {
    manual: &'static Manual,
    rules: hill::Rules,
    interval: Option<String>,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/rules", get(page))
}

/// The manual's first warrior.
pub fn first_warrior() -> &'static str {
    CHAPTERS.split("```redcode\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap_or("")
}

/// The part of that chapter which is for authors, and needs no other chapter.
fn side_rules() -> String {
    let [start, end] =
        ["## Presets", "## Organising"].map(|heading| SIDE_HILLS.find(heading).unwrap_or(0));
    let introduction = "Each [side hill](/hills) is a round robin under its own pMARS settings, which its page gives.";
    format!("# Side hills\n\n{introduction}\n\n{}", &SIDE_HILLS[start..end])
}

async fn page(app: App) -> Rendered {
    let settings = app.tournament.settings();
    let interval = settings.interval.map(tournament::in_words);
    let manual = if settings.side_hills_only { &SIDE_MANUAL } else { &MANUAL };
    render(&RulesPage { manual, rules: settings.rules, interval })
}

impl Manual {
    fn read(chapters: &str) -> Self {
        let mut events = Parser::new_ext(chapters, Options::ENABLE_TABLES).peekable();
        let (mut adapted, mut headings) = (Vec::new(), Vec::new());
        while let Some(mut event) = events.next() {
            match (&mut event, events.peek()) {
                (Event::Start(Tag::Heading { id, level, .. }), Some(Event::Text(title))) => {
                    *id = Some(slug(title).into());
                    headings.extend((*level == HeadingLevel::H2).then(|| title.to_string()));
                }
                (Event::Start(Tag::Link { dest_url, .. }), _) => {
                    *dest_url = on_site(dest_url).into()
                }
                (Event::Start(Tag::Table(_)), _) => {
                    adapted.push(Event::Html("<div class=scroll>".into()))
                }
                _ => {}
            }
            let ends_table = event == Event::End(TagEnd::Table);
            adapted.push(event);
            adapted.extend(ends_table.then(|| Event::Html("</div>".into())));
        }
        let mut html = String::new();
        html::push_html(&mut html, adapted.into_iter());
        Self { html: html.replace("<pre>", "<pre class=command>"), headings }
    }
}

/// Where a link between the manual's files leads on the site.
fn on_site(link: &str) -> String {
    match link.split_once('#') {
        Some(("rules.md" | "entering.md", place)) => format!("#{place}"),
        _ if link == "api.md" => "/api".to_owned(),
        _ if link == "workbench.md" => "/workbench".to_owned(),
        _ => link.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_link_leads_somewhere_on_the_site() {
        for link in MANUAL.html.split("href=\"").skip(1).filter_map(|it| it.split('"').next()) {
            let is_here = |place| MANUAL.html.contains(&format!("id=\"{place}\""));
            assert!(
                ["/api", "/workbench", "/hills"].contains(&link)
                    || link.strip_prefix('#').is_some_and(is_here),
                "{link}"
            );
        }
    }

    #[test]
    fn the_side_hills_have_their_rules() {
        assert_eq!(SIDE_MANUAL.headings, ["Presets", "Matches and scores"]);
    }

    #[test]
    fn the_first_warrior_lacks_only_its_authors_name() {
        let remarks = |source: &str| {
            let check = hill::entry::check(source.as_bytes(), &Default::default());
            assert!(check.entry.is_some());
            check.problems.into_iter().map(|problem| problem.message).collect::<Vec<_>>()
        };
        assert_eq!(remarks(first_warrior()), ["the author is still `Your Name`"]);
        assert_eq!(remarks(&first_warrior().replace("Your Name", "Test Author")), [""; 0]);
    }
}
