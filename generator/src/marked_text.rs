//! A text with marked passages, and the edits that keep the marks on them.

use std::ops::Range;
use std::sync::Arc;

use plagbench_text::ByteSpan;

/// A text, and its side of each case. The spans may overlap, and keep their order through every edit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MarkedText {
    pub text: Arc<str>,
    pub spans: Vec<ByteSpan>,
}

impl MarkedText {
    /// A text that is all one passage.
    pub fn of_passage(passage: &str) -> Self {
        Self { text: passage.into(), spans: vec![ByteSpan::new(0, passage.len())] }
    }

    /// The text of the first span.
    pub fn passage(&self) -> &str {
        &self.text[self.spans[0].range()]
    }

    /// Removes the text outside `range`, which must hold all spans.
    pub fn crop(&mut self, range: Range<usize>) {
        self.move_spans(|byte| byte - range.start);
        self.text = self.text[range].into();
    }

    pub fn surround(&mut self, before: &str, after: &str) {
        self.move_spans(|byte| byte + before.len());
        self.text = [before, &self.text, after].concat().into();
    }

    /// Adds a marked passage at the end.
    pub fn push_passage(&mut self, passage: &str) {
        self.spans.push(ByteSpan::new(self.text.len(), self.text.len() + passage.len()));
        self.surround("", passage);
    }

    /// Each stretch between two borders of spans, and whether it is marked.
    pub fn stretches(&self) -> Vec<(ByteSpan, bool)> {
        let ends = self.spans.iter().flat_map(|span| [(span.start, 1), (span.end, -1)]);
        let mut borders = Vec::from_iter(ends.chain([(0, 0), (self.text.len(), 0)]));
        borders.sort_unstable();
        let (mut stretches, mut depth) = (Vec::new(), 0);
        for &[(start, change), (end, _)] in borders.array_windows() {
            depth += change;
            stretches.extend((start < end).then(|| (ByteSpan::new(start, end), depth > 0)));
        }
        stretches
    }

    /// Replaces each of the [stretches](Self::stretches) by what `rewrite` makes of its text and of whether it is marked.
    pub fn rewrite(&mut self, mut rewrite: impl FnMut(&str, bool) -> String) {
        let stretches = self.stretches();
        let (mut text, mut starts) = (String::with_capacity(self.text.len()), vec![0]);
        for &(stretch, is_marked) in &stretches {
            text += &rewrite(&self.text[stretch.range()], is_marked);
            starts.push(text.len());
        }
        self.move_spans(|byte| starts[stretches.partition_point(|(stretch, _)| stretch.start < byte)]);
        self.text = text.into();
    }

    /// About `range`, grown to take in the spans that it would cut.
    pub fn without_cutting(&self, range: Range<usize>) -> Range<usize> {
        let range = self.text.floor_char_boundary(range.start)..self.text.floor_char_boundary(range.end);
        let touched = self.spans.iter().filter(|span| span.start < range.end && range.start < span.end);
        touched.fold(range.clone(), |range, span| range.start.min(span.start)..range.end.max(span.end))
    }

    fn move_spans(&mut self, moved: impl Fn(usize) -> usize) {
        self.spans.iter_mut().for_each(|span| *span = ByteSpan::new(moved(span.start), moved(span.end)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rewriting_keeps_overlapping_and_empty_spans_on_their_text() {
        let spans = [(2, 5), (4, 7), (1, 1)].map(|(start, end)| ByteSpan::new(start, end));
        let mut marked = MarkedText { text: "a b c d".into(), spans: spans.into() };
        marked.rewrite(|text, is_marked| text.replace(' ', if is_marked { "——" } else { "" }));
        let passages = Vec::from_iter(marked.spans.iter().map(|span| &marked.text[span.range()]));
        assert_eq!((&*marked.text, passages), ("ab——c——d", vec!["b——c", "c——d", ""]));
    }
}
