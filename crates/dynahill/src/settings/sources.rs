//! Where settings come from: flags, then the environment, then the file.

use std::{collections::HashMap, env, error::Error, path::PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, FromArgMatches, error::ContextKind};

use super::{
    file,
    values::{COMMAND, Values, settings, suggest, value_name, variable},
};

const CONFIG: &str = "config";
const DEMO: &str = "demo";
const CONFIG_VARIABLE: &str = "DYNAHILL_CONFIG";
const USUAL_FILES: [&str; 3] =
    ["dynahill.toml", "config/dynahill.toml", "/etc/dynahill/dynahill.toml"];
/// The first settings say where the hill is, which every command needs.
const SHORT_HELP_SETTINGS: usize = 2;

/// The settings' flags, for a command to flatten into its own. They are kept as text, since an
/// empty one is unset, and clap's complaint about a bad one would show a secret.
#[derive(Clone)]
pub struct Flags(ArgMatches);

impl Flags {
    /// Clap gets flags and variables as arguments, and the file's values as defaults. That puts the
    /// demo's conditional defaults between the two.
    pub(super) fn values(&self) -> Result<Values> {
        refuse_unknown_variables()?;
        let demo = self.0.get_flag(DEMO);
        let path = self.settings_file();
        let in_file = path.as_deref().map(file::read).transpose()?.unwrap_or_default();
        let path = path.unwrap_or_default();
        // Compose files and shell scripts leave a setting empty to mean that it is not set.
        let is_set = |text: &String| !text.trim().is_empty();

        let mut command = COMMAND.clone().mut_args(|arg| arg.env(None));
        let mut arguments = Vec::from_iter(demo.then(|| "--demo".to_owned()));
        let mut complaints = HashMap::new();
        for setting in settings() {
            let (name, variable) = (setting.get_id().as_str(), variable(setting));
            let flag = format!("--{}", setting.get_long().unwrap_or(name));
            let (source, text) = if demo && !COMMAND.get_arg_conflicts_with(setting).is_empty() {
                continue;
            } else if let Some(text) = self.0.get_one(name).cloned().filter(is_set) {
                arguments.push(format!("{flag}={}", text.trim()));
                (flag.clone(), text)
            } else if let Some(text) = read_variable(&variable)?.filter(is_set) {
                arguments.push(format!("{flag}={}", text.trim()));
                (variable, text)
            } else if let Some(text) = in_file.get(name).cloned().filter(is_set) {
                command = command.mut_arg(name, |arg| arg.default_value(text.trim().to_owned()));
                (format!("`{name}` in {}", path.display()), text)
            } else {
                continue;
            };
            let complaint = match setting.is_hide_env_values_set() {
                true => format!("{source} is not valid"),
                false => format!("{source} cannot be `{}`", text.escape_debug()),
            };
            complaints.insert(format!("{flag} <{}>", value_name(setting)), complaint);
        }
        let matches = command.try_get_matches_from(arguments).map_err(|error| {
            let usage = error.get(ContextKind::InvalidArg).map(ToString::to_string);
            match (usage.and_then(|usage| complaints.get(&usage)), error.source()) {
                (Some(complaint), Some(cause)) => anyhow!("{complaint}: {cause}"),
                _ => anyhow!("the settings are not valid: {}", error.kind()),
            }
        })?;
        Ok(Values::from_arg_matches(&matches)?)
    }

    /// Takes a flag's value away from the settings, for a command that gives it another meaning.
    pub fn take(&mut self, name: &str) -> Option<String> {
        self.0.remove_one(name)
    }

    fn settings_file(&self) -> Option<PathBuf> {
        let named = env::var_os(CONFIG_VARIABLE).filter(|path| !path.is_empty()).map(PathBuf::from);
        let usual = || USUAL_FILES.iter().map(PathBuf::from).find(|path| path.exists());
        self.0.get_one(CONFIG).cloned().or(named).or_else(usual)
    }
}

fn read_variable(name: &str) -> Result<Option<String>> {
    let text = env::var_os(name).map(|value| value.into_string()).transpose();
    text.map_err(|_| anyhow!("{name} is not valid UTF-8"))
}

fn refuse_unknown_variables() -> Result<()> {
    let known: Vec<String> = settings().map(variable).chain([CONFIG_VARIABLE.into()]).collect();
    for (name, _) in env::vars_os() {
        let name = name.to_string_lossy();
        if name.starts_with("DYNAHILL_") && !known.iter().any(|known| *known == name) {
            bail!("{name} is not a setting; {}", suggest(&name, known));
        }
    }
    Ok(())
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        let flags = settings().enumerate().map(|(index, setting)| {
            let mut help = setting.get_help().map(ToString::to_string).unwrap_or_default();
            if let [default] = setting.get_default_values() {
                help += &format!(" [default: {}]", default.display());
            }
            let arg = Arg::new(setting.get_id()).long(setting.get_long());
            let arg = arg.help(format!("{help} [env: {}]", variable(setting)));
            let arg =
                arg.value_name(value_name(setting)).hide_short_help(index >= SHORT_HELP_SETTINGS);
            match value_name(setting) {
                "BOOL" => arg.num_args(0..=1).default_missing_value("true"),
                _ => arg,
            }
        });
        let help = format!(
            "The settings file [default: the first of {}] [env: {CONFIG_VARIABLE}]",
            USUAL_FILES.join(", ")
        );
        let config = Arg::new(CONFIG).long(CONFIG).value_name("FILE").help(help);
        let help = "Use the demo: a small hill in its own folder, whose runs take seconds";
        let demo = Arg::new(DEMO).long(DEMO).action(ArgAction::SetTrue).help(help);
        let args =
            [config.value_parser(clap::value_parser!(PathBuf)), demo].into_iter().chain(flags);
        command.args(args.map(|arg| arg.help_heading("Settings")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        Ok(Self(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use clap::Args;

    use super::*;

    fn values(file: &str, flags: &[&str]) -> Values {
        let config = tempfile::NamedTempFile::new().unwrap();
        fs::write(&config, file).unwrap();
        let words = [&["dynahill", "--config", config.path().to_str().unwrap()], flags].concat();
        Flags(Flags::augment_args(Command::new("")).get_matches_from(words)).values().unwrap()
    }

    #[test]
    fn the_demo_beats_the_file_but_not_a_flag() {
        let file = "rounds = 2\nsegment_size = 18\nposts_per_minute = 7";
        let values = values(file, &["--rounds=4", "--relay-url=ignored", "--demo"]);
        assert_eq!((values.rounds, values.segment_size, values.posts_per_minute), (4, 16, 7));
        assert!(values.mail.for_ingest().relay.is_none());
    }

    /// Clap notices only when a value is given that a parser does not yield its field's type.
    #[test]
    fn every_setting_without_a_default_takes_a_value() {
        let line = |setting: &Arg| {
            let value = match setting.get_id().as_str() {
                "public_url" => "https://example.org",
                "trusted_proxies" => "10.0.0.0/8",
                "smtp_listen" => "off",
                "imap_url" => "imaps://user:password@example.org/INBOX",
                "postmaster" => "operator@example.org",
                "relay_url" => "smtp://localhost",
                _ => "1",
            };
            format!("{} = '{value}'\n", setting.get_id())
        };
        let file: String =
            settings().filter(|it| it.get_default_values().is_empty()).map(line).collect();
        assert_eq!(values(&file, &["--seed==-a=b"]).seed.unwrap(), "=-a=b");
    }
}
