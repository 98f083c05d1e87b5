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

    /// Whether a good part of `span` is common text, and none of the rest is long enough to be a passage.
    pub fn accounts_for(&self, span: Span) -> bool {
        let common = span.len() - self.spans.length_outside(span);
        common > span.len() / 4 && self.spans.outside(span).all(|part| part.len() < self.variable_length)
    }
}
