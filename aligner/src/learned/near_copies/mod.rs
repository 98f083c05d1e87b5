//! Near-copies: passages whose letters agree in order, apart from misreadings, spacing and small edits. They link the
//! words whose stems differ.
//!
//! As in the alignment of DNA, shared n-grams are seeds, and seeds are extended.

mod extension;
mod seeds;

use plagbench_text::Words;

/// A word is linked if its middle letter is at most this many letters before a run of equal ones.
const MISREAD_LETTERS: usize = 3;

/// For each suspicious word, the source word that a near-copy pairs it with.
pub(super) fn find(susp: &Words, src: &Words) -> Vec<Option<u32>> {
    let mut origins = vec![None; susp.len()];
    let middle = |word: usize| {
        let letters = susp.letters_of(&(word..word + 1));
        letters.start.midpoint(letters.end)
    };
    for extension in seeds::extensions(susp.letters(), src.letters()) {
        let mut word = susp.word_of(extension.susp().start);
        word += usize::from(middle(word) < extension.susp().start);
        for run in &extension.runs {
            let mut origin = src.word_of(run.src.saturating_sub(MISREAD_LETTERS));
            while word < susp.len() && middle(word) < run.susp + run.len {
                if middle(word) + MISREAD_LETTERS >= run.susp {
                    let letter = (run.src + middle(word)).saturating_sub(run.susp);
                    while src.letters_of(&(origin..origin + 1)).end <= letter {
                        origin += 1;
                    }
                    // Unrelated tables agree in many digits, so a number is linked only by its stem.
                    let is_number = susp.letters()[middle(word)].is_ascii_digit();
                    origins[word] =
                        (!is_number || susp.spelling(word) == src.spelling(origin)).then_some(origin as u32);
                }
                word += 1;
            }
        }
    }
    origins
}
