//! Reads PAN's annotation XML as it is written. Truth and detections share the format.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::decode::{decode, decode_as};
use crate::{Encoding, ErrorKind, UnknownEncoding};

/// An offset and a length, unchecked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RawSpan {
    pub offset: i64,
    pub length: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Label {
    /// The name ends with `detected-plagiarism`.
    Detected,
    /// Any other name that ends with `plagiarism`.
    Plagiarism,
}

#[derive(Debug)]
pub(crate) struct Feature {
    pub label: Label,
    pub susp: RawSpan,
    pub source_reference: Option<String>,
    /// Absent in an intrinsic annotation.
    pub src: Option<RawSpan>,
    /// Absent where the feature does not say.
    pub is_verbatim: Option<bool>,
}

#[derive(Debug, Default)]
pub(crate) struct Document {
    pub reference: Option<String>,
    pub features: Vec<Feature>,
    /// Elements that mark a passage of a source under some other name.
    pub other_features: usize,
    /// Those, and all others that seem to mark a passage. In truth they have their uses; in detections they are slips.
    pub unread_features: usize,
}

impl Document {
    pub fn has(&self, label: Label) -> bool {
        self.features.iter().any(|feature| feature.label == label)
    }
}

/// `None` for a file that is empty.
pub(crate) fn parse(bytes: &[u8], given: Option<Encoding>) -> Result<Option<Document>, ErrorKind> {
    let text = declared_encoding(bytes)?.map_or_else(|| decode(bytes, given), |declared| decode_as(bytes, declared))?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    let mut reader = Reader::from_str(&text);
    read_document(&mut reader).map(Some).map_err(|fault| {
        let at = (reader.buffer_position() as usize).min(text.trim_end().len());
        let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        match fault {
            Fault::Syntax(cause) => ErrorKind::MalformedXml { line, cause },
            Fault::Meaning(cause) => ErrorKind::BadAnnotation(format!("line {line}: {cause}")),
        }
    })
}

enum Fault {
    Syntax(String),
    Meaning(String),
}

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::Syntax(error.to_string())
    }
}

/// A declaration that can be read as ASCII is not in UTF-16, whatever it says; Unicode is left to `decode`.
fn declared_encoding(bytes: &[u8]) -> Result<Option<Encoding>, ErrorKind> {
    let end = bytes.iter().position(|&byte| byte == b'>').map_or(0, |end| end + 1);
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes[..end].trim_ascii_start()).read_event() else {
        return Ok(None);
    };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(None) };
    let encoding = label.parse().map_err(|unknown: UnknownEncoding| ErrorKind::Undecodable(unknown.to_string()))?;
    Ok(Some(encoding).filter(|encoding: &Encoding| !encoding.is_unicode()))
}

fn read_document(reader: &mut Reader<&[u8]>) -> Result<Document, Fault> {
    let syntax = |cause: &str| Err(Fault::Syntax(cause.to_owned()));
    let mut document = None;
    let mut depth = 0;
    loop {
        let event = reader.read_event()?;
        match &event {
            Event::Start(element) | Event::Empty(element) => {
                let attributes = Attributes::of(element)?;
                match &mut document {
                    None => document = Some(Document { reference: attributes.text("reference"), ..Default::default() }),
                    Some(_) if depth == 0 => return syntax("there is a second root element"),
                    Some(document) => add_feature(document, element, &attributes).map_err(Fault::Meaning)?,
                }
                depth += usize::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth -= 1,
            Event::Text(text) if depth == 0 && !text.xml10_content().trim().is_empty() => {
                return syntax("there is text outside the root element");
            }
            Event::Eof if depth > 0 => return syntax("the file ends before its root element does"),
            Event::Eof => return document.map_or_else(|| syntax("there is no root element"), Ok),
            _ => {}
        }
    }
}

fn add_feature(document: &mut Document, element: &BytesStart, attributes: &Attributes) -> Result<(), String> {
    let name = attributes.text("name").unwrap_or_default().to_lowercase();
    if !name.ends_with("plagiarism") {
        if document.reference.is_none() && attributes.text("reference").is_some() {
            return Err("`reference` belongs on the root element, with one document to a file".to_owned());
        }
        document.other_features += usize::from(attributes.text("source_offset").is_some());
        let has_offset = attributes.0.iter().any(|(key, _)| key.to_lowercase().contains("offset"));
        let is_nameless = name.is_empty() && element.name().into_inner() == "feature";
        document.unread_features += usize::from(has_offset || is_nameless || name.contains("detect"));
        return Ok(());
    }
    document.features.push(Feature {
        label: if name.ends_with("detected-plagiarism") { Label::Detected } else { Label::Plagiarism },
        susp: attributes.span("this_offset", "this_length")?.ok_or("the feature has no `this_offset`")?,
        source_reference: attributes.text("source_reference"),
        src: attributes.span("source_offset", "source_length")?,
        is_verbatim: is_verbatim(attributes),
    });
    Ok(())
}

/// PAN-PC says `obfuscation="none"` also of translations and of rewriting by people.
fn is_verbatim(attributes: &Attributes) -> Option<bool> {
    let is = |key, value| attributes.text(key).is_some_and(|found| found.starts_with(value));
    let is_rewritten = is("type", "translation") || is("type", "simulated") || is("translation", "true");
    attributes.text("obfuscation").map(|kind| kind == "none" && !is_rewritten)
}

struct Attributes<'a>(Vec<(&'a str, std::borrow::Cow<'a, str>)>);

impl<'a> Attributes<'a> {
    fn of(element: &'a BytesStart<'_>) -> Result<Self, Fault> {
        let mut all = Vec::new();
        for attribute in element.attributes() {
            let attribute = attribute?;
            // Titles are not read, so a bare `&` in one does no harm.
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value);
            all.push((attribute.key.into_inner(), value));
        }
        Ok(Self(all))
    }

    fn text(&self, key: &str) -> Option<String> {
        let (_, value) = self.0.iter().find(|(found, _)| *found == key)?;
        Some(value.trim()).filter(|value| !value.is_empty()).map(str::to_owned)
    }

    fn span(&self, offset: &str, length: &str) -> Result<Option<RawSpan>, String> {
        match (self.number(offset)?, self.number(length)?) {
            (Some(offset), Some(length)) => Ok(Some(RawSpan { offset, length })),
            (None, None) => Ok(None),
            _ => Err(format!("the feature has only one of `{offset}` and `{length}`")),
        }
    }

    /// Whole numbers also come as `100.0`, from languages that keep them in floats.
    fn number(&self, key: &str) -> Result<Option<i64>, String> {
        let Some(text) = self.text(key) else { return Ok(None) };
        match text.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 => Ok(Some(number as i64)),
            _ => Err(format!("`{key}` must be a whole number, not `{text}`")),
        }
    }
}
