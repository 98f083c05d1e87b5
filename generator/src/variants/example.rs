//! A pair of texts with its cases, and the edits that keep the two in step.

use std::ops::Range;

use plagbench_text::ByteSpan;

use crate::MarkedText;

#[derive(Clone, Default)]
pub struct Example {
    pub susp: MarkedText,
    pub src: MarkedText,
    pub fold: u8,
    /// Sources that share any passage are in one family, and are not used as unrelated text for each other.
    pub family: usize,
    /// Whether its cases are a few words among many pages.
    pub has_rare_cases: bool,
}

/// A passage of the suspicious text and the passage of the source that it reuses.
#[derive(Clone, Copy)]
pub struct PlantedCase {
    pub susp: ByteSpan,
    pub src: ByteSpan,
}

impl Example {
    pub fn cases(&self) -> Vec<PlantedCase> {
        self.susp.spans.iter().zip(&self.src.spans).map(|(&susp, &src)| PlantedCase { susp, src }).collect()
    }

    /// Whether its only case is a paragraph or more that stands for a much longer passage.
    pub fn is_summary(&self) -> bool {
        matches!(self.cases()[..], [case] if case.susp.len() > 300 && case.src.len() > 3 * case.susp.len())
    }

    /// Forgets the cases that fail a test. The caller must then remove their text from one side.
    pub fn retain(&mut self, keeps: impl Fn(&PlantedCase) -> bool) {
        (self.susp.spans, self.src.spans) =
            self.cases().into_iter().filter(keeps).map(|case| (case.susp, case.src)).unzip();
    }

    /// Forgets every case but one, in the same way.
    pub fn keep_case(&mut self, case: PlantedCase) {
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
