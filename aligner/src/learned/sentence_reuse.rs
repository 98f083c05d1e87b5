//! The first forest: is a suspicious sentence reused?

use std::ops::Range;

use super::bag::Bag;
use super::evidence::Evidence;
use super::features::features;
use super::overlaps::{ParagraphOverlap, SentenceOverlap};
use super::pair::{PerKind, STEM};
use super::prepared::WordShapes;
use super::ranges::{Sums, share, widen};
use super::scorer::{ModelStage, Scorer, probability, score_each};
use crate::text::words::Match;

features! {
    struct SentenceFeatures {
        words: usize,
        weight: f32,
        source_words: usize,
        word_shapes: WordShapes,
        overlap: SentenceOverlap,
        /// The weight of the stems that the best source sentence holds.
        shared_weight: f32 = Rising,
        in_source: PerKind = Rising,
        /// The share of the weight that the source holds and the far parts of the suspicious text lack.
        specific: f32 = Rising,
        specific_weight: f32 = Rising,
        votes: f32 = Rising,
        /// The votes for the best other place, as a share of those for the best source.
        rival_votes: f32 = Falling,
        weaker_support: f32 = Rising,
        stronger_support: f32 = Rising,
        mutual: f32 = Rising,
        paragraph: ParagraphOverlap,
        /// Whether the best source sentence lies in the paragraph's best source.
        agrees_with_paragraph: bool = Rising,
        /// The share of the stems of this sentence and its neighbours that lie within a paragraph's length of the best
        /// source. It stays high where words were shuffled across sentences.
        in_region: f32 = Rising,
        around: Stretch = Rising,
        whole_paragraph: Stretch = Rising,
        before: Neighbours,
        after: Neighbours,
        context: Context = Rising,
    }
}

features! {
    /// Shares of the weight of several sentences.
    struct Stretch {
        in_window: f32,
        in_source: PerKind,
        specific: f32,
    }
}

features! {
    /// The sentences on one side.
    struct Neighbours {
        next: Neighbour,
        next_but_one: Neighbour,
        three: Stretch,
        /// The share of this sentence's stems that lie near the next sentence's best source.
        near_next_source: f32 = Rising,
        blank_line: bool,
    }
}

features! {
    struct Neighbour {
        in_window: f32,
        votes: f32,
        /// The distance from its best source to this sentence's, in sentences.
        jump: usize,
    }
}

features! {
    /// By how much more the source holds of some sentences than of the whole suspicious text, which shows what is
    /// shared by subject alone.
    struct Context {
        sentence: PerKind,
        around: PerKind,
        paragraph: PerKind,
    }
}

/// Gives each examined sentence its probability of reuse.
pub(super) fn classify(evidence: &mut Evidence, bag: &mut Bag, scorer: &mut dyn Scorer) {
    let examined: Vec<usize> = (0..evidence.sentences.len()).filter(|&at| evidence.sentences[at].examined).collect();
    if examined.is_empty() {
        return;
    }
    let describer = Describer::new(evidence);
    let pair = evidence.pair;
    let scores = score_each(ModelStage::Sentence, &examined, scorer, |&sentence, table| {
        let src = pair.src.sentences.get(evidence.sentences[sentence].best.sentence);
        let subject = pair.bytes(&Match { susp: pair.susp.sentences.get(sentence), src });
        table.push(&describer.describe(sentence, bag), &[subject]);
    });
    examined
        .into_iter()
        .zip(scores)
        .for_each(|(sentence, score)| evidence.sentences[sentence].reuse = probability(score));
}

struct Describer<'a> {
    evidence: &'a Evidence<'a>,
    /// For each sentence, the weight of the stems in its window, and its specific weight.
    sums: Sums<2>,
    /// The shares of the whole suspicious text that the source holds.
    background: PerKind,
}

impl<'a> Describer<'a> {
    fn new(evidence: &'a Evidence) -> Self {
        let susp = &evidence.pair.susp;
        let weights = specific_weights(evidence).enumerate().map(|(at, specific)| {
            [evidence.sentences[at].overlap.in_window[STEM] * susp.weight(susp.sentences.get(at)), specific]
        });
        Self { evidence, sums: weights.collect(), background: evidence.in_source(0..evidence.sentences.len()) }
    }

    fn describe(&self, sentence: usize, bag: &mut Bag) -> SentenceFeatures {
        let Evidence { pair, sentences, paragraphs, .. } = self.evidence;
        let (susp, src) = (&pair.susp, &pair.src);
        let (best, overlap) = (sentences[sentence].best, sentences[sentence].overlap);
        let (words, paragraph) = (susp.sentences.get(sentence), susp.paragraphs.of(sentence));
        let weight = susp.weight(words.clone());
        let (wide, region) =
            (widen(words.clone(), 20, susp.len()), widen(src.sentences.get(best.sentence), 60, src.len()));
        let own = self.stretch(sentence..sentence + 1);
        let around = self.stretch(widen(sentence..sentence + 1, 1, sentences.len()));
        let whole_paragraph = self.stretch(susp.paragraphs.get(paragraph));
        let excess = |stretch: Stretch| std::array::from_fn(|kind| stretch.in_source[kind] - self.background[kind]);
        SentenceFeatures {
            words: words.len(),
            weight,
            source_words: src.sentences.get(best.sentence).len(),
            word_shapes: susp.word_shapes(words.clone()),
            overlap,
            shared_weight: overlap.in_sentence[STEM] * weight,
            in_source: own.in_source,
            specific: own.specific,
            specific_weight: own.specific * weight,
            votes: best.votes,
            rival_votes: share(best.rival_votes, best.votes),
            weaker_support: best.support[0].min(best.support[1]),
            stronger_support: best.support[0].max(best.support[1]),
            mutual: best.mutual,
            paragraph: paragraphs[paragraph].overlap,
            agrees_with_paragraph: paragraphs[paragraph].src_words.contains(&src.sentences.get(best.sentence).start),
            in_region: share(bag.shared_stems(&susp.terms[wide.clone()], &src.terms[region]), susp.weight(wide)),
            around,
            whole_paragraph,
            before: self.neighbours(sentence, -1, words.start, sentence.saturating_sub(3)..sentence, bag),
            after: self.neighbours(sentence, 1, words.end, sentence + 1..sentences.len().min(sentence + 4), bag),
            context: Context { sentence: excess(own), around: excess(around), paragraph: excess(whole_paragraph) },
        }
    }

    fn stretch(&self, sentences: Range<usize>) -> Stretch {
        let susp = &self.evidence.pair.susp;
        let weight = susp.weight(susp.sentences.items(sentences.clone()));
        let [in_window, specific] = self.sums.over(sentences.clone()).map(|sum| share(sum, weight));
        Stretch { in_window, in_source: self.evidence.in_source(sentences), specific }
    }

    /// `cut` is where the sentence meets its neighbour, and `three` are the nearest sentences in that direction.
    fn neighbours(
        &self,
        sentence: usize,
        direction: isize,
        cut: usize,
        three: Range<usize>,
        bag: &mut Bag,
    ) -> Neighbours {
        let Evidence { pair, sentences, .. } = self.evidence;
        let at = |steps: isize| sentences.get(sentence.checked_add_signed(steps * direction)?);
        let neighbour = |steps| {
            at(steps).map_or(Neighbour { jump: 20, ..Default::default() }, |other| Neighbour {
                in_window: other.overlap.in_window[STEM],
                votes: other.best.votes,
                jump: other.best.sentence.abs_diff(sentences[sentence].best.sentence).min(20),
            })
        };
        let words = pair.susp.sentences.get(sentence);
        let near_next_source = at(1).map_or(0.0, |next| {
            let near = &pair.src.terms[pair.src.sentences.around(next.best.sentence, 2)];
            share(bag.shared_stems(&pair.susp.terms[words.clone()], near), pair.susp.weight(words))
        });
        Neighbours {
            next: neighbour(1),
            next_but_one: neighbour(2),
            three: self.stretch(three),
            near_next_source,
            blank_line: pair.susp.words.gap(cut).has_blank_line(),
        }
    }
}

/// For each sentence, the weight of its stems that the source holds, each less the more often far sentences hold it.
///
/// A passage that was brought in shares words with the source that its surroundings lack.
fn specific_weights(evidence: &Evidence) -> impl Iterator<Item = f32> {
    const NEAR: usize = 4;
    let susp = &evidence.pair.susp;
    let stems = |words: Range<usize>| susp.terms[words].iter().map(|word| word.numbers[STEM] as usize);
    let mut far = vec![0u32; evidence.pair.stem_count];
    stems(0..susp.len()).for_each(|stem| far[stem] += 1);
    let mut near = 0..0;
    (0..susp.sentences.len()).map(move |sentence| {
        let next = susp.sentences.around(sentence, NEAR);
        stems(near.end..next.end).for_each(|stem| far[stem] -= 1);
        stems(near.start..next.start).for_each(|stem| far[stem] += 1);
        near = next;
        let words = susp.terms[susp.sentences.get(sentence)].iter();
        let held = |stem: u32| f32::from(evidence.src_index.holds(stem)) / (1 + far[stem as usize]) as f32;
        words.map(|word| word.weights[STEM] * held(word.numbers[STEM])).sum()
    })
}
