//! Every setting, once. Its flag, its variable and its key in the file all derive from its name.

use std::{net::SocketAddr, path::PathBuf, sync::LazyLock, time::Duration};

use clap::{Arg, ArgAction::Set, Command, CommandFactory};

use super::{mail::Mail, parse};
use crate::logging::Logging;

/// Under its own name, clap would take this for a setting that may be absent.
type Interval = Option<Duration>;

/// `hide_env_values` marks a secret, and the demo ignores a setting that conflicts with it.
#[derive(clap::Parser)]
#[command(no_binary_name = true)]
pub struct Values {
    /// Not a setting, but the switch for the demo's defaults.
    #[arg(long)]
    pub demo: bool,

    /// The data folder [default: ~/.local/share/dynahill; /var/lib/dynahill for root]
    #[arg(value_name = "DIR", value_parser = parse::path)]
    pub data: Option<PathBuf>,
    /// A PostgreSQL database to use in place of a private one in the data folder
    #[arg(value_name = "URL", env = "DATABASE_URL")]
    #[arg(hide_env_values = true, conflicts_with = "demo")]
    pub database_url: Option<String>,

    /// Where the site listens
    #[arg(value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = parse::address)]
    pub listen: SocketAddr,
    /// The site's address as visitors see it, for links [default: from --listen]
    #[arg(value_name = "URL", value_parser = parse::site_url)]
    pub public_url: Option<String>,
    /// The admin API's bearer token; without one that API is off
    #[arg(value_name = "TOKEN", hide_env_values = true)]
    pub admin_token: Option<String>,
    /// Addresses or networks of reverse proxies whose X-Forwarded-For names the client
    #[arg(value_name = "LIST")]
    pub trusted_proxies: Option<web::Proxies>,
    /// Requests that one client may make; 0 for no limit
    #[arg(value_name = "N", default_value = "3000", value_parser = parse::number(0..=1_000_000))]
    pub requests_per_minute: usize,
    /// How many of them may be checks, entries or other posts
    #[arg(value_name = "N", default_value = "300", value_parser = parse::number(0..=1_000_000))]
    pub posts_per_minute: usize,
    /// How many of them may be trials, replays, autopsies or whole-hill downloads
    #[arg(value_name = "N", default_value = "120", value_parser = parse::number(0..=1_000_000))]
    pub heavy_per_minute: usize,

    /// The time between the starts of runs, or `off` for manual runs only
    #[arg(value_name = "TIME", value_parser = parse::interval)]
    #[arg(default_value = "6h", default_value_if("demo", "true", "15s"))]
    pub interval: Interval,
    /// Rounds in a bout, an even number
    #[arg(value_name = "N", value_parser = parse::rounds)]
    #[arg(default_value = "250", default_value_if("demo", "true", "20"))]
    pub rounds: u32,
    /// Play every round between pool warriors, even once the verdict is certain
    #[arg(value_name = "BOOL", default_value = "false", value_parser = parse::boolean, action = Set)]
    pub full_bouts: bool,
    /// Warriors in each segment but the last, an even number of at least 16
    #[arg(value_name = "N", value_parser = parse::segment_size)]
    #[arg(default_value = "400", default_value_if("demo", "true", "16"))]
    pub segment_size: u32,
    /// How many house warriors a new hill is stocked with
    #[arg(value_name = "N", value_parser = parse::number(0..=forge::POOL_SIZE))]
    #[arg(default_value = "4000", default_value_if("demo", "true", "400"))]
    pub builtin_pool: usize,
    /// Let the House breed the newcomers that its reserve lacks, and retire as many of its own
    #[arg(value_name = "BOOL", default_value = "true", value_parser = parse::boolean, action = Set)]
    pub breeding: bool,
    /// Run side hills alone, without a DynaHill
    #[arg(value_name = "BOOL", default_value = "false", value_parser = parse::boolean, action = Set)]
    pub side_hills_only: bool,
    /// Give a new hill the side hill 94nop, stocked with house warriors
    #[arg(value_name = "BOOL", default_value = "true", value_parser = parse::boolean, action = Set)]
    pub starter_hill: bool,
    /// What all runs' seeds derive from [default: random and secret]
    #[arg(value_name = "TEXT", hide_env_values = true)]
    pub seed: Option<String>,
    /// How many bouts to fight at once [default: one for each core]
    #[arg(value_name = "N", value_parser = parse::threads)]
    pub threads: Option<usize>,

    #[command(flatten)]
    pub mail: Mail,
    #[command(flatten)]
    pub logging: Logging,
}

/// [`Values`] with a flag for each field.
pub static COMMAND: LazyLock<Command> = LazyLock::new(|| {
    Values::command().mut_args(|arg| {
        let flag = arg.get_id().as_str().replace('_', "-");
        arg.long(flag)
    })
});

/// A setting's id is its key in the file, such as `segment_size`.
pub fn settings() -> impl Iterator<Item = &'static Arg> {
    COMMAND.get_arguments().filter(|arg| arg.get_id() != "demo")
}

pub fn variable(setting: &Arg) -> String {
    let usual = || format!("DYNAHILL_{}", setting.get_id()).to_uppercase();
    setting.get_env().map_or_else(usual, |name| name.display().to_string())
}

/// What `--help` calls a setting's value.
pub fn value_name(setting: &'static Arg) -> &'static str {
    setting.get_value_names().map_or("", |names| &names[0])
}

/// Advice for a name that is none of the `known` ones.
pub fn suggest(unknown: &str, known: Vec<String>) -> String {
    let distance = |name: &String| strsim::damerau_levenshtein(unknown, name);
    let is_close = |name: &String| distance(name) <= 3 || unknown.ends_with(name.as_str());
    match known.into_iter().filter(is_close).min_by_key(distance) {
        Some(name) => format!("did you mean {name}?"),
        None => "`dynahill serve --help` lists them".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::{settings, variable};

    #[test]
    fn compose_passes_every_setting_to_the_server() {
        let compose = include_str!("../../../../docker-compose.yml");
        let before_workers = compose.split_once("\n  worker:").unwrap().0;
        // The volume, the database and the ports depend on these.
        let fixed = ["DYNAHILL_DATA", "DATABASE_URL", "DYNAHILL_LISTEN"];
        let known: Vec<_> = settings().map(variable).collect();
        for name in known.iter().filter(|name| !fixed.contains(&name.as_str())) {
            assert!(before_workers.contains(&format!(" {name}: ${{{name}:-")), "{name}");
        }
        let passed = compose.lines().filter_map(|line| Some(line.trim().split_once(':')?.0));
        for name in passed.filter(|name| name.starts_with("DYNAHILL_")) {
            assert!(known.iter().any(|known| known == name), "{name} is not a setting");
        }
    }

    #[test]
    fn the_sample_file_and_the_manual_give_every_setting_with_its_default() {
        let sample = include_str!("../../../../config/dynahill.toml");
        let manual = include_str!("../../../../docs/settings.md");
        let values: toml::Table = sample.parse().unwrap();
        for setting in settings() {
            let name = setting.get_id().as_str();
            let default = setting.get_default_values().first().and_then(|value| value.to_str());
            let given = values.get(name).map(|value| value.to_string().replace('"', ""));
            assert_eq!(given.as_deref(), default, "{name} in the sample file");
            assert!(given.is_some() || sample.contains(&format!("\n# {name} = ")), "{name}");
            let default = default.map(|value| format!(" `{value}` |")).unwrap_or_default();
            assert!(manual.contains(&format!("| `{name}` |{default}")), "{name} in the manual");
        }
    }
}
