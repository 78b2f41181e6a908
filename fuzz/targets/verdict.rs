//! What must hold of any verdict on an entry, however the entry came.

use hill::entry::{self, Check, Entry, MAX_NAME_CHARS, Problem, Supplied};

pub fn examine(check: &Check) {
    assert_eq!(check.entry.is_none(), check.problems.iter().any(Problem::is_error));
    assert_eq!(check.render("a.red").is_empty(), check.problems.is_empty());
    check.problems.iter().for_each(|problem| points_into(&check.text, problem));
    let mut shown = redcode::directives(&check.text);
    assert!(shown.all(|line| !line.is("password") || line.value.is_empty()), "a password is shown");
    if let Some(entry) = &check.entry {
        is_fit_to_publish(entry);
    }
}

pub fn points_into(text: &str, problem: &Problem) {
    let Some(span) = problem.span.clone() else { return };
    assert!(text.get(span.clone()).is_some(), "{problem:?}");
    let line = text[..span.start].matches('\n').count() + 1;
    assert_eq!(problem.line, Some(line as u32), "{problem:?}");
}

fn is_fit_to_publish(entry: &Entry) {
    let Entry { source, name, author, .. } = entry;
    for line in [name, author] {
        assert!((1..=MAX_NAME_CHARS).contains(&line.chars().count()), "{line:?}");
        assert!(!line.contains(char::is_control), "{line:?}");
    }
    // PostgreSQL refuses a NUL.
    assert!(!source.contains('\0'), "{source:?}");
    let downloaded = redcode::decode(source.as_bytes());
    assert!(!redcode::directives(&downloaded).any(|line| line.is("password")), "{source:?}");

    // Decoding and added lines may take a source past the limit.
    if source.len() <= entry::MAX_SOURCE_BYTES {
        let check = entry::check(source.as_bytes(), &Supplied::default());
        let Some(again) = &check.entry else { panic!("{source:?}\n{}", check.render("published")) };
        let facts = |it: &Entry| (it.category, it.warrior.clone(), it.nano.clone());
        assert_eq!(facts(again), facts(entry), "{source:?}");
        assert_eq!((&again.name, &again.author), (name, author), "{source:?}");
    }
}
