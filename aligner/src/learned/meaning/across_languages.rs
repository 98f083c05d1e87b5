//! Between two languages the words settle nothing, and token vectors alone would miss a tenth of the passages. So the whole
//! model reads the sentences around every likely match, and its vectors are added to theirs.

use plagbench_embedding::Vectors;

use super::Similarities;
use crate::Refusal;
use crate::learned::ranges::widen;

/// A match is likely from this margin, and so many sentences on either side of it are read too.
const LIKELY_MARGIN: f32 = 0.09;
const AROUND: usize = 2;
/// The whole model's share of a cosine.
const WHOLE_MODEL_SHARE: f32 = 0.65;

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
