//! Where settings come from: flags, then the environment, then the file.

use std::{collections::BTreeMap, env, fmt::Display, path::PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::{Arg, ArgMatches, Command};

use super::{
    file,
    table::{SETTINGS, Setting},
};

const CONFIG_VARIABLE: &str = "DYNAHILL_CONFIG";
const USUAL_FILES: [&str; 3] =
    ["dynahill.toml", "config/dynahill.toml", "/etc/dynahill/dynahill.toml"];

/// The settings' flags, for a command to flatten into its own.
#[derive(Clone, Default)]
pub struct Flags {
    config: Option<PathBuf>,
    values: BTreeMap<&'static str, String>,
}

/// The text of each setting that has one, and where it came from.
pub struct Values(BTreeMap<&'static str, Value>);

struct Value {
    text: String,
    source: String,
    is_secret: bool,
}

impl Values {
    pub fn gather(flags: &Flags, demo: bool) -> Result<Self> {
        refuse_unknown_variables()?;
        let file = settings_file(flags);
        let in_file = file.as_deref().map(file::read).transpose()?.unwrap_or_default();
        let file = file.unwrap_or_default();
        let mut values = BTreeMap::new();
        for setting in SETTINGS {
            let name = setting.name;
            let sources = [
                (flags.values.get(name).cloned(), format!("--{}", setting.flag())),
                (variable(&setting.variable())?, setting.variable()),
                (setting.demo.filter(|_| demo).map(str::to_owned), name.to_owned()),
                (in_file.get(name).cloned(), format!("`{name}` in {}", file.display())),
                (setting.default.map(str::to_owned), name.to_owned()),
            ];
            // Compose files and shell scripts leave a setting empty to mean that it is not set.
            let given = |(text, source): (Option<String>, _)| {
                let text = text.filter(|text| !text.trim().is_empty())?;
                Some(Value { text, source, is_secret: setting.is_secret })
            };
            values.extend(sources.into_iter().find_map(given).map(|value| (name, value)));
        }
        Ok(Self(values))
    }

    /// Reads a setting that may be absent. An error names the setting as the user gave it.
    pub fn optional<T, E: Display>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<Option<T>> {
        debug_assert!(SETTINGS.iter().any(|setting| setting.name == name), "{name}");
        let Some(Value { text, source, is_secret }) = self.0.get(name) else { return Ok(None) };
        parse(text.trim()).map(Some).map_err(|cause| match is_secret {
            true => anyhow!("{source} is not valid: {cause}"),
            false => anyhow!("{source} cannot be `{}`: {cause}", text.escape_debug()),
        })
    }

    /// Reads a setting that has a default.
    pub fn get<T, E: Display>(
        &self,
        name: &str,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        self.optional(name, parse)?.with_context(|| format!("`{name}` must be set"))
    }

    /// Reads a setting that may be any text.
    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).map(|value| value.text.trim().to_owned())
    }
}

fn variable(name: &str) -> Result<Option<String>> {
    let text = env::var_os(name).map(|value| value.into_string()).transpose();
    text.map_err(|_| anyhow!("{name} is not valid UTF-8"))
}

fn refuse_unknown_variables() -> Result<()> {
    let mut known: Vec<String> = SETTINGS.iter().map(Setting::variable).collect();
    known.push(CONFIG_VARIABLE.to_owned());
    for (name, _) in env::vars_os() {
        let name = name.to_string_lossy();
        if name.starts_with("DYNAHILL_") && !known.iter().any(|known| *known == name) {
            bail!("{name} is not a setting; {}", suggest(&name, known));
        }
    }
    Ok(())
}

fn settings_file(flags: &Flags) -> Option<PathBuf> {
    let named = env::var_os(CONFIG_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
    let usual = || USUAL_FILES.iter().map(PathBuf::from).find(|path| path.exists());
    flags.config.clone().or(named).or_else(usual)
}

pub(super) fn suggest(unknown: &str, known: Vec<String>) -> String {
    let distance = |name: &String| strsim::damerau_levenshtein(unknown, name);
    let is_close = |name: &String| distance(name) <= 3 || unknown.ends_with(name.as_str());
    match known.into_iter().filter(is_close).min_by_key(distance) {
        Some(name) => format!("did you mean {name}?"),
        None => "`dynahill serve --help` lists them".to_owned(),
    }
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        let flag = |id: &str| Arg::new(id.to_owned()).help_heading("Settings");
        let flags = SETTINGS.iter().map(|setting| {
            let default = setting.default.map(|value| format!(" [default: {value}]"));
            let help = format!(
                "{}{} [env: {}]",
                setting.help,
                default.unwrap_or_default(),
                setting.variable()
            );
            let flag =
                flag(setting.name).long(setting.flag()).value_name(setting.value_name).help(help);
            let flag = flag.hide_short_help(!matches!(setting.name, "data" | "database_url"));
            match setting.value_name {
                "BOOL" => flag.num_args(0..=1).default_missing_value("true"),
                _ => flag,
            }
        });
        let help = format!(
            "The settings file [default: the first of {}] [env: {CONFIG_VARIABLE}]",
            USUAL_FILES.join(", ")
        );
        let config = flag("config").long("config").value_name("FILE").help(help);
        command.arg(config.value_parser(clap::value_parser!(PathBuf))).args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &Setting| {
            Some((setting.name, matches.get_one::<String>(setting.name)?.clone()))
        };
        let values = SETTINGS.iter().filter_map(given).collect();
        Ok(Self { config: matches.get_one("config").cloned(), values })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}
