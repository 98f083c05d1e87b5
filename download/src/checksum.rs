//! Checksums of files. That of a large file is remembered on disk for as long as the file is unchanged.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256, digest};

use crate::cache;

/// A smaller file is hashed about as quickly as its checksum is looked up.
const LEAST_REMEMBERED_BYTES: u64 = 1 << 20;

/// The checksum that a file should have.
#[derive(Clone, Debug)]
pub struct Checksum {
    algorithm: Algorithm,
    hex: String,
}

#[derive(Clone, Copy, Debug)]
enum Algorithm {
    Sha256,
    /// Git's name for a file, which the hub gives for those that it keeps in Git itself.
    GitBlob,
}

impl Checksum {
    /// Reads a SHA-256 digest, or Git's SHA-1 name for a file, from its lower-case hexadecimal digits.
    pub fn parse(hex: &str) -> Option<Self> {
        let algorithm = [Algorithm::Sha256, Algorithm::GitBlob].into_iter().find(|known| known.could_give(hex))?;
        Some(Self { algorithm, hex: hex.to_owned() })
    }

    pub(crate) fn hex(&self) -> &str {
        &self.hex
    }

    pub(crate) fn matches(&self, path: &Path) -> bool {
        self.algorithm.remembered(path).is_ok_and(|found| found == self.hex)
    }

    /// The checksum of the same kind that the file really has.
    pub(crate) fn compute(&self, path: &Path) -> io::Result<String> {
        self.algorithm.compute(File::open(path)?)
    }
}

/// A file's SHA-256 digest in hexadecimal.
pub fn sha256_of(path: &Path) -> io::Result<String> {
    Algorithm::Sha256.remembered(path)
}

pub(crate) fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

impl Algorithm {
    fn could_give(self, hex: &str) -> bool {
        match self {
            Self::Sha256 => is_hex(hex, 64),
            Self::GitBlob => is_hex(hex, 40),
        }
    }

    fn compute(self, file: File) -> io::Result<String> {
        let mut context = match self {
            Self::Sha256 => Context::new(&SHA256),
            Self::GitBlob => {
                let mut context = Context::new(&SHA1_FOR_LEGACY_USE_ONLY);
                context.update(format!("blob {}\0", file.metadata()?.len()).as_bytes());
                context
            }
        };
        let mut reader = BufReader::with_capacity(1 << 18, file);
        while let chunk @ [_, ..] = reader.fill_buf()? {
            let length = chunk.len();
            context.update(chunk);
            reader.consume(length);
        }
        Ok(hex::encode(context.finish()))
    }

    fn remembered(self, path: &Path) -> io::Result<String> {
        self.remembered_in(cache::folder().as_deref(), path)
    }

    fn remembered_in(self, cache: Option<&Path>, path: &Path) -> io::Result<String> {
        let file = File::open(path)?;
        let status = file.metadata()?;
        let Some(cache) = cache.filter(|_| status.len() >= LEAST_REMEMBERED_BYTES) else { return self.compute(file) };
        // Any edit moves the time of the last status change, and no program can set that time back.
        let version = (self, path.canonicalize()?, status.ino(), status.len(), status.ctime(), status.ctime_nsec());
        let record = cache.join("checksums").join(hex::encode(digest(&SHA256, format!("{version:?}").as_bytes())));
        if let Some(known) = fs::read_to_string(&record).ok().filter(|known| self.could_give(known)) {
            return Ok(known);
        }
        let found = self.compute(file)?;
        // A cache that cannot be written only costs time.
        cache::write(&record, found.as_bytes()).ok();
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::FileExt;

    use super::*;

    #[test]
    fn a_checksum_is_remembered_until_the_file_is_edited_even_if_its_date_is_put_back() {
        let cache = tempfile::tempdir().unwrap();
        let path = cache.path().join("weights");
        fs::write(&path, vec![0; 1 << 20]).unwrap();
        let checksum = || Algorithm::Sha256.remembered_in(Some(cache.path()), &path).unwrap();
        // This is what `head -c 1M /dev/zero | sha256sum` prints.
        let of_zeros = "30e14955ebf1352266dc2ff8067e68104607e750abb9d3b36582b8af909fcb58";
        assert_eq!(checksum(), of_zeros);

        let record = cache.path().join("checksums").read_dir().unwrap().next().unwrap().unwrap().path();
        fs::write(&record, "0".repeat(64)).unwrap();
        assert_eq!(checksum(), "0".repeat(64), "the file was hashed again");
        fs::write(&record, "cut short").unwrap();
        assert_eq!(checksum(), of_zeros);

        let file = File::options().write(true).open(&path).unwrap();
        let before = file.metadata().unwrap();
        while file.metadata().unwrap().ctime_nsec() == before.ctime_nsec()
            && file.metadata().unwrap().ctime() == before.ctime()
        {
            file.write_all_at(b"x", 0).unwrap();
            file.set_modified(before.modified().unwrap()).unwrap();
        }
        assert_ne!(checksum(), of_zeros);
    }
}
