//! Pairs of documents, and the passages that are marked in them.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// The longest file name that common file systems allow.
const MAX_NAME_BYTES: usize = 255;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

    /// Whether neither side marks a character.
    pub(crate) fn is_empty(self) -> bool {
        self.susp.length == 0 && self.src.length == 0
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

/// The names of a suspicious document and a source: file names in a PAN corpus, paths in a plain folder, or ids.
///
/// A corpus may have millions of pairs, so a copy of a pair shares the names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Pair {
    pub susp: Arc<str>,
    pub src: Arc<str>,
}

impl Pair {
    pub fn name(&self, side: Side) -> &str {
        match side {
            Side::Susp => &self.susp,
            Side::Src => &self.src,
        }
    }

    /// What JSON Lines calls this pair: the id that both of its documents go by, or else `SUSPICIOUS-SOURCE` without
    /// the extension `.txt`.
    pub fn id(&self) -> String {
        let [susp, src] = [&self.susp, &self.src].map(|name| name.strip_suffix(".txt").unwrap_or(name));
        if self.susp == self.src { self.susp.to_string() } else { [susp, "-", src].concat() }
    }

    /// PAN's name for the XML file of this pair or, where that would not be one plain file name, a safe one.
    ///
    /// Two pairs can share it, as those of `a.txt` and `a.md` do. [`xml_names`] tells them apart.
    pub fn xml_name(&self) -> String {
        let name = [stem(&self.susp), "-", stem(&self.src), ".xml"].concat();
        let is_safe = name.len() <= MAX_NAME_BYTES && !name.starts_with('.') && !name.contains(is_unsafe);
        if is_safe { name } else { self.unique_xml_name() }
    }

    /// A readable start, followed by a digest of both names.
    pub(crate) fn unique_xml_name(&self) -> String {
        let start = format!("{}-{}", self.susp, self.src).replace(".txt", "").replace(is_unsafe, "_");
        let start = start.trim_start_matches('.');
        let digest = Sha256::digest(format!("{}\0{}", self.susp, self.src));
        format!("{}.{}.xml", &start[..start.floor_char_boundary(200)], hex::encode(&digest[..8]))
    }
}

/// A file name for each of `pairs`. It is [`Pair::xml_name`], unless another of them has that too.
pub fn xml_names<'a>(pairs: impl IntoIterator<Item = &'a Pair>) -> Vec<String> {
    let pairs = Vec::from_iter(pairs);
    let mut names = Vec::from_iter(pairs.iter().map(|pair| pair.xml_name()));
    // Many file systems ignore letter case.
    let mut first_uses = HashMap::with_capacity(pairs.len());
    for later in 0..pairs.len() {
        let first = *first_uses.entry(names[later].to_lowercase()).or_insert(later);
        if first != later {
            [first, later].into_iter().for_each(|at| names[at] = pairs[at].unique_xml_name());
        }
    }
    names
}

fn is_unsafe(c: char) -> bool {
    matches!(c, '/' | '\\') || c.is_control()
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.susp, self.src)
    }
}

pub(crate) fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
