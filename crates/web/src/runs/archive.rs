//! Text files as a `.tar.gz` to download.

use std::io;

use axum::response::Response;
use flate2::{Compression, write::GzEncoder};
use store::Time;
use tokio::task::spawn_blocking;

use super::downloads::download;
use crate::http::{Error, Result};

pub struct Archive {
    builder: tar::Builder<GzEncoder<Vec<u8>>>,
    time: Time,
}

impl Archive {
    /// Every file is dated `time`.
    pub fn new(time: Time) -> Self {
        let builder = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
        Self { builder, time }
    }

    /// Adds files, each a path and a text. They are made and compressed off the async threads.
    pub async fn with(
        mut self,
        files: impl IntoIterator<Item = (String, String)> + Send + 'static,
    ) -> Result<Self> {
        let pack = move || -> io::Result<Self> {
            for (path, text) in files {
                let mut header = tar::Header::new_ustar();
                header.set_size(text.len() as u64);
                header.set_mode(0o644);
                header.set_mtime(self.time.timestamp() as u64);
                self.builder.append_data(&mut header, path, text.as_bytes())?;
            }
            Ok(self)
        };
        spawn_blocking(pack).await.map_err(Error::fault)?.map_err(Error::fault)
    }

    pub fn download(self, file_name: &str) -> Result<Response> {
        let bytes = self.builder.into_inner().and_then(GzEncoder::finish).map_err(Error::fault)?;
        Ok(download("application/gzip", file_name, bytes))
    }
}
