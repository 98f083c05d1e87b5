//! Seeded variants of the examples, so that the model cannot lean on how any one corpus was built.
//!
//! All added text comes from the example's own fold.

mod rewrite;
mod scatter;
mod transplant;

use std::ops::Range;

use plagbench_aligner::ByteSpan;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use self::rewrite::{encipher, reword, wrap};
use crate::dataset::{Dataset, Part};
use crate::example::{Document, Example};

/// A corpus gets at least about so many variants, or this many for each pair if that is fewer.
const VARIANTS: usize = 400;
const MOST_PER_PAIR: usize = 8;
/// In bytes. A longer pair is slow, and gets variants only for its cases.
const LONG_PAIR: usize = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Treatment {
    /// Only the changes of surface that every variant may get.
    Reflowed,
    /// Unrelated text before and after the source.
    Padded,
    /// One case, dropped anywhere into unrelated texts, even inside a word.
    Transplanted,
    /// The same with a new case: some of the sentences of a stretch of the source, perhaps reworded.
    Abridged,
    /// Little or nothing but one case.
    Cropped,
    /// Many passages of the source, shuffled, some reworded and some repeated.
    Scattered,
    /// The same, among text that is cut off the source and so is honest, but on its subject.
    Blended,
}

/// The variants of one corpus.
pub fn variants<'a>(dataset: &'a Dataset, part: &'a Part) -> impl Iterator<Item = (Treatment, Example)> + 'a {
    let rounds = VARIANTS.div_ceil(part.examples.len()).min(MOST_PER_PAIR);
    let mut maker = Maker { dataset, part, random: ChaCha8Rng::seed_from_u64(part.examples.len() as u64) };
    let originals = part.examples.iter().filter(|example| example.is_sound());
    let repeats = move |example: &Example| match example.cases()[..] {
        ref cases if example.susp.text.len() + example.src.text.len() > LONG_PAIR => (cases.len() / 3).clamp(1, 12),
        // Summaries are few, and the hardest to delimit.
        [case] if case.src.len() > 3 * case.susp.len() => rounds.max(6),
        _ => rounds,
    };
    originals
        .flat_map(move |example| std::iter::repeat_n(example, repeats(example)))
        .map(move |example| maker.vary(example))
}

struct Maker<'a> {
    dataset: &'a Dataset,
    part: &'a Part,
    random: ChaCha8Rng,
}

impl<'a> Maker<'a> {
    fn vary(&mut self, original: &Example) -> (Treatment, Example) {
        use Treatment::*;
        let mut example = original.clone();
        let cases = original.cases();
        let usable: Vec<usize> =
            (0..cases.len()).filter(|&at| cases[at].susp.len().min(cases[at].src.len()) > 100).collect();
        let case = usable.choose(&mut self.random).copied();
        let choices: &[Treatment] = match case.map(|at| cases[at]) {
            None => &[Reflowed, Reflowed, Padded, Cropped, Blended],
            Some(case) if case.src.len() > 3 * case.susp.len() => {
                &[Padded, Padded, Padded, Padded, Reflowed, Transplanted]
            }
            Some(_) => &[
                Reflowed,
                Reflowed,
                Padded,
                Transplanted,
                Transplanted,
                Transplanted,
                Abridged,
                Cropped,
                Scattered,
                Blended,
                Blended,
            ],
        };
        let treatment = *choices.choose(&mut self.random).expect("there are choices");
        match (treatment, case) {
            (Padded, _) => self.pad(&mut example),
            (Transplanted, Some(case)) => self.transplant(&mut example, case),
            (Abridged, _) => self.abridge(&mut example),
            (Cropped, _) => self.crop(&mut example, case),
            (Scattered, _) => example = self.scatter(example, None),
            (Blended, _) => example = self.blend(example),
            _ => {}
        }
        for document in [&mut example.susp, &mut example.src] {
            match self.random.random_range(0..6) {
                0 => document.text = document.text.replace('\n', " "),
                1 => document.text = wrap(&document.text, self.random.random_range(60..100)),
                _ => {}
            }
        }
        if self.random.random_bool(0.12) {
            for document in [&mut example.susp, &mut example.src] {
                document.text = encipher(&document.text);
            }
        }
        (treatment, example)
    }

    /// The source of another group in the same fold, from the same corpus where it has one.
    fn unrelated(&mut self, example: &Example) -> &'a str {
        let others = self.dataset.training_parts().filter(|part| part.name != self.part.name);
        for part in std::iter::once(self.part).chain(others) {
            for _ in 0..100 {
                let other = part.examples.choose(&mut self.random).expect("a corpus has pairs");
                if other.fold == example.fold && other.group != example.group {
                    return &other.src.text[..other.src.text.floor_char_boundary(12_000)];
                }
            }
        }
        ""
    }

    fn joint(&mut self) -> &'static str {
        ["\n\n", "\n\n", "\n", " "].choose(&mut self.random).expect("there are joints")
    }

    fn pad(&mut self, example: &mut Example) {
        let mut padding = || {
            let texts: Vec<&str> =
                (0..self.random.random_range(1..=2)).map(|_| self.unrelated(example).trim()).collect();
            let joint = self.joint();
            (texts.join(joint), joint)
        };
        let ((before, first_joint), (after, second_joint)) = (padding(), padding());
        example.src.surround(&(before + first_joint), &(second_joint.to_owned() + &after));
    }

    fn crop(&mut self, example: &mut Example, case: Option<usize>) {
        let Some(case) = case else {
            if example.susp.spans.is_empty() {
                for document in [&mut example.susp, &mut example.src] {
                    document.crop(self.sentences(&document.text, 50..1500));
                }
            }
            return;
        };
        let alone = example.susp.spans.len() == 1;
        example.keep_case(case);
        let [susp, src] = [&example.susp, &example.src].map(|document| &document.text[document.spans[0].range()]);
        if susp.len() == src.len() && self.random.random_bool(0.7) {
            // A copy can be made as short as one sentence.
            let short = src[self.sentences(src, 30..200)].to_owned();
            let whole = Document { spans: vec![ByteSpan::new(0, short.len())], text: short };
            (example.susp, example.src) = (whole.clone(), whole);
            return self.maybe_reword(example);
        }
        for document in [&mut example.susp, &mut example.src] {
            let ByteSpan { start, end } = document.spans[0];
            let margin = if alone { *[0, 0, 100, 400].choose(&mut self.random).expect("there are margins") } else { 0 };
            let from = sentence_start(&document.text, start.saturating_sub(margin)).min(start);
            let to = if margin == 0 { end } else { sentence_start(&document.text, end + margin) };
            document.crop(from..to);
        }
    }

    /// Leaves of the suspicious text only its one passage, which is sometimes reworded.
    fn maybe_reword(&mut self, example: &mut Example) {
        let ([susp], [src]) = (&example.susp.spans[..], &example.src.spans[..]) else { return };
        if susp.len() * 10 > src.len() * 9 && self.random.random_bool(0.4) {
            let (rate, donor) = (self.random.random_range(0.1..0.4), self.unrelated(example));
            let passage = reword(&example.susp.text[susp.range()], donor, rate, &mut self.random);
            example.susp = Document::default();
            example.susp.push_passage(&passage);
        }
    }

    /// Some whole sentences, of about one of these lengths in bytes.
    fn sentences(&mut self, text: &str, lengths: Range<usize>) -> Range<usize> {
        let length = self.random.random_range(lengths);
        let at = self.random.random_range(0..=text.len().saturating_sub(length));
        let start = Some(sentence_start(text, at)).filter(|&start| start < text.len()).unwrap_or(0);
        start..start + text[start..sentence_start(text, start + length)].trim_end().len()
    }
}

/// The first start of a sentence from this byte on, or the text's end.
fn sentence_start(text: &str, at: usize) -> usize {
    let at = text.floor_char_boundary(at);
    let stop =
        text[at..].match_indices('.').map(|(stop, _)| at + stop + 1).find(|&end| text[end..].starts_with([' ', '\n']));
    if at == 0 { 0 } else { stop.map_or(text.len(), |end| text.len() - text[end..].trim_start().len()) }
}
