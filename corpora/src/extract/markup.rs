//! Gets the text out of XML, given what each element means for it.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::builder::TextBuilder;
use super::html;
use crate::ErrorKind;

/// What an element means for the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ElementRole {
    /// Its text runs on with that around it.
    Inline,
    /// Like `Inline`, and its white space counts as it is written.
    Exact,
    /// Only its child elements have text. Word keeps field codes and measures as text in other places.
    Container,
    /// It begins and ends a line.
    Block,
    /// Both a `Block` and a `Container`.
    BlockContainer,
    /// Its text goes to the end of the document, so that it does not interrupt a sentence.
    Note,
    /// Its child elements are alternatives, of which the first is read.
    Alternatives,
    Skipped,
    /// It stands for this many of a character.
    Characters(char, usize),
    Space,
    /// A line ends here in the middle of a word.
    BreakInWord,
}

struct Open {
    role: ElementRole,
    is_in_note: bool,
    has_children: bool,
}

/// The name of the root element, with its prefix.
pub(super) fn root_name(xml: &str) -> Option<String> {
    let mut reader = Reader::from_str(xml);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) | Event::Empty(element) => {
                return Some(element.name().into_inner().trim_start_matches("tei:").to_owned());
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}

pub(super) fn attribute(element: &BytesStart, local_name: &str) -> Option<String> {
    let found = element.attributes().flatten().find(|found| found.key.local_name().into_inner() == local_name);
    found.map(|found| found.value.into_owned())
}

/// Adds the text of `xml` to `body`, and that of its notes to `notes`.
pub(super) fn add_text(
    xml: &str,
    role_of: fn(&str, &BytesStart) -> ElementRole,
    [body, notes]: &mut [TextBuilder; 2],
) -> Result<(), ErrorKind> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Open> = Vec::new();
    loop {
        let event = reader.read_event().map_err(|cause| ErrorKind::Damaged(cause.to_string()))?;
        let (mut role, is_in_note) =
            open.last().map_or((ElementRole::Container, false), |last| (last.role, last.is_in_note));
        if let Event::Start(element) = &event {
            let is_later_child = open.last_mut().is_some_and(|last| std::mem::replace(&mut last.has_children, true));
            let is_skipped = role == ElementRole::Skipped || (role == ElementRole::Alternatives && is_later_child);
            role = if is_skipped { ElementRole::Skipped } else { role_of(element.local_name().into_inner(), element) };
            open.push(Open { role, is_in_note: is_in_note || role == ElementRole::Note, has_children: false });
        }
        let text = if is_in_note || role == ElementRole::Note { &mut *notes } else { &mut *body };
        match (event, role) {
            (Event::Start(_), ElementRole::Block | ElementRole::BlockContainer | ElementRole::Note) => text.end_line(),
            (Event::Start(_), ElementRole::Characters(c, count)) => text.push_exact(&c.to_string().repeat(count)),
            (Event::Start(_), ElementRole::Space) => text.push_collapsed(" "),
            (Event::Start(_), ElementRole::BreakInWord) => text.continue_word(),
            (Event::End(_), _) => {
                open.pop();
                if matches!(role, ElementRole::Block | ElementRole::BlockContainer | ElementRole::Note) {
                    text.end_line();
                }
            }
            (Event::Eof, _) if open.is_empty() => return Ok(()),
            (Event::Eof, _) => return Err(ErrorKind::Damaged("its XML is cut short".to_owned())),
            (
                _,
                ElementRole::Container | ElementRole::BlockContainer | ElementRole::Alternatives | ElementRole::Skipped,
            ) => {}
            (Event::Text(piece), ElementRole::Exact) => text.push_exact(&piece.xml10_content()),
            (Event::Text(piece), _) => text.push_collapsed(&piece.xml10_content()),
            (Event::CData(piece), _) => text.push_collapsed(&piece.xml10_content()),
            // Older TEI uses the entities that HTML has too.
            (Event::GeneralRef(name), _) => text.push_exact(&html::entity(&name.xml10_content())),
            _ => {}
        }
    }
}

/// The body, and then the notes.
pub(super) fn finish([mut body, notes]: [TextBuilder; 2]) -> Result<String, ErrorKind> {
    body.end_line();
    body.push_exact(&notes.finish()?);
    body.finish()
}

pub(super) fn text(xml: &str, role_of: fn(&str, &BytesStart) -> ElementRole) -> Result<String, ErrorKind> {
    let mut parts = Default::default();
    add_text(xml, role_of, &mut parts)?;
    finish(parts)
}
