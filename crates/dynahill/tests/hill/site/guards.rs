//! Bad input, hostile text and floods.

use super::{api, enter, page, post};
use crate::support::{Hill, assert_says, warrior};

#[test]
fn an_authors_words_are_text_wherever_they_are_written() {
    const HOSTILE: &str = "=\"><script>x</script>/../";
    let hill = Hill::new().with("BUILTIN_POOL", "15");
    let server = hill.serve();
    let texts = format!(
        ";author {HOSTILE}\n;strategy {HOSTILE}\n;evolver {HOSTILE}\n;url javascript://x\n"
    );
    let source = warrior(HOSTILE, 51).replace(";author Test Author\n", &texts);
    let id = enter(&server, &source)["id"].clone();
    let mut pages = vec![
        page(&server, "/"),
        post(&server, "/submit", "source=%3C/textarea%3E%3Cscript%3Ex").text,
    ];
    hill.ok(&["run"]);
    // The feed and the lists of Kings must show it too.
    hill.database().query(&format!("UPDATE revisions SET king = {id}"));
    let bout = &api(&server, &format!("/warriors/{id}/bouts"))["bouts"][0]["id"];
    let own = ["", "/retire", "/versus/1", "/versus"].map(|end| format!("/warriors/{id}{end}"));
    let fought = ["", "/replay"].map(|end| format!("/bouts/{bout}{end}"));
    let lists = [
        "/segments/makuuchi",
        "/runs",
        "/runs/1",
        "/authors",
        "/statistics",
        "/feed.xml",
        "/search?q=%3Cscript%3Ex",
    ];
    pages.extend(
        own.iter().chain(&fought).map(|it| &**it).chain(lists).map(|path| page(&server, path)),
    );
    for text in pages {
        assert_says(&text, "&#60;script&#62;x");
        assert!(!text.contains("<script>x") && !text.contains("\"javascript:"), "{text}");
    }
    assert_says(&page(&server, "/api/v1/ranking.csv"), ",\"'=\"\"><script>x</script>/../\",");
    let download = server.get(&format!("/warriors/{id}/source"));
    let name = format!("{id}-script-x-script.red");
    assert_eq!(
        download.header_text("content-disposition"),
        format!("attachment; filename=\"{name}\"")
    );
    assert_eq!(download.text, source);
    assert_says(download.header_text("content-security-policy"), "default-src 'none'");
}

#[test]
fn nonsense_gets_a_clear_refusal_on_every_route() {
    let hill = Hill::new().with("HEAVY_PER_MINUTE", "0").with("REQUESTS_PER_MINUTE", "0");
    hill.ok(&["run"]);
    let server = hill.serve();
    let document = api(&server, "/openapi.json");
    let routes = document["paths"].as_object().unwrap();
    let values = [
        "0",
        "1",
        "-1",
        "2147483647",
        "4294967295",
        "9223372036854775807",
        "-9223372036854775808",
        "%00",
        "%ff",
    ];
    for (route, methods) in routes.iter().filter(|(route, _)| !route.contains("admin")) {
        let parameters = methods["get"]["parameters"].as_array().into_iter().flatten();
        for (parameter, value) in parameters.flat_map(|one| values.map(|value| (one, value))) {
            let name = parameter["name"].as_str().unwrap();
            let path = match parameter["in"].as_str() {
                Some("path") => route.replace(&format!("{{{name}}}"), value),
                _ => format!("{route}?{name}={value}"),
            };
            let path = ["{id}", "{run}", "{round}", "{opponent}"]
                .iter()
                .fold(path.replace("{name}", "juryo"), |path, other| path.replace(other, "1"));
            let reply = server.get(&path);
            let is_clear = || ["400 invalid", "404 not_found"].contains(&&*reply.refusal());
            assert!(reply.status == 200 || is_clear(), "{path}");
        }
    }
    for path in [
        "/warriors/99999",
        "/warriors/x",
        "/bouts/7",
        "/segments/ozeki",
        "/runs/0",
        "/load/1-.red",
        "/no",
    ] {
        let reply = server.get(path);
        assert_eq!(reply.status, 404, "{path}");
        assert_says(&reply.text, "Back to the hill");
    }
    assert_eq!(server.get("/api/v1/check").refusal(), "405 wrong_method");
    assert_eq!(post(&server, "/submit", vec![b'x'; 2 << 20]).status, 413);
}

#[test]
fn a_flood_is_refused_for_its_client_alone() {
    let ask = |server: &crate::support::Server, client| {
        server.request("GET", "/api/v1/status", &[("x-forwarded-for", client)], b"").unwrap()
    };
    let direct = Hill::new().with("REQUESTS_PER_MINUTE", "1");
    let server = direct.serve();
    assert_eq!(["192.0.2.1", "192.0.2.2"].map(|client| ask(&server, client).status), [200, 429]);
    drop(server);

    let proxied = direct.with("TRUSTED_PROXIES", "127.0.0.0/8");
    let server = proxied.serve();
    assert_eq!(["192.0.2.1", "192.0.2.2"].map(|client| ask(&server, client).status), [200, 200]);
    let refused = ask(&server, "192.0.2.3, 192.0.2.1");
    assert_eq!(refused.refusal(), "429 rate_limited");
    assert!((1..=60).contains(&refused.header_text("retry-after").parse::<u32>().unwrap()));
}

#[test]
fn heavy_requests_have_a_limit_of_their_own_which_waiting_for_a_run_does_not_use_up() {
    let hill = Hill::new().with("HEAVY_PER_MINUTE", "1");
    let server = hill.serve();
    let paths = ["/api/v1/runs/1", "/api/v1/runs/1", "/optima", "/optima", "/rules"];
    assert_eq!(paths.map(|path| server.get(path).status), [404, 404, 200, 429, 200]);
}
