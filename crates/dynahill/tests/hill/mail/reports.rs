//! Reports, and the links that turn them on and off.

use super::{AUTHOR, ask, hill, mail_with, word_after};
use crate::support::{assert_says, warrior};

#[test]
fn reports_come_one_a_run_and_only_between_confirming_and_unsubscribing() {
    let hill = hill();
    let (server, database) = (hill.serve(), hill.database());
    let reports_after = |command: &[&str]| {
        hill.ok(command);
        database.wait_for("NOT EXISTS (SELECT FROM outbox)");
        hill.sent_mail()
            .into_iter()
            .filter(|mail| mail.contains("List-Unsubscribe:"))
            .collect::<Vec<_>>()
    };
    let tagged = |name, step, word| warrior(name, step).replace("-94", &format!("-94 {word}"));
    let body = warrior("Plain", 1) + &tagged("Loud", 2, "verbose") + &tagged("Shy", 3, "quiet");
    let receipt = ask(&hill, "enter", &body);
    let confirm = format!("/reports/confirm{}", word_after(&receipt, "/reports/confirm"));
    assert_says(&server.get(&confirm).text, "Yes, send reports");
    assert!(reports_after(&["run"]).is_empty());

    assert_says(&server.request("POST", &confirm, &[], b"").unwrap().text, "Reports are on");
    let reports = reports_after(&["run"]);
    assert_eq!(reports.len(), 1);
    let results =
        reports[0].lines().filter(|line| line.contains("  win") || line.contains("  loss"));
    assert_eq!(results.count(), 2 * 15, "{}", reports[0]);
    assert!(!reports[0].contains("Shy is"));
    assert_says(&reports[0], "List-Unsubscribe-Post: List-Unsubscribe=One-Click");

    let reports = reports_after(&["run"]);
    assert_says(&reports[1], "Loud is ");
    assert!(!reports[1].contains("Plain is rank"), "it has no news");
    assert_eq!(reports_after(&["rerun", "3", "--reason", "A check"]).len(), 2);

    let leave = format!("/reports/unsubscribe{}", word_after(&reports[1], "/reports/unsubscribe"));
    assert_says(&server.get(&leave).text, "Stop the reports?");
    let form = [("content-type", "application/x-www-form-urlencoded")];
    let reply = server.request("POST", &leave, &form, b"List-Unsubscribe=One-Click").unwrap();
    assert_eq!(reply.status, 200);
    assert_eq!(reports_after(&["run"]).len(), 2);
    assert_eq!(server.request("POST", "/reports/confirm?token=0", &[], b"").unwrap().status, 404);
}

#[test]
fn an_entry_on_the_site_may_give_an_address_which_the_admin_can_erase() {
    let hill = hill();
    let server = hill.serve();
    let enter = |email: &str| {
        let path = format!("/api/v1/entries?email={email}");
        server.request("POST", &path, &[], warrior("Pebble", 11).as_bytes()).unwrap()
    };
    assert_says(&enter("a@b%0D%0ABcc:c@d").text, "a mail address must look like");
    assert_eq!(enter(AUTHOR).status, 201);
    assert_says(
        &mail_with(&hill, "Subject: DynaHill: Pebble is entered"),
        "/reports/confirm?token=",
    );

    let database = hill.database();
    ask(&hill, "own", &warrior("Rock", 12));
    database.wait_for("NOT EXISTS (SELECT FROM outbox)");
    hill.ok(&["admin", "erase-address", "Author@example.org", "--reason", "It was asked for"]);
    let left = "SELECT (SELECT count(*) FROM subscribers) + (SELECT count(*) FROM sent_counts)";
    assert_eq!(database.query(left), "0");
    assert_says(&ask(&hill, "status", ";status"), "This address has entered none");
}

#[test]
fn a_report_follows_the_first_run_a_new_segment_and_the_crown() {
    let hill = hill().with("BUILTIN_POOL", "0").with("SEGMENT_SIZE", "80");
    for number in 1..=170 {
        hill.write(&format!("prey/{number}.red"), format!(";redcode\ndat {number}, 0\n"));
    }
    hill.ok(&["pool", "import", "prey"]);
    let (server, database) = (hill.serve(), hill.database());
    let receipt = ask(&hill, "enter", &warrior("Climber", 2364));
    let confirm = format!("/reports/confirm{}", word_after(&receipt, "/reports/confirm"));
    server.request("POST", &confirm, &[], b"").unwrap();

    // It wins every bout, and so takes three runs to the top.
    let places = [(80, 172), (1, 81), (0, 2), (0, 2)];
    for (run, ((above, below), reports)) in (1..).zip(places.into_iter().zip([1, 2, 3, 3])) {
        hill.ok(&["run"]);
        let rank = format!(
            "SELECT next_rank FROM standings WHERE warrior = 171 AND revision_id = {run}001"
        );
        let rank: i32 = database.query(&rank).parse().unwrap();
        assert!(above < rank && rank < below, "rank {rank} after run {run}");
        database.wait_for("NOT EXISTS (SELECT FROM outbox)");
        assert_eq!(
            hill.sent_mail().iter().filter(|mail| mail.contains("List-Unsubscribe:")).count(),
            reports
        );
    }
    mail_with(&hill, "King");
}

#[test]
fn a_receipt_has_its_confirm_link_above_the_listing() {
    let hill = hill();
    let _server = hill.serve();
    let receipt = ask(&hill, "enter", &warrior("Plain", 1));
    let (above, below) = receipt.split_once("/reports/confirm").unwrap();
    assert_eq!([above, below].map(|part| part.contains("SPL.B")), [false, true], "{receipt}");
}
