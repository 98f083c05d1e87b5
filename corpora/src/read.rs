//! Reads bytes into memory, up to a limit.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::ErrorKind;

pub(crate) fn read_file(path: &Path, limit: u64) -> Result<Vec<u8>, ErrorKind> {
    let file = File::open(path).map_err(ErrorKind::unreadable)?;
    let size = file.metadata().map_err(ErrorKind::unreadable)?.len();
    read_up_to(limit, size, file)
}

/// Reads all of `reader`. The size that it `claims` gives a quick refusal, but is not trusted.
pub(crate) fn read_up_to(limit: u64, claims: u64, reader: impl Read) -> Result<Vec<u8>, ErrorKind> {
    if claims > limit {
        return Err(ErrorKind::TooLarge { limit });
    }
    let mut bytes = Vec::with_capacity(claims as usize);
    reader.take(limit + 1).read_to_end(&mut bytes).map_err(ErrorKind::unreadable)?;
    if bytes.len() as u64 > limit { Err(ErrorKind::TooLarge { limit }) } else { Ok(bytes) }
}
