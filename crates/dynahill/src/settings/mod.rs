//! The settings, checked once into what each part of the program takes.

mod file;
mod mail;
pub mod parse;
mod sources;
mod values;

use std::{env, net::SocketAddr, path::PathBuf};

use anyhow::{Context, Result};
use hill::Rules;
use store::Location;

pub use self::sources::Flags;
use self::{mail::Mail, values::Values};
use crate::logging::Logging;

/// All settings. They hold secrets, and so have no `Debug`.
pub struct Settings {
    pub location: Location,
    pub listen: SocketAddr,
    public_url: Option<String>,
    admin_token: Option<String>,
    limits: web::Limits,
    pub tournament: tournament::Settings,
    pub starter_hill: bool,
    pub is_demo: bool,
    pub mail: Mail,
    pub logging: Logging,
}

impl Flags {
    /// The settings that these flags, the environment and the file give.
    pub fn load(&self) -> Result<Settings> {
        Settings::new(self.values()?)
    }
}

impl Settings {
    fn new(mut values: Values) -> Result<Self> {
        let mut data = values.data.take().map_or_else(default_data, Ok)?;
        if values.demo {
            data.push("demo");
            // The demo publishes a seed every few seconds, and they must not be the hill's.
            values.seed = values.seed.map(|seed| format!("demo {seed}"));
        }
        values.mail.data_folder = data.clone();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self {
            mail: values.mail,
            location: values.database_url.map_or(Location::Private(data), Location::Url),
            listen: values.listen,
            public_url: values.public_url,
            admin_token: values.admin_token,
            limits: web::Limits {
                trusted_proxies: values.trusted_proxies.unwrap_or_default(),
                requests: values.requests_per_minute,
                posts: values.posts_per_minute,
                heavy: values.heavy_per_minute,
            },
            tournament: tournament::Settings {
                rules: Rules {
                    rounds: values.rounds,
                    full_bouts: values.full_bouts,
                    segment_size: values.segment_size,
                },
                interval: values.interval.filter(|_| !values.side_hills_only),
                seed: values.seed,
                threads: values.threads.unwrap_or(cores),
                builtin_pool: values.builtin_pool,
                breeding: values.breeding,
                side_hills_only: values.side_hills_only,
            },
            starter_hill: values.starter_hill,
            is_demo: values.demo,
            logging: values.logging,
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
