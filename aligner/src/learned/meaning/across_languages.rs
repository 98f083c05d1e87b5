//! Between two languages the words settle nothing, and token vectors alone would miss a tenth of the passages. So the whole
//! model reads the sentences around every likely match, and its vectors are added to theirs.

use plagbench_embedding::Vectors;
use rustc_hash::FxHashSet;

use super::{Similarities, parallels};
use crate::Refusal;
use crate::learned::ranges::{ratio, widen};
use crate::text::Region;

/// A match is likely from this margin, and so many sentences on either side of it are read too.
const LIKELY_MARGIN: f32 = 0.09;
const AROUND: usize = 2;
/// The whole model's share of a cosine.
const WHOLE_MODEL_SHARE: f32 = 0.65;

/// Parallel sentences are taken for a translation from this margin and length, if they share less than this part of their words.
const TRANSLATION_MARGIN: f32 = 0.3;
const FEWEST_WORDS: usize = 20;
const MOST_SHARED_WORDS: f32 = 0.2;
/// A sentence with this part of its words in its nearest one is no translation.
const COPIED_WORDS: f32 = 0.5;

/// Whether some passage is clearly parallel in meaning and not in wording. The texts' languages miss such a passage
/// where the rest is in one language, or where a language is not recognised.
pub(in crate::learned) fn shows_translation(first_look: &Similarities) -> bool {
    let [susp, src] = first_look.texts;
    let shared_words = |region: &Region| {
        let own = FxHashSet::from_iter(region.src.clone().map(|word| src.words.spelling(word)));
        ratio(region.susp.clone().filter(|&word| own.contains(susp.words.spelling(word))).count(), region.susp.len())
    };
    // A copy beside a translation would otherwise be one parallel with it, and make it seem to share words.
    let is_copied = |sentence: usize| {
        let nearest = first_look.lists.nearest[0][sentence].0[0].1 as usize;
        shared_words(&Region { susp: susp.sentences.get(sentence), src: src.sentences.get(nearest) }) >= COPIED_WORDS
    };
    let found = parallels(&first_look.lists, is_copied);
    found.iter().any(|parallel| {
        parallel.margin >= TRANSLATION_MARGIN
            && parallel.region.susp.len().min(parallel.region.src.len()) >= FEWEST_WORDS
            && shared_words(&parallel.region) < MOST_SHARED_WORDS
    })
}

/// New vectors for each text, whose cosines mix those of the two kinds.
pub(super) fn mixed_vectors(first_look: &Similarities) -> Result<[Vectors; 2], Refusal> {
    let mut is_read = first_look.vectors.each_ref().map(|vectors| vec![false; vectors.len()]);
    for sentence in 0..is_read[0].len() {
        let (margin, source) = first_look.likeliest_source(sentence);
        for (is_read, at) in is_read.iter_mut().zip([sentence, source]).filter(|_| margin >= LIKELY_MARGIN) {
            let around = widen(&(at..at + 1), AROUND, is_read.len());
            is_read[around].fill(true);
        }
    }
    let mix = |side: usize| {
        let (text, model) = (first_look.texts[side], first_look.model);
        let read = text.sentence_spans().zip(&is_read[side]).filter(|(_, is_read)| **is_read);
        let whole = model.by_whole_model(read.map(|(span, _)| &text.text[span.range()]))?;
        let (mut next, scale) = (0.., (WHOLE_MODEL_SHARE / (1.0 - WHOLE_MODEL_SHARE)).sqrt());
        let rows = is_read[side].iter().enumerate().map(|(sentence, &is_read)| {
            let mut second = vec![0.0; whole.width() + 2];
            match is_read.then(|| next.next()).flatten() {
                Some(at) => second.iter_mut().zip(whole.row(at)).for_each(|(value, whole)| *value = scale * whole),
                // A sentence that was not read has a dimension that the other text lacks, which keeps its length.
                None => second[whole.width() + side] = scale,
            }
            [first_look.vectors[side].row(sentence), &second].concat()
        });
        Ok(Vectors::new(first_look.vectors[side].width() + whole.width() + 2, rows))
    };
    Ok([mix(0)?, mix(1)?])
}
