//! Replies, whose quoted warriors stay out, and forwards, whose warriors are entered.

use hill::entry::{self, Supplied};
use mail::Message;

const HEADERS: &str = include_str!("layouts/headers.txt");
const ATTRIBUTIONS: &str = include_str!("layouts/attributions.txt");
const ANNOUNCEMENTS: &str = include_str!("layouts/announcements.txt");

const OUTLOOK: &str =
    "From: An Author <author@example.org>\nSent: 2 March 2026 09:15\nTo: A Friend\n";

/// Neither has an END, so that whatever follows would be read as code.
const OWN: &str = ";redcode-94\n;name Own\n;author An Author\n;assert 1\n\
    top: spl #2364, <-3\nloop: mov top, @top\n djn.f loop, <top\n";
const EARLIER: &str =
    ";redcode-94\n;name Earlier\n;author An Author\n;assert 1\n spl 2\n mov 0, 1\n";

/// Each layout's prefixes and lines.
fn layouts(file: &str) -> impl Iterator<Item = (Vec<&str>, &str)> {
    let layouts = file.split("\n%% ").skip(1).map(|layout| layout.split_once('\n').unwrap());
    layouts.map(|(prefixes, lines)| (prefixes.split(" | ").collect(), lines))
}

fn marked(mark: &str, text: &str) -> String {
    text.lines().map(|line| format!("{mark}{line}").trim_end().to_owned() + "\n").collect()
}

fn as_html(text: &str) -> String {
    let escaped = text.replace('<', "&lt;").replace('>', "&gt;").replace("  ", "&nbsp;&nbsp;");
    escaped.lines().flat_map(|line| ["<div>", line, "<br></div>"]).collect()
}

fn mail(prefix: &str, kind: &str, body: &str) -> String {
    let subject = if prefix.is_empty() { String::new() } else { format!("{prefix}: ") };
    format!("From: author@example.org\nSubject: {subject}DynaHill\nContent-Type: {kind}\n\n{body}")
}

/// The mail enters exactly these warriors, each whole and with nothing added.
#[track_caller]
fn assert_mail_enters(mail: &str, warriors: &[&str]) {
    let lines = |check: &entry::Check| {
        let source = check.entry.as_ref().map_or("refused", |entry| &entry.source);
        source.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let expected = warriors.iter().map(|it| entry::check(it.as_bytes(), &Supplied::default()));
    let message = Message::read(mail.as_bytes(), &[]);
    assert_eq!(
        message.checks().iter().map(|it| lines(it)).collect::<Vec<_>>(),
        expected.map(|check| lines(&check)).collect::<Vec<_>>(),
        "\n{mail}"
    );
}

/// The same for a text, sent plain, flowed and as HTML.
#[track_caller]
fn assert_enters(prefix: &str, text: &str, warriors: &[&str]) {
    assert_mail_enters(&mail(prefix, "text/plain", text), warriors);
    assert_mail_enters(&mail(prefix, "text/plain; format=flowed", text), warriors);
    assert_mail_enters(&mail(prefix, "text/html", &as_html(text)), warriors);
}

#[test]
fn a_reply_enters_only_the_senders_warrior() {
    for (prefixes, opening) in layouts(HEADERS).chain(layouts(ATTRIBUTIONS)) {
        for (gap, mark) in [("\n", ""), ("", ""), ("\n", "    "), ("\n", "\t"), ("", "> ")] {
            let quoted = marked(mark, &format!("Hello,\n\n{EARLIER}"));
            assert_enters(prefixes[0], &format!("{OWN}{gap}{opening}\n{quoted}"), &[OWN]);
        }
    }
}

#[test]
fn a_reply_without_a_warrior_enters_none() {
    for (prefixes, opening) in layouts(HEADERS).chain(layouts(ATTRIBUTIONS)) {
        for words in ["", "Thanks!\n\n"] {
            let earlier = format!("{opening}\n{EARLIER}");
            assert_enters(prefixes[0], &format!("{words}{earlier}"), &[]);
            assert_enters(prefixes[0], &format!("{words}{}", marked("> ", &earlier)), &[]);
        }
    }
}

#[test]
fn a_reply_in_an_unknown_language_enters_only_the_senders_warrior() {
    for (_, opening) in layouts(HEADERS).chain(layouts(ATTRIBUTIONS)) {
        assert_enters("Xy", &format!("{OWN}\n{opening}\n{EARLIER}"), &[OWN]);
        assert_enters("Xy", &format!("Thanks!\n\n{opening}\n{EARLIER}"), &[]);
    }
}

#[test]
fn a_header_block_needs_no_prefix_in_the_subject() {
    for (_, opening) in layouts(HEADERS) {
        assert_enters("", &format!("{OWN}\n{opening}\n{EARLIER}"), &[OWN]);
    }
}

#[test]
fn a_warrior_under_a_marked_quotation_is_the_senders() {
    for mark in ["> ", "    "] {
        let quoted = marked(mark, EARLIER);
        let text = format!("Am 02.03.26 um 09:15 schrieb An Author:\n\n{quoted}\n{OWN}");
        assert_enters("Re", &text, &[OWN]);
    }
}

#[test]
fn an_indented_warrior_under_a_bare_name_is_quoted_in_a_reply() {
    let text = format!("{OWN}\nAn Author schrieb:\n\n{}", marked("    ", EARLIER));
    assert_enters("Re", &text, &[OWN]);
}

#[test]
fn a_forward_enters_its_warrior() {
    for (prefixes, opening) in layouts(HEADERS).chain(layouts(ANNOUNCEMENTS)) {
        let (prefix, earlier) =
            (prefixes.last().unwrap(), format!("{opening}\nHello,\n\n{EARLIER}"));
        for words in ["", "Please enter this.\n\n", "-- \nAn Author\n\n"] {
            assert_enters(prefix, &format!("{words}{earlier}"), &[EARLIER]);
            assert_enters(prefix, &format!("{words}{}", marked("> ", &earlier)), &[EARLIER]);
        }
        assert_enters(prefix, &format!("{OWN}\n{earlier}"), &[OWN, EARLIER]);
    }
}

#[test]
fn an_announced_forward_needs_no_prefix_in_the_subject() {
    for (_, opening) in layouts(ANNOUNCEMENTS) {
        let earlier = format!("{opening}\n{EARLIER}");
        assert_enters("", &format!("See below.\n\n{earlier}"), &[EARLIER]);
        assert_enters("", &format!("See below.\n\n{}", marked("> ", &earlier)), &[EARLIER]);
    }
}

#[test]
fn the_announcement_may_stand_above_the_marks() {
    let earlier = marked("> ", &format!("{OUTLOOK}\n{EARLIER}"));
    assert_enters("", &format!("See below.\n\nBegin forwarded message:\n\n{earlier}"), &[EARLIER]);
}

#[test]
fn the_headers_may_stand_above_the_marks() {
    assert_enters("Fwd", &format!("{OUTLOOK}\n{}", marked("> ", EARLIER)), &[EARLIER]);
}

#[test]
fn a_mail_that_is_nothing_but_an_earlier_one_is_a_forward_in_any_language() {
    let text = format!("{OUTLOOK}\n{EARLIER}");
    assert_enters("Xy", &text, &[EARLIER]);
    let threaded = format!("In-Reply-To: <a@example.org>\n{}", mail("Xy", "text/plain", &text));
    assert_mail_enters(&threaded, &[]);
}

#[test]
fn what_a_forwarded_reply_quotes_stays_out() {
    let marks = format!("On 2 Mar 2026, at 09:00, A Friend wrote:\n{}", marked("> ", EARLIER));
    for quotation in [format!("{OUTLOOK}\n{EARLIER}"), marks] {
        for above in [OWN, "Thanks!\n", ""] {
            let reply = format!("{OUTLOOK}Subject: Re: A draft\n\n{above}\n{quotation}");
            let expected = if above == OWN { &[OWN][..] } else { &[] };
            assert_enters("Fwd", &reply, expected);
            assert_enters("Fwd", &marked("> ", &reply), expected);
        }
    }
}

#[test]
fn a_forward_of_a_forward_is_entered() {
    let text = format!("{OUTLOOK}Subject: WG: A draft\n\nSee below.\n\n{OUTLOOK}\n{EARLIER}");
    assert_enters("FW", &text, &[EARLIER]);
}

#[test]
fn a_reply_to_a_forward_enters_nothing() {
    for (_, opening) in layouts(ANNOUNCEMENTS) {
        let forward = format!("{opening}\n{EARLIER}");
        assert_enters("Re: Fwd", &marked("> ", &forward), &[]);
        assert_enters("Xy: Fwd", &format!("Thanks!\n\n{OUTLOOK}\n{forward}"), &[]);
    }
}

#[test]
fn html_quotations_nest() {
    let (headers, own, earlier) = (as_html(OUTLOOK), as_html(OWN), as_html(EARLIER));
    let html = format!(
        "<blockquote type=cite>Begin forwarded message:<br><br>{headers}<br>{own}\
         <blockquote type=cite>{earlier}</blockquote></blockquote>"
    );
    assert_mail_enters(&mail("Fwd", "text/html", &html), &[OWN]);
}

#[test]
fn a_header_block_may_be_a_table() {
    let html = format!(
        "{}<hr><table><tr><th>Von:</th><td>author@example.org</td></tr>\
         <tr><th><b>Datum</b>:</th><td>02.03.2026</td></tr></table>{}",
        as_html(OWN),
        as_html(EARLIER)
    );
    assert_mail_enters(&mail("AW", "text/html", &html), &[OWN]);
}

#[test]
fn a_quotation_that_only_one_form_marks_stays_out() {
    let html = format!("{}<blockquote>{}</blockquote>", as_html(OWN), as_html(EARLIER));
    let forms = format!("--b\n\n{OWN}\n{EARLIER}\n--b\nContent-Type: text/html\n\n{html}\n--b--\n");
    assert_mail_enters(&mail("Re", "multipart/alternative; boundary=b", &forms), &[OWN]);
}

fn with_attached(prefix: &str, attached: &str) -> String {
    let parts = format!("--b\n\n--b\nContent-Type: message/rfc822\n\n{attached}\n--b--\n");
    mail(prefix, "multipart/mixed; boundary=b", &parts)
}

#[test]
fn a_mail_that_is_attached_to_a_reply_stays_out() {
    assert_mail_enters(&with_attached("Re", &mail("", "text/plain", EARLIER)), &[]);
}

#[test]
fn what_an_attached_reply_quotes_stays_out() {
    let reply = mail("Re", "text/plain", &format!("{OWN}\n{OUTLOOK}\n{EARLIER}"));
    assert_mail_enters(&with_attached("Fwd", &reply), &[OWN]);
}

#[test]
fn a_warriors_own_lines_open_no_quotation() {
    for lines in [
        "from: mov 0, 1\nsent: dat 2026, 3\nto: jmp from\nsubject: dat 9, 15\n",
        "from:mov.i 0,@to\ndate:dat 2026-03-02\nto:spl@date\n",
        "from:\nsent:\nto:\n dat 0, 0\n",
        "bomb: equ dat 2026, 3\n\nfrom: bomb\ndate: bomb\nto: bomb\n",
        "i: for 2\nj: for 2\n dat i, j\nrof\nrof\n",
        "; From: author@example.org\n; Date: 2026-03-02 09:15\n;On Monday, I wrote:\n dat 0, 0\n",
        "a: dat 1 ; author@example.org\nb: dat 2 ; 2026-03-02 09:15:\n",
        "for 0\nAuthor: author@example.org\nDate: 2026-03-02 09:15\n--- Notes ---\nrof\n",
    ] {
        let warrior = format!("{OWN}{lines}");
        for prefix in ["", "Re", "Fwd"] {
            assert_enters(prefix, &format!("{warrior}\n{EARLIER}"), &[&warrior, EARLIER]);
        }
    }
}

#[test]
fn mistyped_lines_above_a_quotation_are_refused_and_not_cut_off() {
    for lines in ["a: mvo 0, 1\nb: mvo 1, 2\n", "mvo 2026, 1\n"] {
        let text = format!("{OWN}{lines}{OUTLOOK}\n{EARLIER}");
        assert_enters("Re", &text, &[&format!("{OWN}{lines}")]);
    }
}

#[test]
fn a_covering_note_opens_no_quotation() {
    for (prefix, note) in [
        ("Re", "Here is the mended one:"),
        ("Re", "My entry for 2026:"),
        ("Re", "PS: it is a stone."),
        ("", "I finished it on 2026-03-02:"),
        ("", "Please answer to author@example.org:"),
        ("", "Hello,\n\nName: Own\nKind: stone"),
        ("", "----- My warrior -----"),
    ] {
        assert_enters(prefix, &format!("{note}\n\n{OWN}"), &[OWN]);
    }
}

#[test]
fn a_signature_with_fields_is_not_taken_for_the_forwarded_mail() {
    let signature = "An Author\nPhone: 0123 456\nMail: author@example.org\n";
    for gap in ["\n", "\n________________________________\n"] {
        assert_enters("FW", &format!("{signature}{gap}{OUTLOOK}\n{EARLIER}"), &[EARLIER]);
    }
}

#[test]
fn endless_openings_and_marks_are_read() {
    for line in ["a: b\n", "a b:\n", "-- forwarded --\n", "> From: 9:15\n\n", ">>>>>>>>\n", "---\n"]
    {
        let text = format!("{OWN}end\n{}", line.repeat(20_000));
        let message = Message::read(mail("Fwd", "text/plain", &text).as_bytes(), &[]);
        assert_eq!(message.checks().len(), 1, "{line}");
    }
}

#[test]
fn a_forward_is_read_under_3_marks() {
    let under = |levels| {
        let forward =
            |text: String, _| marked("> ", &format!("{OUTLOOK}Subject: Fwd: A\n\n{text}"));
        (0..levels).fold(EARLIER.to_owned(), forward)
    };
    assert_enters("Fwd", &under(3), &[EARLIER]);
    assert_enters("Fwd", &under(4), &[]);
}

#[test]
fn a_text_may_have_200_doubtful_blocks() {
    let under = |blocks| format!("{}{OWN}", "Kind: stone\nSize: small\n\n\n\n\n".repeat(blocks));
    assert_enters("", &under(200), &[OWN]);
    assert_enters("", &under(201), &[]);
}

#[test]
fn a_test_holds_below_lines_that_look_like_an_opening() {
    for lines in [
        "Question: is it good?\nNote: do not enter it",
        "Sent 2026-03-02 14:30 from me@example.org",
    ] {
        for end in ["", "end\n"] {
            let text = mail("", "text/plain", &format!("{OWN}{end}{lines}\n;test\n"));
            let message = Message::read(text.as_bytes(), &[]);
            assert!(message.checks()[0].test, "{text}");
        }
    }
}

#[test]
fn a_warrior_is_never_cut_at_its_own_labels_or_notes() {
    let notes = "Changed: 2026-01-01 12:00\nBy: me\n";
    for middle in [
        "boot:   ; entry point\nagain:  ; main loop\n; every 4th cell\n".to_owned(),
        format!("notes for 0\n{notes}rof\n"),
        format!("for 0\nfor 2\ndat 0\nrof\n{notes}rof\n"),
    ] {
        let warrior = format!("{OWN}{middle} add #4, 3\n jmp -1\n");
        for prefix in ["", "Re"] {
            assert_enters(prefix, &warrior, &[&warrior]);
        }
    }
}

#[test]
fn a_wrapped_comment_that_looks_like_an_attribution_is_refused_and_not_cut() {
    let text = format!("{OWN}; as was said by\nme@example.org at 14:30 in the forum\n add #4, 3\n");
    let message = Message::read(mail("", "text/plain", &text).as_bytes(), &[]);
    assert!(message.checks()[0].entry.is_none());
}

#[test]
fn a_new_mails_own_notes_hide_no_warrior() {
    for notes in ["Type: stone\nScore vs Dwarf: 60:40\n", "Name: Me\nHill: DynaHill\nType: stone\n"]
    {
        assert_enters("", &format!("Hello!\n\n{notes}\n{OWN}"), &[OWN]);
    }
}

#[test]
fn a_reply_leaves_out_what_is_below_a_bare_rule_or_fields_without_colons() {
    for opening in ["________________", "02.03.2026 10:15\n\nAn\nhill@example.org\nThema\nDynaHill"]
    {
        assert_enters("Re", &format!("{OWN}\n{opening}\n\n{EARLIER}"), &[OWN]);
    }
}

#[test]
fn a_new_mails_indent_in_html_does_not_hide_its_plain_warrior() {
    let html = format!("<blockquote>{}</blockquote>", as_html(OWN));
    let body = format!(
        "--cut\nContent-Type: text/plain\n\n{OWN}\n--cut\nContent-Type: text/html\n\n{html}\n--cut--\n"
    );
    assert_mail_enters(&mail("", "multipart/alternative; boundary=cut", &body), &[OWN]);
}

#[test]
fn a_reply_leaves_out_a_second_warrior_below_words_and_a_colon() {
    for line in ["An Author schrieb:", "作者 写道："] {
        let text = format!("My new one:\n\n{OWN}\n{line}\n\nHello,\n{EARLIER}");
        assert_enters("Re", &text, &[OWN]);
    }
}
