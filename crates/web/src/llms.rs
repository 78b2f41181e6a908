//! `/llms.txt`: what a language model needs to write and enter a warrior, cut from the manual.

use std::sync::LazyLock;

use askama::Template;
use axum::routing::get;
use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use utoipa_axum::router::OpenApiRouter;

use crate::{Limits, app::App, http::Error};

const RULES: &str = include_str!("../../../docs/rules.md");
const ENTERING: &str = include_str!("../../../docs/entering.md");
const REDCODE: &str = include_str!("../../../docs/redcode.md");
const FORECAST: &str = include_str!("../../../docs/forecast.md");
const API: &str = include_str!("../../../docs/api.md");
const SIDE_HILLS: &str = include_str!("../../../docs/side-hills.md");

/// The address in the manual's examples.
const EXAMPLE_URL: &str = "http://127.0.0.1:8080";

/// Each part's title, whether only the DynaHill needs it, and its chapters' sections.
type Part = (&'static str, bool, &'static [(&'static str, &'static [&'static str])]);

const PARTS: [Part; 5] = [
    (
        "Redcode in brief",
        false,
        &[
            (ENTERING, &["A first warrior"]),
            (REDCODE, &["Instructions", "What they do", "Expressions", "EQU and FOR", "ICWS '88"]),
        ],
    ),
    (
        "The rules of the DynaHill",
        true,
        &[
            (RULES, &["Categories", "Bouts", "Runs", "The queue, founding, seeds and reruns"]),
            (ENTERING, &["What a source needs"]),
        ],
    ),
    ("The rules of side hills", false, &[(SIDE_HILLS, &["Presets", "Matches and scores"])]),
    (
        "Trying and entering a warrior on the DynaHill",
        true,
        &[
            (API, &["Checking a warrior", "Challenges and forecasts"]),
            (FORECAST, &["Forecasts"]),
            (API, &["Entering a warrior"]),
        ],
    ),
    ("Side hills and errors in the API", false, &[(API, &["Side hills", "Errors"])]),
];

static WITH_DYNAHILL: LazyLock<String> = LazyLock::new(|| manual(true));
static SIDE_HILLS_ONLY: LazyLock<String> = LazyLock::new(|| manual(false));

#[derive(Template)]
#[template(path = "llms.txt")]
struct Guide<'a> {
    url: &'a str,
    has_dynahill: bool,
    rules: hill::Rules,
    limits: &'a Limits,
    interval: Option<String>,
    manual: String,
}

pub fn routes() -> OpenApiRouter<App> {
    OpenApiRouter::new().route("/llms.txt", get(guide))
}

async fn guide(app: App) -> Result<String, Error> {
    let (settings, url) = (app.tournament.settings(), &*app.settings.public_url);
    let has_dynahill = !settings.side_hills_only;
    let manual = if has_dynahill { &WITH_DYNAHILL } else { &SIDE_HILLS_ONLY };
    let (rules, interval) = (settings.rules, settings.interval.map(tournament::in_words));
    let manual = manual.replace(EXAMPLE_URL, url);
    let limits = &app.settings.limits;
    Guide { url, has_dynahill, rules, limits, interval, manual }.render().map_err(Error::fault)
}

fn manual(has_dynahill: bool) -> String {
    let mut text = String::new();
    for (title, _, chapters) in PARTS.iter().filter(|part| has_dynahill || !part.1) {
        text += &format!("## {title}\n\n");
        for (chapter, headings) in *chapters {
            text.extend(headings.iter().map(|heading| excerpt(chapter, heading)));
        }
    }
    text
}

/// A section with its subsections, each one level lower, and with its links as plain words.
fn excerpt(chapter: &str, heading: &str) -> String {
    let start = chapter.find(&format!("\n## {heading}\n")).map_or(chapter.len(), |at| at + 1);
    let section = &chapter[start..];
    let (mut text, mut copied, mut end) = (String::new(), 0, section.len());
    for (event, span) in Parser::new_ext(section, Options::ENABLE_TABLES).into_offset_iter() {
        let Event::Start(tag) = event else { continue };
        let (replaced, words) = match tag {
            Tag::Heading { level: HeadingLevel::H2, .. } if span.start > 0 => {
                end = span.start;
                break;
            }
            Tag::Heading { .. } => (span.start..span.start, "#"),
            Tag::Link { .. } => {
                let link = &section[span.clone()];
                (span, link[1..].rsplit_once("](").map_or(link, |(words, _)| words))
            }
            _ => continue,
        };
        text.extend([&section[copied..replaced.start], words]);
        copied = replaced.end;
    }
    format!("{text}{}\n\n", section[copied..end].trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_section_is_still_in_the_manual() {
        for (chapter, headings) in PARTS.iter().flat_map(|part| part.2) {
            for heading in *headings {
                let text = excerpt(chapter, heading);
                assert!(text.starts_with(&format!("### {heading}\n")), "{heading}");
                assert!(!text.contains(".md") && !text.contains("]("), "{text}");
            }
        }
    }

    #[test]
    fn an_excerpt_has_its_subsections_and_no_links() {
        let chapter =
            "# A\n\n## B\n\nSee [the `x`](c.md#d).\n\n### C\n\n```sh\n## no\n```\n\n## D\n\nE\n";
        assert_eq!(
            excerpt(chapter, "B"),
            "### B\n\nSee the `x`.\n\n#### C\n\n```sh\n## no\n```\n\n"
        );
    }
}
