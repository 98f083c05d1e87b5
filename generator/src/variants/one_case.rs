//! The treatments that leave one case.

use std::ops::Range;

use plagbench_text::ByteSpan;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::example::{Example, PlantedCase};
use super::generator::Generator;
use crate::MarkedText;
use crate::sentences::{sentence_start, split_sentences};
use crate::wording::{shuffle_sentences, shuffle_words};

impl Generator<'_> {
    pub fn pad(&mut self, example: &mut Example) {
        let mut padding = || {
            let texts: Vec<&str> =
                (0..self.random.random_range(1..=2)).map(|_| self.unrelated(example).trim()).collect();
            let separator = self.separator();
            (texts.join(separator), separator)
        };
        let ((before, first_separator), (after, second_separator)) = (padding(), padding());
        example.src.surround(&(before + first_separator), &(second_separator.to_owned() + &after));
    }

    pub fn transplant(&mut self, example: &mut Example, case: PlantedCase) {
        example.keep_case(case);
        self.maybe_reword(example);
        let both_sides = self.chance(0.6);
        if self.chance(0.5) {
            self.edit(example, both_sides);
        }
        self.move_to_unrelated_text(example, both_sides);
    }

    pub fn abridge(&mut self, example: &mut Example) {
        let range = self.sentences(&example.src.text, 800..3500);
        let mut sentences = split_sentences(&example.src.text[range.clone()]);
        let (count, kept) = (sentences.len(), self.random.random_range(0.2..0.7));
        if count < 4 {
            return;
        }
        // The first and the last sentence stay, so that the source's extent can be known.
        let mut places = 0..;
        sentences.retain(|_| places.next().is_some_and(|at| at % (count - 1) == 0) || self.chance(kept));
        if self.chance(0.3) {
            let at = self.random.random_range(0..sentences.len() - 1);
            sentences.swap(0, at);
        }
        let (rate, vocabulary) = (self.random.random_range(-0.1..0.4f64).max(0.0), self.unrelated(example));
        let passage = self.reword(&sentences.concat(), vocabulary, rate);
        set_case(example, &passage, range);
        let both_sides = self.chance(0.6);
        self.move_to_unrelated_text(example, both_sides);
    }

    pub fn essay(&mut self, example: &mut Example) {
        let text = example.src.text.clone();
        let article = self.sentences(&text, 1200..3500);
        // The writer's own sentences are from the rest of the source, which is then cut off.
        let rest = if article.start > text.len() - article.end { &text[..article.start] } else { &text[article.end..] };
        let mut own = split_sentences(&rest[self.sentences(rest, 500..1200)]);
        own.retain(|sentence| !text[article.clone()].contains(sentence.trim_end()));
        if own.len() < 4 {
            return;
        }
        let is_honest = self.chance(0.3);
        let mut sentences: Vec<String> = Vec::new();
        if !is_honest {
            let (used, kept) = (
                &text[article.clone()][self.sentences(&text[article.clone()], 700..3000)],
                self.random.random_range(0.4..1.0),
            );
            let (rate, vocabulary) = (self.one_of(&[0.0, 0.15, 0.3, 0.45]), self.unrelated(example));
            for (at, sentence) in split_sentences(used).into_iter().enumerate() {
                if at < 2 || self.chance(kept) {
                    sentences.push(self.reword(sentence, vocabulary, rate));
                }
            }
            own.truncate(self.random.random_range(0..=sentences.len().min(4)));
        }
        for sentence in own {
            let at = if self.chance(0.5) { sentences.len() } else { self.random.random_range(0..=sentences.len()) };
            sentences.insert(at, format!("{} ", sentence.trim_end()));
        }
        set_case(example, sentences.concat().trim_end(), article);
        self.splice(example, true, true);
        example.retain(|_| !is_honest);
    }

    pub fn crop(&mut self, example: &mut Example, case: Option<PlantedCase>) {
        let Some(case) = case else {
            if example.susp.spans.is_empty() {
                for document in [&mut example.susp, &mut example.src] {
                    document.crop(self.sentences(&document.text, 50..1500));
                }
            }
            return;
        };
        let is_alone = example.susp.spans.len() == 1;
        example.keep_case(case);
        if case.susp.len() == case.src.len() && self.chance(0.7) {
            // A copy can be made as short as one sentence.
            let passage = example.src.passage();
            let short = MarkedText::of_passage(&passage[self.sentences(passage, 30..200)]);
            (example.susp, example.src) = (short.clone(), short);
            return self.maybe_reword(example);
        }
        for document in [&mut example.susp, &mut example.src] {
            let ByteSpan { start, end } = document.spans[0];
            let margin = if is_alone { self.one_of(&[0, 0, 100, 400]) } else { 0 };
            let from = sentence_start(&document.text, start.saturating_sub(margin)).min(start);
            let to = if margin == 0 { end } else { sentence_start(&document.text, end + margin) };
            document.crop(from..to);
        }
    }

    pub fn excerpt(&mut self, example: &mut Example) {
        let text = example.src.text.clone();
        let cuts = [0, 1, 2, 3].map(|third| sentence_start(&text, text.len() * third / 3));
        let mut thirds = [0, 1, 2].map(|third| &text[cuts[third]..cuts[third + 1]]);
        thirds.shuffle(&mut self.random);
        let [own, other, common] = thirds.map(|third| &third[self.sentences(third, 150..1200)]);
        if [own, other, common].iter().any(|part| part.len() < 100 || text.matches(part).count() > 1) {
            return;
        }
        let has_case = self.chance(0.5);
        let (rate, vocabulary) = (self.one_of(&[0.0, 0.0, 0.3]), self.unrelated(example));
        let (passage, separator, is_first) =
            (self.reword(common, vocabulary, rate), self.separator(), self.chance(0.5));
        for (document, passage, own) in [(&mut example.susp, &*passage, own), (&mut example.src, common, other)] {
            *document = if has_case { MarkedText::of_passage(passage) } else { MarkedText::default() };
            match (has_case, is_first) {
                (false, _) => document.surround("", own),
                (true, true) => document.surround("", &[separator, own].concat()),
                (true, false) => document.surround(&[own, separator].concat(), ""),
            }
        }
    }

    pub fn copy(&mut self, example: &mut Example) {
        let (text, range) = (example.src.text.clone(), self.sentences(&example.src.text, 300..2500));
        set_case(example, &text[range.clone()], range);
        self.move_to_unrelated_text(example, false);
    }

    pub fn copy_pages(&mut self, example: &mut Example) {
        let (text, vocabulary) = (example.src.text.clone(), self.unrelated(example));
        let range = self.sentences(&text, 1500..20_000);
        let share = if self.chance(0.55) { self.random.random_range(0.2..1.0) } else { 0.0 };
        let shuffled = shuffle_sentences(&text[range.clone()], share, self.one_of(&[3, 6, 12, 24]), &mut self.random);
        let sentences = split_sentences(&shuffled);
        // Some stretches are left out or rewritten from scratch, and the others are reworded more or less.
        let (lost, rate) = (self.one_of(&[0.0, 0.0, 0.1, 0.2]), self.one_of(&[0.0, 0.0, 0.2, 0.5, 0.7]));
        let mut passage = String::new();
        let (size, count) = (self.random.random_range(1..=3), sentences.len());
        for (at, stretch) in sentences.chunks(size).enumerate() {
            let is_lost = at > 0 && (at + 1) * size < count && self.chance(lost);
            if !is_lost || self.chance(0.5) {
                let rate = if is_lost { 0.95 } else { rate * self.random.random_range(0.5..1.0) };
                passage += &self.reword(&stretch.concat(), vocabulary, rate);
            }
        }
        if self.chance(0.15) {
            passage = shuffle_words(&passage, self.random.random_range(0.1..0.8), &mut self.random);
        }
        set_case(example, &passage, range.clone());
        if self.chance(0.3) { example.src.crop(range) } else { self.move_to_unrelated_text(example, false) }
    }

    /// Moves the one case's suspicious passage, and perhaps its source passage, into unrelated text.
    fn move_to_unrelated_text(&mut self, example: &mut Example, both_sides: bool) {
        let anywhere = self.chance(0.5);
        self.splice(example, both_sides, anywhere);
    }

    /// Does the same at any character, or else between two sentences.
    fn splice(&mut self, example: &mut Example, both_sides: bool, anywhere: bool) {
        let hosts = [self.unrelated(example), self.unrelated(example)];
        for (document, host) in
            [&mut example.susp, &mut example.src].into_iter().zip(hosts).take(1 + usize::from(both_sides))
        {
            document.crop(document.spans[0].range());
            let at = host.floor_char_boundary(self.random.random_range(0..=host.len()));
            if anywhere {
                document.surround(&host[..at], &host[at..]);
            } else {
                let (before, after) = host.split_at(sentence_start(host, at));
                document.surround(&[before.trim_end(), self.separator()].concat(), &[self.separator(), after].concat());
            }
        }
    }

    /// Sometimes rewords the one case, unless it is shortened already. The rest of the suspicious text is then lost.
    fn maybe_reword(&mut self, example: &mut Example) {
        if example.susp.passage().len() * 10 > example.src.passage().len() * 9 && self.chance(0.4) {
            let (rate, vocabulary) = (self.random.random_range(0.1..0.4), self.unrelated(example));
            example.susp = MarkedText::of_passage(&self.reword(example.susp.passage(), vocabulary, rate));
        }
    }

    /// Drops sentences from the middle of the one case, or adds some on its subject, as a writer would.
    ///
    /// Added ones are from the rest of the source, so `may_add` promises that this rest will be cut off.
    fn edit(&mut self, example: &mut Example, may_add: bool) {
        let passage = example.susp.passage();
        let middle = self.sentences(passage, 1..passage.len() / 2 + 2);
        if middle.start < 100 || passage.len() - middle.end < 100 {
            return;
        }
        let (text, span) = (&example.src.text, example.src.spans[0]);
        let rest = [&text[..span.start], &text[span.end..]].concat();
        let inserted = if may_add && rest.len() > 300 && self.chance(0.6) {
            format!("{} {}", &passage[middle.clone()], &rest[self.sentences(&rest, 50..passage.len().min(600))])
        } else {
            String::new()
        };
        example.susp = MarkedText::of_passage(&[&passage[..middle.start], &inserted, &passage[middle.end..]].concat());
    }
}

/// Makes `passage` the whole suspicious text, and the only case.
fn set_case(example: &mut Example, passage: &str, src: Range<usize>) {
    example.susp = MarkedText::of_passage(passage);
    example.src.spans = vec![ByteSpan::new(src.start, src.end)];
}
