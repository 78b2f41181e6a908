//! Entering, checking, trying and retiring.

use std::thread;

use serde_json::json;

use super::{MULTIPART, api, enter, list, multipart, page, post};
use crate::support::{Hill, assert_says, warrior};

#[test]
fn the_api_takes_an_entry_once_and_says_why_it_refuses_one() {
    let hill = Hill::new();
    let server = hill.serve();
    let source = warrior("First", 11) + ";password hunter2\n";
    let receipt = enter(&server, &format!(";redcode-94\n;password hunter2\n{}", &source[12..]));
    assert_eq!(
        [&receipt["place"], &receipt["run"], &receipt["accepted"]],
        [&json!(1), &json!(1), &json!(true)]
    );
    let shown = page(&server, &format!("/warriors/{}", receipt["id"]));
    assert_says(&shown, "number 1 in the queue");
    assert!(!shown.contains("hunter2"));

    let twin = post(&server, "/api/v1/entries", warrior("Second", 11));
    assert_eq!((&*twin.refusal(), &twin.parsed()["twin"]["id"]), ("409 twin", &receipt["id"]));
    let broken =
        post(&server, "/api/v1/entries", warrior("Broken", 12).replace("jmp loop", "jmp pool"));
    assert_eq!(
        (&*broken.refusal(), &broken.parsed()["problems"][0]["line"]),
        ("422 refused", &json!(8))
    );
    let test = post(&server, "/api/v1/entries", warrior("Test", 13).replace("-94", "-94 test"));
    assert_eq!((test.status, test.parsed().get("id")), (200, None));
    assert_eq!(post(&server, "/api/v1/entries", vec![b';'; 3 << 20]).refusal(), "413 too_large");
    assert_eq!(post(&server, "/api/v1/entries", b"\0\xff\xfe").refusal(), "422 refused");

    hill.write("checked.red", warrior("Checked", 14));
    let printed: serde_json::Value = hill.ok(&["check", "--json", "checked.red"]).parse().unwrap();
    let checked = post(&server, "/api/v1/check", warrior("Checked", 14)).parsed();
    printed.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(&checked[key], value));

    let bare =
        post(&server, "/api/v1/entries?category=ln&name=Bare&author=Me", "spl 0\nmov 7, <-9\n");
    assert_eq!((bare.status, &bare.parsed()["category"]), (201, &json!("ln")));
    let queue = api(&server, "/entries");
    assert_eq!(list(&queue).iter().map(|it| &it["name"]).collect::<Vec<_>>(), ["First", "Bare"]);
    assert_eq!(queue[0]["md5"], receipt["md5"]);
}

#[test]
fn of_twins_sent_at_once_one_gets_in_and_a_ninth_entry_must_wait() {
    let hill = Hill::new();
    let server = hill.serve();
    let mut statuses = thread::scope(|scope| {
        let send = || post(&server, "/api/v1/entries", warrior("Twin", 20)).status;
        [(); 6].map(|()| scope.spawn(send)).map(|sent| sent.join().unwrap())
    });
    statuses.sort();
    assert_eq!(statuses, [201, 409, 409, 409, 409, 409]);
    for step in 21..28 {
        enter(&server, &warrior("More", step));
    }
    let ninth = post(&server, "/api/v1/entries", warrior("Ninth", 28));
    assert_eq!(
        (&*ninth.refusal(), ninth.header_text("retry-after")),
        ("429 too_many_waiting", "3600")
    );
    let form =
        post(&server, "/submit", "action=enter&category=94&name=N&author=A&source=mov+41,+43");
    assert_eq!(form.status, 429);
    assert_says(&form.text, "mov 41, 43</textarea>");
}

#[test]
fn the_secret_link_only_asks_and_a_withdrawn_entry_is_no_longer_shown() {
    let hill = Hill::new().with("LOG_LEVEL", "debug");
    let server = hill.serve();
    let receipt = enter(&server, &warrior("Fleeting", 31));
    let (id, key) = (&receipt["id"], receipt["key"].as_str().unwrap());
    let link = format!("/warriors/{id}/retire?key={key}");
    assert_eq!(receipt["retire_url"], format!("{}{link}", server.url));
    let asked = server.get(&link);
    assert_eq!(
        ["cache-control", "referrer-policy"].map(|it| asked.header_text(it)),
        ["no-store", "no-referrer"]
    );
    let retire = |key| {
        post(&server, &format!("/api/v1/warriors/{id}/retire"), json!({"key": key}).to_string())
    };
    assert_eq!(retire("guess").refusal(), "403 wrong_key");
    assert_says(&page(&server, "/search?q=fleet"), "Fleeting");

    assert_eq!(retire(key).parsed()["outcome"], "withdrawn");
    assert_eq!(retire(key).parsed()["outcome"], "already_gone");
    let own = ["", "/source", "/retire", "/versus/1"].map(|end| format!("/warriors/{id}{end}"));
    let others = ["/", "/search?q=fleet", "/api/v1/entries", "/authors"].map(str::to_owned);
    for path in own
        .iter()
        .chain(&others)
        .chain(&[format!("/api/v1/warriors/{id}"), format!("/load/{id}.red")])
    {
        let text = server.get(path).text;
        assert!(!text.contains("Fleeting") && !text.contains("Test Author"), "{path}");
    }
    assert_says(&server.log(), "/retire");
    assert!(!server.log().contains(key));
}

#[test]
fn a_trial_meets_every_segment_and_stores_nothing() {
    let hill = Hill::new();
    hill.ok(&["run"]);
    let server = hill.serve();
    let duck = ";redcode-94\n;name Duck\n;author Test Author\n;assert 1\ndat 1, 2\n";
    let trial = post(&server, "/api/v1/trial", duck).parsed();
    let mut segments: Vec<_> = list(&trial["bouts"]).iter().map(|bout| &bout["segment"]).collect();
    segments.dedup();
    assert_eq!(segments, ["Makuuchi", "Juryo", "Makushita"]);
    assert_eq!(trial["segment"], "Makushita");
    let form = post(&server, "/submit", "action=trial&category=94&name=N&author=A&source=dat+1,+2");
    assert_says(&form.text, &format!("settle near rank {}, in Makushita", trial["rank"]));
    assert_eq!(api(&server, "/entries"), json!([]));
}

#[test]
fn a_source_reads_alike_however_it_was_saved_and_sent() {
    let hill = Hill::new().with("BUILTIN_POOL", "0");
    let server = hill.serve();
    let send = |path, fields: &[(&str, &[u8])]| {
        server.request("POST", path, &[MULTIPART], &multipart(fields)).unwrap().text
    };
    let clean = warrior("Zoë", 11);
    let md5 = post(&server, "/api/v1/check", &clean).parsed()["md5"].clone();
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files: [Vec<u8>; 8] = [
        format!("\u{feff}{clean}").replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        utf16(&format!("\u{feff}{clean}")),
        utf16(&clean),
        clean.chars().map(|c| c as u8).collect(),
        clean.replace(' ', "\u{a0}").into(),
        clean.to_uppercase().replace("ZOË", "Zoë").into(),
        format!("Here is my “best”:\n\n{clean}\nRegards").into(),
    ];
    for file in &files {
        let escaped: String = file.iter().map(|byte| format!("%{byte:02X}")).collect();
        for answer in [
            send("/submit", &[("source", file), ("file", b"")]),
            send("/submit", &[("source", file), ("file", b"\xef\xbb\xbf\r\n")]),
            send("/submit", &[("source", b"older text"), ("file", file)]),
            post(&server, "/submit", format!("source={escaped}")).text,
            post(&server, "/api/v1/check", file).text,
            send("/api/v1/check", &[("file", file)]),
        ] {
            assert_says(&answer, md5.as_str().unwrap());
            assert_says(&answer, "Zoë");
        }
    }

    for (file, cause) in [
        (&b"{\\rtf1 ;redcode\\par}"[..], "an RTF document"),
        (b"PK\x03\x04\x14\0", "an office document"),
        (b"\xd0\xcf\x11\xe0\xa1", "an office document"),
    ] {
        let answer = send("/submit", &[("source", b"my pasted text"), ("file", file)]);
        assert_says(&answer, cause);
        assert_says(&answer, "my pasted text</textarea>");
    }
}

#[test]
fn check_and_trial_tell_a_twin_that_its_code_is_taken() {
    let hill = Hill::new();
    hill.ok(&["run"]);
    let server = hill.serve();
    enter(&server, ";redcode-94\n;name First\n;author A\ndat 1, 2\n");
    for action in ["check", "trial"] {
        let form = format!("action={action}&category=94&name=N&author=A&source=dat+1,+2");
        let page = post(&server, "/submit", form).text;
        assert_says(&page, "This code is taken");
        assert!(!page.contains("meets the rules"), "{action}");
    }
}

#[test]
fn a_typed_author_that_does_not_count_holds_the_entry_back() {
    let hill = Hill::new();
    let server = hill.serve();
    let form = "action=enter&category=94&name=N&author=Me&seen=1&source=;author+Other%0Adat+1,+2";
    let held = post(&server, "/submit", form);
    assert_says(&held.text, "as given beside the source");
    assert_eq!((held.status, api(&server, "/entries")), (422, json!([])));
}

#[test]
fn the_whole_secret_link_serves_as_the_key() {
    let hill = Hill::new();
    let server = hill.serve();
    let [first, second] = [11, 12].map(|step| enter(&server, &warrior("Linked", step)));
    let body = json!({"key": first["retire_url"]}).to_string();
    let by_api = post(&server, &format!("/api/v1/warriors/{}/retire", first["id"]), body);
    assert_eq!(by_api.parsed()["outcome"], "withdrawn");
    let typed = format!("key=+{}+", second["retire_url"].as_str().unwrap());
    let by_form = post(&server, &format!("/warriors/{}/retire", second["id"]), typed);
    assert_says(&by_form.text, "is withdrawn");
}

#[test]
fn the_api_does_not_retire_what_was_only_to_be_withdrawn() {
    let hill = Hill::new();
    let server = hill.serve();
    let receipt = enter(&server, &warrior("Late", 11));
    hill.ok(&["run"]);
    let retire = |expect| {
        let body = json!({"key": receipt["key"], "expect": expect}).to_string();
        post(&server, &format!("/api/v1/warriors/{}/retire", receipt["id"]), body)
    };
    assert_eq!(retire("withdrawn").refusal(), "409 conflict");
    assert_eq!(retire("retired").parsed()["outcome"], "retired");
}
