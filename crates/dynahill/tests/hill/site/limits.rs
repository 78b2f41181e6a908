//! The limits of the site, from just inside and just outside.

use std::{
    io::{Read, Write},
    net::{Ipv4Addr, TcpStream},
    sync::atomic::{AtomicU32, Ordering},
    thread,
};

use serde_json::json;

use super::{FORM, MULTIPART, list, multipart};
use crate::support::{ADMIN_TOKEN, Database, Hill, Server, assert_says, http::Reply, warrior};

/// A client of its own, who may make 6 posts a minute.
struct Visitor<'a>(&'a Server, String);

impl<'a> Visitor<'a> {
    fn of(server: &'a Server) -> Self {
        static ADDRESS: AtomicU32 = AtomicU32::new(10 << 24);
        Self(server, Ipv4Addr::from(ADDRESS.fetch_add(1, Ordering::Relaxed)).to_string())
    }

    fn ask(&self, method: &str, path: &str, header: (&str, &str), body: &[u8]) -> Reply {
        let bearer = format!("Bearer {ADMIN_TOKEN}");
        let headers = [("x-forwarded-for", &*self.1), ("authorization", &bearer), header];
        self.0.request(method, path, &headers, body).unwrap()
    }

    fn get(&self, path: &str) -> Reply {
        self.ask("GET", path, ("accept", "*/*"), b"")
    }

    fn post(&self, path: &str, body: impl AsRef<[u8]>) -> Reply {
        self.ask("POST", path, FORM, body.as_ref())
    }

    fn submit(&self, source: &str, file: &str) -> Reply {
        let fields = [("source", source), ("file", file), ("name", "My name")];
        self.ask(
            "POST",
            "/submit",
            MULTIPART,
            &multipart(&fields.map(|it| (it.0, it.1.as_bytes()))),
        )
    }
}

fn small_hill() -> Hill {
    Hill::new()
        .with("BUILTIN_POOL", "16")
        .with("ROUNDS", "2")
        .with("SEGMENT_SIZE", "1000")
        .with("TRUSTED_PROXIES", "127.0.0.1")
        .with("POSTS_PER_MINUTE", "6")
}

/// A small hill after its first run.
fn after_a_run() -> (Hill, Database) {
    let hill = small_hill();
    let database = hill.database();
    hill.ok(&["run"]);
    (hill, database)
}

#[test]
fn a_source_has_256_kib_by_every_way() {
    let hill = small_hill();
    let server = &hill.serve();
    for (size, status) in [(256 << 10, 200), ((256 << 10) + 1, 413)] {
        let start = warrior("Large", 11);
        let source = start.clone() + &"x".repeat(size - start.len());
        let visitor = Visitor::of(server);
        let pasted = visitor.submit(&source.replace('\n', "\r\n"), "");
        assert_says(&pasted.text, "xx</textarea>");
        for reply in [pasted, visitor.submit("", &source), visitor.post("/api/v1/check", &source)] {
            let names_limit = reply.text.contains("over the limit of 256 KiB");
            assert_eq!((reply.status, names_limit), (status, status == 413));
        }
    }
}

#[test]
fn a_form_has_1_mib_and_keeps_what_was_read_of_it() {
    let hill = small_hill();
    let server = &hill.serve();
    let (visitor, start) = (Visitor::of(server), "source=mine&other=");
    for (size, status) in [(1 << 20, 422), ((1 << 20) + 1, 413)] {
        let reply = visitor.post("/submit", start.to_owned() + &"x".repeat(size - start.len()));
        assert_eq!((reply.status, reply.text.contains("limit of 1 MiB")), (status, status == 413));
        assert_says(&reply.text, "mine</textarea>");
    }
    let (large, huge) = ("x".repeat(300_000), "x".repeat(2 << 20));
    for (source, file, kept, remark) in [
        ("mine", &*large, "mine", "Your text is still in the form."),
        ("mine", &huge, "mine", "the file and the fields below it were not kept"),
        (&huge, "", "", "your text was not kept"),
    ] {
        let reply = visitor.submit(source, file);
        assert_eq!(reply.status, 413);
        assert_says(&reply.text, &format!("\n{kept}</textarea>"));
        assert_says(&reply.text, remark);
    }
}

#[test]
fn a_post_too_many_keeps_its_text() {
    let hill = small_hill();
    let server = &hill.serve();
    let visitor = Visitor::of(server);
    let refused = (0..100).map(|_| visitor.submit("mine", "")).find(|reply| reply.status == 429);
    let refused = refused.unwrap();
    for words in ["Too many posts", "Nothing was entered", "mine</textarea>", "\"My name\""] {
        assert_says(&refused.text, words);
    }
    assert!(refused.headers.contains_key("retry-after"));
    let replies = (0..100).map(|_| visitor.submit("mine", ""));
    let returned = replies.take_while(|reply| reply.text.contains("mine</textarea>")).count();
    // On a slow machine the allowance refills meanwhile.
    assert!((9..100).contains(&returned), "{returned}");
}

#[test]
fn the_admin_sends_32_mib() {
    let hill = small_hill();
    let server = &hill.serve();
    let visitor = Visitor::of(server);
    let import = |size: usize| {
        let file = vec![b'x'; size - multipart(&[("files", b"")]).len()];
        visitor.ask("POST", "/api/v1/admin/pool/import", MULTIPART, &multipart(&[("files", &file)]))
    };
    assert_says(&import(32 << 20).text, "\"skipped\"");
    assert_says(&import((32 << 20) + 1).text, "over the limit of 32 MiB");
    let reason = format!("{{\"reason\": \"{}\"}}", "x".repeat(2 << 20));
    assert_says(&visitor.post("/api/v1/admin/timer/pause", reason).text, "over 1000 characters");
}

#[test]
fn a_request_has_65534_bytes_of_address_and_100_headers() {
    let hill = small_hill();
    let server = &hill.serve();
    let status = |length: usize, headers: usize| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let (query, headers) = ("x".repeat(length - 9), "host: test\r\n".repeat(headers));
        stream
            .write_all(format!("GET /healthz?{query} HTTP/1.1\r\n{headers}\r\n").as_bytes())
            .unwrap();
        let mut line = [0; 12];
        stream.read_exact(&mut line).unwrap();
        String::from_utf8_lossy(&line[9..]).into_owned()
    };
    assert_eq!([status(65_534, 100), status(65_535, 1), status(9, 101)], ["200", "414", "431"]);
}

#[test]
fn a_requests_head_has_80_kib() {
    let hill = small_hill();
    let server = &hill.serve();
    let status = |length: usize| {
        let mut stream = TcpStream::connect(server.url.trim_start_matches("http://")).unwrap();
        let start = "GET /healthz HTTP/1.1\r\nfiller: ";
        let filler = "x".repeat(length - start.len() - 4);
        let end = if length > 80 << 10 { "xxxx" } else { "\r\n\r\n" };
        stream.write_all(format!("{start}{filler}{end}").as_bytes()).unwrap();
        let mut line = [0; 12];
        stream.read_exact(&mut line).unwrap();
        String::from_utf8_lossy(&line[9..]).into_owned()
    };
    assert_eq!([80 << 10, (80 << 10) + 1].map(status), ["200", "431"]);
}

#[test]
fn a_client_has_five_sign_ins_a_minute() {
    let hill = small_hill();
    let server = &hill.serve();
    let form = format!("password={}", hill.ok(&["admin", "reset-password"]).trim());
    let (visitor, sign_in) = (Visitor::of(server), "/admin/sign-in");
    let mut replies = thread::scope(|scope| {
        [(); 6].map(|()| scope.spawn(|| visitor.post(sign_in, &form))).map(|it| it.join().unwrap())
    });
    replies.sort_by_key(|reply| reply.status);
    assert_eq!(replies.each_ref().map(|reply| reply.status), [303, 303, 303, 303, 303, 429]);
}

#[test]
fn a_search_has_201_characters() {
    let (hill, database) = after_a_run();
    let server = &hill.serve();
    // Only the database can hold a name that the longer search would find.
    database.query("UPDATE warriors SET name = repeat('ü', 202) WHERE id = 1");
    let found = |length| {
        let path = format!("/api/v1/warriors?q={}", "%C3%BC".repeat(length));
        list(&Visitor::of(server).get(&path).parsed()["items"]).len()
    };
    assert_eq!([201, 202].map(found), [1, 0]);
}

/// SQL that copies the `row` of a table for each `n` up to `{n}`, with these columns changed.
fn copies(table: &str, row: &str, changes: &str) -> String {
    format!(
        "INSERT INTO {table} SELECT (jsonb_populate_record(t, jsonb_build_object({changes}))).*
         FROM {table} t, generate_series(1, {{n}}) n WHERE {row} ON CONFLICT DO NOTHING;"
    )
}

#[test]
fn a_run_has_999_revisions() {
    let (hill, database) = after_a_run();
    let server = &hill.serve();
    let sql = copies("revisions", "id = 1001", "'id', 1000 + n, 'revision', n");
    let preview = |had: &str| {
        database.query(&sql.replace("{n}", had));
        Visitor::of(server).get("/api/v1/admin/runs/1/rerun")
    };
    assert_eq!(preview("998").status, 200);
    assert_says(&preview("999").text, "run 1 has had all of its 999 revisions");
}

#[test]
fn lists_have_their_page_sizes() {
    let (hill, database) = after_a_run();
    let server = &hill.serve();
    let second = copies("revisions", "id = 1001", "'id', 1000 + n, 'revision', n");
    database.query(&second.replace("{n}", "2"));
    let warriors = crate::support::copies_of_warrior(1, "1, {n}");
    let runs = copies("revisions", "id = 1001", "'id', n * 1000 + 1, 'run', n")
        + "INSERT INTO runs SELECT run, id FROM revisions WHERE revision = 1 ON CONFLICT DO NOTHING;";
    let first = "revision_id = 1001 AND warrior = 1";
    let ranking = copies("standings", first, "'rank', n, 'next_rank', n, 'warrior', n")
        + "UPDATE revisions SET warriors = {n} WHERE id = 1001;";
    let rerun = "INSERT INTO reruns VALUES (1, 1, 1, false, '', '{}', 'finished') ON CONFLICT DO NOTHING;
        UPDATE revisions SET rerun = 1, replaces = 1001 WHERE id = 1002;
        DELETE FROM standings WHERE revision_id = 1002;
        INSERT INTO standings SELECT 1002, rank, warrior, CASE next_rank WHEN {n} THEN 0 ELSE next_rank END, wins, segment, bouts
        FROM standings WHERE revision_id = 1001;";
    let duel = "id < 20000000000 AND first + second = 3 AND n > 1";
    let duels = copies("bouts", duel, "'id', (n * 1000 + 1) * 10000000::bigint");
    let career = copies("standings", first, "'revision_id', n * 1000 + 1");
    for (size, sql, lists) in [
        (100, copies("admin_log", "id = 1", "'id', n"), "log#"),
        (100, warriors.clone() + "UPDATE warriors SET author = id;", "warriors# authors#"),
        (400, warriors + &ranking, "segments/makuuchi#"),
        (100, rerun.to_owned(), "reruns/1#/changes/ranks"),
        (50, runs.clone() + &duels, "runs# warriors/1/versus/2#"),
        (500, runs + &career, "warriors/1/career#"),
    ] {
        for (length, next_page) in [(size, json!(null)), (size + 1, json!(2))] {
            database.query(&sql.replace("{n}", &length.to_string()));
            database.query("UPDATE hill SET edition = edition + 1");
            for (path, pointer) in lists.split(' ').map(|it| it.split_once('#').unwrap()) {
                let reply = Visitor::of(server).get(&format!("/api/v1/{path}")).parsed();
                let page = reply.pointer(pointer).unwrap_or_else(|| panic!("{path}: {reply}"));
                assert_eq!(
                    (list(&page["items"]).len(), &page["next_page"]),
                    (size, &next_page),
                    "{path}"
                );
            }
        }
    }
    let page = |number: u64| Visitor::of(server).get(&format!("/api/v1/runs?page={number}"));
    assert_eq!([1, 4_294_967_295].map(|number| page(number).status), [200, 200]);
    for number in [0, 4_294_967_296] {
        assert_says(&page(number).text, "`: it must be a whole number from 1 to 4294967295");
    }
}
