//! A pair of texts with its cases, and the edits that keep the two in step.

use std::ops::Range;
use std::sync::Arc;

use plagbench_aligner::{Alignment, ByteSpan};

#[derive(Clone, Default)]
pub struct Example {
    pub susp: Document,
    pub src: Document,
    pub fold: u8,
    /// Sources that share any passage are in one family, and are not used as unrelated text for each other.
    pub family: usize,
}

/// A text, and its side of each case.
#[derive(Clone, Default)]
pub struct Document {
    pub text: Arc<str>,
    pub spans: Vec<ByteSpan>,
}

impl Example {
    pub fn cases(&self) -> Vec<Alignment> {
        self.susp.spans.iter().zip(&self.src.spans).map(|(&susp, &src)| Alignment { susp, src }).collect()
    }

    /// Whether its only case is a paragraph or more that stands for a much longer passage.
    pub fn is_summary(&self) -> bool {
        matches!(self.cases()[..], [case] if case.susp.len() > 300 && case.src.len() > 3 * case.susp.len())
    }

    /// Forgets the cases that fail a test. The caller must then remove their text from one side.
    pub fn retain(&mut self, keeps: impl Fn(&Alignment) -> bool) {
        (self.susp.spans, self.src.spans) =
            self.cases().into_iter().filter(keeps).map(|case| (case.susp, case.src)).unzip();
    }

    /// Forgets every case but one, in the same way.
    pub fn keep_case(&mut self, case: Alignment) {
        (self.susp.spans, self.src.spans) = (vec![case.susp], vec![case.src]);
    }

    /// Cuts both texts down to about these ranges, which grow to take in the cases that they would cut.
    pub fn crop(&mut self, susp: Range<usize>, src: Range<usize>) {
        let (susp, src) = (self.susp.without_cutting(susp), self.src.without_cutting(src));
        let holds = |range: &Range<usize>, span: ByteSpan| range.start <= span.start && span.end <= range.end;
        self.retain(|case| holds(&susp, case.susp) && holds(&src, case.src));
        self.susp.crop(susp);
        self.src.crop(src);
    }
}

impl Document {
    /// A text that is all one case's passage.
    pub fn of_passage(passage: &str) -> Self {
        Self { text: passage.into(), spans: vec![ByteSpan::new(0, passage.len())] }
    }

    /// The text of the first case.
    pub fn passage(&self) -> &str {
        &self.text[self.spans[0].range()]
    }

    /// Removes the text outside `range`, which must hold all spans.
    pub fn crop(&mut self, range: Range<usize>) {
        self.spans.iter_mut().for_each(|span| *span = ByteSpan::new(span.start - range.start, span.end - range.start));
        self.text = self.text[range].into();
    }

    pub fn surround(&mut self, before: &str, after: &str) {
        let shift = before.len();
        self.spans.iter_mut().for_each(|span| *span = ByteSpan::new(span.start + shift, span.end + shift));
        self.text = [before, &self.text, after].concat().into();
    }

    /// Adds a case's passage at the end.
    pub fn push_passage(&mut self, passage: &str) {
        self.spans.push(ByteSpan::new(self.text.len(), self.text.len() + passage.len()));
        self.surround("", passage);
    }

    /// Rewrites each stretch between two borders of cases. `rewrite` is also told whether the stretch is in a case.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(&str, bool) -> String) {
        let mut borders: Vec<usize> = self.spans.iter().flat_map(|span| [span.start, span.end]).collect();
        borders.extend([0, self.text.len()]);
        borders.sort_unstable();
        borders.dedup();
        let (mut text, mut moved) = (String::new(), vec![0]);
        for &[start, end] in borders.array_windows() {
            text += &rewrite(&self.text[start..end], self.spans.iter().any(|span| span.range().contains(&start)));
            moved.push(text.len());
        }
        let moved = |byte: usize| moved[borders.partition_point(|&border| border < byte)];
        self.spans.iter_mut().for_each(|span| *span = ByteSpan::new(moved(span.start), moved(span.end)));
        self.text = text.into();
    }

    fn without_cutting(&self, range: Range<usize>) -> Range<usize> {
        let range = self.text.floor_char_boundary(range.start)..self.text.floor_char_boundary(range.end);
        let touched = self.spans.iter().filter(|span| span.start < range.end && range.start < span.end);
        touched.fold(range.clone(), |range, span| range.start.min(span.start)..range.end.max(span.end))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewriting_keeps_overlapping_spans_on_their_text() {
        let mut document = Document { text: "a b c d".into(), spans: vec![ByteSpan::new(2, 5), ByteSpan::new(4, 7)] };
        document.rewrite(|text, in_case| text.replace(' ', if in_case { "——" } else { "" }));
        let passages: Vec<&str> = document.spans.iter().map(|span| &document.text[span.range()]).collect();
        assert_eq!((&*document.text, passages), ("ab——c——d", vec!["b——c", "c——d"]));
    }
}
