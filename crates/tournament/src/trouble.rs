//! Logging for work that tries again and again.

/// What holds a task up. It is logged once when it begins or changes, and once when it ends.
#[derive(Debug, Default)]
pub struct Trouble(Option<String>);

impl Trouble {
    /// Notes how the latest attempt went.
    pub fn note(&mut self, task: &str, trouble: Option<String>) {
        match &trouble {
            _ if trouble == self.0 => {}
            Some(trouble) => tracing::warn!("{task} is held up: {trouble}"),
            None => tracing::info!("{task} goes on"),
        }
        self.0 = trouble;
    }
}
