//! Walks the site's real router for any trace of a sealed entry, so that a new route is covered
//! without being listed.

use std::{collections::BTreeMap, net::Ipv4Addr, time::Duration};

use hill::entry::{self, Supplied};
use serde_json::json;
use store::{IfMissing, Location, Store};
use tokio_util::sync::CancellationToken;
use tournament::{Entrant, Opening, Reason, Settings, SidePass, Tournament, side_hill_named};

use crate::{
    router,
    testing::{app, hill_with, paths, send},
};

const SEALED: &str = ";redcode-94\n;name Envelope\n;author Entrant\n;strategy whispered plan\n\
    ;url https://example.org/hushhush\n;assert 1\n\
    hiddenlabel spl #3917, <-3\nmov 3, @1\nadd #3917, 2719\njmp -2 ; privateremark\ndat >-1, >1\n";
const TRACES: [&str; 6] = ["whispered", "hushhush", "hiddenlabel", "privateremark", "3917", "2719"];
const QUERIES: [&str; 5] =
    ["", "?q=Envelope", "?style=stone", "?succeeds=1&opponent=1", "?hill=cup&top=5"];

/// Each request's reply. Only a post repeats the sealed source, as a rival who has guessed it.
async fn walk(hill: &Tournament) -> BTreeMap<String, String> {
    let router = router(app(hill, None));
    let mut all = Vec::new();
    for name in ["cup", "koth", "Entrant", "makuuchi"] {
        let fill = |part: &str| match part {
            "{name}" => name.to_owned(),
            "{lineup}" => "2-1".to_owned(),
            "{file}" => "1.red".to_owned(),
            _ => "1".to_owned(),
        };
        all.extend(paths(&router, fill));
    }
    all.sort();
    all.dedup();
    let (sealed, draft) = (json!({"id": 1, "hill": "cup"}), json!({"source": "jmp 0"}));
    let bodies = [
        SEALED.replace("-94", "-94 test"),
        format!("action=check&source={}", SEALED.replace('\n', "%0A")),
        sealed.to_string(),
        json!({"first": sealed, "second": draft}).to_string(),
        json!({"warrior": draft, "opponent": sealed, "hill": "cup"}).to_string(),
        json!({"warrior": sealed, "opponents": []}).to_string(),
        json!({"source": "jmp 0", "hill": "cup"}).to_string(),
    ];
    let mut replies = BTreeMap::new();
    for path in all {
        let gets = QUERIES.map(|query| ("GET", format!("{path}{query}"), ""));
        let posts = bodies.iter().map(|body| ("POST", path.clone(), &**body));
        for (method, path, body) in gets.into_iter().chain(posts) {
            let reply = send(&router, (method, &path), &[], body).await;
            assert!(!reply.status().is_server_error(), "{method} {path}: {reply:?}");
            // A form's ticket and an archive's dates differ every time.
            let lines =
                reply.body().split(['\n', '\0']).filter(|line| !line.contains("name=\"ticket\""));
            let lines = lines
                .filter(|line| !path.contains(".tar.gz") || line.trim().parse::<u64>().is_err());
            replies.insert(format!("{method} {path} {body}"), Vec::from_iter(lines).join("\n"));
        }
    }
    replies
}

fn with_traces(replies: &BTreeMap<String, String>, md5: &str) -> Vec<String> {
    // Another warrior may have one of those numbers, and a record's seeds may hold both.
    let has_number = |reply: &str, number: &str| {
        reply.split(|c: char| !c.is_ascii_alphanumeric()).any(|it| it == number)
    };
    let is_trace = |reply: &str| {
        TRACES[..4].iter().chain([&md5]).any(|it| reply.contains(it))
            || TRACES[4..].iter().all(|it| has_number(reply, it))
    };
    let shown =
        replies.iter().filter(|(request, reply)| !request.contains("3917") && is_trace(reply));
    shown.map(|(request, _)| request.trim_end().to_owned()).collect()
}

/// Lets the hill work until `is_done` holds in its database.
async fn work_until(hill: &Tournament, store: &Store, is_done: &'static str) {
    let stop = CancellationToken::new();
    let watching = async {
        while !sqlx::query_scalar::<_, bool>(is_done).fetch_one(store.pool()).await.unwrap() {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        stop.cancel();
    };
    let working = async {
        tokio::join!(watching, hill.conduct(stop.clone()), hill.keep_styles(stop.clone()))
    };
    tokio::time::timeout(Duration::from_secs(180), working).await.unwrap();
}

async fn enter(hill: &Tournament, name: &str, source: &str) -> String {
    let side = side_hill_named(&mut hill.read().await.unwrap(), name).await.unwrap();
    let check = entry::side_check(source.as_bytes(), &Supplied::default(), &side.rules);
    let entrant = Entrant::from(std::net::IpAddr::from(Ipv4Addr::LOCALHOST));
    hill.enter_side_hill(&side, &check, (entrant, SidePass::default())).await.unwrap();
    check.entry.unwrap().md5
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn no_public_route_tells_anything_of_a_sealed_entrys_code_or_text() {
    let rules = hill::Rules { rounds: 2, ..hill::Rules::default() };
    let (data, hill) = hill_with(Settings { rules, builtin_pool: 16, ..Settings::default() }).await;
    #[expect(clippy::disallowed_methods, reason = "the test writes behind the hill's back")]
    let store = Store::open(&Location::Private(data.path().into()), IfMissing::Fail).await.unwrap();
    let (why, choices) = (Reason::default(), [("rounds".to_owned(), "2".to_owned())].into());
    let koth = Opening { name: "koth".into(), preset: "94".into(), choices, ..Opening::default() };
    hill.open_side_hill(&koth, &why).await.unwrap();
    hill.open_side_hill(&Opening { name: "cup".into(), deadline: "1h".into(), ..koth }, &why)
        .await
        .unwrap();
    let md5 = enter(&hill, "cup", SEALED).await;
    enter(&hill, "cup", ";name Other\n;author Rival\njmp 0\n").await;
    hill.stock_side_hill("koth", (Vec::new(), 2), &why).await.unwrap();
    hill.stock_pool().await.unwrap();
    hill.start_run(None, &why).await.unwrap();
    work_until(
        &hill,
        &store,
        "SELECT EXISTS (SELECT FROM style_shares) AND count(style) = 2 FROM side_warriors",
    )
    .await;

    // Every reply must be the same as if the entry held something else, so not even a twin
    // notice, a relative or a style can tell of it.
    let execute = async |sql: &'static str| sqlx::raw_sql(sql).execute(store.pool()).await.unwrap();
    let before = walk(&hill).await;
    assert_eq!(with_traces(&before, &md5), [""; 0]);
    assert!(before["GET /hills/cup "].contains("Envelope") && before.len() > 1000);
    execute("CREATE TABLE kept AS SELECT * FROM side_warriors").await;
    execute(
        "UPDATE side_warriors SET (source, strategy, code, md5) =
            (SELECT source, strategy, code, md5 FROM kept WHERE name = 'Other') WHERE name = 'Envelope'",
    )
    .await;
    let after = walk(&hill).await;
    let differing: Vec<_> =
        before.keys().filter(|request| before[*request] != after[*request]).collect();
    assert_eq!(differing, [""; 0]);
    execute(
        "UPDATE side_warriors AS own SET (source, strategy, code, md5) =
            (SELECT source, strategy, code, md5 FROM kept WHERE (hill, id) = (own.hill, own.id))",
    )
    .await;

    // It stays sealed while its matches are stored and the table is not.
    execute("ALTER TABLE side_events ADD CONSTRAINT held CHECK (kind <> 'contest')").await;
    hill.close_side_hill("cup", &why).await.unwrap();
    work_until(&hill, &store, "SELECT count(*) = 2 FROM side_matches").await;
    assert_eq!(with_traces(&walk(&hill).await, &md5), [""; 0]);

    // The same walk does find it once it is published.
    execute("ALTER TABLE side_events DROP CONSTRAINT held").await;
    work_until(&hill, &store, "SELECT bool_or(is_decided) FROM side_hills").await;
    let found = with_traces(&walk(&hill).await, &md5);
    for path in ["warriors/1", "load/1.red", "sources.tar.gz", "submit?succeeds=1&opponent=1"] {
        assert!(found.contains(&format!("GET /hills/cup/{path}")), "{path} is not in {found:?}");
    }
    assert!(found.iter().any(|request| request.starts_with("POST /api/v1/workbench/record")));
}
