//! Every kind of page, with the longest names: on a phone's screen, and before axe-core.

use std::{fs, path::Path};

use hill::entry::MAX_NAME_CHARS;
use serde_json::json;

use super::{
    api, enter, list,
    webdriver::{Browser, ENTER},
};
use crate::support::{Hill, author::PASSWORD, warrior};

const PAGES: &str =
    "/ /segments/makuuchi /runs /runs/1 /runs/1?revision=1 /runs/1/segments/juryo /reruns/1
    /warriors/1 /warriors/1/versus/2 /warriors/1/versus /warriors/1/retire /challenges/1/2
    /bouts/BOUT /bouts/BOUT/replay /authors /stables /honours /statistics /search?q=w /log
    /submit /workbench?guide /rules /api /opponents /optima?step=3044 /nowhere
    /hills /hills/koth /hills/koth/history /hills/koth/submit /hills/koth/warriors/1 /hills/cup
    /account /account/settings /account/sign-up /admin/sign-in
    /admin /admin/warriors/1 /admin/runs/1/rerun /admin/hills /admin/hills/koth
    /admin/authors/merge?spelling=LONG&author=Short";

/// Opens each page, signed in as an author and as the admin, and gathers what `faults` finds on it.
fn tour(browser: &Browser, faults: impl Fn() -> Vec<String>) -> Vec<String> {
    let hill = Hill::new().with("BUILTIN_POOL", "14").with("REQUESTS_PER_MINUTE", "0");
    let long = "W".repeat(MAX_NAME_CHARS);
    let source = |step| {
        let head = format!("{long}\n;url https://example.org/{long}\n;strategy {long}");
        warrior(&long, step).replace("Test Author", &head)
    };
    hill.write("pool/two.red", source(2364) + &source(3044));
    hill.ok(&["pool", "import", "pool"]);
    let (server, database) = (hill.serve(), hill.database());
    let author = server.sign_up("Imp Mill");
    author.enter(&source(11));
    hill.ok(&["run"]);
    hill.ok(&["rerun", "1", "--new-seed", "--reason", &long]);
    enter(&server, &source(12));
    hill.organise("open koth --preset 94nop --size 3 --rounds 4");
    hill.organise("stock koth pool");
    hill.organise("open cup --preset 94nop --rounds 4 --deadline 1h");
    server.challenge("cup", &source(13));
    server.decided("koth");
    database.wait_for_styles();
    let bout = api(&server, "/warriors/1/bouts")["bouts"][0]["id"].to_string();

    browser.sign_in_as_admin(&hill, &server);
    browser.visit(&format!("{}/account/sign-in", server.url));
    browser.type_into("main [name=name]", &author.name);
    browser.type_into("[name=password]", &format!("{PASSWORD}{ENTER}"));
    browser.read("#stable", "id");
    let on_page = |path: &str| {
        browser.visit(&(server.url.clone() + &path.replace("BOUT", &bout).replace("LONG", &long)));
        assert_eq!(list(&browser.texts("#cause")).is_empty(), path != "/nowhere", "{path}");
        Vec::from_iter(faults().iter().map(|fault| format!("{path}: {fault}")))
    };
    PAGES.split_whitespace().flat_map(on_page).collect()
}

#[test]
fn no_page_is_wider_than_a_phone() {
    let browser = Browser::open(true);
    browser.resize(360, 740);
    let faults = || Vec::from_iter((!browser.fits_its_width()).then(|| "too wide".to_owned()));
    assert_eq!(tour(&browser, faults), [""; 0]);
}

#[test]
fn axe_core_has_no_serious_finding_in_light_or_dark() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../node_modules/axe-core/axe.min.js");
    let axe = fs::read_to_string(path).expect("`npm ci` installs axe-core");
    let browser = Browser::open(true);
    let check =
        "return axe.run({ ...arguments[0], resultTypes: ['violations'] }).then(({ violations }) =>
        violations.filter((it) => ['serious', 'critical'].includes(it.impact))
            .map((it) => `${it.id} at ${it.nodes.slice(0, 3).map((node) => node.target)}`))";
    let faults = || {
        browser.run(&axe, json!([]));
        let only_colours = json!({"runOnly": ["color-contrast", "link-in-text-block"]});
        let in_scheme = |(scheme, options)| {
            browser.prefer_colours(scheme);
            let found = browser.run(check, json!([options]));
            Vec::from_iter(list(&found).iter().map(|fault| format!("{scheme}, {fault}")))
        };
        [("dark", only_colours), ("light", json!({}))].map(in_scheme).concat()
    };
    let found = tour(&browser, faults);
    assert!(found.is_empty(), "{}", found.join("\n"));
}
