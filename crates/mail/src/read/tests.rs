//! What one message may hold, from just inside each limit and just outside.

use super::{Content, Excess, Letter, Message, Requests};

const HEAD: &str = "From: author@example.org\nSubject: DynaHill\n";

/// A valid entry. Each `step` gives other code.
fn warrior(step: usize) -> String {
    format!(";redcode-94\n;name Same\n;author Test Author\n;assert 1\nmov 0, {step}\nend\n")
}

fn letter(raw: &str) -> Letter {
    Message::read(raw.as_bytes(), &[]).0.unwrap()
}

fn requests(raw: &str) -> Result<Requests, Excess> {
    match letter(raw).content {
        Content::Requests(requests) => Ok(*requests),
        Content::Excess(excess) => Err(excess),
        Content::WrongSubject => panic!("the subject was not read"),
    }
}

fn warriors(raw: String) -> Result<usize, Excess> {
    requests(&raw).map(|requests| requests.warriors.len())
}

#[test]
fn a_message_has_2_mib() {
    let start = format!("{HEAD}\n{}-- \n", warrior(1));
    let sized = |size: usize| start.clone() + &"x".repeat(size - start.len());
    assert_eq!([2 << 20, (2 << 20) + 1].map(sized).map(warriors), [Ok(1), Err(Excess::Bytes)]);
}

#[test]
fn a_message_has_100_parts_nested_12_deep() {
    let parts = |count: usize| {
        let others = "--b\n\nx\n".repeat(count - 1);
        format!("{HEAD}Content-Type: multipart/mixed; boundary=b\n\n{others}--b\n\n{}", warrior(1))
    };
    assert_eq!([100, 101].map(parts).map(warriors), [Ok(1), Err(Excess::Parts)]);
    let forward = format!("{HEAD}Content-Type: message/rfc822\n\n");
    let nested = |depth| format!("{}{HEAD}\n{}", forward.repeat(depth), warrior(1));
    assert_eq!([12, 13].map(nested).map(warriors), [Ok(1), Err(Excess::Parts)]);
}

#[test]
fn headers_are_read_up_to_128_kib() {
    let has_subject = |size: usize| {
        let (first, last) = ("From: author@example.org\nX-Filler: ", "\nSubject: DynaHill\n");
        let filler = "x".repeat(size - first.len() - last.len());
        matches!(letter(&format!("{first}{filler}{last}\n;help")).content, Content::Requests(_))
    };
    assert_eq!([128 << 10, (128 << 10) + 2].map(has_subject), [true, false]);
}

#[test]
fn the_headers_of_all_parts_have_256_kib() {
    let head = format!("{HEAD}Content-Type: multipart/mixed; boundary=b\n\n");
    let part = |size: usize| format!("--b\nX: {}\n\n{}", "x".repeat(size - 5), warrior(1));
    let sized =
        |size: usize| head.clone() + &part(128 << 10) + &part(size - (128 << 10) - head.len());
    assert_eq!(
        [256 << 10, (256 << 10) + 1].map(sized).map(warriors),
        [Ok(1), Err(Excess::Headers)]
    );
}

#[test]
fn an_answer_repeats_200_characters_of_the_subject() {
    let subject = |length: usize| format!("DynaHill{}", "x".repeat(length - 8));
    for length in [200, 201] {
        let raw = format!("From: author@example.org\nSubject: {}\n\n;help", subject(length));
        assert_eq!(letter(&raw).head.thread.subject, subject(200));
    }
}

#[test]
fn a_kill_is_tried_with_4_secrets() {
    let is_last_tried = |count| {
        let secrets: String = (1..=count).map(|n| format!(";password p{n}\n")).collect();
        let requests = requests(&format!("{HEAD}\n;kill Old\n{secrets}")).unwrap();
        requests.kills[0].secrets.contains(&format!("p{count}"))
    };
    assert_eq!([4, 5].map(is_last_tried), [true, false]);
}
