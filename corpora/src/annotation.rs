//! Pairs of documents, and the passages that are marked in them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::passage_json::PassageJson;

/// A half-open range of Unicode code points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub offset: u64,
    pub length: u64,
}

impl Span {
    pub fn end(self) -> u64 {
        self.offset + self.length
    }
}

/// A passage of a suspicious document, with the passage of the source that it is said to reuse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "PassageJson", into = "PassageJson")]
pub struct Annotation {
    pub susp: Span,
    pub src: Span,
}

impl Annotation {
    pub const fn new(this_offset: u64, this_length: u64, source_offset: u64, source_length: u64) -> Self {
        Self {
            susp: Span { offset: this_offset, length: this_length },
            src: Span { offset: source_offset, length: source_length },
        }
    }

    /// Whether both sides mark something, and all of it is inside texts of these lengths.
    pub(crate) fn fits(self, susp_chars: u64, src_chars: u64) -> bool {
        [(self.susp, susp_chars), (self.src, src_chars)]
            .iter()
            .all(|&(span, chars)| span.length > 0 && span.end() <= chars)
    }
}

/// A passage that the truth marks as reused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub passage: Annotation,
    /// What else the truth says of the case or of its document, such as `obfuscation` or `llm`.
    /// Cases with the same attributes share them, since a corpus may have millions.
    pub attributes: Arc<BTreeMap<String, String>>,
}

impl From<Annotation> for Case {
    fn from(passage: Annotation) -> Self {
        Self { passage, attributes: Arc::default() }
    }
}

/// A passage that a detector reports as reused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detection {
    #[serde(flatten)]
    pub passage: Annotation,
    /// A finite number that is higher where the detector is surer. Not every detector gives one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
}

impl From<Annotation> for Detection {
    fn from(passage: Annotation) -> Self {
        Self { passage, confidence: None }
    }
}

/// One of the two documents of a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    Susp,
    Src,
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Susp => "suspicious",
            Self::Src => "source",
        })
    }
}

/// The file names, without any folder, of a suspicious document and a source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pair {
    pub susp: String,
    pub src: String,
}

impl Pair {
    pub fn name(&self, side: Side) -> &str {
        match side {
            Side::Susp => &self.susp,
            Side::Src => &self.src,
        }
    }

    /// PAN's name for the XML file of this pair.
    pub fn xml_name(&self) -> String {
        format!("{}-{}.xml", stem(&self.susp), stem(&self.src))
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.susp, self.src)
    }
}

pub(crate) fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
