//! Cuts a collection into sections of whole sentences, no two of which share a passage.

use std::sync::Arc;

use plagbench_corpora::{Corpus, Side};
use plagbench_text::{Document, Words};
use rand::Rng;
use rand::seq::SliceRandom;

use super::repeats::Repeats;
use crate::sentences::borders;

/// The sizes of a section in folded letters, of which a word of English has about five.
const USUAL_LETTERS: usize = 2000;
const FEWEST_LETTERS: usize = 300;
const FEWEST_SENTENCES: usize = 3;

pub(super) struct Section {
    /// The name of the text that it was cut from.
    pub origin: Arc<str>,
    /// Each has the white space after it.
    pub sentences: Vec<String>,
}

pub(super) struct Sections {
    /// Neighbours in a text are neighbours here.
    pub list: Vec<Section>,
    /// How many were left out because they repeat others.
    pub repeated: usize,
}

impl Sections {
    /// Takes two neighbouring sections from each text in turn, until there are `wanted` or the texts are used up.
    pub fn cut(
        collection: &Corpus,
        mut names: Vec<Arc<str>>,
        wanted: usize,
        random: &mut impl Rng,
    ) -> Result<Self, plagbench_corpora::Error> {
        let (mut sections, mut repeats) = (Self { list: Vec::new(), repeated: 0 }, Repeats::default());
        names.shuffle(random);
        let mut rests = Vec::new();
        // A large collection is read only as far as it is needed.
        for name in names {
            if sections.list.len() >= wanted {
                break;
            }
            let text = collection.text(Side::Susp, &name)?;
            let mut twins = twins(&text);
            twins.shuffle(random);
            twins.pop().inspect(|cuts| sections.add(&name, &text, cuts, &mut repeats));
            rests.push((name, text, twins));
        }
        while !rests.is_empty() {
            rests.retain_mut(|(name, text, twins)| {
                let next = twins.pop().filter(|_| sections.list.len() < wanted);
                next.inspect(|cuts| sections.add(name, text, cuts, &mut repeats)).is_some()
            });
        }
        Ok(sections)
    }

    /// Adds the sections between `cuts`, without the sentences that have come before.
    fn add(&mut self, origin: &Arc<str>, text: &str, cuts: &[usize], repeats: &mut Repeats) {
        for &[start, end] in cuts.array_windows() {
            let (document, mut sentences) = (Document::new(&text[start..end]), Vec::new());
            // Thai has a space between sentences, and Chinese has none.
            let has_spaces = document.text.matches(' ').count() >= document.sentences.len();
            let is_new = repeats.new_sentences(&document);
            for (&[start, end], _) in borders(&document).array_windows().zip(&is_new).filter(|(_, is_new)| **is_new) {
                let sentence = &document.text[start..end];
                sentences.push(
                    [sentence, if has_spaces && !sentence.ends_with(char::is_whitespace) { " " } else { "" }].concat(),
                );
            }
            let words = Words::new(&sentences.concat());
            if sentences.len() < FEWEST_SENTENCES || words.letters().len() < FEWEST_LETTERS {
                self.repeated += usize::from(is_new.contains(&false));
            } else if repeats.admit(&words) {
                self.list.push(Section { origin: origin.clone(), sentences });
            } else {
                self.repeated += 1;
            }
        }
    }
}

/// The borders in bytes of a text's sections, two sections at a time. A short text is halved if that leaves enough.
fn twins(text: &Arc<str>) -> Vec<Vec<usize>> {
    let document = Document::new(text.clone());
    let (letters, borders) = (document.words.letters().len(), borders(&document));
    let can_be_halved = letters >= 5 * FEWEST_LETTERS / 2 && document.sentences.len() > 2 * FEWEST_SENTENCES;
    let count = if can_be_halved { 2 * (letters / (2 * USUAL_LETTERS)).max(1) } else { 1 };
    let sentence = |cut: usize| document.sentences.of(document.words.word_of(cut * letters / count));
    let inner = (1..count).map(|cut| borders[sentence(cut).min(borders.len() - 1)]);
    let cuts = Vec::from_iter([0].into_iter().chain(inner).chain([text.len()]));
    (0..count).step_by(2).map(|first| cuts[first..cuts.len().min(first + 3)].to_vec()).collect()
}
