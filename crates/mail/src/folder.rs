//! Mail as files in a folder.

use std::{io, path::Path};

use tokio::{fs, io::AsyncWriteExt};

/// Writes `name.eml`, whole or not at all. Only the hill's user may read it, since it may hold keys.
pub(crate) async fn write(folder: &Path, name: &str, bytes: &[u8]) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder).await?;
    let draft = folder.join(format!(".{name}"));
    let mut options = fs::OpenOptions::new();
    let mut file = options.write(true).create(true).truncate(true).mode(0o600).open(&draft).await?;
    file.write_all(bytes).await?;
    file.flush().await?;
    file.sync_all().await?;
    fs::rename(draft, folder.join(format!("{name}.eml"))).await?;
    fs::File::open(folder).await?.sync_all().await
}

/// How many files a folder holds, and how many bytes.
pub(crate) async fn usage(folder: &Path) -> io::Result<(usize, u64)> {
    let mut entries = match fs::read_dir(folder).await {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok((0, 0)),
        entries => entries?,
    };
    let (mut files, mut bytes) = (0, 0);
    while let Some(entry) = entries.next_entry().await? {
        (files, bytes) = (files + 1, bytes + entry.metadata().await?.len());
    }
    Ok((files, bytes))
}
