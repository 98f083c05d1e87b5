//! Two texts whose terms have common numbers, and how surprising it is that they share a word.

use std::ops::{Deref, Range};

use super::features::features;
use super::prepared::PreparedText;
use super::ranges::{PrefixSums, share};
use super::terms::NO_TERM;
use crate::Alignment;
use crate::text::Region;

/// The frequencies that the spellings suggest count as much as this many words of the texts.
const PRIOR_WORDS: f32 = 500.0;
/// No word is more surprising than this, in nats, however long the texts are.
const MOST_SURPRISE: f32 = 9.5;
/// A word's weight rises from nearly 0 to 1 over these surprises.
const WEIGHED_SURPRISES: Range<f32> = 3.5..8.0;
/// A word of at least this weight is a content word.
pub(super) const CONTENT: f32 = 0.45;

/// The terms that start at one word. Those that the source holds have the source's numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Terms {
    pub stem: u32,
    /// It is [`NO_TERM`] where the source lacks the bigram.
    pub bigram: u32,
    /// How much it means, from 0 to 1, that two passages share the word.
    pub weight: f32,
}

features! {
    /// The weights of some shared words and of some shared bigrams, or their shares of a passage.
    struct Overlap {
        stems: f32,
        bigrams: f32,
    }
}

impl Overlap {
    pub fn share_of(self, weight: f32) -> Self {
        Self { stems: share(self.stems, weight), bigrams: share(self.bigrams, weight) }
    }

    pub fn less(self, other: Self) -> Self {
        Self { stems: self.stems - other.stems, bigrams: self.bigrams - other.bigrams }
    }
}

pub(super) struct WeightedPair<'a> {
    pub susp: WeightedText<'a>,
    pub src: WeightedText<'a>,
    /// Every term's number is below this.
    pub term_count: usize,
    /// The logarithm of the number of pairs of words, in any of which a match could start by chance.
    pub search_space: f32,
    /// For each stem of the source, its surprise, and its number in the suspicious text's own index.
    src_stems: Vec<(f32, u32)>,
}

/// A text with the terms of each word.
pub(super) struct WeightedText<'a> {
    prepared: &'a PreparedText,
    pub terms: Vec<Terms>,
    /// The weight of each word, and that weight if the source holds its stem, and if it holds its bigram.
    sums: PrefixSums<3>,
}

impl<'a> WeightedPair<'a> {
    pub fn new(susp: &'a PreparedText, src: &'a PreparedText) -> Self {
        let words = (susp.index.counted_words + src.index.counted_words) as f32 + PRIOR_WORDS;
        // The two occurrences that are compared say nothing about how common the word is.
        let surprise = |count: u32, prior: f32| {
            libm::logf(words / (count.saturating_sub(2) as f32 + 0.25 + PRIOR_WORDS * prior)).min(MOST_SURPRISE)
        };
        let (rarest, mut src_stems) = (surprise(0, 0.0), vec![(0.0, NO_TERM); src.index.stems.len()]);
        let surprise = |count, prior| if count <= 2 && prior == 0.0 { rarest } else { surprise(count, prior) };
        let mut susp_stems = Vec::with_capacity(susp.index.stems.len());
        for (own, stem) in (0..).zip(&susp.index.stems) {
            susp_stems.push(match src.index.stem_number(stem.key) {
                NO_TERM => (src.index.len() as u32 + own, weight(surprise(stem.count, stem.prior))),
                number => {
                    let other = &src.index.stems[number as usize];
                    let surprise = surprise(stem.count + other.count, stem.prior.max(other.prior));
                    src_stems[number as usize] = (surprise, own);
                    (number, weight(surprise))
                }
            });
        }
        for (entry, stem) in src_stems.iter_mut().zip(&src.index.stems).filter(|(entry, _)| entry.1 == NO_TERM) {
            entry.0 = surprise(stem.count, stem.prior);
        }
        let is_shared = |stem: u32| (stem as usize) < src_stems.len();
        let susp_terms = susp.index.starting_at.iter().enumerate().map(|(at, own)| {
            let (stem, weight) = susp_stems[own[0] as usize];
            let next = susp.index.starting_at.get(at + 1).map_or(u32::MAX, |next| susp_stems[next[0] as usize].0);
            let bigram = if is_shared(stem.max(next)) { src.index.longer_number(stem, next) } else { NO_TERM };
            Terms { stem, bigram, weight }
        });
        let src_terms = (src.index.starting_at.iter()).map(|&[stem, bigram, _]| Terms {
            stem,
            bigram,
            weight: weight(src_stems[stem as usize].0),
        });
        Self {
            susp: WeightedText::new(susp, susp_terms.collect(), src_stems.len()),
            src: WeightedText::new(src, src_terms.collect(), src_stems.len()),
            term_count: src.index.len() + susp.index.stems.len(),
            search_space: libm::logf(susp.words.len() as f32 * src.words.len() as f32),
            src_stems,
        }
    }

    #[inline]
    pub fn is_in_source(&self, stem: u32) -> bool {
        (stem as usize) < self.src_stems.len()
    }

    /// The places of one of the source's stems in the suspicious text.
    pub fn susp_places(&self, stem: u32) -> &[u32] {
        self.susp.index.places(self.src_stems[stem as usize].1)
    }

    /// The surprise of a source word by itself, in nats.
    #[inline]
    pub fn word_surprise(&self, src_word: usize) -> f32 {
        self.src_stems[self.src.terms[src_word].stem as usize].0
    }

    /// What a link to a source word is worth less if the source repeats its sentence, since any of the copies would do.
    #[inline]
    pub fn repetition_discount(&self, src_word: usize) -> f32 {
        let (index, stem) = (&self.src.index, self.src.terms[src_word].stem);
        let (places, count) = (index.places(stem).len(), index.stems[stem as usize].count as usize);
        if places > 2 * count {
            libm::logf(places as f32 / count as f32).min(self.word_surprise(src_word) - 1.0)
        } else {
            0.0
        }
    }

    /// The surprise of a shared word after the `shared_before` words that both texts have just before it.
    ///
    /// It is that of a trigram model of the rest of the source, and of the suspicious text too if `susp_word` is given.
    /// So a name or a formula that recurs is hardly more surprising than its first word.
    pub fn surprise(&self, src_word: usize, susp_word: Option<usize>, shared_before: usize) -> f32 {
        let (mut surprise, mut probability) = (self.word_surprise(src_word), None);
        for back in 1..=shared_before.min(2) {
            let repetitions = |length: usize| {
                let in_susp = susp_word.map_or(0, |word| self.susp.index.repetitions(word - back, length));
                (self.src.index.repetitions(src_word - back, length) + in_susp) as f32
            };
            let (context, whole) = (repetitions(back), repetitions(back + 1));
            if context > 0.0 {
                let smoothing = 2.0 + 0.5 * context;
                let shorter = probability.unwrap_or_else(|| libm::expf(-surprise));
                probability = Some((whole + smoothing * shorter) / (context + smoothing));
            }
        }
        if let Some(probability) = probability {
            surprise = (-libm::logf(probability)).min(MOST_SURPRISE);
        }
        surprise
    }

    pub fn bytes(&self, region: &Region) -> Alignment {
        Alignment { susp: self.susp.words.bytes(&region.susp), src: self.src.words.bytes(&region.src) }
    }
}

fn weight(surprise: f32) -> f32 {
    ((surprise - WEIGHED_SURPRISES.start) / (WEIGHED_SURPRISES.end - WEIGHED_SURPRISES.start)).clamp(0.05, 1.0)
}

impl<'a> WeightedText<'a> {
    fn new(prepared: &'a PreparedText, terms: Vec<Terms>, src_stems: usize) -> Self {
        let weights = |&Terms { stem, bigram, weight }: &Terms| {
            [weight, weight * f32::from((stem as usize) < src_stems), weight * f32::from(bigram != NO_TERM)]
        };
        Self { prepared, sums: terms.iter().map(weights).collect(), terms }
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn weight(&self, words: &Range<usize>) -> f32 {
        self.sums.over(words.clone())[0]
    }

    /// The shares of the weight of some suspicious words, without those of `except`, that the source holds anywhere.
    pub fn in_source(&self, words: &Range<usize>, except: &Range<usize>) -> Overlap {
        let (all, part) = (self.sums.over(words.clone()), self.sums.over(except.clone()));
        Overlap { stems: all[1] - part[1], bigrams: all[2] - part[2] }.share_of(all[0] - part[0])
    }
}

impl Deref for WeightedText<'_> {
    type Target = PreparedText;

    fn deref(&self) -> &PreparedText {
        self.prepared
    }
}
