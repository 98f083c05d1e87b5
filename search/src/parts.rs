//! A task's result is a list of parts, each of which is the input of one later task and can be read by itself.

use std::io::{self, Read, Seek, SeekFrom};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::DecodeError;

/// The result starts with the offset of each part, and that of the end.
pub(crate) fn pack(parts: Vec<Vec<u8>>) -> Vec<u8> {
    let mut offset = size_of::<u64>() * (parts.len() + 1);
    let mut packed = Vec::with_capacity(offset + parts.iter().map(Vec::len).sum::<usize>());
    for length in parts.iter().map(Vec::len).chain([0]) {
        packed.extend((offset as u64).to_le_bytes());
        offset += length;
    }
    parts.into_iter().for_each(|part| packed.extend(part));
    packed
}

/// Reads one part of a task's result.
pub fn read(mut result: impl Read + Seek, part: usize) -> io::Result<Vec<u8>> {
    let mut offsets = [[0; size_of::<u64>()]; 2];
    result.seek(SeekFrom::Start((size_of::<u64>() * part) as u64))?;
    result.read_exact(offsets.as_flattened_mut())?;
    let [start, end] = offsets.map(u64::from_le_bytes);
    if start > end || end > result.seek(SeekFrom::End(0))? {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    let mut bytes = vec![0; (end - start) as usize];
    result.seek(SeekFrom::Start(start))?;
    result.read_exact(&mut bytes).map(|()| bytes)
}

/// Adds a record to a part.
pub(crate) fn append(part: &mut Vec<u8>, record: &impl Serialize) {
    *part = postcard::to_extend(record, std::mem::take(part)).expect("plain data can be written to memory");
}

pub(crate) fn encode(record: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(record).expect("plain data can be written to memory")
}

/// Hands each record of a part to `take`.
pub(crate) fn for_each<T: DeserializeOwned>(mut part: &[u8], mut take: impl FnMut(T)) -> Result<(), DecodeError> {
    while !part.is_empty() {
        let record;
        (record, part) = postcard::take_from_bytes(part)?;
        take(record);
    }
    Ok(())
}

/// The one of so many parts to which a well-mixed hash belongs.
pub(crate) fn of_hash(hash: u32, parts: usize) -> usize {
    ((u64::from(hash) * parts as u64) >> 32) as usize
}
