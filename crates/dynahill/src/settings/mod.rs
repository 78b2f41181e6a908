//! The settings, checked once into what each part of the program takes.

mod file;
mod mail;
pub mod parse;
mod sources;
mod table;

use std::{env, net::SocketAddr, path::PathBuf};

use anyhow::{Context, Result};
use hill::Rules;
use store::Location;

pub use self::sources::Flags;
use self::{mail::Mail, sources::Values};
use crate::logging::Logging;

/// All settings. They hold secrets, and so have no `Debug`.
pub struct Settings {
    pub location: Location,
    pub listen: SocketAddr,
    public_url: Option<String>,
    admin_token: Option<String>,
    limits: web::Limits,
    pub tournament: tournament::Settings,
    pub mail: Mail,
    pub logging: Logging,
}

impl Flags {
    /// The settings that these flags, the environment and the file give.
    pub fn load(&self) -> Result<Settings> {
        Settings::from_values(&Values::gather(self, false)?, false)
    }

    /// The same for a small hill that keeps apart from the real one.
    pub fn load_demo(&self) -> Result<Settings> {
        Settings::from_values(&Values::gather(self, true)?, true)
    }
}

impl Settings {
    fn from_values(values: &Values, demo: bool) -> Result<Self> {
        let mut data = values.optional("data", parse::path)?.map_or_else(default_data, Ok)?;
        if demo {
            data.push("demo");
        }
        let database_url = values.text("database_url").filter(|_| !demo);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self {
            location: database_url.map_or_else(|| Location::Private(data.clone()), Location::Url),
            listen: values.get("listen", parse::address)?,
            public_url: values.optional("public_url", parse::site_url)?,
            admin_token: values.text("admin_token"),
            limits: web::Limits {
                trusted_proxies: values
                    .optional("trusted_proxies", str::parse)?
                    .unwrap_or_default(),
                requests: values.get("requests_per_minute", parse::number(0..=1_000_000))?,
                posts: values.get("posts_per_minute", parse::number(0..=1_000_000))?,
                heavy: values.get("heavy_per_minute", parse::number(0..=1_000_000))?,
            },
            tournament: tournament::Settings {
                rules: Rules {
                    rounds: values.get("rounds", parse::rounds)?,
                    full_bouts: values.get("full_bouts", parse::boolean)?,
                    segment_size: values.get("segment_size", parse::segment_size)?,
                },
                interval: values.get("interval", parse::interval)?,
                // The demo publishes a seed every few seconds, and they must not be the hill's.
                seed: values
                    .text("seed")
                    .map(|seed| if demo { format!("demo {seed}") } else { seed }),
                threads: values.optional("threads", parse::threads)?.unwrap_or(cores),
                builtin_pool: values.get("builtin_pool", parse::number(0..=forge::POOL_SIZE))?,
            },
            mail: Mail::from_values(values, &data, demo)?,
            logging: Logging {
                level: values.get("log_level", Logging::parse_level)?,
                as_json: values.get("log_format", Logging::parse_is_json)?,
            },
        })
    }

    /// The site's address for links, given where it listens.
    pub fn public_url(&self, listening: SocketAddr) -> String {
        self.public_url.clone().unwrap_or_else(|| local_url(listening))
    }

    /// What the site takes, given where it listens.
    pub fn web(&self, listening: SocketAddr) -> web::Settings {
        web::Settings {
            public_url: self.public_url(listening),
            admin_token: self.admin_token.clone(),
            limits: self.limits.clone(),
        }
    }
}

/// The address at which this machine reaches a listener.
pub fn local_url(listening: SocketAddr) -> String {
    match listening.ip().is_unspecified() {
        true => format!("http://localhost:{}", listening.port()),
        false => format!("http://{listening}"),
    }
}

fn default_data() -> Result<PathBuf> {
    if nix::unistd::Uid::effective().is_root() {
        return Ok("/var/lib/dynahill".into());
    }
    let named = env::var_os("XDG_DATA_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let base = named.or_else(|| Some(env::home_dir()?.join(".local/share")));
    Ok(base.context("there is no home folder; set DYNAHILL_DATA")?.join("dynahill"))
}
