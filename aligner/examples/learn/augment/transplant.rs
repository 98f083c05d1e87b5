//! Variants with one case, in unrelated surroundings.

use plagbench_aligner::ByteSpan;
use rand::RngExt;

use super::rewrite::reword;
use super::{Maker, sentence_start};
use crate::example::{Document, Example};

impl Maker<'_> {
    pub(super) fn transplant(&mut self, example: &mut Example, case: usize) {
        example.keep_case(case);
        self.maybe_reword(example);
        let sides = if self.random.random_bool(0.6) { 2 } else { 1 };
        if self.random.random_bool(0.5) {
            self.edit(example, sides == 2);
        }
        let hosts = [self.unrelated(example), self.unrelated(example)];
        let anywhere = self.random.random_bool(0.7);
        for (document, host) in [&mut example.susp, &mut example.src].into_iter().zip(hosts).take(sides) {
            document.crop(document.spans[0].range());
            let at = host.floor_char_boundary(self.random.random_range(0..=host.len()));
            if anywhere {
                document.surround(&host[..at], &host[at..]);
            } else {
                let (before, after) = host.split_at(sentence_start(host, at));
                document
                    .surround(&format!("{}{}", before.trim_end(), self.joint()), &format!("{}{after}", self.joint()));
            }
        }
    }

    pub(super) fn abridge(&mut self, example: &mut Example) {
        let range = self.sentences(&example.src.text, 800..3500);
        let mut sentences: Vec<&str> = example.src.text[range.clone()].split_inclusive(". ").collect();
        let (count, kept) = (sentences.len(), self.random.random_range(0.2..0.7));
        if count < 4 {
            return;
        }
        let mut places = 0..;
        sentences.retain(|_| places.next().is_some_and(|at| at % (count - 1) == 0) || self.random.random_bool(kept));
        if self.random.random_bool(0.3) {
            let at = self.random.random_range(0..sentences.len() - 1);
            sentences.swap(0, at);
        }
        let passage = sentences.concat();
        let (rate, donor) = (self.random.random_range(-0.1..0.4f64).max(0.0), self.unrelated(example));
        example.susp = Document::default();
        example.susp.push_passage(&reword(&passage, donor, rate, &mut self.random));
        example.src.spans = vec![ByteSpan::new(range.start, range.end)];
        self.transplant(example, 0);
    }

    /// Drops sentences from the middle of the one passage, or adds some on its subject, as a writer would.
    ///
    /// Added ones are from the rest of the source, so `may_add` promises that this will be cut off.
    fn edit(&mut self, example: &mut Example, may_add: bool) {
        let passage = &example.susp.text[example.susp.spans[0].range()];
        let middle = self.sentences(passage, 1..passage.len() / 2 + 2);
        if middle.start < 100 || passage.len() - middle.end < 100 {
            return;
        }
        let (text, span) = (&example.src.text, example.src.spans[0]);
        let rest = [&text[..span.start], &text[span.end..]].concat();
        let inserted = if may_add && rest.len() > 300 && self.random.random_bool(0.6) {
            format!("{} {}", &passage[middle.clone()], &rest[self.sentences(&rest, 50..passage.len().min(600))])
        } else {
            String::new()
        };
        let edited = [&passage[..middle.start], &inserted, &passage[middle.end..]].concat();
        example.susp = Document::default();
        example.susp.push_passage(&edited);
    }
}
