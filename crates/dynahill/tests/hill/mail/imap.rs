//! Polling a mailbox on Dovecot.

use std::{env, fs, net::TcpStream, os::unix::fs::PermissionsExt, process::Command};

use nix::unistd::{Group, Uid, User};

use super::{answer_to, free_port, hill, letter, make_certificate};
use crate::support::{Hill, Process, Server, assert_says, succeeds, wait_for, warrior};

/// Serves `dovecot/Maildir` to the user `owner`: under TLS on one port, with STARTTLS on the other.
fn dovecot(hill: &Hill, [tls_port, plain_port]: [u16; 2]) -> Process {
    make_certificate(hill);
    // Dovecot will not touch mail as root.
    let user = match Uid::effective() {
        uid if uid.is_root() => User::from_name("nobody"),
        uid => User::from_uid(uid),
    };
    let User { name, uid, gid, .. } = user.unwrap().unwrap();
    let group = Group::from_gid(gid).unwrap().unwrap().name;
    fs::set_permissions(hill.path(""), fs::Permissions::from_mode(0o755)).unwrap();
    for folder in ["", "Maildir", "Maildir/cur", "Maildir/new", "Maildir/tmp"] {
        let folder = hill.path("dovecot").join(folder);
        fs::create_dir_all(&folder).unwrap();
        nix::unistd::chown(&folder, Some(uid), Some(gid)).unwrap();
    }
    let here = hill.path("").display().to_string();
    let dovecot = || {
        let mut command = Command::new("dovecot");
        command.env("PATH", env::var("PATH").unwrap() + ":/usr/sbin");
        command
    };
    // Dovecot 2.4 renamed these settings.
    let by_version = match succeeds(dovecot().arg("--version")).starts_with("2.3") {
        true => format!(
            "ssl_cert = <{here}tls.crt\nssl_key = <{here}tls.key\nmail_location = maildir:~/Maildir\n\
             passdb {{\ndriver = static\nargs = password=secret\n}}\n\
             userdb {{\ndriver = static\nargs = uid={uid} gid={gid} home={here}dovecot\n}}\n"
        ),
        false => format!(
            "dovecot_config_version = 2.4.0\ndovecot_storage_version = 2.4.0\n\
             ssl_server_cert_file = {here}tls.crt\nssl_server_key_file = {here}tls.key\n\
             mail_driver = maildir\nmail_path = ~/Maildir\npassdb static {{\npassword = secret\n}}\n\
             userdb static {{\nfields {{\nuid = {uid}\ngid = {gid}\nhome = {here}dovecot\n}}\n}}\n"
        ),
    };
    let config = format!(
        "{by_version}protocols = imap\nlisten = 127.0.0.1\nbase_dir = {here}run\n\
         state_dir = {here}state\nlog_path = /dev/stderr\nssl = required\n\
         default_login_user = {name}\ndefault_internal_user = {name}\n\
         default_internal_group = {group}\nfirst_valid_uid = 1\nservice anvil {{\nchroot =\n}}\n\
         service imap-login {{\nchroot =\ninet_listener imap {{\nport = {plain_port}\n}}\n\
         inet_listener imaps {{\nport = {tls_port}\n}}\n}}\n"
    );
    hill.write("dovecot.conf", config);
    let process = Process::spawn(dovecot().args(["-F", "-c"]).arg(hill.path("dovecot.conf")));
    wait_for("Dovecot", || {
        assert!(!process.log().contains("Fatal"), "{}", process.log());
        TcpStream::connect(("127.0.0.1", tls_port)).ok()
    });
    process
}

fn deliver(hill: &Hill, name: &str, message: &str) {
    hill.write("draft", message);
    fs::rename(hill.path("draft"), hill.path("dovecot/Maildir").join(name)).unwrap();
}

/// A maildir keeps a message's flags in its file's name.
fn is_read(hill: &Hill, name: &str) -> bool {
    hill.path(format!("dovecot/Maildir/cur/{name}:2,S")).exists()
}

#[test]
fn the_poller_takes_entries_and_leaves_the_owners_mail_unread() {
    let ports = [free_port(), free_port()];
    let url = |scheme, port| format!("{scheme}://owner:secret@127.0.0.1:{port}");
    let hill = hill().with("IMAP_INTERVAL", "1s").with("IMAP_URL", &url("imaps", ports[0]));
    let _dovecot = dovecot(&hill, ports);
    let private = letter("private", &warrior("Private", 1)).replace("DynaHill", "Dinner");
    deliver(&hill, "new/1-private", &private);
    deliver(&hill, "cur/2-old:2,S", &letter("old", &warrior("Old", 2)));
    deliver(&hill, "new/3-first", &letter("first", &warrior("First", 3)));

    let mut distrustful = hill.serve();
    wait_for("a complaint", || distrustful.log().contains("certificate").then_some(()));
    distrustful.stop();
    assert!(!is_read(&hill, "3-first"));

    let hill = hill.with("MAIL_CA", "tls.crt");
    let mut server = hill.serve();
    assert_says(&answer_to(&hill, "first"), "Accepted: First");
    hill.database().wait_for("EXISTS (SELECT FROM mailboxes)");
    assert!(is_read(&hill, "3-first"));
    server.stop();

    deliver(&hill, "new/4-private", &private);
    deliver(&hill, "new/5-junk", "Subject: DynaHill\nContent-Type: multipart/;=\n\n\u{1}");
    deliver(&hill, "cur/6-opened:2,S", &letter("opened", &warrior("Opened", 4)));
    let mut starttls = hill.command(&["serve"]);
    let server = Server::spawn(starttls.env("DYNAHILL_IMAP_URL", url("imap", ports[1])));
    assert_says(&answer_to(&hill, "opened"), "Accepted: Opened");
    assert_eq!(server.get("/api/v1/entries").text.matches("md5").count(), 2);
    assert_eq!(hill.sent_mail().len(), 2);
    assert!(!is_read(&hill, "1-private") && !is_read(&hill, "4-private"));

    // A mail that Dovecot cannot read is waited for, until it hands out a later entry.
    let allow = |name: &str, mode| {
        fs::set_permissions(hill.path(name), fs::Permissions::from_mode(mode)).unwrap();
    };
    let deliver_locked = |name: &str, message: String| {
        hill.write("draft", message);
        allow("draft", 0o000);
        fs::rename(hill.path("draft"), hill.path(name)).unwrap();
    };
    let complaints = || server.log().matches("does not hand out message").count();
    deliver_locked("dovecot/Maildir/cur/7-late:2,", letter("late", &warrior("Late", 5)));
    wait_for("a complaint", || (complaints() > 0).then_some(()));
    deliver(&hill, "new/8-private", &private);
    deliver_locked("dovecot/Maildir/cur/9-lost:2,", letter("lost", &warrior("Lost", 6)));
    wait_for("a poll", || hill.path("dovecot/Maildir/cur/8-private:2,").exists().then_some(()));
    allow("dovecot/Maildir/cur/7-late:2,", 0o644);
    assert_says(&answer_to(&hill, "late"), "Accepted: Late");
    deliver(&hill, "new/10-last", &letter("last", &warrior("Last", 7)));
    assert_says(&answer_to(&hill, "last"), "Accepted: Last");
    wait_for("a log line", || server.log().contains("is passed over").then_some(()));
}

/// Serves a hill that polls `folder`, which Dovecot stores as `stored`, and returns its answer.
fn answer_from_folder(folder: &str, stored: &str) -> String {
    let ports = [free_port(), free_port()];
    let url = format!("imaps://owner:secret@127.0.0.1:{}/{folder}", ports[0]);
    let hill = hill().with("IMAP_URL", &url).with("MAIL_CA", "tls.crt");
    let _dovecot = dovecot(&hill, ports);
    for part in ["", "cur", "new", "tmp"] {
        let folder = hill.path(format!("dovecot/Maildir/.{stored}/{part}"));
        fs::create_dir_all(&folder).unwrap();
        fs::set_permissions(folder, fs::Permissions::from_mode(0o777)).unwrap();
    }
    deliver(&hill, &format!(".{stored}/new/1"), &letter("one", ";help"));
    let _server = hill.serve();
    answer_to(&hill, "one")
}

#[test]
fn a_folder_may_have_any_name() {
    assert_says(&answer_from_folder("Entwürfe & Co", "Entw&APw-rfe &- Co"), ";kill NAME");
}

#[test]
fn a_folder_may_be_named_as_the_server_writes_it() {
    assert_says(&answer_from_folder("Entw&APw-rfe", "Entw&APw-rfe"), ";kill NAME");
}

#[test]
fn the_mailbox_may_have_a_certificate_that_the_system_trusts() {
    let ports = [free_port(), free_port()];
    let hill = hill().with("IMAP_URL", &format!("imaps://owner:secret@127.0.0.1:{}", ports[0]));
    let _dovecot = dovecot(&hill, ports);
    deliver(&hill, "new/1", &letter("one", ";help"));
    let _server = Server::spawn(hill.command(&["serve"]).env("SSL_CERT_FILE", "tls.crt"));
    assert_says(&answer_to(&hill, "one"), ";kill NAME");
}
