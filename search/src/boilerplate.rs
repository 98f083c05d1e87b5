//! Boilerplate: what so many sources hold that a corpus's truth does not mark it, such as a licence.
//!
//! Only a run that is meant to be scored leaves it out. A search of one's own documents shows it.

use serde::{Deserialize, Serialize};

use crate::roles::TextRole;
use crate::spans::{CharRange, CharRanges};

/// Text is boilerplate if this many different sources hold it, however large the collection.
const MANY_SOURCES: usize = 10;
/// In a small collection, text is boilerplate if most sources hold it, and at least this many.
const FEWEST_SOURCES: usize = 5;
/// Beside boilerplate, a shorter stretch than this is taken for its variable part, such as a name, title or date.
const VARIABLE_CHARS: u32 = 120;
/// Boilerplate that makes up less than one part in so many of a passage is incidental to it.
const NOTABLE_DIVISOR: u32 = 8;

/// How many different sources must hold a text for it to be boilerplate.
pub(crate) fn fewest_holders(roles: &[TextRole]) -> usize {
    let sources = roles.iter().filter(|role| role.is_source && !role.is_copy).count();
    (sources / 2 + 1).clamp(FEWEST_SOURCES, MANY_SOURCES)
}

/// The boilerplate of one document. Run folders store it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Boilerplate {
    pub spans: CharRanges,
    /// [`VARIABLE_CHARS`] in this document's script.
    variable_length: u32,
}

impl Boilerplate {
    pub fn new(spans: CharRanges, role: TextRole) -> Self {
        // The scripts that take three bytes for a character say about as much with it as others with three letters.
        let is_dense = 2 * u64::from(role.bytes) > 5 * u64::from(role.chars);
        Self { spans, variable_length: if is_dense { VARIABLE_CHARS / 3 } else { VARIABLE_CHARS } }
    }

    /// Whether some of it is long enough to be taken for a passage.
    pub fn has_passage(&self) -> bool {
        self.spans.iter().any(|span| span.len() >= self.variable_length)
    }

    /// Whether a good part of `span` is boilerplate, and none of the rest is long enough to be a passage.
    pub fn accounts_for(&self, span: CharRange) -> bool {
        self.is_notable_in(span) && self.spans.outside(span).all(|part| part.len() < self.variable_length)
    }

    /// What is left of a detection without the boilerplate at its ends, or nothing if boilerplate explains it. A method
    /// may bridge the answers between two given questions, so beside boilerplate the detection must hold some of
    /// `matched`, the text that the search itself matched with the source.
    pub fn trim(&self, detection: CharRange, matched: &CharRanges) -> Option<CharRange> {
        let parts = Vec::from_iter(self.spans.outside(detection));
        let confirmed: u32 = parts.iter().map(|&part| part.len() - matched.length_outside(part)).sum();
        if self.is_notable_in(detection) && confirmed < self.variable_length {
            return None;
        }
        let mut long_parts = parts.iter().filter(|part| part.len() >= self.variable_length);
        let Some(first) = long_parts.next() else { return Some(detection).filter(|&all| !self.is_notable_in(all)) };
        let last = long_parts.next_back().unwrap_or(first);
        // A stock phrase at the end of a passage belongs to the passage.
        let is_cut = |start: u32, end: u32| self.length_in(CharRange { start, end }) >= self.variable_length / 2;
        Some(CharRange {
            start: if is_cut(detection.start, first.start) { first.start } else { detection.start },
            end: if is_cut(last.end, detection.end) { last.end } else { detection.end },
        })
    }

    fn is_notable_in(&self, span: CharRange) -> bool {
        self.length_in(span) > span.len() / NOTABLE_DIVISOR
    }

    fn length_in(&self, span: CharRange) -> u32 {
        span.len() - self.spans.length_outside(span)
    }
}
