//! Variants with many cases.

use plagbench_aligner::ByteSpan;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::rewrite::reword;
use super::{Maker, sentence_start};
use crate::example::{Document, Example, overlap};

/// In bytes.
const SHORTEST_HALF: usize = 1000;

impl Maker<'_> {
    pub(super) fn blend(&mut self, mut example: Example) -> Example {
        let text = example.src.text.clone();
        let middle = sentence_start(&text, text.len() / 2);
        let mut halves = [0..middle, middle..text.len()];
        if halves[1].len() < SHORTEST_HALF {
            return example;
        }
        halves.shuffle(&mut self.random);
        let [kept, host] = halves;
        example.retain(|case| kept.start <= case.src.start && case.src.end <= kept.end);
        example.src.crop(kept);
        self.scatter(example, Some(&text[host]))
    }

    /// Writes a new suspicious text. The text between its passages is from `host`, or else unrelated.
    pub(super) fn scatter(&mut self, mut example: Example, host: Option<&str>) -> Example {
        let mut passages = self.passages(&example);
        if self.random.random_bool(0.2) {
            passages.extend(passages.choose(&mut self.random).cloned());
        }
        passages.shuffle(&mut self.random);
        if self.random.random_bool(0.4) {
            passages.sort_by_key(|(_, span)| span.start);
        }
        (example.susp, example.src.spans) = (Document::default(), Vec::new());
        let joint = self.joint();
        for (passage, span) in passages {
            // Neighbours in both texts would be one case.
            let near =
                |last: &ByteSpan| overlap(ByteSpan::new(last.start.saturating_sub(400), last.end + 400), span) > 0;
            let apart = example.src.spans.last().is_some_and(near);
            if apart || self.random.random_bool(0.7) {
                self.fill(&mut example, host.filter(|_| !apart), joint);
            }
            example.susp.push_passage(&passage);
            example.susp.text += joint;
            example.src.spans.push(span);
        }
        (0..2).for_each(|_| self.fill(&mut example, host, joint));
        example
    }

    /// Some of the example's cases, and some new ones, each as its suspicious text and its place in the source.
    fn passages(&mut self, example: &Example) -> Vec<(String, ByteSpan)> {
        let mut cases = example.cases();
        cases.retain(|case| case.susp.len().min(case.src.len()) > 100 && case.src.len() < 3 * case.susp.len());
        let chosen = cases.sample(&mut self.random, 8);
        let mut passages: Vec<_> =
            chosen.map(|case| (example.susp.text[case.susp.range()].to_owned(), case.src)).collect();
        let hardest = self.random.random_range(0.2..0.65);
        for _ in 0..self.random.random_range(0..7) {
            let longest = *[400, 600, 1000, 1500, 8000].choose(&mut self.random).expect("there are lengths");
            let range = match passages.last() {
                Some((_, last)) if self.random.random_bool(0.25) => {
                    let next = [last.end - 1, last.end + 300].map(|at| sentence_start(&example.src.text, at));
                    next[0]..next[1]
                }
                _ => self.sentences(&example.src.text, 150..longest),
            };
            let span = ByteSpan::new(range.start, range.end);
            if span.len() >= 150 && passages.iter().all(|&(_, other)| overlap(span, other) == 0) {
                let rate =
                    if self.random.random_bool(0.2) { 0.0 } else { self.random.random_range(0.5..1.0) * hardest };
                let donor = self.unrelated(example);
                passages.push((reword(&example.src.text[range], donor, rate, &mut self.random), span));
            }
        }
        passages
    }

    /// Adds honest text.
    fn fill(&mut self, example: &mut Example, host: Option<&str>, joint: &str) {
        let on_subject = host.map(|host| &host[self.sentences(host, 150..1200)]);
        // A source may repeat itself, and then its other half is not honest.
        let repeats = |text: &str| {
            let mut starts = (0..text.len().saturating_sub(60)).step_by(30);
            starts.any(|at| {
                example.src.text.contains(&text[text.floor_char_boundary(at)..text.floor_char_boundary(at + 60)])
            })
        };
        let filler = on_subject.filter(|text| !repeats(text)).unwrap_or_else(|| {
            let other = self.unrelated(example);
            &other[self.sentences(other, 100..800)]
        });
        example.susp.text.extend([filler, joint]);
    }
}
