//! Keeps one model's whitening and token vectors on disk.
//!
//! Each token has a fixed place in a sparse file. Processes need no lock, because they all write the same bytes there.
//! Whatever fails its checksum, having been cut short or never written, is derived again. So is everything if the
//! folder cannot be written.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::TOKEN_VECTOR_WIDTH;
use crate::Error;

const CHECKSUM_BYTES: usize = 8;
const RECORD_BYTES: usize = size_of::<f32>() + TOKEN_VECTOR_WIDTH + CHECKSUM_BYTES;

/// A token's vector in 8 bits.
pub(super) struct TokenVector {
    step: f32,
    values: [i8; TOKEN_VECTOR_WIDTH],
}

impl TokenVector {
    pub fn new(vector: &[f32; TOKEN_VECTOR_WIDTH]) -> Self {
        let step = vector.iter().fold(0.0, |max: f32, value| max.max(value.abs())) / f32::from(i8::MAX);
        Self { step, values: vector.map(|value| (value / step).round() as i8) }
    }

    /// Adds as many of its leading values as `sum` has room for.
    #[inline(always)]
    pub fn add_to(&self, sum: &mut [f32], weight: f32) {
        let scale = weight * self.step;
        sum.iter_mut().zip(&self.values).for_each(|(sum, &value)| *sum += scale * f32::from(value));
    }
}

pub(super) struct Store {
    folder: Option<PathBuf>,
    vectors: Option<File>,
}

impl Store {
    pub fn open(folder: Option<PathBuf>) -> Self {
        let vectors = folder.as_ref().and_then(|folder| {
            fs::create_dir_all(folder).ok()?;
            let path = folder.join("vectors");
            let for_writing = File::options().read(true).write(true).create(true).truncate(false).open(&path);
            for_writing.or_else(|_| File::open(path)).ok()
        });
        Self { folder, vectors }
    }

    /// The stored values of the whitening, or else those that `fit` gives.
    pub fn whitening(&self, fit: impl FnOnce() -> Result<Vec<f32>, Error>) -> Result<Vec<f32>, Error> {
        let Some(path) = self.folder.as_ref().map(|folder| folder.join("whitening")) else { return fit() };
        if let Some(bytes) = checked(&fs::read(&path).unwrap_or_default()) {
            return Ok(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect());
        }
        let values = fit()?;
        let bytes = values.iter().flat_map(|value| value.to_le_bytes()).collect();
        plagbench_download::cache::write(&path, &with_checksum(bytes)).ok();
        Ok(values)
    }

    pub fn read(&self, token: u32) -> Option<TokenVector> {
        let mut record = [0; RECORD_BYTES];
        self.vectors.as_ref()?.read_exact_at(&mut record, place(token)).ok()?;
        let (&step, values) = checked(&record)?.split_first_chunk()?;
        Some(TokenVector { step: f32::from_le_bytes(step), values: std::array::from_fn(|index| values[index] as i8) })
    }

    pub fn write(&self, token: u32, vector: &TokenVector) {
        let bytes = vector.step.to_le_bytes().into_iter().chain(vector.values.map(|value| value as u8)).collect();
        if let Some(file) = &self.vectors {
            file.write_all_at(&with_checksum(bytes), place(token)).ok();
        }
    }
}

fn place(token: u32) -> u64 {
    u64::from(token) * RECORD_BYTES as u64
}

fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = Sha256::digest(&bytes);
    bytes.extend_from_slice(&checksum[..CHECKSUM_BYTES]);
    bytes
}

fn checked(record: &[u8]) -> Option<&[u8]> {
    let (bytes, checksum) = record.split_last_chunk::<CHECKSUM_BYTES>()?;
    Sha256::digest(bytes).starts_with(checksum).then_some(bytes)
}
