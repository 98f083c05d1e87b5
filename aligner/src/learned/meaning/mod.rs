//! Sentence vectors as further evidence, which is what `semantic` adds to `learned`.
//!
//! Token vectors compare every sentence with every other. Each sentence keeps its nearest ones in the other text, and
//! all later steps read these lists. The whole model reads only what the words and the token vectors leave in doubt.

mod across_languages;
mod parallels;
mod proposals;
mod second_look;

use std::borrow::Cow;
use std::ops::Range;

use plagbench_embedding::{PackedVectors, Vectors};

pub(super) use self::across_languages::shows_translation;
pub(super) use self::parallels::parallels;
pub(super) use self::proposals::with_proposals;
pub(super) use self::second_look::WholeModelFeatures;
use super::features::features;
use super::nearest::{Nearest, NearestLists, Resemblance};
use super::prepared::PreparedText;
use super::sentence_model::SentenceModel;
use crate::Refusal;
use crate::text::Region;

/// A sentence's source is one of its nearest sentences, chosen with the help of its neighbours, which count this much.
const CONTENDERS: usize = 3;
const NEIGHBOUR_WEIGHT: f32 = 0.5;
/// The rows of the matrix of cosines that are computed at a time. It is never stored, so memory stays linear.
const BLOCK_ROWS: usize = 128;

/// How alike the sentences of two texts are. Its arrays hold the suspicious text first.
pub(super) struct Similarities<'a> {
    texts: [&'a PreparedText; 2],
    model: &'a SentenceModel,
    vectors: [Cow<'a, Vectors>; 2],
    pub lists: NearestLists<'a>,
}

features! {
    /// What the vectors say of a region. It is all zeros without them.
    struct Meaning {
        /// The cosine of the two sides as wholes, and the margins of the sentences next to them, the lower one first.
        cosine: f32 = Rising,
        neighbours: [f32; 2],
        sentences: [Resemblance; 2],
        usual: f32,
        /// The share of the suspicious sentences whose nearest one comes just after that of the sentence before.
        in_order: f32 = Rising,
    }
}

impl<'a> Similarities<'a> {
    /// Compares the token vectors. Gives `None` for texts without them.
    pub fn first_look(susp: &'a PreparedText, src: &'a PreparedText) -> Option<Self> {
        let (first, second) = susp.vectors.as_ref().zip(src.vectors.as_ref())?;
        Some(Self::of([susp, src], &first.model, [first, second].map(|all| Cow::Borrowed(&all.by_token_vectors))))
    }

    /// Compares the texts again, with the whole model's vectors added around the likely matches.
    pub fn with_whole_model(&self) -> Result<Self, Refusal> {
        Ok(Self::of(self.texts, self.model, across_languages::mixed_vectors(self)?.map(Cow::Owned)))
    }

    fn of(texts: [&'a PreparedText; 2], model: &'a SentenceModel, vectors: [Cow<'a, Vectors>; 2]) -> Self {
        let (mut lists, columns) =
            (NearestLists::empty(texts.map(|text| &text.sentences)), PackedVectors::new(&vectors[1]));
        for start in (0..vectors[0].len()).step_by(BLOCK_ROWS) {
            let block = start..vectors[0].len().min(start + BLOCK_ROWS);
            for (row, cosines) in block.clone().zip(columns.cosines(&vectors[0], block).chunks_exact(columns.len())) {
                cosines.iter().enumerate().for_each(|(column, &cosine)| lists.add(row, column, cosine));
            }
        }
        Self { texts, model, vectors, lists }
    }

    /// The margin of a suspicious sentence and one of the source, or 0 if either lies outside its text.
    fn margin(&self, susp: usize, src: usize) -> f32 {
        let Some((row, column)) = self.lists.nearest[0].get(susp).zip(self.lists.nearest[1].get(src)) else {
            return 0.0;
        };
        row.margin(column, self.vectors[0].cosine(susp, &self.vectors[1], src))
    }

    /// The best margins just before and just after some sentences of each text. Either text may have split a sentence.
    fn neighbours(&self, susp: &Range<usize>, src: &Range<usize>) -> [f32; 2] {
        let steps = |[s, t]: [usize; 2], by: usize| {
            let [next_s, next_t] = [s, t].map(|sentence| sentence.wrapping_add(by));
            self.margin(next_s, next_t).max(0.7 * self.margin(next_s, t).max(self.margin(s, next_t)))
        };
        [steps([susp.start, src.start], usize::MAX), steps([susp.end - 1, src.end - 1], 1)]
    }

    /// The likeliest source of a suspicious sentence, and its margin with the support of the neighbours added.
    fn likeliest_source(&self, sentence: usize) -> (f32, usize) {
        let supported = |&(_, source): &(f32, u32)| {
            let source = source as usize;
            let neighbours = self.neighbours(&(sentence..sentence + 1), &(source..source + 1));
            let (margin, support) = (self.margin(sentence, source), neighbours[0].max(0.0) + neighbours[1].max(0.0));
            (margin + (NEIGHBOUR_WEIGHT * support).min(2.0 * margin), source)
        };
        let contenders = self.lists.nearest[0][sentence].0[..CONTENDERS].iter().map(supported);
        contenders.max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are contenders")
    }

    pub fn meaning(&self, region: &Region) -> Meaning {
        let (susp, src) =
            (self.texts[0].sentences.covering(&region.susp), self.texts[1].sentences.covering(&region.src));
        let (mut neighbours, own) = (self.neighbours(&susp, &src), &self.lists.nearest[0][susp.clone()]);
        neighbours.sort_by(f32::total_cmp);
        let in_order = own.array_windows().filter(|[a, b]| b.0[0].1.wrapping_sub(a.0[0].1) <= 2).count();
        Meaning {
            cosine: self.vectors[0].joined([susp]).cosine(0, &self.vectors[1].joined([src]), 0),
            neighbours,
            sentences: self.lists.resemblances(region),
            usual: own.iter().map(Nearest::usual).sum::<f32>() / own.len() as f32,
            in_order: in_order as f32 / own.len() as f32,
        }
    }
}
