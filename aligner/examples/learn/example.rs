//! A pair of texts with its cases, and the edits that keep the two in step.

use std::ops::Range;

use plagbench_aligner::{Alignment, ByteSpan};

#[derive(Clone, Default)]
pub struct Example {
    pub susp: Document,
    pub src: Document,
    pub fold: usize,
    /// Examples of one group share source text.
    pub group: usize,
}

/// A text, and its side of each case.
#[derive(Clone, Default)]
pub struct Document {
    pub text: String,
    pub spans: Vec<ByteSpan>,
}

impl Example {
    pub fn cases(&self) -> Vec<Alignment> {
        self.susp.spans.iter().zip(&self.src.spans).map(|(&susp, &src)| Alignment { susp, src }).collect()
    }

    /// Forgets every other case, whose text the caller must then remove from the suspicious side.
    pub fn keep_case(&mut self, case: usize) {
        for document in [&mut self.susp, &mut self.src] {
            document.spans = vec![document.spans[case]];
        }
    }

    /// The same for the cases that fail a test.
    pub fn retain(&mut self, keeps: impl Fn(&Alignment) -> bool) {
        (self.susp.spans, self.src.spans) =
            self.cases().into_iter().filter(keeps).map(|case| (case.susp, case.src)).unzip();
    }

    /// False where the truth marks more text than there is, as it does when its offsets are those of another text.
    pub fn is_sound(&self) -> bool {
        self.susp.spans.iter().map(|span| span.len()).sum::<usize>() <= self.susp.text.len()
    }
}

impl Document {
    /// Removes the text outside `range`, which must hold all spans.
    pub fn crop(&mut self, range: Range<usize>) {
        self.spans.iter_mut().for_each(|span| *span = ByteSpan::new(span.start - range.start, span.end - range.start));
        self.text = self.text[range].to_owned();
    }

    pub fn surround(&mut self, before: &str, after: &str) {
        let shift = before.len();
        self.spans.iter_mut().for_each(|span| *span = ByteSpan::new(span.start + shift, span.end + shift));
        self.text = [before, &self.text, after].concat();
    }

    /// Adds a case's passage at the end.
    pub fn push_passage(&mut self, passage: &str) {
        self.spans.push(ByteSpan::new(self.text.len(), self.text.len() + passage.len()));
        self.text.push_str(passage);
    }
}

pub fn overlap(one: ByteSpan, other: ByteSpan) -> usize {
    one.end.min(other.end).saturating_sub(one.start.max(other.start))
}
