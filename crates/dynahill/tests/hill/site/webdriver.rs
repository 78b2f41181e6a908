//! Headless Chromium, driven through chromedriver.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use ureq::Agent;

use crate::support::{Hill, Process, Server, wait_for};

/// The key, for [`Browser::type_into`].
pub const ENTER: char = '\u{e007}';

/// How WebDriver marks a reference to an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

/// One window. Elements are named by CSS selectors, and waited for.
pub struct Browser {
    agent: Agent,
    session: String,
    _driver: Process,
    _profile: TempDir,
}

impl Browser {
    pub fn open(javascript: bool) -> Self {
        Self::with_flags(javascript, &[])
    }

    /// One that loads a page anew on Back, as any does after some minutes or when memory is short.
    pub fn forgetful(javascript: bool) -> Self {
        Self::with_flags(javascript, &["--disable-back-forward-cache"])
    }

    fn with_flags(javascript: bool, more: &[&str]) -> Self {
        let (driver, port) = start_driver();
        let profile = TempDir::new().unwrap();
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
            --disable-background-networking --disable-component-update --disable-dev-shm-usage \
            --window-size=1200,1000";
        let mut flags: Vec<_> =
            flags.split(' ').chain(more.iter().copied()).map(str::to_owned).collect();
        flags.push(format!("--user-data-dir={}", profile.path().display()));
        flags.extend(nix::unistd::Uid::effective().is_root().then(|| "--no-sandbox".to_owned()));
        let scripts = json!({"profile.managed_default_content_settings.javascript": if javascript { 1 } else { 2 }});
        let agent = Agent::config_builder().http_status_as_error(false).proxy(None).build().into();
        let session = format!("http://127.0.0.1:{port}/session");
        let mut browser = Self { agent, session, _driver: driver, _profile: profile };
        let wanted = json!({
            "goog:chromeOptions": {"args": flags, "prefs": scripts},
            "goog:loggingPrefs": {"browser": "SEVERE"},
        });
        let opened = browser.send("", json!({"capabilities": {"alwaysMatch": wanted}})).unwrap();
        browser.session += &format!("/{}", opened["sessionId"].as_str().unwrap());
        browser
    }

    pub fn visit(&self, url: &str) {
        self.send("/url", json!({"url": url})).unwrap();
    }

    pub fn back(&self) {
        self.send("/back", json!({})).unwrap();
    }

    /// It sends a post again without asking.
    pub fn reload(&self) {
        self.send("/refresh", json!({})).unwrap();
    }

    /// Sets the size of the page, which may be narrower than a window can be.
    pub fn resize(&self, width: u32, height: u32) {
        let size =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        let command = json!({"cmd": "Emulation.setDeviceMetricsOverride", "params": size});
        self.send("/goog/cdp/execute", command).unwrap();
    }

    /// Whether the page needs no scrolling sideways.
    pub fn fits_its_width(&self) -> bool {
        self.run("return document.documentElement.scrollWidth <= innerWidth", json!([])) == true
    }

    /// `scheme` is "light" or "dark".
    pub fn prefer_colours(&self, scheme: &str) {
        let media = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        let command = json!({"cmd": "Emulation.setEmulatedMedia", "params": media});
        self.send("/goog/cdp/execute", command).unwrap();
    }

    /// Makes a new password for the admin, signs in with it at the desk, and returns it.
    pub fn sign_in_as_admin(&self, hill: &Hill, server: &Server) -> String {
        let password = hill.ok(&["admin", "reset-password"]).trim().to_owned();
        self.visit(&format!("{}/admin", server.url));
        self.type_into("[name=password]", &format!("{password}{ENTER}"));
        self.read("#figures", "id");
        password
    }

    /// Runs the body of a function in the page, and returns its result.
    #[track_caller]
    pub fn run(&self, script: &str, arguments: Value) -> Value {
        self.send("/execute/sync", json!({"script": script, "args": arguments})).unwrap()
    }

    /// An editor's list of problems moves the buttons below it, so a click that is aimed before the
    /// list has come can miss.
    #[track_caller]
    pub fn wait_until_checked(&self) {
        let script = "return !document.querySelector('.problems[aria-busy=true]')";
        wait_for("the editor's check", || (self.run(script, json!([])) == true).then_some(()));
    }

    /// Two clicks on an element that is in view, with a hand's pause between them.
    #[track_caller]
    pub fn double_click(&self, selector: &str) {
        self.wait_until_checked();
        let wanted = json!({"using": "css selector", "value": selector});
        let element = wait_for(selector, || self.send("/element", wanted.clone()).ok());
        let [down, up] = ["pointerDown", "pointerUp"].map(|it| json!({"type": it, "button": 0}));
        let aim = json!({"type": "pointerMove", "origin": element, "x": 0, "y": 0});
        let steps = json!([aim, down, up, {"type": "pause", "duration": 30}, down, up]);
        let mouse = json!({"type": "pointer", "id": "mouse", "actions": steps});
        self.send("/actions", json!({"actions": [mouse]})).unwrap();
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.act(selector, "click", json!({}));
    }

    #[track_caller]
    pub fn type_into(&self, selector: &str, text: &str) {
        self.act(selector, "value", json!({"text": text}));
    }

    #[track_caller]
    pub fn clear(&self, selector: &str) {
        self.act(selector, "clear", json!({}));
    }

    /// A property of an element, such as `value` or `href`.
    #[track_caller]
    pub fn read(&self, selector: &str, property: &str) -> String {
        let script = "return document.querySelector(arguments[0])?.[arguments[1]]";
        let call = json!({"script": script, "args": [selector, property]});
        wait_for(selector, || {
            Some(self.send("/execute/sync", call.clone()).ok()?.as_str()?.to_owned())
        })
    }

    #[track_caller]
    pub fn wait_for_words(&self, selector: &str, words: &str) {
        let what = format!("`{words}` in {selector}");
        wait_for(&what, || self.read(selector, "textContent").contains(words).then_some(()));
    }

    /// The texts of all elements that match.
    pub fn texts(&self, selector: &str) -> Value {
        let script =
            "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)";
        self.run(script, json!([selector]))
    }

    /// Script errors and breaches of the Content-Security-Policy.
    pub fn complaints(&self) -> Vec<Value> {
        let log = self.send("/se/log", json!({"type": "browser"})).unwrap();
        super::list(&log).iter().filter(|entry| entry["source"] != "network").cloned().collect()
    }

    /// A live page may swap an element between our finding and using it, so both are retried.
    #[track_caller]
    fn act(&self, selector: &str, action: &str, body: Value) {
        wait_for(selector, || {
            let found =
                self.send("/element", json!({"using": "css selector", "value": selector})).ok()?;
            self.send(&format!("/element/{}/{action}", found[ELEMENT].as_str()?), body.clone()).ok()
        });
    }

    fn send(&self, path: &str, body: Value) -> Result<Value, Value> {
        let mut reply =
            self.agent.post(format!("{}{path}", self.session)).send(body.to_string()).unwrap();
        let mut answer: Value = reply.body_mut().read_to_string().unwrap().parse().unwrap();
        if reply.status() == 200 { Ok(answer["value"].take()) } else { Err(answer) }
    }
}

/// It picks a port that is free for IPv6, and gives up if that one is taken for IPv4.
fn start_driver() -> (Process, String) {
    let spawn = || Process::spawn(Command::new("chromedriver").arg("--port=0"));
    let mut driver = spawn();
    let port = wait_for("chromedriver's port", || {
        let printed = driver.printed();
        if printed.contains("port not available") {
            driver = spawn();
        }
        Some(printed.split_once("successfully on port ")?.1.split_once('.')?.0.to_owned())
    });
    (driver, port)
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.agent.delete(&self.session).call();
    }
}
