//! Asking a test's server.

use std::{io::Read, mem};

use flate2::read::GzDecoder;
use ureq::{
    Agent,
    http::{HeaderMap, Request},
};

use super::Server;

/// An answer of any status. Redirects are not followed.
#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Server {
    #[track_caller]
    pub fn get(&self, path: &str) -> Reply {
        self.request("GET", path, &[], b"").unwrap()
    }

    /// It fails only if no answer comes.
    pub fn request(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &[u8],
    ) -> Result<Reply, ureq::Error> {
        request(&self.url, method, path, headers, body)
    }
}

/// Asks the server at `url`, which may be gone.
pub fn request(
    url: &str,
    method: &str,
    path: &str,
    headers: &[(&str, &str)],
    body: &[u8],
) -> Result<Reply, ureq::Error> {
    let config = Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None);
    let agent = config.timeout_global(Some(super::PATIENCE)).build().new_agent();
    let mut request = Request::builder().method(method).uri(format!("{url}{path}"));
    for &(name, value) in headers {
        request = request.header(name, value);
    }
    let (head, mut body) = agent.run(request.body(body)?)?.into_parts();
    let mut bytes = body.read_to_vec()?;
    if head.headers.get("content-encoding").is_some_and(|coding| coding == "gzip") {
        GzDecoder::new(&mem::take(&mut bytes)[..]).read_to_end(&mut bytes).unwrap();
    }
    let text = String::from_utf8_lossy(&bytes).into_owned();
    Ok(Reply { status: head.status.as_u16(), headers: head.headers, text })
}
