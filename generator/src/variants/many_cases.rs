//! The treatments that write a new suspicious text with several cases.

use plagbench_text::ByteSpan;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::example::Example;
use super::generator::Generator;
use crate::MarkedText;
use crate::sentences::{sentence_start, split_sentences};

/// A source is cut in two only if that leaves this many bytes in each half.
const SHORTEST_HALF: usize = 1000;

impl Generator<'_> {
    pub fn blend(&mut self, example: &mut Example) {
        let text = example.src.text.clone();
        let middle = sentence_start(&text, text.len() / 2);
        let mut halves = [0..middle, middle..text.len()];
        if halves[1].len() < SHORTEST_HALF {
            return;
        }
        halves.shuffle(&mut self.random);
        let [kept, host] = halves;
        example.retain(|case| kept.start <= case.src.start && case.src.end <= kept.end);
        example.src.crop(kept);
        self.scatter(example, Some(&text[host]));
    }

    /// The text between the passages is from `host`, or else unrelated.
    pub fn scatter(&mut self, example: &mut Example, host: Option<&str>) {
        let mut passages = self.passages(example);
        for _ in 0..self.one_of(&[0, 0, 0, 0, 0, 0, 1, 3]) {
            let Some(&(_, span)) = passages.choose(&mut self.random) else { break };
            let (rate, vocabulary) = (self.one_of(&[0.0, 0.3, 0.5]), self.unrelated(example));
            passages.push((self.reword(&example.src.text[span.range()], vocabulary, rate), span));
        }
        passages.shuffle(&mut self.random);
        if self.chance(0.4) {
            passages.sort_by_key(|(_, span)| span.start);
        }
        (example.susp, example.src.spans) = (MarkedText::default(), Vec::new());
        let separator = self.separator();
        for (passage, span) in passages {
            // Neighbours in both texts would be one case.
            let is_near =
                |last: &ByteSpan| ByteSpan::new(last.start.saturating_sub(400), last.end + 400).overlap(span) > 0;
            let needs_gap = example.src.spans.last().is_some_and(is_near);
            if needs_gap || self.chance(0.7) {
                self.add_honest_text(example, host.filter(|_| !needs_gap), separator);
            }
            example.susp.push_passage(&passage);
            example.susp.surround("", separator);
            example.src.spans.push(span);
        }
        (0..2).for_each(|_| self.add_honest_text(example, host, separator));
        if separator == "\n\n" && self.chance(0.4) {
            self.make_paragraphs(&mut example.src);
        }
    }

    pub fn swap(&mut self, example: &mut Example) {
        let text = example.src.text.clone();
        let (mut spans, mut start) = (Vec::new(), self.sentences(&text, 1000..2000).start);
        for _ in 0..self.one_of(&[2, 2, 3]) {
            let next = sentence_start(&text, start + self.random.random_range(180..700));
            spans.push(ByteSpan::new(start, start + text[start..next].trim_end().len()));
            start = next;
        }
        if spans.iter().any(|span| span.len() < 150) {
            return;
        }
        let whole = spans[0].start..start;
        spans.reverse();
        let (rate, vocabulary, is_bare) =
            (self.one_of(&[0.0, 0.0, 0.0, 0.2]), self.unrelated(example), self.chance(0.3));
        (example.susp, example.src.spans) = (MarkedText::default(), spans.clone());
        (0..if is_bare { 0 } else { 2 }).for_each(|_| self.add_honest_text(example, None, "\n\n"));
        for span in spans {
            example.susp.push_passage(&self.reword(&text[span.range()], vocabulary, rate));
            example.susp.surround("", "\n\n");
        }
        if is_bare {
            example.src.crop(whole)
        } else {
            self.add_honest_text(example, None, "\n\n")
        }
        self.make_paragraphs(&mut example.src);
    }

    /// Some of the example's cases, and some new ones, each as its suspicious text and its place in the source.
    fn passages(&mut self, example: &Example) -> Vec<(String, ByteSpan)> {
        let mut cases = example.cases();
        cases.retain(|case| case.susp.len().min(case.src.len()) > 100 && case.src.len() < 3 * case.susp.len());
        let chosen = cases.sample(&mut self.random, 8);
        let mut passages: Vec<_> =
            chosen.map(|case| (example.susp.text[case.susp.range()].to_owned(), case.src)).collect();
        let hardest = self.random.random_range(0.2..0.75);
        for _ in 0..self.random.random_range(0..6) {
            let longest = self.one_of(&[400, 600, 1000, 1500, 5000]);
            let range = match passages.last() {
                Some((_, last)) if self.chance(0.2) => {
                    let next = [last.end - 1, last.end + 300].map(|at| sentence_start(&example.src.text, at));
                    next[0]..next[1]
                }
                _ => self.sentences(&example.src.text, 150..longest),
            };
            let span = ByteSpan::new(range.start, range.end);
            if span.len() >= 150 && passages.iter().all(|&(_, other)| span.overlap(other) == 0) {
                let rate = if self.chance(0.2) { 0.0 } else { self.random.random_range(0.5..1.0) * hardest };
                let vocabulary = self.unrelated(example);
                passages.push((self.reword(&example.src.text[range], vocabulary, rate), span));
            }
        }
        passages
    }

    fn add_honest_text(&mut self, example: &mut Example, host: Option<&str>, separator: &str) {
        let on_subject = host.map(|host| &host[self.sentences(host, 150..1200)]);
        // A source may repeat itself, and then its other half is not honest.
        let repeats_source = |text: &str| {
            let mut starts = (0..text.len().saturating_sub(60)).step_by(30);
            starts.any(|at| {
                example.src.text.contains(&text[text.floor_char_boundary(at)..text.floor_char_boundary(at + 60)])
            })
        };
        let honest = on_subject.filter(|text| !repeats_source(text)).unwrap_or_else(|| {
            let other = self.unrelated(example);
            &other[self.sentences(other, 100..800)]
        });
        example.susp.surround("", &[honest, separator].concat());
    }

    /// Makes each case a paragraph of its own, and breaks the text between them into paragraphs too.
    fn make_paragraphs(&mut self, document: &mut MarkedText) {
        document.rewrite(|text, in_case| {
            if in_case {
                return text.to_owned();
            }
            let sentences = split_sentences(text).into_iter();
            let broken: String =
                sentences.flat_map(|sentence| [sentence, self.one_of(&["", "", "", "\n\n"])]).collect();
            format!("\n\n{broken}\n\n")
        });
    }
}
