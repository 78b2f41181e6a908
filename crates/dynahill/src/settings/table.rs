//! Every setting, once. Its flag, its variable and its key in the file all derive from its name.

/// One setting.
pub struct Setting {
    /// Its key in the file, such as `segment_size`.
    pub name: &'static str,
    /// What `--help` calls its value.
    pub value_name: &'static str,
    pub default: Option<&'static str>,
    /// What `--demo` takes in place of the file's value and the default.
    pub demo: Option<&'static str>,
    /// Whether its value must stay out of messages.
    pub is_secret: bool,
    pub help: &'static str,
}

pub const SETTINGS: &[Setting] = &[
    new(
        "data",
        "DIR",
        "The data folder [default: ~/.local/share/dynahill; /var/lib/dynahill for root]",
    ),
    new(
        "database_url",
        "URL",
        "A PostgreSQL database to use in place of a private one in the data folder",
    )
    .secret(),
    new("listen", "ADDRESS", "Where the site listens").default("127.0.0.1:8080"),
    new(
        "public_url",
        "URL",
        "The site's address as visitors see it, for links [default: from --listen]",
    ),
    new("admin_token", "TOKEN", "The admin API's bearer token; without one that API is off")
        .secret(),
    new(
        "trusted_proxies",
        "LIST",
        "Addresses or networks of reverse proxies whose X-Forwarded-For names the client",
    ),
    new("requests_per_minute", "N", "Requests that one client may make; 0 for no limit")
        .default("3000"),
    new("posts_per_minute", "N", "How many of them may be checks, entries or other posts")
        .default("300"),
    new("heavy_per_minute", "N", "How many of them may be trials, replays or whole-hill downloads")
        .default("120"),
    new("interval", "TIME", "The time between the starts of runs, or `off` for manual runs only")
        .default("6h")
        .demo("15s"),
    new("rounds", "N", "Rounds in a bout, an even number").default("250").demo("20"),
    new(
        "full_bouts",
        "BOOL",
        "Play every round between pool warriors, even once the verdict is certain",
    )
    .default("false"),
    new(
        "segment_size",
        "N",
        "Warriors in each segment but the last, an even number of at least 16",
    )
    .default("400")
    .demo("16"),
    new("builtin_pool", "N", "How many house warriors a new hill is stocked with")
        .default("4000")
        .demo("400"),
    new("seed", "TEXT", "What all runs' seeds derive from [default: random and secret]").secret(),
    new("threads", "N", "How many bouts to fight at once [default: one for each core]"),
    new("mail_address", "ADDRESS", "The hill's mail address; commas part several")
        .default("dynahill@localhost"),
    new(
        "smtp_listen",
        "ADDRESS",
        "Where mail is taken, or `off` [default: 127.0.0.1:2525, if free]",
    ),
    new("lmtp", "BOOL", "Speak LMTP there in place of SMTP").default("false"),
    new("smtp_certificate", "FILE", "The listener's certificate chain, in PEM, for STARTTLS"),
    new("smtp_key", "FILE", "That certificate's key, in PEM"),
    new("smtp_timeout", "TIME", "How long the listener waits for a client's next line")
        .default("30s"),
    new("imap_url", "URL", "A mailbox to poll: imaps://USER:PASSWORD@HOST/FOLDER").secret(),
    new("imap_interval", "TIME", "The time between two polls").default("15s"),
    new(
        "relay_url",
        "URL",
        "The server that sends the hill's mail [default: files in the data folder]",
    )
    .secret(),
    new("mail_ca", "FILE", "More authorities to trust for the mailbox and the relay, in PEM"),
    new("mails_per_day", "N", "The most mails to one address in a day").default("50"),
    new("log_level", "LEVEL", "How much a server or worker logs: error, warn, info or debug")
        .default("info"),
    new("log_format", "FORMAT", "How it logs: text or json").default("text"),
];

const fn new(name: &'static str, value_name: &'static str, help: &'static str) -> Setting {
    Setting { name, value_name, default: None, demo: None, is_secret: false, help }
}

impl Setting {
    const fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }

    const fn demo(self, value: &'static str) -> Self {
        Self { demo: Some(value), ..self }
    }

    const fn secret(self) -> Self {
        Self { is_secret: true, ..self }
    }

    /// Its flag, without the dashes in front.
    pub fn flag(&self) -> String {
        self.name.replace('_', "-")
    }

    /// Its environment variable.
    pub fn variable(&self) -> String {
        match self.name {
            "database_url" => "DATABASE_URL".to_owned(),
            name => format!("DYNAHILL_{}", name.to_uppercase()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::SETTINGS;

    #[test]
    fn the_sample_file_and_the_manual_give_every_setting_with_its_default() {
        let sample = include_str!("../../../../config/dynahill.toml");
        let manual = include_str!("../../../../docs/settings.md");
        let values: toml::Table = sample.parse().unwrap();
        for setting in SETTINGS {
            let name = setting.name;
            let given = values.get(name).map(|value| value.to_string().replace('"', ""));
            assert_eq!(given.as_deref(), setting.default, "{name} in the sample file");
            assert!(given.is_some() || sample.contains(&format!("\n# {name} = ")), "{name}");
            let default = setting.default.map(|value| format!(" `{value}` |")).unwrap_or_default();
            assert!(manual.contains(&format!("| `{name}` |{default}")), "{name} in the manual");
        }
    }
}
