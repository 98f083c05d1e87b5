//! Reads the zips of more than 65,535 entries that macOS writes without zip64.
//!
//! Their end record has only 16 bits for the number of entries, so a reader that trusts it loses files. The entries are
//! counted here, and the zip is shown to the reader with a zip64 end record. The layouts are in section 4.3 of PKWARE's
//! APPNOTE.

use std::io::{self, Read, Seek, SeekFrom};

use super::ArchiveReader;

const END_RECORD: &[u8] = b"PK\x05\x06";
const END_RECORD_BYTES: usize = 22;
const ZIP64_LOCATOR: &[u8] = b"PK\x06\x07";
const ZIP64_LOCATOR_BYTES: usize = 20;
const ENTRY: &[u8] = b"PK\x01\x02";
const ENTRY_BYTES: usize = 46;

/// `zip` itself, unless its end record understates its entries.
pub(super) fn with_true_count(mut zip: Box<dyn ArchiveReader>) -> io::Result<Box<dyn ArchiveReader>> {
    let Some((end, directory_bytes)) = short_end_record(&mut zip)? else { return Ok(zip) };
    if end > u64::from(u32::MAX) {
        return Err(io::Error::other("it is larger than 4 GiB but lacks zip64, as macOS writes it; unzip it first"));
    }
    let may_overflow = directory_bytes > ENTRY_BYTES as u64 * u64::from(u16::MAX);
    let Some(start) = end.checked_sub(directory_bytes).filter(|_| may_overflow) else { return Ok(zip) };
    zip.seek(SeekFrom::Start(start))?;
    let (mut count, mut directory) = (0, (&mut zip).take(directory_bytes));
    while directory.limit() > 0 {
        let mut entry = [0; ENTRY_BYTES];
        directory.read_exact(&mut entry)?;
        if !entry.starts_with(ENTRY) {
            return Err(io::Error::other("its directory is damaged"));
        }
        // The name, the extra field and the comment follow.
        let rest = [28, 30, 32].iter().map(|&at| number(&entry[at..at + 2])).sum();
        io::copy(&mut (&mut directory).take(rest), &mut io::sink())?;
        count += 1;
    }
    if count <= u64::from(u16::MAX) {
        return Ok(zip);
    }
    zip.rewind()?;
    Ok(Box::new(NewEnd { zip, end, records: zip64_records(count, start, end), position: 0 }))
}

/// Where the end record starts and how long the directory is, unless the zip has zip64 records or is no zip.
fn short_end_record(zip: &mut Box<dyn ArchiveReader>) -> io::Result<Option<(u64, u64)>> {
    let longest = (ZIP64_LOCATOR_BYTES + END_RECORD_BYTES + usize::from(u16::MAX)) as u64;
    let from = zip.seek(SeekFrom::End(0))?.saturating_sub(longest);
    zip.seek(SeekFrom::Start(from))?;
    let mut tail = Vec::new();
    zip.read_to_end(&mut tail)?;
    let at = tail.windows(END_RECORD_BYTES).rposition(|record| record.starts_with(END_RECORD));
    let has_zip64 = |at: usize| tail[at.saturating_sub(ZIP64_LOCATOR_BYTES)..].starts_with(ZIP64_LOCATOR);
    Ok(at.filter(|&at| !has_zip64(at)).map(|at| (from + at as u64, number(&tail[at + 12..at + 16]))))
}

/// The zip64 end record, its locator and the short end record, for a directory from `start` to `end`.
fn zip64_records(count: u64, start: u64, end: u64) -> Vec<u8> {
    let [rest_of_record, count, size, start, end] = [44, count, end - start, start, end].map(u64::to_le_bytes);
    let (versions, first_disk, one_disk) = ([45, 0, 45, 0], [0; 4], [1, 0, 0, 0]);
    let zip64 =
        [b"PK\x06\x06".as_slice(), &rest_of_record, &versions, &first_disk, &first_disk, &count, &count, &size, &start];
    let locator = [ZIP64_LOCATOR, &first_disk, &end, &one_disk];
    let short = [END_RECORD, &first_disk, &[0xFF; 12], &[0; 2]];
    [zip64.concat(), locator.concat(), short.concat()].concat()
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// A zip in which `records` replace all from `end` on.
struct NewEnd {
    zip: Box<dyn ArchiveReader>,
    end: u64,
    records: Vec<u8>,
    position: u64,
}

impl Read for NewEnd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = match self.position.checked_sub(self.end) {
            None => (&mut self.zip).take(self.end - self.position).read(buffer)?,
            Some(past) => self.records.get(past as usize..).unwrap_or_default().read(buffer)?,
        };
        self.position += read as u64;
        Ok(read)
    }
}

impl Seek for NewEnd {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(by) => self.position.checked_add_signed(by),
            SeekFrom::End(by) => (self.end + self.records.len() as u64).checked_add_signed(by),
        };
        self.position = self.zip.seek(SeekFrom::Start(position.ok_or(io::ErrorKind::InvalidInput)?))?;
        Ok(self.position)
    }
}
