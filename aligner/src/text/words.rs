//! Words, as the methods use them.

use std::ops::Range;

pub(crate) use plagbench_text::{Word, Words, stem};

use crate::Refusal;

/// A passage of each text, in words. Neither is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Match {
    pub susp: Range<usize>,
    pub src: Range<usize>,
}

pub(crate) fn words_within(text: &str, most: usize) -> Result<Words, Refusal> {
    Words::at_most(text, most)
        .ok_or_else(|| Refusal(format!("a text has more than {most} words, which is this method's limit")))
}
