use hill::{
    Category,
    entry::{self, Check, Supplied},
};

fn check(category: Category, author: &str, length: u32) -> Check {
    let source = format!(";redcode-{category}\n;name N\n;assert 1\nfor {length}\njmp 0\nrof\n");
    entry::check(
        source.as_bytes(),
        &Supplied { author: Some(author.into()), ..Supplied::default() },
    )
}

#[track_caller]
fn assert_refused(check: Check, words: &str) {
    assert!(check.entry.is_none() && check.render("").contains(words), "{}", check.render(""));
}

#[test]
fn a_warrior_has_200_instructions_and_a_nano_5() {
    for category in Category::ALL {
        let most = if category == Category::Nano { 5 } else { 200 };
        assert!(check(category, "A", most).entry.is_some(), "{category}");
        assert_refused(check(category, "A", most + 1), &format!("the limit is {most}"));
    }
}

#[test]
fn over_100_instructions_draw_a_warning_of_exmars() {
    assert_eq!(
        [100, 101].map(|length| check(Category::Draft94, "A", length).problems.len()),
        [0, 1]
    );
}

#[test]
fn an_author_has_100_characters_and_an_imports_name_is_cut_there() {
    let (most, more) = ("龍".repeat(100), "龍".repeat(101));
    assert_eq!(check(Category::Draft94, &most, 1).entry.unwrap().author, most);
    assert_refused(check(Category::Draft94, &more, 1), "101 characters, but the limit is 100");
    for name in [&most, &more] {
        assert_eq!(entry::import(b";redcode\njmp 0", name, None).entry.unwrap().name, most);
    }
}
