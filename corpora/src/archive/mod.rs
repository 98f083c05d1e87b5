//! Reads a zip in place. Nothing is ever extracted, so no name in it can reach the disk.

mod entry_count;

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::{Arc, Mutex};

use zip::{System, ZipArchive};

use crate::ErrorKind;
use crate::file_name::slashed;
use crate::limits::MAX_EXPANDED_BYTES;
use crate::read::read_up_to;

trait ArchiveReader: Read + Seek + Send {}
impl<T: Read + Seek + Send> ArchiveReader for T {}

/// A file that is read by position, because forked processes share the offset that the system keeps.
struct PositionedFile {
    file: File,
    position: u64,
}

impl Read for PositionedFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read_at(buffer, self.position).inspect(|&length| self.position += length as u64)
    }
}

impl Seek for PositionedFile {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let position = match target {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(distance) => self.position.checked_add_signed(distance),
            SeekFrom::End(distance) => self.file.metadata()?.len().checked_add_signed(distance),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// One file of a zip.
#[derive(Clone)]
pub(crate) struct Member {
    archive: Arc<Mutex<ZipArchive<Box<dyn ArchiveReader>>>>,
    index: usize,
    pub size: u64,
    is_link: bool,
}

impl Member {
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, ErrorKind> {
        self.stream(|reader| read_up_to(limit, self.size, reader))
    }

    pub fn stream<T>(&self, read: impl FnOnce(&mut dyn Read) -> Result<T, ErrorKind>) -> Result<T, ErrorKind> {
        if self.is_link {
            return Err(ErrorKind::Link);
        }
        let mut archive = self.archive.lock().expect("no reader panics");
        read(&mut archive.by_index(self.index).map_err(ErrorKind::unreadable)?)
    }
}

/// A zip's files, each with its path.
pub(crate) type Members = Vec<(String, Member)>;

pub(crate) fn open_file(path: &Path) -> Result<Members, ErrorKind> {
    let file = File::open(path).map_err(ErrorKind::unreadable)?;
    members(Box::new(BufReader::new(PositionedFile { file, position: 0 })))
}

pub(crate) fn open_bytes(bytes: Vec<u8>) -> Result<Members, ErrorKind> {
    members(Box::new(Cursor::new(bytes)))
}

fn members(source: Box<dyn ArchiveReader>) -> Result<Members, ErrorKind> {
    let not_a_zip = |error: zip::result::ZipError| ErrorKind::NotAZip(error.to_string());
    let source = entry_count::with_true_count(source).map_err(|error| ErrorKind::NotAZip(error.to_string()))?;
    let archive = ZipArchive::new(source).map_err(not_a_zip)?;
    if archive.has_duplicate_names() {
        return Err(ErrorKind::unreadable("holds two files of the same path; pack it afresh"));
    }
    let directory = archive.metadata();
    let archive = Arc::new(Mutex::new(archive));
    let mut members = Vec::new();
    let mut expanded = 0u64;
    for index in 0..directory.len() {
        let entry = directory.entry(index).map_err(not_a_zip)?;
        expanded = expanded.saturating_add(entry.size());
        if expanded > MAX_EXPANDED_BYTES {
            return Err(ErrorKind::ExpandsTooFar);
        }
        if !entry.is_dir() {
            let name = entry.name().map_err(not_a_zip)?;
            let name = if entry.system() == System::Dos { name.replace('\\', "/") } else { slashed(&name) };
            let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
            let member = Member { archive: archive.clone(), index, size: entry.size(), is_link: entry.is_symlink() };
            members.push((parts.join("/"), member));
        }
    }
    Ok(members)
}
