//! `dynahill backup` and `restore`.

use std::{
    fs,
    io::{self, Read, Write},
    net::TcpListener,
    sync::atomic::{AtomicBool, Ordering},
    thread,
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};

use crate::support::{Database, Hill, Process, assert_says, succeeds, warrior};

fn small_hill() -> Hill {
    Hill::new().with("BUILTIN_POOL", "20").with("ROUNDS", "2")
}

/// Every table's name and a digest of its rows, less what changes by merely being up.
fn contents(database: &Database) -> String {
    database.query(
        "SELECT string_agg(tablename || ' ' || md5(query_to_xml(
            format('SELECT (to_jsonb(row) - ''edition'')::text FROM %I AS row ORDER BY 1', tablename),
            true, false, '')::text), E'\\n' ORDER BY tablename)
         FROM pg_tables WHERE schemaname = 'public' AND tablename NOT IN ('_sqlx_migrations', 'workers')",
    )
}

fn unpacked(bytes: &[u8]) -> String {
    let mut text = String::new();
    GzDecoder::new(bytes).read_to_string(&mut text).unwrap();
    text
}

fn packed(text: &str) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

#[test]
fn backup_wipe_and_restore_give_the_same_records() {
    let hill = small_hill();
    hill.write("odd.red", warrior("\\. \\N\t⛩", 2364) + "\\.\nend\n");
    hill.ok(&["pool", "import", "odd.red"]);
    hill.ok(&["run"]);
    hill.ok(&["rerun", "1", "--reason", "Other draws", "--new-seed"]);
    // The backup is taken half-way through run 2.
    let database = hill.database();
    database.hold_bouts("NEW.day > 8");
    let mut run = hill.spawn(&["run"]);
    database.wait_for("(SELECT bouts_done >= 80 FROM revisions WHERE run = 2)");
    hill.ok(&["backup", "live.backup"]);
    database.release_bouts();
    assert!(run.finish().0.success());
    hill.ok(&["backup", "rest.backup"]);
    let exports = || {
        [&["export", "1", "--revision", "1"][..], &["export", "1"], &["export", "2"]]
            .map(|it| hill.ok(it))
    };
    let (records, tables) = (exports(), contents(&database));
    drop(database);

    fs::remove_dir_all(hill.path("data")).unwrap();
    hill.ok(&["restore", "live.backup"]);
    assert_says(&hill.ok(&["run"]), "Run 2, revision 1");
    assert_eq!(exports(), records);

    // The same into a database that is reached by its URL.
    let host = Hill::new();
    let database = host.database();
    succeeds(hill.command(&["restore", "rest.backup"]).env("DATABASE_URL", host.database_url()));
    assert_eq!(contents(&database), tables);
}

#[test]
fn a_hill_is_overwritten_only_on_request_and_then_even_while_it_is_served() {
    let hill = small_hill();
    let server = hill.serve();
    hill.ok(&["run"]);
    hill.ok(&["backup", "one.backup"]);
    hill.ok(&["run"]);
    let second = hill.record(2);
    assert_says(&hill.fails(&["restore", "one.backup"]), "--replace");

    hill.ok(&["restore", "one.backup", "--replace"]);
    assert_says(&hill.fails(&["export", "2"]), "the latest is 1");
    assert_eq!(server.get("/healthz").status, 200);
    hill.ok(&["admin", "start", "--reason", "The server fights it"]);
    hill.database().wait_for_run(2);
    assert_eq!(hill.record(2), second);
}

#[test]
fn restores_get_past_entries_and_pages_without_a_deadlock_or_a_fault() {
    let hill = small_hill().with("REQUESTS_PER_MINUTE", "0").with("POSTS_PER_MINUTE", "0");
    hill.ok(&["run"]);
    hill.ok(&["backup", "one.backup"]);
    let (server, is_over) = (hill.serve(), AtomicBool::new(false));
    let ask = |first: u32| {
        let mut statuses = Vec::new();
        for step in (first..).step_by(3).take_while(|_| !is_over.load(Ordering::Relaxed)) {
            let source = warrior("Meanwhile", step % 8000);
            let entered = server.request("POST", "/api/v1/entries", &[], source.as_bytes());
            statuses.extend([entered.unwrap().status, server.get(&format!("/?x={step}")).status]);
        }
        statuses
    };
    let (restores, mut statuses) = thread::scope(|scope| {
        let visitors = [1000, 1001, 1002].map(|first| scope.spawn(move || ask(first)));
        let restore = || hill.command(&["restore", "one.backup", "--replace"]).output().unwrap();
        let restores = [(); 5].map(|()| restore());
        is_over.store(true, Ordering::Relaxed);
        (restores, visitors.map(|visitor| visitor.join().unwrap()).concat())
    });
    assert!(restores.iter().all(|it| it.status.success()), "{restores:?}");
    assert!(statuses.contains(&201));
    statuses.retain(|status| ![200, 201, 409, 429, 503].contains(status));
    assert_eq!(statuses, [0; 0]);
    let log = fs::read_to_string(hill.path("data/postgres/server.log")).unwrap();
    assert!(!log.contains("deadlock"), "{log}");
}

#[test]
fn pages_and_entries_get_503_during_a_long_restore() {
    let hill = small_hill();
    let (server, database) = (hill.serve(), hill.database());
    hill.ok(&["run"]);
    hill.ok(&["backup", "file"]);
    let (backup, (pipe, mut input)) = (fs::read(hill.path("file")).unwrap(), io::pipe().unwrap());
    let mut restore = Process::spawn(hill.command(&["restore", "-", "--replace"]).stdin(pipe));
    let (first, rest) = backup.split_at(backup.len() / 2);
    input.write_all(first).unwrap();
    database
        .wait_for("EXISTS (SELECT FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND granted)");

    let entry = server.request("POST", "/api/v1/entries", &[], warrior("Late", 11).as_bytes());
    assert_eq!([server.get("/").status, entry.unwrap().status], [503, 503]);
    input.write_all(rest).unwrap();
    drop(input);
    assert!(restore.finish().0.success());
    assert_eq!(server.get("/").status, 200);
}

#[test]
fn a_restore_gets_past_a_mail_that_waits_for_a_silent_relay() {
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let hill = small_hill().with("RELAY_URL", &format!("smtp://{}", relay.local_addr().unwrap()));
    let server = hill.serve();
    hill.ok(&["backup", "file"]);
    let path = "/api/v1/entries?email=author@example.org";
    server.request("POST", path, &[], warrior("Mailed", 11).as_bytes()).unwrap();
    let _silent = relay.accept().unwrap();
    hill.ok(&["restore", "file", "--replace"]);
    assert_eq!(server.get("/api/v1/entries").text, "[]");
}

#[test]
fn an_operators_tables_stay_out_of_a_backup_and_through_a_restore() {
    let hill = small_hill();
    let database = hill.database();
    hill.ok(&["run"]);
    database.query(
        "CREATE TABLE prizes (id integer PRIMARY KEY, warrior integer REFERENCES warriors, gift integer);
         CREATE TABLE gifts (id integer PRIMARY KEY, prize integer REFERENCES prizes);
         ALTER TABLE prizes ADD FOREIGN KEY (gift) REFERENCES gifts;
         INSERT INTO prizes VALUES (1, 7)",
    );
    hill.ok(&["backup", "file"]);
    assert!(!unpacked(&fs::read(hill.path("file")).unwrap()).contains("table prizes"));
    let before = contents(&database);
    hill.ok(&["restore", "file", "--replace"]);
    assert_eq!(contents(&database), before);
    let stray = database.try_query("INSERT INTO prizes VALUES (2, 9000)").unwrap_err();
    assert_says(&stray.to_string(), "prizes_warrior_fkey");
}

#[test]
fn an_operators_tables_and_columns_in_a_backup_are_left_out_and_named() {
    let hill = small_hill();
    let database = hill.database();
    hill.ok(&["run"]);
    let before = contents(&database);
    database.query("ALTER TABLE warriors ADD note text DEFAULT E'a\\tb'");
    hill.ok(&["backup", "file"]);
    // Release 0.1.0 wrote such tables.
    let text = unpacked(&fs::read(hill.path("file")).unwrap());
    let text = text.replace("table bouts ", "table prizes \"id\"\n1\n\\.\ntable bouts ");
    hill.write("file", packed(&text));
    let (status, _, log) = hill.spawn(&["restore", "file", "--replace"]).finish();
    assert!(status.success() && log.contains("prizes") && log.contains("warriors.note"), "{log}");
    assert_eq!(contents(&database), before);
}

#[test]
fn a_damaged_backup_changes_nothing() {
    let hill = small_hill();
    hill.ok(&["run"]);
    hill.ok(&["backup", "good"]);
    let database = hill.database();
    let before = contents(&database);
    let good = fs::read(hill.path("good")).unwrap();
    let text = unpacked(&good);
    let mut bad_checksum = good.clone();
    bad_checksum[good.len() - 6] ^= 1;

    for (bytes, cause) in [
        (b"hello".to_vec(), "it is not a DynaHill backup"),
        (good[..good.len() / 2].to_vec(), "nothing was changed"),
        (bad_checksum, "checksum"),
        (packed(text.strip_suffix("end\n").unwrap()), "it is cut short"),
        (packed(&text.replace("table bouts ", "table pg_class ")), "its tables do not fit"),
        (packed("dynahill backup 9999\n"), "newer release"),
    ] {
        hill.write("bad", bytes);
        assert_says(&hill.fails(&["restore", "bad", "--replace"]), cause);
        assert_eq!(contents(&database), before);
    }
}

#[test]
fn a_restore_gets_past_a_founding() {
    let old = small_hill();
    old.ok(&["run"]);
    old.ok(&["backup", "old.backup"]);
    let hill = Hill::new()
        .without_copies()
        .with("BUILTIN_POOL", "1400")
        .with("SEGMENT_SIZE", "200")
        .with("THREADS", "1");
    let (_server, database) = (hill.serve(), hill.database());
    database.wait_for("(SELECT founding_total > 0 FROM hill)");
    hill.ok(&["restore", old.path("old.backup").to_str().unwrap(), "--replace"]);
    assert_eq!(hill.record(1), old.record(1));
}

#[test]
fn a_backup_is_written_through_a_link_and_never_over_it() {
    let hill = small_hill();
    hill.ok(&["run"]);
    hill.write("real", "");
    for (link, target) in [("to-file", "real"), ("to-device", "/dev/null")] {
        std::os::unix::fs::symlink(target, hill.path(link)).unwrap();
        hill.ok(&["backup", link]);
        assert!(hill.path(link).is_symlink());
    }
    hill.ok(&["restore", "real", "--replace"]);
}
