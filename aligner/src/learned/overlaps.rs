//! How much of a suspicious sentence, or paragraph, is found again at its best source.

use std::ops::Range;

use super::bag::Bag;
use super::best_sources::{BestSource, Shortlist};
use super::features::features;
use super::letter_grams::GramSet;
use super::near_copies::NearCopies;
use super::pair::{CONTENT, Pair, PerKind, STEM, Terms};
use super::ranges::{ratio, share, shares};

/// This many paragraphs of a shortlist are compared word by word.
const PARAGRAPHS_COMPARED: usize = 3;
/// The best of them may take in this many of its neighbours on either side.
const MOST_ADDED: usize = 4;

features! {
    /// Shares of a suspicious sentence's weight. The *window* is the best source sentence and its two neighbours.
    struct SentenceOverlap {
        in_sentence: PerKind = Rising,
        in_window: PerKind = Rising,
        letter_grams: f32 = Rising,
        /// The share of the words that the window has in the same order.
        words_in_order: f32 = Rising,
        content_words_in_order: f32 = Rising,
        /// The share of the best source sentence's stems that the suspicious sentence holds.
        source_covered: f32 = Rising,
        /// The share of the words that lie in near-copies.
        copied: f32 = Rising,
        /// The most evidence of any of those near-copies.
        copy_evidence: usize = Rising,
    }
}

features! {
    /// A suspicious paragraph compared as a whole, since a thorough paraphrase leaves too little in any one sentence.
    struct ParagraphOverlap {
        /// The shares of its weight that the best source paragraph holds.
        shared: PerKind = Rising,
        dice: f32 = Rising,
        /// By how much that Dice coefficient beats that of any other source paragraph.
        margin: f32 = Rising,
        /// The Dice coefficient as a share of the best that any suspicious paragraph has with that source paragraph.
        mutual: f32 = Rising,
        words: usize,
        /// Whether both are whole paragraphs.
        whole: bool,
    }
}

/// The paragraph of the source, or the few in succession, that are most like a suspicious paragraph.
#[derive(Clone, Default)]
pub(super) struct BestParagraph {
    pub src_words: Range<usize>,
    pub overlap: ParagraphOverlap,
}

/// Room to count in, which all steps of one pair share.
pub(super) struct Scratch {
    pub bag: Bag,
    pub grams: GramSet,
    /// A value for each stem. Whoever uses it leaves it as zeros.
    pub by_stem: Vec<u64>,
}

impl Scratch {
    pub fn new(pair: &Pair) -> Self {
        Self { bag: Bag::new(pair), grams: GramSet::new(), by_stem: vec![0; pair.stem_count] }
    }
}

/// Compares a sentence with its best source. A near-copy overrules the votes, because only it knows which occurrence
/// of a repeated sentence is meant.
pub(super) fn sentence_overlap(
    pair: &Pair,
    copies: &NearCopies,
    sentence: usize,
    best: &mut BestSource,
    scratch: &mut Scratch,
) -> SentenceOverlap {
    let Pair { susp, src, .. } = pair;
    let words = susp.sentences.get(sentence);
    let (terms, weights) = (&susp.terms[words.clone()], susp.weights(words.clone()));
    let copied = || copies.words[words.clone()].iter().flatten();
    let copied_count = copied().count();
    if let Some(middle) = copied().nth(copied_count / 2).filter(|_| 2 * copied_count > words.len()) {
        best.sentence = src.sentences.of(middle.src_word as usize);
    }
    let (nearest, window) = (src.sentences.get(best.sentence), src.sentences.around(best.sentence, 1));
    let shared = scratch.bag.shared(terms, &src.terms[nearest.clone()]);
    scratch.grams.fill(src, &window);
    let in_grams = words.clone().map(|word| susp.terms[word].weights[STEM] * scratch.grams.share_of(susp, word)).sum();
    let [words_in_order, content_words_in_order] = in_order(terms, &src.terms[window.clone()], &mut scratch.by_stem);
    SentenceOverlap {
        in_sentence: shares(shared, weights),
        in_window: shares(scratch.bag.shared(terms, &src.terms[window]), weights),
        letter_grams: share(in_grams, weights[STEM]),
        words_in_order,
        content_words_in_order,
        source_covered: share(shared[STEM], src.weight(nearest)),
        copied: ratio(copied_count, words.len()),
        copy_evidence: copied().map(|word| copies.all[word.copy as usize].evidence).max().unwrap_or(0),
    }
}

/// The best source of each suspicious paragraph that is wanted, and the default for the others.
pub(super) fn best_paragraphs(
    pair: &Pair,
    shortlists: &[Shortlist],
    is_wanted: impl Fn(usize) -> bool,
    bag: &mut Bag,
) -> Vec<BestParagraph> {
    let mut maxima = vec![0.0f32; pair.src.paragraphs.len()];
    let best_of = |(paragraph, shortlist): (usize, &Shortlist)| {
        is_wanted(paragraph).then(|| best_paragraph(pair, paragraph, shortlist, &mut maxima, bag)).flatten()
    };
    let all: Vec<_> = shortlists.iter().enumerate().map(best_of).collect();
    let finish = |(src_paragraph, mut best): (usize, BestParagraph)| {
        best.overlap.mutual = share(best.overlap.dice, maxima[src_paragraph]).min(1.0);
        best
    };
    all.into_iter().map(|best| best.map(finish).unwrap_or_default()).collect()
}

/// Also gives the best single paragraph. `maxima` keep the highest Dice coefficient of each source paragraph.
fn best_paragraph(
    pair: &Pair,
    paragraph: usize,
    shortlist: &Shortlist,
    maxima: &mut [f32],
    bag: &mut Bag,
) -> Option<(usize, BestParagraph)> {
    let Pair { susp, src, .. } = pair;
    let words = susp.paragraph_words(paragraph);
    let (terms, weights) = (&susp.terms[words.clone()], susp.weights(words.clone()));
    let words_of = |paragraphs: &Range<usize>| src.sentences.items(src.paragraphs.items(paragraphs.clone()));
    let mut dice_of = |paragraphs: &Range<usize>| {
        share(
            2.0 * bag.shared_stems(terms, &src.terms[words_of(paragraphs)]),
            weights[STEM] + src.weight(words_of(paragraphs)),
        )
    };
    let compared = shortlist[..PARAGRAPHS_COMPARED].iter().filter(|(_, votes)| *votes > 0.0);
    let mut compared: Vec<(usize, f32)> = compared.map(|&(other, _)| (other, dice_of(&(other..other + 1)))).collect();
    compared.sort_by(|a, b| b.1.total_cmp(&a.1));
    compared.iter().for_each(|&(other, dice)| maxima[other] = maxima[other].max(dice));
    let &(best, single_dice) = compared.first()?;
    let whole = susp.whole_paragraphs[paragraph] && src.whole_paragraphs[best];
    // A formula or a list often breaks up in one text what is one paragraph in the other, and pieces end anywhere.
    let (mut paragraphs, mut dice) = (best..best + 1, single_dice);
    for [back, forth] in [[0, 1], [1, 0]] {
        for _ in 0..MOST_ADDED {
            let wider = paragraphs.start.saturating_sub(back)..(paragraphs.end + forth).min(src.paragraphs.len());
            let Some(better) = Some(dice_of(&wider)).filter(|&other| other > dice) else { break };
            (paragraphs, dice) = (wider, better);
        }
    }
    // A second copy of the same paragraph is no rival.
    let rival = compared.iter().find(|&&(other, dice)| dice < single_dice && !paragraphs.contains(&other));
    let overlap = ParagraphOverlap {
        shared: shares(bag.shared(terms, &src.terms[words_of(&paragraphs)]), weights),
        dice,
        margin: dice - rival.map_or(0.0, |&(_, dice)| dice),
        mutual: 0.0,
        words: words.len(),
        whole,
    };
    Some((best, BestParagraph { src_words: words_of(&paragraphs), overlap }))
}

/// The longest common subsequences of all stems and of content stems, as shares of the sentence's.
///
/// The algorithm is that of Crochemore et al. (2001), with a bit for each word of the sentence.
fn in_order(sentence: &[Terms], window: &[Terms], masks: &mut [u64]) -> [f32; 2] {
    let stem = |word: &Terms| word.numbers[STEM] as usize;
    let mut counted = [0u64; 2];
    for (at, word) in sentence.iter().enumerate() {
        masks[stem(word)] |= 1 << at;
        counted = [counted[0] | 1 << at, counted[1] | u64::from(word.weights[STEM] >= CONTENT) << at];
    }
    let shares = counted.map(|counted| {
        let unmatched = window.iter().fold(u64::MAX, |row, word| {
            let matches = row & masks[stem(word)] & counted;
            row.wrapping_add(matches) | (row & !matches)
        });
        share(unmatched.count_zeros() as f32, counted.count_ones() as f32)
    });
    sentence.iter().for_each(|word| masks[stem(word)] = 0);
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_is_the_longest_common_subsequence() {
        // Stems 1 and 2 are no content words.
        let terms = |stems: &[u32]| -> Vec<Terms> {
            stems.iter().map(|&stem| Terms { numbers: [stem; _], weights: [(stem > 2).into(); _] }).collect()
        };
        let mut masks = [0; 9];
        let sentence = terms(&[1, 3, 4, 2, 5, 1, 6, 1]);
        assert_eq!(in_order(&sentence, &terms(&[6, 1, 8, 4, 3, 2, 1, 7, 5, 1]), &mut masks), [5.0 / 8.0, 2.0 / 4.0]);
        assert_eq!(masks, [0; 9]);
    }
}
