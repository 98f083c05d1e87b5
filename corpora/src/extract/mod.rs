//! Gets the text out of a document as people have it: plain text, Word, OpenDocument, HTML, TEI or PDF.

mod builder;
mod html;
mod markup;
mod office;
mod pdf;
mod tei;

use std::path::Path;

use crate::decode::plain_text;
use crate::limits::MAX_DOCUMENT_BYTES;
use crate::read::read_file;
use crate::{Encoding, Error, ErrorKind, FileType, xml};

pub(crate) enum Extracted {
    /// The file holds nothing but this text.
    Plain(String),
    Converted(String),
}

/// Reads one document as those of a collection are read. Offsets count the text that this gives.
pub fn read_text_file(path: &Path, encoding: Option<Encoding>) -> Result<String, Error> {
    let extracted = read_file(path, MAX_DOCUMENT_BYTES).and_then(|bytes| extract(path, bytes, encoding));
    extracted.map(|(Extracted::Plain(text) | Extracted::Converted(text))| text).map_err(|kind| kind.at(path))
}

pub(crate) fn extract(path: &Path, bytes: Vec<u8>, encoding: Option<Encoding>) -> Result<Extracted, ErrorKind> {
    let file_type = match plain_text(path, &bytes, encoding) {
        Err(ErrorKind::NotPlainText(file_type)) => file_type,
        other => return other.map(Extracted::Plain),
    };
    let text = match file_type {
        FileType::Pdf => pdf::text(&bytes),
        FileType::ZippedDocument => office::text(bytes),
        FileType::OldWord if office::is_locked_word(&bytes) => Err(ErrorKind::Locked),
        FileType::Html | FileType::Xml => {
            let decoded = xml::decode_xml(&bytes, html::declared_encoding(&bytes).or(encoding))?;
            match markup::root_name(&decoded).as_deref() {
                Some("TEI" | "TEI.2" | "teiCorpus") => tei::text(&decoded),
                Some("office:document") => office::open_document_text(&decoded),
                _ if file_type == FileType::Html => html::text(&decoded),
                _ => Err(ErrorKind::NotPlainText(file_type)),
            }
        }
        _ => Err(ErrorKind::NotPlainText(file_type)),
    };
    text.map(Extracted::Converted)
}
