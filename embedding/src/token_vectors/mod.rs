//! Vectors of segments for a small part of the model's cost: weighted sums of *token vectors*.
//!
//! A token's vector is the model's embedding of that token alone, whitened. It is derived when the token first occurs,
//! and is kept on disk. It depends only on the model, so it does not matter which process derived it, or when.

mod store;
mod whitening;

use std::path::Path;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use self::store::{Store, TokenVector};
use self::whitening::Whitening;
use crate::kernels::{add_scaled, vectorised};
use crate::{Error, Model, Vectors};

/// The width of token vectors, whatever the model's.
pub const TOKEN_VECTOR_WIDTH: usize = 256;

/// Raise it when a stored vector would come out differently for the same embeddings.
const STORE_VERSION: u8 = 1;

/// The whitening is fitted on evenly spaced tokens from the start of the vocabulary, where the common ones are.
const SAMPLE_TOKENS: usize = 4096;
const SAMPLED_VOCABULARY: usize = 65_536;

/// The new tokens that are derived at a time. Another thread may have derived the next ones meanwhile.
const BATCH_TOKENS: usize = 128;

/// A text's mean is subtracted only in this many leading dimensions, which mostly tell its language. In the others it
/// tells its subject, by which a short source is found.
const LANGUAGE_DIMENSIONS: usize = 16;

/// A token has half its weight at this share of a text's tokens (Arora et al., 2017), or at this rank in the vocabulary.
const HALF_WEIGHT_SHARE: f32 = 0.005;
const HALF_WEIGHT_RANK: f32 = 600.0;

/// A text is taken to have this many more tokens, because a short one says little about its shares and its mean.
const UNSEEN_TOKENS_FOR_SHARES: f32 = 300.0;
const UNSEEN_TOKENS_FOR_MEAN: f32 = 20.0;

pub(crate) struct TokenVectors {
    whitening: Whitening,
    store: Store,
    /// It has a place for each token of the vocabulary.
    known: Vec<OnceLock<Box<TokenVector>>>,
}

impl TokenVectors {
    /// Keeps what it derives within `cache`, if there is one.
    pub fn open(model: &Model, model_digest: &str, cache: Option<&Path>) -> Result<Self, Error> {
        let sampled = model.vocabulary_size().min(SAMPLED_VOCABULARY);
        let sample: Vec<[u32; 1]> =
            (0..sampled as u32).step_by(sampled.div_ceil(SAMPLE_TOKENS)).map(|id| [id]).collect();
        // A release or a processor that computes other bits must not share the folder, so a few of them are in its name.
        let mut name = Sha256::new_with_prefix(model_digest).chain_update([STORE_VERSION]);
        let probes: Vec<[u32; 1]> = sample.iter().rev().take(8).copied().collect();
        model.embed_tokens(&probes)?.concat().iter().for_each(|value| name.update(value.to_le_bytes()));
        let store = Store::open(cache.map(|cache| cache.join("token-vectors").join(hex::encode(name.finalize()))));
        let values = store.whitening(|| Ok(Whitening::fit(&model.embed_tokens(&sample)?).values))?;
        let known = (0..model.vocabulary_size()).map(|_| OnceLock::new()).collect();
        Ok(Self { whitening: Whitening { values }, store, known })
    }

    /// A vector for each of one text's segments, which are given as their tokens.
    pub fn of_segments(&self, model: &Model, segments: &[Vec<u32>]) -> Result<Vectors, Error> {
        let mut counts: FxHashMap<u32, u32> = FxHashMap::default();
        segments.iter().flatten().for_each(|&token| *counts.entry(token).or_default() += 1);
        self.load(model, counts.keys().copied())?;
        let vector = |token: u32| self.known[token as usize].get().expect("it has been loaded");

        let total = segments.iter().map(Vec::len).sum::<usize>() as f32;
        let mut mean = [0.0; LANGUAGE_DIMENSIONS];
        for &token in segments.iter().flatten() {
            vector(token).add_to(&mut mean, (total + UNSEEN_TOKENS_FOR_MEAN).recip());
        }
        let sum = |tokens: &Vec<u32>| {
            let mut sum = [0.0; TOKEN_VECTOR_WIDTH];
            for &token in tokens {
                let weight = weight(token, counts[&token] as f32 / (total + UNSEEN_TOKENS_FOR_SHARES));
                vectorised(
                    #[inline(always)]
                    || vector(token).add_to(&mut sum, weight),
                );
                add_scaled(&mut sum, &mean, -weight);
            }
            sum
        };
        Ok(Vectors::new(TOKEN_VECTOR_WIDTH, segments.iter().map(sum)))
    }

    /// Reads or derives the vectors of those `tokens` that this process has not met.
    fn load(&self, model: &Model, tokens: impl Iterator<Item = u32>) -> Result<(), Error> {
        let keep = |token: u32, vector| self.known[token as usize].get_or_init(|| Box::new(vector));
        let is_missing = |&token: &u32| {
            self.known[token as usize].get().or_else(|| Some(keep(token, self.store.read(token)?))).is_none()
        };
        let mut missing = tokens.filter(is_missing).map(|token| [token]).fuse();
        while let batch @ [_, ..] = &missing.by_ref().take(BATCH_TOKENS).collect::<Vec<_>>()[..] {
            for (&[token], embedding) in batch.iter().zip(model.embed_tokens(batch)?) {
                self.store.write(token, keep(token, TokenVector::new(&self.whitening.apply(&embedding))));
            }
        }
        Ok(())
    }
}

/// A token counts for less if it is common in its text, or in all text. Vocabularies list their common tokens first.
fn weight(token: u32, share: f32) -> f32 {
    let rank = token as f32 + 1.0;
    HALF_WEIGHT_SHARE / (HALF_WEIGHT_SHARE + share) * rank / (rank + HALF_WEIGHT_RANK)
}
