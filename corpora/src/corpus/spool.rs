//! Keeps bytes that have no file of their own: in memory while they are few, and then in a temporary file.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

use crate::ErrorKind;

/// The bytes move to a file when they exceed this size, and are then written in pieces of the second.
const IN_MEMORY_BYTES: usize = 64 << 20;
const PIECE_BYTES: usize = 1 << 20;

/// Where some bytes lie in a [`Spool`].
#[derive(Clone, Copy, Default)]
pub(super) struct SpoolRange {
    offset: u64,
    length: usize,
}

#[derive(Default)]
pub(super) struct Spool {
    file: Option<File>,
    file_bytes: u64,
    /// The bytes that follow those in the file.
    tail: Vec<u8>,
}

impl Spool {
    pub fn add(&mut self, bytes: &[u8]) -> Result<SpoolRange, ErrorKind> {
        let slot = SpoolRange { offset: self.file_bytes + self.tail.len() as u64, length: bytes.len() };
        self.tail.extend_from_slice(bytes);
        if self.tail.len() > if self.file.is_some() { PIECE_BYTES } else { IN_MEMORY_BYTES } {
            self.write_tail().map_err(fault)?;
        }
        Ok(slot)
    }

    /// It reads by position, because forked processes share a file's offset.
    pub fn read(&self, SpoolRange { offset, length }: SpoolRange) -> Result<Vec<u8>, ErrorKind> {
        match &self.file {
            Some(file) if offset < self.file_bytes => {
                let mut bytes = vec![0; length];
                file.read_exact_at(&mut bytes, offset).map_err(fault)?;
                Ok(bytes)
            }
            _ => Ok(self.tail[(offset - self.file_bytes) as usize..][..length].to_vec()),
        }
    }

    fn write_tail(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        file.write_all(&self.tail)?;
        self.file_bytes += self.tail.len() as u64;
        self.tail.clear();
        self.tail.shrink_to(2 * PIECE_BYTES);
        Ok(())
    }
}

fn fault(cause: io::Error) -> ErrorKind {
    ErrorKind::Unreadable(format!(
        "its texts cannot be kept in a temporary file ({cause}); set TMPDIR to a folder with room"
    ))
}

#[cfg(test)]
mod tests {
    use std::io::Seek;

    use super::Spool;

    #[test]
    fn bytes_are_found_in_the_file_and_after_it_without_moving_its_offset() {
        let mut spool = Spool::default();
        let [first, second] = [&b"first"[..], b"second"].map(|bytes| spool.add(bytes).unwrap());
        spool.write_tail().unwrap();
        let third = spool.add(b"third").unwrap();
        let read = [third, second, first].map(|slot| String::from_utf8(spool.read(slot).unwrap()).unwrap());
        assert_eq!(read, ["third", "second", "first"]);
        assert_eq!(spool.file.unwrap().stream_position().unwrap(), 11);
    }
}
