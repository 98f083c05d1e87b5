//! Turns a file's bytes into text, or says why they are not text.

use std::fs::File;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::limits::{MAX_TEXT_BYTES, read_up_to};
use crate::{Error, ErrorKind};

/// Reads one text as a corpus's texts are read.
pub fn read_text_file(path: &Path) -> Result<String, Error> {
    read_file(path).and_then(|bytes| decode(bytes, None)).map_err(|kind| kind.at(path))
}

pub(crate) fn read_file(path: &Path) -> Result<Vec<u8>, ErrorKind> {
    let file = File::open(path).map_err(ErrorKind::unreadable)?;
    let size = file.metadata().map_err(ErrorKind::unreadable)?.len();
    read_up_to(MAX_TEXT_BYTES as u64, size, file)
}

/// The text without its byte order mark, which overrules a `declared` encoding. Nothing is ever replaced.
pub(crate) fn decode(bytes: Vec<u8>, declared: Option<&'static Encoding>) -> Result<String, ErrorKind> {
    let text = if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
        Err(ErrorKind::Undecodable("it is UTF-32".to_owned()))
    } else if let Some((encoding, bom)) = Encoding::for_bom(&bytes) {
        strictly(encoding, &bytes[bom..])
    } else if let Some(encoding) = declared.or_else(|| unmarked_utf16(&bytes)) {
        strictly(encoding, &bytes)
    } else {
        String::from_utf8(bytes).or_else(|error| legacy(error.as_bytes(), error.utf8_error().valid_up_to()))
    }?;
    if text.len() > MAX_TEXT_BYTES { Err(ErrorKind::TooLarge { limit: MAX_TEXT_BYTES as u64 }) } else { Ok(text) }
}

fn strictly(encoding: &'static Encoding, bytes: &[u8]) -> Result<String, ErrorKind> {
    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    text.map(String::from).ok_or_else(|| ErrorKind::Undecodable(format!("it is not valid {}", encoding.name())))
}

/// The detector leaves UTF-16 out, and in many scripts it passes for UTF-8. Spaces alone put a NUL into a tenth of
/// its units, always in the same half, where the stray NULs of a real text fall into both.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    if !bytes.contains(&0) {
        return None;
    }
    let nuls = |half: usize| bytes.iter().skip(half).step_by(2).filter(|&&byte| byte == 0).count();
    let dominates = |most: usize, rest: usize| most >= (bytes.len() / 20).max(8) && most > 10 * rest;
    let (first, second) = (nuls(0), nuls(1));
    dominates(second, first).then_some(UTF_16LE).or(dominates(first, second).then_some(UTF_16BE))
}

/// The detector names an encoding for any bytes at all, so damaged UTF-8 and binary files are turned away here.
fn legacy(bytes: &[u8], first_invalid: usize) -> Result<String, ErrorKind> {
    let (mut valid, mut invalid) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        valid += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        invalid += usize::from(!chunk.invalid().is_empty());
    }
    if valid >= invalid {
        return Err(ErrorKind::Undecodable(format!("it is UTF-8 that is damaged at byte {first_invalid}")));
    }
    let text = strictly(code_page(bytes), bytes)?;
    let controls = || text.chars().filter(|&c| c.is_control() && !c.is_ascii_whitespace() && c != '\0');
    if controls().any(|c| !c.is_ascii()) || controls().count() > 1 + bytes.len() / 20 {
        return Err(ErrorKind::Undecodable("it is binary, or in no encoding that can be recognised".to_owned()));
    }
    Ok(text)
}

/// On English text the detector takes a few bullets or no-break spaces for another script, so it is only asked where
/// there are letters to go by. Windows code pages keep those from 0xC0 up.
fn code_page(bytes: &[u8]) -> &'static Encoding {
    if bytes.iter().filter(|&&byte| byte >= 0xC0).count() < (bytes.len() / 100).max(8) {
        return WINDOWS_1252;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Deny)
}
