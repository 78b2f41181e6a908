//! Reading a warrior's source.

use std::io::{self, Read};

use hill::entry::MAX_SOURCE_BYTES;

/// Reads one byte past the limit at most, which is enough to refuse even an endless input.
pub fn read(input: impl Read) -> io::Result<Vec<u8>> {
    let mut source = Vec::new();
    input.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut source)?;
    Ok(source)
}
