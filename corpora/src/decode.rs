//! Turns a file's bytes into text, or says why they are not text. No encoding is ever guessed.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use encoding_rs::UTF_8;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::file_type::{is_binary, is_control};
use crate::limits::MAX_TEXT_BYTES;
use crate::{ErrorKind, FileType};

/// The encoding of the files that are not UTF-8 and do not say what they are.
///
/// It is parsed from a label of the WHATWG Encoding Standard, such as `windows-1252`, `macintosh` or `utf-16le`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the encoding `{0}` is unknown; the known ones include windows-1252, windows-1256, macintosh and utf-16le")]
pub struct UnknownEncoding(String);

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        // Python's users and its XML writers spell the labels `latin-1`, `utf-16-le`, `utf-8-sig` and `mac_roman`.
        let lower = label.to_lowercase().replace('_', "-");
        let lower =
            lower.replace("-sig", "").replace("16-", "16").replace("mac-roman", "mac").replace("macroman", "mac");
        let known = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        let found = known(label).or_else(|| known(&lower)).or_else(|| known(&lower.replace('-', "")));
        found.map(Self).ok_or_else(|| UnknownEncoding(label.to_owned()))
    }
}

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}

impl Serialize for Encoding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Encoding {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl Encoding {
    pub(crate) fn is_unicode(self) -> bool {
        self.0.output_encoding() == UTF_8
    }
}

/// Decodes a document, unless it is markup or a container whose bytes would be aligned in place of its words.
pub(crate) fn plain_text(path: &Path, bytes: &[u8], encoding: Option<Encoding>) -> Result<String, ErrorKind> {
    let text = decode(bytes, encoding);
    let found = match &text {
        Ok(text) => FileType::of(path, text.as_bytes()).or(is_binary(text.as_bytes()).then_some(FileType::Binary)),
        Err(_) => FileType::of(path, bytes),
    };
    match found {
        Some(file_type) => Err(ErrorKind::NotPlainText(file_type)),
        None if text.as_ref().map_or(bytes.len(), String::len) > MAX_TEXT_BYTES => {
            Err(ErrorKind::TooLarge { limit: MAX_TEXT_BYTES as u64 })
        }
        None => text,
    }
}

/// Reads what a byte order mark says, else UTF-8, else the encoding that the user has `given`.
pub(crate) fn decode(bytes: &[u8], given: Option<Encoding>) -> Result<String, ErrorKind> {
    match (decode_as(bytes, Encoding(UTF_8)), given) {
        (Err(ErrorKind::NeedsEncoding), Some(given)) => decode_as(bytes, given),
        (outcome, _) => outcome,
    }
}

/// Like [`decode`], for one line of a file that is not UTF-16. A line may be full of control characters.
pub(crate) fn decode_line(bytes: Vec<u8>, given: Option<Encoding>) -> Result<String, ErrorKind> {
    match String::from_utf8(bytes) {
        Ok(line) if is_iso_2022_jp(&line) => decode(line.as_bytes(), given),
        Ok(line) => Ok(line.strip_prefix('\u{FEFF}').map(str::to_owned).unwrap_or(line)),
        Err(error) => decode(error.as_bytes(), given),
    }
}

/// Reads what a byte order mark says, else `encoding`. The mark is dropped, and no character is ever replaced.
pub(crate) fn decode_as(bytes: &[u8], Encoding(encoding): Encoding) -> Result<String, ErrorKind> {
    // This mark begins like that of UTF-16.
    if bytes.starts_with(b"\xFF\xFE\0\0") {
        return Err(ErrorKind::Undecodable("it is UTF-32".to_owned()));
    }
    let (encoding, mark) = encoding_rs::Encoding::for_bom(bytes).unwrap_or((encoding, 0));
    // A code page decodes any bytes at all, and ISO-2022-JP and UTF-16 without a mark can be valid UTF-8.
    let is_wrong = |text: &str| {
        if encoding == UTF_8 { has_wide_units(text) || is_iso_2022_jp(text) } else { is_binary(text.as_bytes()) }
    };
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    match text.filter(|text| mark > 0 || !is_wrong(text)) {
        Some(text) => Ok(text.into_owned()),
        None if encoding == UTF_8 && mark == 0 => Err(ErrorKind::NeedsEncoding),
        None => Err(ErrorKind::Undecodable(format!("it is not text in {}", encoding.name()))),
    }
}

/// That encoding has only ASCII's bytes, and switches to Japanese with these escape sequences.
fn is_iso_2022_jp(text: &str) -> bool {
    text.contains('\x1B')
        && text.is_ascii()
        && ["\x1B$B", "\x1B$@", "\x1B(I"].iter().any(|escape| text.contains(escape))
}

/// Whether control characters fill one half of the byte pairs, as the high bytes of UTF-16 do in most scripts.
fn has_wide_units(text: &str) -> bool {
    let (units, _) = text.as_bytes().as_chunks::<2>();
    let are_wide = |units: &[[u8; 2]]| {
        let [first, second] = [0, 1].map(|half| units.iter().filter(|unit| is_control(unit[half])).count());
        first.max(second) > (1 + units.len() / 12).max(4 * first.min(second))
    };
    // The start settles it for nearly every text, and spares a pass over the whole.
    are_wide(&units[..units.len().min(256)]) && are_wide(units)
}
