//! Progress bars, errors, and users' text on a terminal.

use std::{
    error::Error,
    io::{self, IsTerminal},
    sync::Mutex,
    time::{Duration, Instant},
};

use indicatif::{ProgressBar, ProgressStyle};

const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// A progress bar on standard error or, where that is a file, a line every few seconds.
pub struct Progress {
    bar: ProgressBar,
    last_line: Mutex<Instant>,
}

impl Progress {
    pub fn new() -> Self {
        let style =
            ProgressStyle::with_template("{prefix} {wide_bar} {human_pos}/{human_len} {msg}");
        let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
        Self { bar, last_line: Mutex::new(Instant::now()) }
    }

    /// Shows, for example, "Run 3, day 7 of 15", 9,000 of 21,000, "bouts, 8 minutes left".
    pub fn show(&self, what: &str, done: usize, total: usize, remark: &str) {
        if io::stderr().is_terminal() {
            self.bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
            self.bar.set_prefix(what.to_owned());
            self.bar.set_message(remark.to_owned());
        } else if let Ok(mut last) = self.last_line.lock()
            && last.elapsed() >= LINE_INTERVAL
        {
            *last = Instant::now();
            eprintln!("{what}: {done}/{total} {remark}");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}

/// Prints an error with its causes. The hill's own errors name theirs already, in plainer words.
pub fn print_error(error: &anyhow::Error) {
    let is_ours =
        |it: &(dyn Error + 'static)| it.is::<tournament::Error>() || it.is::<store::Error>();
    let shown = error.chain().position(is_ours).map_or(usize::MAX, |last| last + 1);
    let causes: Vec<_> = error.chain().take(shown).map(ToString::to_string).collect();
    eprintln!("error: {}", causes.join(": "));
}

/// Text that cannot move the cursor or change the colours.
pub fn plain(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect()
}
