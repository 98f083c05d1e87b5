//! Reads PAN's annotation XML as it is written. Truth and detections share the format.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use crate::decode::{decode, decode_as};
use crate::feature::{Attributes, FeatureName, PanFeature, RawSpan};
use crate::{Encoding, ErrorKind, UnknownEncoding};

#[derive(Debug, Default)]
pub(crate) struct AnnotationFile {
    pub reference: Option<String>,
    /// Each has the document's attributes beneath its own.
    pub features: Vec<PanFeature>,
    /// The passages that PAN 2025 marks as reworded, but not as reused.
    pub altered: Vec<RawSpan>,
    /// The name of the first element that marks a source passage, yet is neither a case nor a detection.
    pub unknown_name: Option<String>,
    /// How many other elements seem to mark a passage. In truth they have their uses; in detections they are slips.
    pub unread_features: usize,
    /// What the root element and features such as `about` say of the document.
    attributes: BTreeMap<String, String>,
}

impl AnnotationFile {
    pub fn has(&self, label: FeatureName) -> bool {
        self.features.iter().any(|feature| feature.label == label)
    }

    fn new(root: &Attributes) -> Self {
        Self { reference: root.text("reference"), attributes: root.descriptive().collect(), ..Self::default() }
    }

    fn add(&mut self, element: &BytesStart, attributes: &Attributes) -> Result<(), String> {
        let name = attributes.text("name").unwrap_or_default().to_lowercase();
        if name.ends_with("plagiarism") {
            let label =
                if name.ends_with("detected-plagiarism") { FeatureName::Detected } else { FeatureName::Plagiarism };
            self.features.push(PanFeature::new(label, attributes)?);
            return Ok(());
        }
        if self.reference.is_none() && attributes.text("reference").is_some() {
            return Err("`reference` belongs on the root element, with one document to a file".to_owned());
        }
        let has_key =
            |part: &str| attributes.0.iter().any(|(key, _)| key.to_lowercase().replace('_', "").contains(part));
        let is_nameless = name.is_empty() && element.name().into_inner() == "feature";
        self.unread_features += usize::from(has_key("offset") || is_nameless || name.contains("detect"));
        if name == "altered" {
            self.altered.extend(attributes.susp_span()?);
        } else if has_key("sourceoffset") || has_key("srcoffset") {
            self.unknown_name.get_or_insert(name);
        } else if !has_key("offset") && !name.is_empty() && !name.starts_with("md5") {
            // PAN-PC writes `<feature name="language" value="en"/>`.
            let spelled = |(key, value): (String, String)| (if key == "value" { name.clone() } else { key }, value);
            self.attributes.extend(attributes.descriptive().map(spelled));
        }
        Ok(())
    }

    /// Gives the document's attributes to its features. Features that then have the same ones share them.
    fn finish(mut self) -> Self {
        let mut merged = HashMap::new();
        for feature in &mut self.features {
            let shared = merged.entry(feature.attributes.clone()).or_insert_with_key(|own: &Arc<BTreeMap<_, _>>| {
                Arc::new(self.attributes.clone().into_iter().chain(BTreeMap::clone(own)).collect::<BTreeMap<_, _>>())
            });
            feature.attributes = shared.clone();
        }
        self
    }
}

/// `None` for a file that is empty.
pub(crate) fn parse(bytes: &[u8], given: Option<Encoding>) -> Result<Option<AnnotationFile>, ErrorKind> {
    let text = decode_xml(bytes, given)?;
    if text.trim().is_empty() {
        return Ok(None);
    }
    let mut reader = Reader::from_str(&text);
    read_document(&mut reader).map(Some).map_err(|fault| {
        let at = (reader.buffer_position() as usize).min(text.trim_end().len());
        let line = 1 + text.bytes().take(at).filter(|&byte| byte == b'\n').count();
        match fault {
            XmlFault::Syntax(cause) => ErrorKind::MalformedXml { line, cause },
            XmlFault::Meaning(cause) => ErrorKind::BadLine { line, cause },
        }
    })
}

/// Decodes XML as its declaration says, or else like any text.
pub(crate) fn decode_xml(bytes: &[u8], given: Option<Encoding>) -> Result<String, ErrorKind> {
    declared_encoding(bytes)?.map_or_else(|| decode(bytes, given), |declared| decode_as(bytes, declared))
}

enum XmlFault {
    Syntax(String),
    Meaning(String),
}

impl<E: std::error::Error> From<E> for XmlFault {
    fn from(error: E) -> Self {
        Self::Syntax(error.to_string())
    }
}

/// Only a legacy encoding is taken from the declaration: one that can be read as ASCII is not in UTF-16, whatever it says.
fn declared_encoding(bytes: &[u8]) -> Result<Option<Encoding>, ErrorKind> {
    let end = bytes.iter().position(|&byte| byte == b'>').map_or(0, |end| end + 1);
    let Ok(Event::Decl(declaration)) = Reader::from_reader(bytes[..end].trim_ascii_start()).read_event() else {
        return Ok(None);
    };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(None) };
    let encoding = label.parse().map_err(|unknown: UnknownEncoding| ErrorKind::Undecodable(unknown.to_string()))?;
    Ok(Some(encoding).filter(|encoding: &Encoding| !encoding.is_unicode()))
}

fn read_document(reader: &mut Reader<&[u8]>) -> Result<AnnotationFile, XmlFault> {
    let syntax = |cause: &str| Err(XmlFault::Syntax(cause.to_owned()));
    let mut document: Option<AnnotationFile> = None;
    let mut depth = 0;
    loop {
        let event = reader.read_event()?;
        match &event {
            Event::Start(element) | Event::Empty(element) => {
                let attributes = attributes_of(element)?;
                match &mut document {
                    None => document = Some(AnnotationFile::new(&attributes)),
                    Some(_) if depth == 0 => return syntax("there is a second root element"),
                    Some(document) => document.add(element, &attributes).map_err(XmlFault::Meaning)?,
                }
                depth += usize::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth -= 1,
            Event::Text(text) if depth == 0 && !text.xml10_content().trim().is_empty() => {
                return syntax("there is text outside the root element");
            }
            Event::Eof if depth > 0 => return syntax("the file ends before its root element does"),
            Event::Eof => return document.map_or_else(|| syntax("there is no root element"), |read| Ok(read.finish())),
            _ => {}
        }
    }
}

fn attributes_of<'a>(element: &'a BytesStart<'_>) -> Result<Attributes<'a>, XmlFault> {
    let mut all = Vec::new();
    for attribute in element.attributes() {
        let attribute = attribute?;
        // Scripts write titles with a bare `&`, and such a value is taken as it stands.
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value);
        all.push((attribute.key.into_inner(), value));
    }
    Ok(Attributes(all))
}
