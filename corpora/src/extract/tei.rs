//! The text of a TEI document, without its header.

use quick_xml::events::BytesStart;

use super::markup::{self, Role, attribute};
use crate::ErrorKind;

pub(super) fn text(xml: &str) -> Result<String, ErrorKind> {
    markup::text(xml, role)
}

fn role(name: &str, element: &BytesStart) -> Role {
    match name {
        // `fw` holds running heads, page numbers and catchwords.
        "teiHeader" | "facsimile" | "standOff" | "del" | "fw" | "desc" | "figDesc" | "binaryObject" => Role::Skipped,
        "lb" | "pb" | "cb" if attribute(element, "break").as_deref() == Some("no") => Role::BreakInWord,
        "lb" | "pb" | "cb" | "gap" | "space" | "cell" => Role::Space,
        "note" => Role::Note,
        "choice" | "app" => Role::Alternatives,
        "subst" => Role::Container,
        "p" | "ab" | "l" | "lg" | "head" | "item" | "row" | "sp" | "speaker" | "u" | "line" | "titlePart"
        | "byline" | "dateline" | "salute" | "signed" | "trailer" | "entry" | "text" => Role::Block,
        _ if name.starts_with("div") => Role::Block,
        _ => Role::Inline,
    }
}
