//! Asks a hill for a set of opponents, and reads its answer.

use std::{collections::HashMap, sync::Arc, time::Duration};

use anyhow::{Context, Result, anyhow, bail, ensure};
use hill::{Rules, side};
use serde::Deserialize;
use tokio_rustls::rustls::crypto::ring;
use ureq::{
    Agent,
    http::header::{ETAG, IF_NONE_MATCH, RETRY_AFTER},
    tls::{Certificate, RootCerts, TlsConfig},
};
use url::Url;

use super::{Field, Opponent, Place, archive, files::File};
use crate::terminal::plain;

const CONNECTING: Duration = Duration::from_secs(10);
const ANSWERING: Duration = Duration::from_secs(15);
const IN_ALL: Duration = Duration::from_secs(60);
const MAX_ANSWER_MIB: u64 = 32;
const ADVICE: &str = "is that the address of a DynaHill's home page?";

pub enum Answer {
    /// The set still has the tag that was sent.
    Unchanged,
    Archive {
        tag: String,
        bytes: Vec<u8>,
    },
    /// The hill has no such set, for this reason.
    Refused(String),
}

/// A set in which every warrior can fight.
pub struct Set {
    /// The run that ranked it, or 0 for the founding.
    pub run: u32,
    pub field: Field,
    /// The opponents' load files.
    pub texts: Vec<Vec<u8>>,
}

/// The archive's `set.json`.
#[derive(Deserialize)]
struct Index {
    #[serde(default)]
    run: u32,
    rounds: u32,
    /// Only a side hill's has them.
    rules: Option<side::Rules>,
    opponents: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    rank: u32,
    warrior: u32,
    file: String,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

/// The result ends in a slash, so that a hill below a path keeps it when a route is joined on.
pub fn parse_address(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let mut url = url.ok_or("it must be an address that begins with http:// or https://")?;
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    url.set_query(None);
    url.set_fragment(None);
    Ok(url)
}

/// The server and the name, if this is the address of a side hill's page.
pub fn side_hill_in(address: &Url) -> Option<(&str, &str)> {
    let (server, name) = address.as_str().trim_end_matches('/').rsplit_once("/hills/")?;
    (!name.contains('/') && !server.ends_with('/')).then_some((server, name))
}

/// An error reads on from the hill's name, as in "… does not answer".
pub fn ask(hill: &Url, query: &str, tag: Option<&str>) -> Result<Answer> {
    let api = match side_hill_in(hill) {
        Some((server, name)) => format!("{server}/api/v1/hills/{name}"),
        None => format!("{hill}api/v1"),
    };
    let mut request = agent().get(format!("{api}/opponents.tar.gz?{query}"));
    if let Some(tag) = tag {
        request = request.header(IF_NONE_MATCH, tag);
    }
    let (head, mut body) = request.call().map_err(in_words)?.into_parts();
    let header = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
    let mut bytes = || body.with_config().limit(MAX_ANSWER_MIB << 20).read_to_vec();
    let status = head.status;
    match status.as_u16() {
        200 => {
            let tag = header(ETAG).unwrap_or_default().to_owned();
            Ok(Answer::Archive { tag, bytes: bytes().map_err(in_words)? })
        }
        304 if tag.is_some() => Ok(Answer::Unchanged),
        code @ (400 | 404 | 409) if code != 404 || side_hill_in(hill).is_some() => {
            match serde_json::from_slice(&bytes().map_err(in_words)?) {
                Ok(Refusal { message }) => {
                    Ok(Answer::Refused(plain(&message).chars().take(300).collect()))
                }
                Err(_) => bail!("answers {status}; {ADVICE}"),
            }
        }
        404 => bail!("offers no opponents ({status}); {ADVICE}"),
        429 | 503 => match header(RETRY_AFTER).and_then(|wait| wait.parse::<u32>().ok()) {
            Some(seconds) => bail!("is busy ({status}); try again in {seconds} s"),
            None => bail!("is busy ({status}); try again later"),
        },
        _ => bail!("answers {status}"),
    }
}

fn in_words(error: ureq::Error) -> anyhow::Error {
    match error {
        ureq::Error::Timeout(_) => anyhow!("does not answer in time"),
        ureq::Error::BodyExceedsLimit(_) => anyhow!("sends more than {MAX_ANSWER_MIB} MiB"),
        ureq::Error::Protocol(_) => anyhow!("does not answer in HTTP; {ADVICE}"),
        ureq::Error::Io(cause) => anyhow!("does not answer: {cause}"),
        cause => anyhow!("does not answer: {cause}"),
    }
}

/// It trusts the system's authorities, or those that `SSL_CERT_FILE` and `SSL_CERT_DIR` name.
fn agent() -> Agent {
    let found = rustls_native_certs::load_native_certs().certs;
    let roots = RootCerts::from(found.iter().map(|root| Certificate::from_der(root).to_owned()));
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but keeps the build lean")]
    let provider = Arc::new(ring::default_provider());
    let tls = TlsConfig::builder().root_certs(roots).unversioned_rustls_crypto_provider(provider);
    Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("dynahill/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(Some(CONNECTING))
        .timeout_recv_response(Some(ANSWERING))
        .timeout_global(Some(IN_ALL))
        .build()
        .into()
}

impl Set {
    /// An error reads as those of [`ask`] do.
    pub fn read(archive: &[u8]) -> Result<Self> {
        Self::unpack(archive)
            .map_err(|cause| anyhow!("answers with no set of opponents, as {cause}; {ADVICE}"))
    }

    fn unpack(archive: &[u8]) -> Result<Self> {
        let by_name = |file: File| Some((file.path.file_name()?.to_str()?.to_owned(), file.bytes));
        let files = archive::unpack(archive, |_| true)?;
        let mut files: HashMap<_, _> = files.into_iter().filter_map(by_name).collect();
        let index = files.get("set.json").and_then(|bytes| serde_json::from_slice(bytes).ok());
        let Index { run, rounds, rules, opponents: listed } =
            index.context("it has no valid set.json")?;
        let side_rules = rules.as_ref().map(side::Rules::checked).transpose()?;
        ensure!(
            side_rules.is_some() || Rules::check_rounds(rounds).is_ok(),
            "no bout has {rounds} rounds"
        );
        ensure!(!listed.is_empty(), "it lists no warrior");
        let (mut opponents, mut texts) = (Vec::new(), Vec::new());
        for Listed { rank, warrior, file } in listed {
            let bytes = files.remove(&file).with_context(|| format!("rank {rank} has no file"))?;
            let file = File { path: format!("{warrior}.red").into(), bytes };
            let opponent = match &side_rules {
                Some(rules) => Opponent::read_member(&file, rules),
                None => Opponent::read(&file).ok(),
            };
            let opponent = opponent.with_context(|| format!("rank {rank} is no warrior"))?;
            opponents.push(Opponent { place: Some(Place { rank, warrior }), ..opponent });
            texts.push(file.bytes);
        }
        Ok(Self { run, field: Field { opponents, rounds, side_rules }, texts })
    }
}
