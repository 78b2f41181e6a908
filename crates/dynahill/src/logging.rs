//! The log, on standard error.

use std::io::{self, IsTerminal};

use tracing::Level;
use tracing_subscriber::{Layer, filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

const OUR_CRATES: [&str; 5] = ["dynahill", "mail", "store", "tournament", "web"];

/// How much is logged, and in what form.
#[derive(Clone, Copy, clap::Args)]
pub struct Logging {
    /// How much a server or worker logs: error, warn, info or debug
    #[arg(id = "log_level", value_name = "LEVEL", default_value = "info")]
    #[arg(value_parser = parse_level)]
    pub level: Level,
    /// How it logs: text or json
    #[arg(id = "log_format", value_name = "FORMAT", default_value = "text")]
    #[arg(value_parser = parse_is_json, action = clap::ArgAction::Set)]
    pub as_json: bool,
}

fn parse_level(text: &str) -> Result<Level, &'static str> {
    text.parse().map_err(|_| "it must be error, warn, info or debug")
}

fn parse_is_json(text: &str) -> Result<bool, &'static str> {
    match text.to_lowercase().as_str() {
        "json" => Ok(true),
        "text" => Ok(false),
        _ => Err("it must be text or json"),
    }
}

impl Logging {
    /// For a command that prints its own news, and logs only troubles.
    pub fn quieter(self) -> Self {
        Self { level: if self.level == Level::INFO { Level::WARN } else { self.level }, ..self }
    }

    pub fn start(self) {
        // Libraries repeat every second what our own code says once, so they speak only at debug.
        let ours = Targets::new().with_targets(OUR_CRATES.map(|name| (name, self.level)));
        let filter = if self.level >= Level::DEBUG { ours.with_default(Level::WARN) } else { ours };
        let layer =
            tracing_subscriber::fmt::layer().with_writer(io::stderr).log_internal_errors(false);
        let layer = match self.as_json {
            true => layer
                .json()
                .flatten_event(true)
                .with_span_list(false)
                .with_current_span(false)
                .boxed(),
            false => layer.with_target(false).with_ansi(io::stderr().is_terminal()).boxed(),
        };
        tracing_subscriber::registry().with(layer).with(filter).init();
    }
}
