//! Near-copies: passages whose letters agree in order, apart from misreadings, spacing and small edits.
//!
//! As in the alignment of DNA, shared n-grams are seeds, seeds are extended, and extensions are chained.

mod extension;
mod seeds;

use std::ops::Range;

use self::extension::Extension;
use super::letter_grams::GramSet;
use super::prepared::PreparedText;
use super::ranges::ratio;
use crate::text::words::Match;

/// The letters that a chain may skip in either text: a fixed number and a quarter of the shorter part, up to a limit.
const CHAIN_GAPS: Range<usize> = 40..150;
/// A chain may pass over this many extensions that point elsewhere.
const MOST_PASSED_OVER: usize = 3;
/// Below this identity digits are no evidence, because unrelated tables agree in many of them.
const IDENTITY_OF_NUMBERS: f32 = 0.9;

pub(super) struct NearCopy {
    pub found: Match,
    /// The number of equal letters, with repeated 5-grams counted once.
    pub evidence: usize,
    /// The share of the longer side's letters that are equal.
    pub identity: f32,
}

/// Where a suspicious word was copied from.
#[derive(Clone, Copy)]
pub(super) struct CopiedWord {
    pub src_word: u32,
    /// The place of its near-copy in [`NearCopies::all`].
    pub copy: u32,
}

pub(super) struct NearCopies {
    /// They are in the order of the suspicious text, in which they do not overlap.
    pub all: Vec<NearCopy>,
    /// For each suspicious word, its origin if its middle letter is one of a near-copy's equal letters.
    pub words: Vec<Option<CopiedWord>>,
}

impl NearCopies {
    pub fn find(susp: &PreparedText, src: &PreparedText, grams: &mut GramSet) -> Self {
        let mut copies = Self { all: Vec::new(), words: vec![None; susp.words.len()] };
        for chain in chains(seeds::extensions(&susp.letters, &src.letters)) {
            let found = Match { susp: covered_words(susp, chain.susp()), src: covered_words(src, chain.src()) };
            if found.susp.is_empty() || found.src.is_empty() {
                continue;
            }
            let equal = chain.runs.iter().flat_map(|run| run.susp..run.susp + run.len);
            let identity = ratio(equal.clone().count(), chain.susp().len().max(chain.src().len()));
            grams.clear(chain.susp().len());
            let informative = equal.filter(|&at| identity >= IDENTITY_OF_NUMBERS || !susp.letters[at].is_ascii_digit());
            let evidence = informative.filter(|&at| grams.insert(&susp.letters, at)).count();
            copies.mark_words(susp, src, &chain, &found);
            copies.all.push(NearCopy { found, evidence, identity });
        }
        copies
    }

    fn mark_words(&mut self, susp: &PreparedText, src: &PreparedText, chain: &Extension, found: &Match) {
        let (mut runs, mut src_word) = (chain.runs.iter().peekable(), found.src.start);
        for word in found.susp.clone() {
            let letters = susp.letters_of(&(word..word + 1));
            let middle = letters.start.midpoint(letters.end);
            while runs.next_if(|run| run.susp + run.len <= middle).is_some() {}
            if let Some(run) = runs.peek().filter(|run| run.susp <= middle) {
                let letter = run.src + (middle - run.susp);
                while src_word + 1 < found.src.end && src.first_letters[src_word + 1] as usize <= letter {
                    src_word += 1;
                }
                self.words[word] = Some(CopiedWord { src_word: src_word as u32, copy: self.all.len() as u32 });
            }
        }
    }

    /// The near-copies that hold some of these suspicious words.
    pub fn touching(&self, words: &Range<usize>) -> &[NearCopy] {
        let rest = &self.all[self.all.partition_point(|copy| copy.found.susp.end <= words.start)..];
        &rest[..rest.partition_point(|copy| copy.found.susp.start < words.end)]
    }

    /// The share of a match's suspicious words that are copied from its source words.
    pub fn share_of(&self, found: &Match) -> f32 {
        let copied = self.words[found.susp.clone()].iter().flatten();
        ratio(copied.filter(|word| found.src.contains(&(word.src_word as usize))).count(), found.susp.len())
    }
}

/// Joins the extensions that follow each other closely in both texts, as they do around a page header.
fn chains(extensions: Vec<Extension>) -> Vec<Extension> {
    let continues = |first: &Extension, second: &Extension| {
        let allowed = (CHAIN_GAPS.start + first.susp().len().min(second.susp().len()) / 4).min(CHAIN_GAPS.end);
        let src_gap = second.src().start.checked_sub(first.src().end - first.runs[first.runs.len() - 1].len.min(8));
        second.susp().start - first.susp().end <= allowed && src_gap.is_some_and(|gap| gap <= allowed)
    };
    let mut chains: Vec<Extension> = Vec::new();
    for mut next in extensions {
        while let Some(passed) =
            chains.iter().rev().take(MOST_PASSED_OVER + 1).position(|chain| continues(chain, &next))
        {
            chains.truncate(chains.len() - passed);
            let mut chain = chains.pop().expect("it was just found");
            chain.runs.append(&mut next.runs);
            chain.score += next.score;
            next = chain;
        }
        chains.push(next);
    }
    chains
}

/// The words that have at least three quarters of their letters in a range. A single word beyond the end of a sentence
/// is left out, because sentences often start alike.
fn covered_words(text: &PreparedText, letters: Range<usize>) -> Range<usize> {
    let word_at = |letter: usize| text.first_letters.partition_point(|&first| first as usize <= letter) - 1;
    let (first, last) = (word_at(letters.start), word_at(letters.end - 1));
    let (first_letters, last_letters) = (text.letters_of(&(first..first + 1)), text.letters_of(&(last..last + 1)));
    let drops_first = 4 * (letters.start - first_letters.start) > first_letters.len();
    let drops_last = 4 * (last_letters.end - letters.end) > last_letters.len();
    let (start, end) = (first + usize::from(drops_first), last + usize::from(!drops_last));
    let is_stray = |inner: usize, outer: usize| text.sentences.has_border(inner) && !text.sentences.has_border(outer);
    if end <= start + 2 {
        return start..end;
    }
    start + usize::from(is_stray(start + 1, start))..end - usize::from(is_stray(end - 1, end))
}
