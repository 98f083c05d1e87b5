//! Common text: what so many sources hold that sharing it is no finding, such as a licence or an assignment's question.

use serde::{Deserialize, Serialize};

use crate::shingles::Verbatim;
use crate::spans::{Span, SpanSet};

/// Text is common if this many different sources hold it, however large the collection.
pub(crate) const MANY_SOURCES: usize = 10;
/// In a small collection, text is common if most sources hold it, and at least this many.
const FEWEST_SOURCES: usize = 5;
/// Beside common text, a shorter stretch than this is taken for its variable part, such as a name, title or date.
pub(crate) const VARIABLE_LETTERS: u32 = 120;
/// Common text that makes up less than one part in so many of a passage is incidental to it.
const NOTABLE_DIVISOR: u32 = 8;

/// The common text of one suspicious document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CommonText {
    pub spans: SpanSet,
    /// [`VARIABLE_LETTERS`] in the code points of this document's script.
    variable_length: u32,
}

impl CommonText {
    /// `sources` is the number of different texts, other than its own, that the document was compared with.
    pub fn new(verbatim: &Verbatim, sources: usize, variable_length: u32) -> Self {
        let many = (sources / 2 + 1).clamp(FEWEST_SOURCES, MANY_SOURCES);
        Self { spans: verbatim.held_by(many), variable_length }
    }

    /// Whether some of it is long enough to be taken for a passage.
    pub fn has_passage(&self) -> bool {
        self.spans.iter().any(|span| span.len() >= self.variable_length)
    }

    /// Whether a good part of `span` is common text, and none of the rest is long enough to be a passage.
    pub fn accounts_for(&self, span: Span) -> bool {
        self.is_notable_in(span) && self.spans.outside(span).all(|part| part.len() < self.variable_length)
    }

    /// What is left of a detection without the common text at its ends, or nothing if common text explains it. A method
    /// may bridge the answers between two common questions, so beside common text the detection must hold some of
    /// `matched`, the text that the search itself matched with the source.
    pub fn trim(&self, detection: Span, matched: &SpanSet) -> Option<Span> {
        let parts = Vec::from_iter(self.spans.outside(detection));
        let confirmed: u32 = parts.iter().map(|&part| part.len() - matched.length_outside(part)).sum();
        if self.is_notable_in(detection) && confirmed < self.variable_length {
            return None;
        }
        let mut long_parts = parts.iter().filter(|part| part.len() >= self.variable_length);
        let Some(first) = long_parts.next() else { return Some(detection).filter(|&all| !self.is_notable_in(all)) };
        let last = long_parts.next_back().unwrap_or(first);
        // A stock phrase at the end of a passage belongs to the passage.
        let is_cut = |start: u32, end: u32| self.length_in(Span { start, end }) >= self.variable_length / 2;
        Some(Span {
            start: if is_cut(detection.start, first.start) { first.start } else { detection.start },
            end: if is_cut(last.end, detection.end) { last.end } else { detection.end },
        })
    }

    fn is_notable_in(&self, span: Span) -> bool {
        self.length_in(span) > span.len() / NOTABLE_DIVISOR
    }

    fn length_in(&self, span: Span) -> u32 {
        span.len() - self.spans.length_outside(span)
    }
}
