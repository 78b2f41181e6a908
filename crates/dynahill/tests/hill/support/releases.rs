//! What the writer of a release's stored hill and its reader agree on.

use std::path::{Path, PathBuf};

pub const PASSWORD: &str = "the admin's password";

pub const MIGRATIONS: &str =
    "SELECT json_object_agg(version, encode(checksum, 'hex')) FROM _sqlx_migrations";

/// It holds a folder for each release.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/releases")
}
