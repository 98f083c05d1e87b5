//! The text of a TEI document, without its header.

use quick_xml::events::BytesStart;

use super::markup::{self, ElementRole, attribute};
use crate::ErrorKind;

pub(super) fn text(xml: &str) -> Result<String, ErrorKind> {
    markup::text(xml, role)
}

fn role(name: &str, element: &BytesStart) -> ElementRole {
    match name {
        // `fw` holds running heads, page numbers and catchwords.
        "teiHeader" | "facsimile" | "standOff" | "del" | "fw" | "desc" | "figDesc" | "binaryObject" => {
            ElementRole::Skipped
        }
        "lb" | "pb" | "cb" if attribute(element, "break").as_deref() == Some("no") => ElementRole::BreakInWord,
        "lb" | "pb" | "cb" | "gap" | "space" | "cell" => ElementRole::Space,
        "note" => ElementRole::Note,
        "choice" | "app" => ElementRole::Alternatives,
        "subst" => ElementRole::Container,
        "p" | "ab" | "l" | "lg" | "head" | "item" | "row" | "sp" | "speaker" | "u" | "line" | "titlePart"
        | "byline" | "dateline" | "salute" | "signed" | "trailer" | "entry" | "text" => ElementRole::Block,
        _ if name.starts_with("div") => ElementRole::Block,
        _ => ElementRole::Inline,
    }
}
