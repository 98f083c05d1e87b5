//! What the whole model says of a passage. It is a hundred times slower than token vectors, and tells a paraphrase from
//! text on the same subject better.

use std::ops::Range;

use plagbench_embedding::Vectors;

use super::Similarities;
use crate::Refusal;
use crate::learned::features::features;
use crate::learned::prepared::PreparedText;
use crate::text::Region;

/// Of a longer passage, only this many sentences in the middle are read.
const MOST_SENTENCES: usize = 8;

features! {
    /// Cosines on the scale of [`crate::learned::SentenceModel::scaled`].
    struct WholeModelFeatures {
        /// That of the two sides as wholes.
        cosine: f32 = Rising,
        /// Each sentence's highest with the other side: the mean of each side, and the lowest and highest of all.
        susp: f32 = Rising,
        src: f32 = Rising,
        lowest: f32 = Rising,
        highest: f32 = Rising,
        /// The mean of all pairs of sentences, which is as high as the others where only the subject is shared.
        any_pair: f32,
    }
}

impl Similarities<'_> {
    pub fn by_whole_model(&self, region: &Region) -> Result<WholeModelFeatures, Refusal> {
        let model = self.model;
        let embed = |text: &PreparedText, words: &Range<usize>| -> Result<Vectors, Refusal> {
            let all = text.sentences.covering(words);
            let chosen = all.clone().skip(all.len().saturating_sub(MOST_SENTENCES) / 2).take(MOST_SENTENCES);
            model.by_whole_model(
                chosen.map(|sentence| &text.text[text.words.bytes(&text.sentences.get(sentence)).range()]),
            )
        };
        let (susp, src) = (embed(self.texts[0], &region.susp)?, embed(self.texts[1], &region.src)?);
        let (mut best, mut total) = ([susp.len(), src.len()].map(|len| vec![f32::MIN; len]), 0.0);
        for (row, column) in (0..susp.len()).flat_map(|row| (0..src.len()).map(move |column| (row, column))) {
            let cosine = model.scaled(susp.cosine(row, &src, column));
            (best[0][row], best[1][column]) = (best[0][row].max(cosine), best[1][column].max(cosine));
            total += cosine;
        }
        let [susp_mean, src_mean] = best.each_ref().map(|best| best.iter().sum::<f32>() / best.len() as f32);
        let whole = |vectors: &Vectors| vectors.joined(std::iter::once(0..vectors.len()));
        Ok(WholeModelFeatures {
            cosine: model.scaled(whole(&susp).cosine(0, &whole(&src), 0)),
            susp: susp_mean,
            src: src_mean,
            lowest: best.iter().flatten().copied().fold(f32::MAX, f32::min),
            highest: best.iter().flatten().copied().fold(f32::MIN, f32::max),
            any_pair: total / (susp.len() * src.len()) as f32,
        })
    }
}
