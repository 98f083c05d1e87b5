//! From sentences to embeddings: tokens, windows, the network and pooling.

use crate::config::{ModelConfig, Pooling};
use crate::kernels::{add, on_one_thread, set_length};
use crate::network::{Bert, Dense};
use crate::tokenizer::Tokenizer;
use crate::{Embedding, Error, ModelFiles};

/// The tokens in one pass through the network: enough to share the cost of reading the weights from memory, and few
/// enough for the intermediate results to stay in the processor's cache.
const BATCH_TOKENS: usize = 512;

/// A loaded model.
pub struct Model {
    config: ModelConfig,
    pub(crate) tokenizer: Tokenizer,
    bert: Bert,
    dense: Vec<Dense>,
}

/// A sentence, or a part of a long one, between the two special tokens.
struct TokenWindow {
    sentence: usize,
    tokens: Vec<u32>,
}

impl Model {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        let config = files.config.clone();
        let tokenizer = Tokenizer::load(&files.tokenizer, &config)?;
        let bert = Bert::load(&config.network, &files.weights)?;
        let dense = config.dense.iter().zip(&files.dense).map(|(shape, path)| Dense::load(shape, path));
        Ok(Self { dense: dense.collect::<Result<_, _>>()?, config, tokenizer, bert })
    }

    /// The number of values in an embedding.
    pub fn width(&self) -> usize {
        self.config.dense.last().map_or(self.bert.width, |last| last.outputs)
    }

    pub(crate) fn vocabulary_size(&self) -> usize {
        self.config.network.vocab_size
    }

    /// The embedding of each sentence, computed on one core. It does not depend on the other sentences.
    ///
    /// A sentence that is longer than the model's window is not cut short. It is divided into equal windows, and their
    /// embeddings are averaged.
    pub fn embed(&self, sentences: &[impl AsRef<str>]) -> Result<Vec<Embedding>, Error> {
        let tokens = sentences.iter().map(|sentence| self.tokenizer.tokens(sentence.as_ref()));
        self.embed_tokens(&tokens.collect::<Result<Vec<_>, _>>()?)
    }

    pub(crate) fn embed_tokens(&self, sentences: &[impl AsRef<[u32]>]) -> Result<Vec<Embedding>, Error> {
        let mut windows = Vec::new();
        for (sentence, tokens) in sentences.iter().enumerate() {
            windows.extend(self.windows(tokens.as_ref()).map(|tokens| TokenWindow { sentence, tokens }));
        }
        let mut sums = vec![vec![0.0; self.width()]; sentences.len()];
        on_one_thread(|| {
            let mut rest = &windows[..];
            while !rest.is_empty() {
                let (batch, after) = rest.split_at(batch_length(rest));
                self.add_batch(batch, &mut sums)?;
                rest = after;
            }
            Ok(())
        })?;
        sums.iter_mut().for_each(|sum| set_length(sum, 1.0));
        Ok(sums.into_iter().map(Embedding::from).collect())
    }

    /// A sentence without tokens has one window too.
    fn windows(&self, tokens: &[u32]) -> impl Iterator<Item = Vec<u32>> {
        let ([first, last], count) = (self.tokenizer.borders, tokens.len().div_ceil(self.config.window - 2).max(1));
        let parts = tokens.chunks(tokens.len().div_ceil(count).max(1)).chain(tokens.is_empty().then_some(tokens));
        parts.map(move |part| [&[first], part, &[last]].concat())
    }

    fn add_batch(&self, batch: &[TokenWindow], sums: &mut [Vec<f32>]) -> Result<(), Error> {
        let hidden = self.bert.forward(&batch.iter().map(|window| &window.tokens[..]).collect::<Vec<_>>())?;
        let mut rest = &hidden[..];
        for window in batch {
            let rows = rest.split_off(..window.tokens.len() * self.bert.width).expect("each token has a row");
            let mut vector = self.dense.iter().fold(self.pool(rows), |vector, dense| dense.apply(&vector));
            set_length(&mut vector, window.tokens.len() as f32);
            add(&mut sums[window.sentence], &vector);
        }
        Ok(())
    }

    fn pool(&self, rows: &[f32]) -> Vec<f32> {
        let (first, rest) = rows.split_at(self.bert.width);
        let (mut pooled, tokens) = (first.to_vec(), (rows.len() / first.len()) as f32);
        for row in rest.chunks_exact(first.len()) {
            match self.config.pooling {
                Pooling::First => {}
                Pooling::Mean | Pooling::SumOverRoot => add(&mut pooled, row),
                Pooling::Max => pooled.iter_mut().zip(row).for_each(|(max, value)| *max = max.max(*value)),
            }
        }
        let divisor = match self.config.pooling {
            Pooling::Mean => tokens,
            Pooling::SumOverRoot => tokens.sqrt(),
            Pooling::First | Pooling::Max => 1.0,
        };
        pooled.iter().map(|value| value / divisor).collect()
    }
}

/// How many of the first `windows` make a batch.
fn batch_length(windows: &[TokenWindow]) -> usize {
    let mut tokens = 0;
    let is_full = |window: &TokenWindow| {
        tokens += window.tokens.len();
        tokens >= BATCH_TOKENS
    };
    windows.iter().position(is_full).map_or(windows.len(), |last| last + 1)
}
