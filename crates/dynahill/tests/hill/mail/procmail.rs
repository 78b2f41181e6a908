//! The manual's recipe, run by procmail.

use std::{fs, process::Command};

use super::{answer_to, hill, letter};
use crate::support::{Hill, Process, assert_says};

/// Delivers a mail with this subject, and returns procmail's exit status.
fn procmail(hill: &Hill, subject: &str) -> Option<i32> {
    let manual = include_str!("../../../../../docs/mail.md");
    let recipe = manual.split_once("# ~/.procmailrc\n").unwrap().1.split_once("```").unwrap().0;
    let recipe = recipe.replace("/usr/bin/dynahill", env!("CARGO_BIN_EXE_dynahill"));
    let (data, inbox) = (hill.path("data"), hill.path("inbox"));
    let (data, inbox) = (data.display(), inbox.display());
    let settings = format!("DYNAHILL_CONFIG=/dev/null\nDYNAHILL_DATA={data}\n");
    hill.write("procmailrc", format!("{settings}{recipe}\n:0\n{inbox}\n"));
    hill.write("message.eml", letter("one", ";help").replace("DynaHill", subject));
    let mut procmail = Command::new("procmail");
    procmail.arg("-m").arg(hill.path("procmailrc"));
    Process::spawn(procmail.stdin(fs::File::open(hill.path("message.eml")).unwrap()))
        .finish()
        .0
        .code()
}

#[test]
fn a_mail_with_an_encoded_subject_reaches_the_hill() {
    let hill = hill();
    let _server = hill.serve();
    assert_eq!(procmail(&hill, "=?utf-8?b?RsO8ciBEeW5hSGlsbA==?="), Some(0));
    assert_says(&answer_to(&hill, "one"), ";kill NAME");
    assert!(!hill.path("inbox").exists());
}

#[test]
fn other_mail_goes_to_its_owner() {
    let hill = hill();
    assert_eq!(procmail(&hill, "=?utf-8?q?Gr=C3=BC=C3=9Fe?="), Some(0));
    assert_says(&fs::read_to_string(hill.path("inbox")).unwrap(), ";help");
}

#[test]
fn without_a_hill_the_mail_server_is_told_to_try_later() {
    let hill = hill();
    assert_eq!(procmail(&hill, "DynaHill"), Some(75));
    assert!(!hill.path("inbox").exists());
}
