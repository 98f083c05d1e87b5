//! The text of Word (ECMA-376) and OpenDocument files. Both are zips of XML.

use quick_xml::events::BytesStart;

use super::markup::{self, ElementRole, attribute};
use crate::archive::{self, Member};
use crate::limits::MAX_DOCUMENT_BYTES;
use crate::{ErrorKind, FileType, xml};

/// One element of OpenDocument can stand for any number of spaces.
const MAX_SPACES: usize = 16;

pub(super) fn text(bytes: Vec<u8>) -> Result<String, ErrorKind> {
    let members = archive::open_bytes(bytes).map_err(damaged)?;
    // Word's online version calls its main part `document2.xml`.
    let part = |stem: &str| {
        let is_named = |name: &str| name.strip_prefix(stem).is_some_and(|end| end.trim_start_matches('2') == ".xml");
        members.iter().find(|(name, _)| is_named(name)).map(|(_, member)| read_xml(member))
    };
    if let Some(main) = part("word/document") {
        let mut text = Default::default();
        markup::add_text(&main?, word_role, &mut text)?;
        for notes in ["word/footnotes", "word/endnotes"].into_iter().filter_map(part) {
            markup::add_text(&notes?, word_role, &mut text)?;
        }
        return markup::finish(text);
    }
    if part("META-INF/manifest").transpose()?.is_some_and(|manifest| manifest.contains(":encryption-data")) {
        return Err(ErrorKind::Locked);
    }
    open_document_text(&part("content").ok_or(ErrorKind::NotPlainText(FileType::ZippedDocument))??)
}

pub(super) fn open_document_text(xml: &str) -> Result<String, ErrorKind> {
    markup::text(xml, open_document_role)
}

/// Word puts a locked `.docx` into the container of its older format, as a stream of this name in UTF-16.
pub(super) fn is_locked_word(bytes: &[u8]) -> bool {
    let name = Vec::from_iter("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes));
    bytes.windows(name.len()).any(|window| window == name)
}

fn read_xml(member: &Member) -> Result<String, ErrorKind> {
    member.read(MAX_DOCUMENT_BYTES).and_then(|bytes| xml::decode_xml(&bytes, None)).map_err(damaged)
}

fn damaged(kind: ErrorKind) -> ErrorKind {
    match kind {
        ErrorKind::TooLarge { .. } | ErrorKind::ExpandsTooFar => ErrorKind::TextTooLarge,
        ErrorKind::NotAZip(cause) => ErrorKind::Damaged(cause),
        other => ErrorKind::Damaged(other.to_string()),
    }
}

fn word_role(name: &str, _: &BytesStart) -> ElementRole {
    match name {
        "t" => ElementRole::Exact,
        "p" | "br" | "cr" => ElementRole::BlockContainer,
        "tab" | "ptab" => ElementRole::Characters('\t', 1),
        "noBreakHyphen" => ElementRole::Characters('-', 1),
        "footnote" | "endnote" | "txbxContent" => ElementRole::Note,
        // A text box is stored twice, for new versions and for old ones.
        "AlternateContent" => ElementRole::Alternatives,
        // A paragraph's properties list its tab stops, and `rt` is the reading above a Chinese character.
        "del" | "moveFrom" | "pPr" | "rt" => ElementRole::Skipped,
        _ => ElementRole::Container,
    }
}

fn open_document_role(name: &str, element: &BytesStart) -> ElementRole {
    let is_text = element.name().into_inner().starts_with("text:");
    match name {
        "p" | "h" | "line-break" => ElementRole::Block,
        "s" => ElementRole::Characters(
            ' ',
            attribute(element, "c").and_then(|c| c.parse().ok()).unwrap_or(1).min(MAX_SPACES),
        ),
        "tab" => ElementRole::Characters('\t', 1),
        "note-body" | "text-box" => ElementRole::Note,
        "note" => ElementRole::Container,
        "tracked-changes" | "annotation" | "note-citation" | "ruby-text" | "script" | "master-styles" => {
            ElementRole::Skipped
        }
        _ if is_text && name.ends_with("-source") => ElementRole::Skipped,
        _ if is_text => ElementRole::Inline,
        _ => ElementRole::Container,
    }
}
