//! What an annotation says, whether it was written in XML or in JSON. Truth and detections share these types.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use crate::passage_json::{PASSAGE_KEYS, scalars};
use crate::{Annotation, Case, MAX_TEXT_BYTES, Span};

/// An offset and a length as they were written, which may be negative or lie outside the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RawSpan {
    pub offset: i64,
    pub length: i64,
}

impl RawSpan {
    /// The truth is never mended, so a span that no text can have is an error there.
    pub fn of_truth(self) -> Result<Span, String> {
        let Self { offset, length } = self;
        if [offset, length].iter().all(|number| (0..=MAX_TEXT_BYTES as i64).contains(number)) {
            Ok(Span { offset: offset as u64, length: length as u64 })
        } else {
            Err(format!("a case has offset {offset} and length {length}, which no text can have"))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FeatureName {
    /// The name ends with `detected-plagiarism`.
    Detected,
    /// Any other name that ends with `plagiarism`.
    Plagiarism,
}

/// A case or a detection.
#[derive(Debug, PartialEq)]
pub(crate) struct PanFeature {
    pub label: FeatureName,
    pub susp: RawSpan,
    pub source_reference: Option<String>,
    /// An intrinsic annotation has no source passage.
    pub src: Option<RawSpan>,
    pub confidence: Option<String>,
    /// The attributes that do not locate the passage.
    pub attributes: Arc<BTreeMap<String, String>>,
}

impl PanFeature {
    pub fn new(label: FeatureName, written: &Attributes) -> Result<Self, String> {
        let is_detected = label == FeatureName::Detected;
        Ok(Self {
            label,
            susp: written.susp_span()?.ok_or("a passage has no `this_offset`")?,
            source_reference: written.text("source_reference"),
            src: written.span("source_offset", "source_length")?,
            confidence: written.text("confidence"),
            attributes: Arc::new(
                written.descriptive().filter(|(key, _)| !is_detected || key != "confidence").collect(),
            ),
        })
    }

    /// Reads a JSON list of passages, each of which must have both of its sides.
    pub fn all_of_json(label: FeatureName, list: &Value) -> Result<Vec<Self>, String> {
        let of_json = |passage: &Value| {
            let object = passage.as_object().ok_or_else(|| {
                format!(
                    "a passage must be an object with the keys {}, not {:.60}",
                    PASSAGE_KEYS.join(", "),
                    passage.to_string()
                )
            })?;
            let feature =
                Self::new(label, &Attributes(scalars(object).map(|(key, text)| (key, text.into())).collect()))?;
            feature.src.ok_or("a passage has no `source_offset`")?;
            Ok(Self { source_reference: None, ..feature })
        };
        let passages =
            list.as_array().ok_or_else(|| format!("the passages must be a list, not {:.60}", list.to_string()));
        passages?.iter().map(of_json).collect()
    }

    /// `None` for an intrinsic annotation, which no text alignment can find.
    pub fn to_case(&self) -> Result<Option<Case>, String> {
        match (self.src, &self.source_reference) {
            (Some(src), _) => {
                let passage = Annotation { susp: self.susp.of_truth()?, src: src.of_truth()? };
                Ok(Some(Case { passage, attributes: self.attributes.clone() }))
            }
            (None, Some(source)) => Err(format!("a case names the source `{source}`, but has no `source_offset`")),
            (None, None) => Ok(None),
        }
    }
}

/// The attributes of an XML element, or the keys of a JSON object.
pub(crate) struct Attributes<'a>(pub Vec<(&'a str, Cow<'a, str>)>);

impl Attributes<'_> {
    pub fn text(&self, key: &str) -> Option<String> {
        let (_, value) = self.0.iter().find(|(found, _)| *found == key)?;
        Some(value.trim()).filter(|value| !value.is_empty()).map(str::to_owned)
    }

    pub fn susp_span(&self) -> Result<Option<RawSpan>, String> {
        self.span("this_offset", "this_length")
    }

    /// Those that describe a passage or a document, as against those that name or locate it.
    pub fn descriptive(&self) -> impl Iterator<Item = (String, String)> {
        let locates =
            |key: &str| matches!(key, "name" | "reference" | "source_reference") || PASSAGE_KEYS.contains(&key);
        let is_for_xml = |key: &str| key.starts_with("xmlns") || key.starts_with("xsi:");
        let kept =
            self.0.iter().filter(move |(key, value)| !locates(key) && !is_for_xml(key) && !value.trim().is_empty());
        kept.map(|(key, value)| ((*key).to_owned(), value.trim().to_owned()))
    }

    fn span(&self, offset: &str, length: &str) -> Result<Option<RawSpan>, String> {
        match (self.number(offset)?, self.number(length)?) {
            (Some(offset), Some(length)) => Ok(Some(RawSpan { offset, length })),
            (None, None) => Ok(None),
            _ => Err(format!("a passage has only one of `{offset}` and `{length}`")),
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
