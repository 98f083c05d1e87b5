//! Reads a text file of any size, plain or compressed with gzip, one decoded line at a time.

use std::io::{BufRead, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;

use crate::decode::{decode, decode_line};
use crate::limits::{MAX_EXPANDED_BYTES, MAX_LINE_BYTES};
use crate::read::read_up_to;
use crate::tree::TreeFile;
use crate::{Encoding, Error, ErrorKind};

pub(crate) struct Lines<'a> {
    reader: Box<dyn BufRead + 'a>,
    encoding: Option<Encoding>,
    /// The number of the line that was read last. The first line has the number 1.
    pub number: usize,
    total_bytes: u64,
}

impl<'a> Lines<'a> {
    pub fn new(stored: &'a mut dyn Read, encoding: Option<Encoding>) -> Result<Self, ErrorKind> {
        let mut reader: Box<dyn BufRead> = Box::new(BufReader::new(stored));
        if reader.fill_buf().map_err(ErrorKind::unreadable)?.starts_with(b"\x1F\x8B") {
            reader = Box::new(BufReader::new(MultiGzDecoder::new(reader)));
        }
        // Excel and Windows PowerShell write UTF-16, which must be decoded before it is split at line feeds.
        let start = reader.fill_buf().map_err(ErrorKind::unreadable)?;
        if start.iter().take(4).any(|&byte| byte == 0) || matches!(start, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]) {
            reader = Box::new(Cursor::new(decode(&read_up_to(MAX_LINE_BYTES, 0, reader)?, encoding)?));
        }
        Ok(Self { reader, encoding, number: 0, total_bytes: 0 })
    }

    /// The next line with its line end, or `None` at the end of the file.
    pub fn read(&mut self) -> Result<Option<String>, ErrorKind> {
        let mut bytes = Vec::new();
        let read = self.reader.by_ref().take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes);
        self.total_bytes += read.map_err(ErrorKind::unreadable)? as u64;
        self.number += 1;
        match bytes.len() as u64 {
            0 => Ok(None),
            _ if self.total_bytes > MAX_EXPANDED_BYTES => Err(ErrorKind::ExpandsTooFar),
            length if length > MAX_LINE_BYTES => {
                Err(ErrorKind::TooLarge { limit: MAX_LINE_BYTES }.in_line(self.number))
            }
            _ => decode_line(bytes, self.encoding).map(Some).map_err(|kind| kind.in_line(self.number)),
        }
    }

    /// The next line that is not blank.
    pub fn read_filled(&mut self) -> Result<Option<String>, ErrorKind> {
        loop {
            match self.read()? {
                Some(line) if line.trim().is_empty() => {}
                other => return Ok(other),
            }
        }
    }
}

/// Hands the number and text of each line of `file` to `take`, and names the file and the line in any error.
pub(crate) fn for_each_text_line(
    file: &TreeFile,
    encoding: Option<Encoding>,
    mut take: impl FnMut(usize, &str) -> Result<(), ErrorKind>,
) -> Result<(), Error> {
    file.stream(|stored| {
        let mut lines = Lines::new(stored, encoding)?;
        while let Some(line) = lines.read()? {
            take(lines.number, &line).map_err(|kind| kind.in_line(lines.number))?;
        }
        Ok(())
    })
}
