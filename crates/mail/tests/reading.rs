//! Messages as mail programs write them.

use std::{fs, path::Path};

use hill::entry::{self, Supplied};
use mail::Message;

const HEAD: &str = "From: Test Author <author@example.org>\nSubject: DynaHill\n";
/// It has no END, so that whatever follows it would be read as code.
const PEBBLE: &str = ";redcode-94\n;name Pebble\n;author Test Author\n;assert 1\n\
    top spl #2364, <-3\nloop mov bomb, @aim\naim add #2364, loop\n djn.f loop, <top\nbomb dat >-1, >1\n";

fn read(message: &[u8]) -> Message {
    Message::read(message, &["hill@example.org".parse().unwrap()])
}

fn md5s(message: &Message) -> Vec<&str> {
    message.checks().iter().map(|it| it.entry.as_ref().map_or("refused", |it| &it.md5)).collect()
}

fn is_answered(message: &Message) -> bool {
    serde_json::to_value(message).unwrap()["reply"] == true
}

fn typed(kind: &str, body: &str) -> String {
    format!("{HEAD}Content-Type: {kind}\n\n{body}")
}

fn plain(body: &str) -> String {
    typed("text/plain", body)
}

fn parts(kind: &str, parts: &[(&str, &str)]) -> String {
    let each = parts.iter().map(|(kind, body)| format!("--b\nContent-Type: {kind}\n\n{body}\n"));
    typed(&format!("multipart/{kind}; boundary=b"), &(each.collect::<String>() + "--b--\n"))
}

fn html(before: &str, after: &str) -> String {
    let escaped = PEBBLE.replace('<', "&lt;").replace('>', "&gt;");
    escaped.lines().flat_map(|line| [before, line, after]).collect()
}

/// The message yields Pebble, once, and publishes nothing else. So it does with CRLF.
#[track_caller]
fn yields_pebble(message: &str) {
    let expected = entry::check(PEBBLE.as_bytes(), &Supplied::default()).entry.unwrap();
    for form in [message.to_owned(), message.replace('\n', "\r\n")] {
        let read = read(form.as_bytes());
        assert_eq!(
            md5s(&read),
            [&expected.md5],
            "{message}\n{:?}",
            read.checks().first().map(|it| &it.check)
        );
        let source = &read.checks()[0].entry.as_ref().unwrap().source;
        assert!(source.ends_with(">1\n"), "{source}");
    }
}

#[test]
fn the_samples_get_their_verdicts() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
    for case in include_str!("samples/expected.tsv").lines().skip(1) {
        let [file, expected, reply] = case.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{case}")
        };
        let message = read(&fs::read(folder.join(file)).unwrap());
        assert_eq!(md5s(&message).join(" "), expected.trim_matches('-'), "{file}");
        assert_eq!(is_answered(&message), reply == "yes", "{file}");
    }
}

#[test]
fn what_follows_a_warrior_is_no_part_of_it() {
    let other = PEBBLE.replace("2364", "7");
    for tail in [
        "\nBest regards,\nBob\n".to_owned(),
        "\nBob\n".to_owned(),
        "\nThanks for running the hill!\n".to_owned(),
        "Sent from my iPhone\n".to_owned(),
        format!("-- \nBob\n{other}"),
        "_______________________________\nA list's footer\nhttps://example.org/\n".to_owned(),
        format!("\nOn Monday, Bob wrote:\n{}", other.replace('\n', "\n> ").replacen(';', "> ;", 1)),
        format!("\nOn Monday, Bob wrote:\n\n{other}"),
        format!("\n-----Original Message-----\nFrom: Bob\n\n{other}"),
        format!("\n________________________________\nFrom: Bob\nSent: Monday\n\n{other}"),
        format!("\nVon: Bob\nGesendet: Montag\n\n{other}"),
    ] {
        yields_pebble(&plain(&format!("Hello,\n\n{PEBBLE}{tail}")));
    }
}

#[test]
fn a_mistyped_last_line_is_refused_and_not_taken_for_a_signature() {
    for line in ["\nmvo 0, 1", "\nlast mvo #1, @aim", "mvo nowhere, 1", "\nmov nowhere, 1"] {
        assert_eq!(
            md5s(&read(plain(&format!("{PEBBLE}{line}\n")).as_bytes())),
            ["refused"],
            "{line}"
        );
    }
}

#[test]
fn flowed_text_is_joined_and_unstuffed() {
    let flowed =
        |parameters, body: &str| typed(&format!("text/plain; format=flowed{parameters}"), body);
    yields_pebble(&flowed("; DelSp=Yes", &PEBBLE.replace("#2364, loop", "#23 \n64, loop")));
    yields_pebble(&flowed("", &PEBBLE.replace(">-1, >1", ">-1, \n >1")));
    yields_pebble(&flowed("", &PEBBLE.replace('\n', " \n")));
}

#[test]
fn html_is_read_as_it_was_seen() {
    let quoted =
        format!("<blockquote type=cite>{}</blockquote>", html("", "<br>").replace("2364", "7"));
    for body in [
        html("", "<br/>\n").replace(' ', "&nbsp;"),
        html("<p class=MsoNormal><span\nlang=EN>", "<o:p></o:p></span></p>\n").replace(" #", "\n#"),
        format!("<head><style>p {{}}</style></head><!-- <b> --><pre>{}</pre>", html("", "\n")),
        format!("<div style=\"white-space: pre-wrap\">{}</div>", html("", "\n")),
        html("<div>", "</div>") + &quoted,
    ] {
        yields_pebble(&typed("text/html", &body));
    }
}

#[test]
fn a_wrapped_comment_is_pointed_out_unless_a_whole_copy_came_too() {
    let comment = ";strategy A small stone that keeps splitting while it throws all of its";
    let wrapped = PEBBLE.replace(";assert", &format!("{comment}\nbombs, so it lasts.\n;assert"));
    let message = read(plain(&wrapped).as_bytes());
    assert!(message.checks()[0].render("warrior").contains("wrapped by a mail program"));
    yields_pebble(&parts(
        "alternative",
        &[("text/plain", &wrapped), ("text/html", &html("", "<br>"))],
    ));
    let whole = wrapped.replace("its\n", "its ");
    yields_pebble(&parts("mixed", &[("text/plain", &wrapped), ("text/plain; name=a.red", &whole)]));
}

#[test]
fn files_forwards_and_signed_mail_are_opened() {
    let file = "application/octet-stream; name=pebble.red";
    yields_pebble(&parts(
        "mixed",
        &[("text/plain", "Attached."), (file, &PEBBLE.replace('\n', "\r"))],
    ));
    yields_pebble(&parts("mixed", &[("message/rfc822", &plain(PEBBLE))]));
    yields_pebble(&parts("signed", &[("text/plain", PEBBLE), ("application/pgp-signature", "x")]));
    let header = "From: Bob\nDate: Monday\nSubject: Stone";
    yields_pebble(&plain(&format!("------ Forwarded message ------\n{header}\n\n{PEBBLE}")));
    let outlook = plain(&format!("-----Original Message-----\n{header}\n\n{PEBBLE}"));
    yields_pebble(&outlook.replace("DynaHill", "FW: DynaHill"));
    yields_pebble(&plain(&format!(
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA256\n\n{PEBBLE}- -- \nBob\n\
         -----BEGIN PGP SIGNATURE-----\n\niQEz\n-----END PGP SIGNATURE-----\n"
    )));
    yields_pebble(&format!("From author@example.org Mon Dec  1 10:00:00 2026\n{}", plain(PEBBLE)));
    yields_pebble(&plain(PEBBLE).replace("DynaHill", "=?utf-8?b?RHluYQ==?=\n =?utf-8?q?Hill?="));

    let utf16 =
        format!("\u{feff}{PEBBLE}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let escaped: String = utf16.iter().map(|byte| format!("={byte:02X}=\n")).collect();
    yields_pebble(&typed(
        "text/plain; name=a.red\nContent-Transfer-Encoding: quoted-printable",
        &escaped,
    ));
}

#[test]
fn what_was_not_encoded_does_not_spoil_what_was() {
    let encoded = |encoding, body: &str| {
        typed(&format!("text/plain\nContent-Transfer-Encoding: {encoding}"), body)
    };
    let by_hand = PEBBLE.replace("assert 1", "assert CORESIZE==8000").replace("#2364", "#23=\n64");
    yields_pebble(&encoded("quoted-printable", &by_hand));
    let message = read(encoded("base64", "O3JlZGNvZGUKbW92IDAsIDEK\n____\nA footer\n").as_bytes());
    assert_eq!(message.checks()[0].text, ";redcode\nmov 0, 1\n");
}

#[test]
fn a_boundary_may_begin_with_that_of_its_parent() {
    let other = PEBBLE.replace("2364", "3044");
    let forms = format!(
        "--b.ALT\n\n{PEBBLE}\n--b.ALT\nContent-Type: text/html\n\n<pre>{other}</pre>\n--b.ALT--\n"
    );
    yields_pebble(&parts("mixed", &[("multipart/alternative; boundary=b.ALT", &forms)]));
}

/// The source that is published from a message's only warrior.
fn source(message: &[u8]) -> String {
    read(message).checks()[0].entry.as_ref().unwrap().source.clone()
}

#[test]
fn a_boundary_in_the_middle_of_a_line_is_text() {
    let warrior = PEBBLE.replace("\nloop", " ; imp --bomber\nloop");
    let message = parts("mixed", &[("text/plain", &warrior)]);
    assert_eq!(source(message.as_bytes()).trim(), warrior.trim());
}

#[test]
fn a_footer_of_plain_words_is_not_read_as_base64() {
    // No padding marks the end of this one.
    let encoded =
        "O3JlZGNvZGUtOTQKO25hbWUgSW1wCjthdXRob3IgQS4gSy4gRGV3ZG5leQo7YXNzZXJ0IDEKbW92IDAsIDEK";
    let kind = "text/plain\nContent-Transfer-Encoding: base64";
    let message = typed(kind, &format!("{encoded}\n\nSent from my phone\n"));
    let imp = ";redcode-94\n;name Imp\n;author A. K. Dewdney\n;assert 1\nmov 0, 1";
    assert_eq!(source(message.as_bytes()).trim(), imp);
}

#[test]
fn base64_without_its_padding_loses_no_byte() {
    let encoded =
        "O3JlZGNvZGUtOTQKO25hbWUgSW1wCjthdXRob3IgQS4gSy4gRGV3ZG5leQo7YXNzZXJ0IDEKbW92IDAsIDI2Njc";
    let message = typed("text/plain\nContent-Transfer-Encoding: base64", encoded);
    assert_eq!(source(message.as_bytes()).lines().last(), Some("mov 0, 2667"));
}

#[test]
fn what_quoted_printable_left_unescaped_stands_for_itself() {
    let kind = "text/plain; charset=utf-8\nContent-Transfer-Encoding: quoted-printable";
    for (sent, meant) in [
        (";assert MAXLENGTH >= 80", ";assert MAXLENGTH >= 80"),
        (";assert CORESIZE==8000 =\n&& 1", ";assert CORESIZE==8000 && 1"),
        ("; x=1", "; x=1"),
        ("; Zürich =3D Z=C3=BCrich", "; Zürich = Zürich"),
    ] {
        let with = |line| PEBBLE.replace("top spl", &format!("{line}\ntop spl"));
        assert_eq!(source(typed(kind, &with(sent)).as_bytes()).trim(), with(meant).trim());
    }
}

#[test]
fn any_charset_is_read() {
    let kind = "text/plain; charset=koi8-r\nContent-Transfer-Encoding: quoted-printable";
    let message = read(typed(kind, &PEBBLE.replace("Pebble", "=EB=CF=D4")).as_bytes());
    assert_eq!(message.checks()[0].name.as_deref(), Some("Кот"));
}

#[test]
fn eight_warriors_are_taken_and_a_test_above_them_holds_for_all() {
    let nine: String = (1..=9).map(|step| PEBBLE.replace("2364", &step.to_string())).collect();
    let message = read(plain(&format!(";test\n{nine}")).as_bytes());
    assert_eq!(message.checks().iter().filter(|it| it.test && it.entry.is_some()).count(), 8);
}

#[test]
fn robots_lists_bounces_and_the_hill_are_not_answered() {
    for header in [
        "Auto-Submitted: auto-generated",
        "Precedence: bulk",
        "List-Id: <players.example.org>",
        "Return-Path: <>",
        "X-Loop: HILL@example.org",
        "Reply-To: hill@example.org",
        "From MAILER-DAEMON Mon Dec  1 10:00:00 2026",
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b",
    ] {
        let message = read(format!("{header}\n{HEAD}\n{PEBBLE}").as_bytes());
        assert!(!is_answered(&message) && message.checks().is_empty(), "{header}");
    }
    yields_pebble(&format!("Auto-Submitted: no\n{}", plain(PEBBLE)));
}

#[test]
fn a_damaged_or_endlessly_nested_message_is_still_read() {
    let nested = typed("message/rfc822", "").repeat(10_000) + PEBBLE;
    let message = read(nested.as_bytes());
    assert!(is_answered(&message) && message.checks().is_empty());

    let whole = parts(
        "alternative",
        &[("text/plain; format=flowed", PEBBLE), ("text/html", &html("<p>é", "</p>"))],
    );
    for at in HEAD.len()..whole.len() {
        let (before, after) = whole.as_bytes().split_at(at);
        let damage = ["\n", "\u{e9}", "<", "&", "=", "\n>"][at % 6].as_bytes();
        assert!(is_answered(&read(&[before, damage, &after[1..]].concat())), "{at}");
        assert!(is_answered(&read(before)), "{at}");
    }
}

#[test]
fn a_test_in_the_text_holds_for_the_attached_warrior() {
    let mangled = PEBBLE.replace("-94", "-94 test").replace("mov bomb,", "mov bomb,\n");
    for text in [";redcode-94 test\n", ";redcode-94\n;test\n", &mangled] {
        let mail = parts("mixed", &[("text/plain", text), ("application/octet-stream", PEBBLE)]);
        let message = read(mail.as_bytes());
        let accepted = message.checks().iter().filter(|check| check.entry.is_some());
        assert_eq!(accepted.map(|check| check.test).collect::<Vec<_>>(), [true], "{text}");
    }
}

#[test]
fn a_trailing_space_never_joins_a_command_to_a_comment() {
    let long = format!(";strategy {}\n", "word ".repeat(13));
    for secret in [";password", "; password", ";passwd"] {
        let lines = format!("{long}{secret} hunter2\n{long};test\n;assert");
        let body = PEBBLE.replace(";assert", &lines);
        let message = read(typed("text/plain; format=flowed", &body).as_bytes());
        let check = &message.checks()[0];
        assert!(
            check.test && !check.entry.as_ref().unwrap().source.contains("hunter2"),
            "{secret}"
        );
    }
}

#[test]
fn a_key_in_a_comment_that_looks_like_a_command_is_not_published() {
    let key = "0123456789abcdef".repeat(2);
    for line in [format!(";key {key}"), format!("; kill Old {key}")] {
        let source = PEBBLE.replace(";assert", &format!("{line}\n;assert"));
        let message = read(plain(&source).as_bytes());
        let check = &message.checks()[0];
        assert_eq!(check.entry.as_ref().unwrap().source, PEBBLE, "{line}");
        assert!(!check.text.contains(&key), "{line}");
    }
}

#[test]
fn the_headers_of_all_parts_share_a_limit() {
    let kind = format!("text/plain\nX-Padding: {}", "a".repeat(100_000));
    yields_pebble(&parts("mixed", &[(&*kind, PEBBLE); 2]));
    let message = read(parts("mixed", &[(&*kind, PEBBLE); 3]).as_bytes());
    assert!(is_answered(&message) && message.checks().is_empty());
}
