//! Up to eight runs laid out side by side, one per vector lane.

use super::chain::MarkovChain;
use super::lanes::{Floats, Ints, LANES};
use super::{BagsOfWords, Lda};

pub(super) struct Batch<'a> {
    pub documents: &'a BagsOfWords,
    pub topics: Vec<TopicState>,
    pub alpha: f32,
    pub beta: f32,
    /// Beta times the size of the vocabulary.
    pub beta_sum: f32,
    /// The topic of each token.
    pub assigned: Vec<Ints>,
    /// Tokens by word, then topic.
    pub by_word: Vec<Ints>,
    /// Tokens by document, then topic.
    pub by_document: Vec<Ints>,
    /// Tokens by topic.
    pub totals: Vec<Ints>,
    pub random: [Ints; 4],
}

/// What the sweep keeps at hand for a topic while it visits one document.
#[derive(Clone, Copy, Default)]
pub(super) struct TopicState {
    pub number: Ints,
    /// The topic's tokens in this document.
    pub in_document: Ints,
    /// Its tokens in the other documents, plus `beta_sum`.
    pub elsewhere: Floats,
    /// The latest token's weights, summed up to this topic.
    pub cumulative: Floats,
}

impl<'a> Batch<'a> {
    pub fn new(lda: &Lda, documents: &'a BagsOfWords) -> Self {
        let zeros = |length| vec![Ints::default(); length];
        Self {
            documents,
            topics: (0..lda.topics as i32)
                .map(|k| TopicState { number: Ints([k; LANES]), ..TopicState::default() })
                .collect(),
            alpha: lda.alpha as f32,
            beta: lda.beta as f32,
            beta_sum: (lda.beta * documents.vocabulary as f64) as f32,
            assigned: zeros(documents.tokens.len()),
            by_word: zeros(documents.vocabulary * lda.topics),
            by_document: zeros(documents.ranges.len() * lda.topics),
            totals: zeros(lda.topics),
            random: Default::default(),
        }
    }

    /// Puts `chains` in the first lanes. Spare lanes get copies, so that every lane holds a valid state.
    pub fn load(&mut self, chains: &[MarkovChain]) {
        let chains: [&MarkovChain; LANES] = std::array::from_fn(|lane| &chains[lane % chains.len()]);
        self.random = std::array::from_fn(|part| Ints(chains.map(|chain| chain.random[part].cast_signed())));
        for counts in [&mut self.by_word, &mut self.by_document, &mut self.totals] {
            counts.fill(Ints::default());
        }
        for (document, range) in self.documents.ranges.iter().enumerate() {
            for token in range.clone() {
                let word = self.documents.tokens[token] as usize;
                for (lane, chain) in chains.iter().enumerate() {
                    let topic = usize::from(chain.topics[token]);
                    self.assigned[token].0[lane] = topic as i32;
                    self.by_word[word * self.topics.len() + topic].0[lane] += 1;
                    self.by_document[document * self.topics.len() + topic].0[lane] += 1;
                    self.totals[topic].0[lane] += 1;
                }
            }
        }
    }

    pub fn store(&self, chains: &mut [MarkovChain]) {
        for (lane, chain) in chains.iter_mut().enumerate() {
            chain.random = self.random.map(|part| part.0[lane].cast_unsigned());
            for (topic, assigned) in chain.topics.iter_mut().zip(&self.assigned) {
                *topic = assigned.0[lane] as u8;
            }
        }
    }
}
