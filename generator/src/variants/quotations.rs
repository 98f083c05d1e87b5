//! The treatments that quote a few words at a time.

use std::collections::BTreeSet;
use std::sync::Arc;

use plagbench_text::{ByteSpan, Stop, Words};
use rand::RngExt;

use super::example::Example;
use super::generator::Generator;
use super::surface::lines;
use crate::MarkedText;
use crate::sentences::sentence_start;

impl Generator<'_> {
    pub fn quote(&mut self, example: &mut Example) {
        let host = self.host(example);
        let count = self.one_of(&[0, 1, 1, 1, 2, 3]);
        let quotations = self.quotations(&example.src.text, count);
        let host = self.with_shared_phrases(&host, &example.src.text);
        self.insert(example, &host, &quotations);
    }

    /// Both texts are long and of one genre, so they share its formulas. They are the two ends of `text`, or else
    /// anthologies of the corpus's sources.
    pub fn quote_in_books(&mut self, example: &mut Example, text: &str) {
        let bytes = self.one_of(&[15_000, 40_000, 100_000]);
        let mut books = [String::new(), String::new()];
        if text.len() > 2 * bytes {
            let cuts = [0, bytes, text.len() - bytes, text.len()].map(|at| sentence_start(text, at));
            books = [&text[cuts[0]..cuts[1]], &text[cuts[2]..cuts[3]]].map(str::to_owned);
        }
        let mut families = BTreeSet::new();
        for _ in 0..100 {
            let shorter = usize::from(books[1].len() < books[0].len());
            let other = self.unrelated_example(example).filter(|other| families.insert(other.family));
            if let Some(other) = other.filter(|_| 10 * books[shorter].len() < 9 * bytes) {
                books[shorter] += &other.src.text[..other.src.text.floor_char_boundary(bytes)];
                books[shorter] += "\n\n";
            }
        }
        let [host, source] = books;
        let count = self.random.random_range(1..=6);
        let quotations = self.quotations(&source, count);
        let host = self.with_shared_phrases(&host, &source);
        (example.src.text, example.has_rare_cases) = (source.into(), true);
        self.insert(example, &host, &quotations);
    }

    pub fn repeat_refrain(&mut self, example: &mut Example) {
        let (host, times) = (self.host(example), self.random.random_range(2..8));
        let quotations = self.quotations(&example.src.text, 1).repeat(times);
        self.insert(example, &host, &quotations);
    }

    pub fn quote_line_by_line(&mut self, example: &mut Example) {
        let (host, range) = (self.host(example), self.sentences(&example.src.text, 300..600));
        let (words, mut quotations, mut start) = (Words::new(&example.src.text[range.clone()]), Vec::new(), 0);
        while start + 12 <= words.len() && quotations.len() < 12 {
            let line = start..start + self.random.random_range(6..=12);
            let span = words.bytes(&line);
            quotations.push(ByteSpan::new(range.start + span.start, range.start + span.end));
            start = line.end;
        }
        self.insert(example, &host[..host.floor_char_boundary(450 * quotations.len())], &quotations);
    }

    /// A speech that holds a copy is shown as subtitles that roll, so that each line stands two or three times.
    pub fn roll_captions(&mut self, example: &mut Example) {
        let (text, host) = (example.src.text.clone(), self.unrelated(example));
        let (range, own) = (self.sentences(&text, 200..1200), &host[self.sentences(host, 600..2000)]);
        let (before, after) = own.split_at(sentence_start(own, own.len() / 2));
        example.susp = MarkedText::of_passage(&text[range.clone()]);
        example.susp.surround(before, after);
        example.src.spans = vec![ByteSpan::new(range.start, range.end)];
        let (width, times) = (self.random.random_range(25..45), self.random.random_range(2..=3));
        example
            .susp
            .rewrite(|text, _| lines(text, width).iter().map(|line| format!("{line}\n").repeat(times)).collect());
    }

    /// A text to put quotations in. One on the source's subject shares words with it by chance, and is the harder host.
    fn host(&mut self, example: &mut Example) -> Arc<str> {
        let text = example.src.text.clone();
        if example.susp.spans.is_empty() && self.chance(0.4) {
            example.susp.text.clone()
        } else if text.len() > 2000 && self.chance(0.7) {
            let (source, host) = text.split_at(sentence_start(&text, text.len() / 2));
            example.src.text = source.into();
            host.into()
        } else {
            self.unrelated(example).into()
        }
    }

    /// Puts a few phrases of `source` into `host`. Honest texts share names and titles of that length, which are no cases.
    fn with_shared_phrases(&mut self, host: &str, source: &str) -> String {
        let mut host = host.to_owned();
        for _ in 0..self.random.random_range(0..=1 + host.len() / 4000) {
            let start = word_start(source, self.random.random_range(0..=source.len()));
            let page = &source[start..source.floor_char_boundary(start + 300)];
            let (words, length) = (Words::new(page), self.random.random_range(4..=8));
            if words.len() > length {
                let at = word_start(&host, self.random.random_range(0..=host.len()));
                host.insert_str(at, &format!("{} ", &page[words.bytes(&(0..length)).range()]));
            }
        }
        host
    }

    /// At most `count` passages of 10 to 28 words, some of them whole sentences.
    fn quotations(&mut self, text: &str, count: usize) -> Vec<ByteSpan> {
        let mut spans = Vec::<ByteSpan>::new();
        // Without punctuation, nothing shows whether a dozen shared words are a quotation or a formula.
        let is_punctuated =
            Words::new(&text[..text.floor_char_boundary(2000)]).iter().skip(1).any(|word| word.gap.stop > Stop::None);
        let count = if is_punctuated { count } else { 0 };
        for _ in 0..count {
            let (is_sentence, at) = (self.chance(0.3), self.random.random_range(0..=text.len()));
            let start = if is_sentence { sentence_start(text, at) } else { word_start(text, at) };
            let (words, length) = (
                Words::new(&text[start..text.floor_char_boundary(start + 700)]),
                self.one_of(&[10, 11, 12, 12, 13, 14, 15, 17, 20, 28]),
            );
            if words.len() > length {
                let end = start + words.bytes(&(0..length)).end;
                let span = ByteSpan::new(
                    start,
                    if is_sentence { text[..sentence_start(text, end)].trim_end().len() } else { end },
                );
                spans.extend(spans.iter().all(|&other| span.overlap(other) == 0).then_some(span));
            }
        }
        spans
    }

    /// Makes of `host` a suspicious text that quotes these spans of the source in turn, now and then from memory.
    fn insert(&mut self, example: &mut Example, mut host: &str, quotations: &[ByteSpan]) {
        let (source, mut text, mut spans) = (example.src.text.clone(), String::new(), Vec::new());
        let [opening, closing] = self.one_of(&[["", " "], ["", " "], ["\"", "\" "], ["\n", "\n"]]);
        let cut = if self.chance(0.5) { sentence_start } else { word_start };
        for (done, span) in quotations.iter().enumerate() {
            let (room, before) = (host.len() / (quotations.len() + 1 - done), host);
            host = &host[cut(host, self.random.random_range(room / 2..=room * 3 / 2))..];
            let share = if span.len() > 65 { self.one_of(&[0.0, 0.0, 0.1, 0.2]) } else { 0.0 };
            let quotation = self.reword(&source[span.range()], host, share);
            text.extend([&before[..before.len() - host.len()], opening]);
            spans.push(ByteSpan::new(text.len(), text.len() + quotation.len()));
            text.extend([&quotation, closing]);
        }
        (example.susp, example.src.spans) = (MarkedText { text: (text + host).into(), spans }, quotations.to_vec());
    }
}

/// The start of the word that holds a byte. In a text without spaces, it is the start of the character.
fn word_start(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    text[..at].rfind(' ').map(|space| space + 1).filter(|start| at - start < 40).unwrap_or(at)
}
