//! From sentences to embeddings: tokens, windows, the network and pooling.

use std::borrow::Cow;

use tokenizers::{EncodeOptions, Tokenizer};

use crate::bert::Bert;
use crate::config::{Config, Pooling};
use crate::kernels::{add, on_one_thread, set_length};
use crate::weights::Weights;
use crate::{Embedding, Error, ModelFiles};

/// The tokens in one pass through the network: enough to share the cost of reading the weights from memory, and few
/// enough for the intermediate results to stay in the processor's cache.
const BATCH_TOKENS: usize = 512;

/// A loaded model.
pub struct Model {
    config: Config,
    tokenizer: Tokenizer,
    bert: Bert,
}

/// A sentence, or a part of a long one, between the two special tokens.
struct Window {
    sentence: usize,
    tokens: Vec<u32>,
}

impl Model {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        let config = files.config.clone();
        let fault = |cause: &dyn std::fmt::Display| Error::unreadable(&files.tokenizer, cause);
        let tokenizer = tokenizers::from_file(&files.tokenizer).map_err(|cause| fault(&cause))?;
        if tokenizer.get_vocab(true).any(|(_, id)| id as usize >= config.network.vocab_size) {
            return Err(fault(&"it has more tokens than the network"));
        }
        if tokenizer.get_post_processor().single().n_special() != 2 {
            return Err(fault(&"it does not put a sentence between two special tokens, as BERT needs"));
        }
        let bytes = std::fs::read(&files.weights).map_err(|cause| Error::unreadable(&files.weights, cause))?;
        let bert = Bert::load(&config.network, &Weights::parse(&files.weights, &bytes)?)?;
        Ok(Self { config, tokenizer, bert })
    }

    /// The embedding of each sentence, computed on one core. It does not depend on the other sentences.
    ///
    /// A sentence that is longer than the model's window is not cut short. It is divided into equal windows, and their
    /// embeddings are averaged.
    pub fn embed(&self, sentences: &[impl AsRef<str>]) -> Result<Vec<Embedding>, Error> {
        let mut windows = Vec::new();
        for (sentence, text) in sentences.iter().enumerate() {
            windows.extend(self.windows(text.as_ref())?.into_iter().map(|tokens| Window { sentence, tokens }));
        }
        let mut sums = vec![vec![0.0; self.bert.width]; sentences.len()];
        on_one_thread(|| {
            let mut rest = &windows[..];
            while !rest.is_empty() {
                let (batch, after) = rest.split_at(batch_length(rest));
                self.add_batch(batch, &mut sums);
                rest = after;
            }
        });
        sums.iter_mut().for_each(|sum| set_length(sum, 1.0));
        Ok(sums.into_iter().map(Embedding::from).collect())
    }

    fn windows(&self, sentence: &str) -> Result<Vec<Vec<u32>>, Error> {
        let sentence = sentence.trim();
        let sentence = if self.config.lower_case { Cow::from(sentence.to_lowercase()) } else { Cow::from(sentence) };
        let options = EncodeOptions::default().without_padding().without_truncation();
        let encodings = self.tokenizer.encode(&*sentence, &options).wait();
        let encodings = encodings.map_err(|cause| Error::Tokenizer { cause: cause.to_string() })?;
        Ok(match encodings[0].ids() {
            [first, inner @ .., last] if inner.len() + 2 > self.config.window => {
                let length = inner.len().div_ceil(inner.len().div_ceil(self.config.window - 2));
                inner.chunks(length).map(|chunk| [&[*first], chunk, &[*last]].concat()).collect()
            }
            tokens => vec![tokens.to_vec()],
        })
    }

    fn add_batch(&self, batch: &[Window], sums: &mut [Vec<f32>]) {
        let hidden = self.bert.forward(&batch.iter().map(|window| &window.tokens[..]).collect::<Vec<_>>());
        let mut rows = hidden.chunks_exact(self.bert.width);
        for window in batch {
            let mut rows = rows.by_ref().take(window.tokens.len());
            let mut pooled = rows.next().expect("a window has its special tokens").to_vec();
            for row in rows {
                match self.config.pooling {
                    Pooling::First => {}
                    Pooling::Mean => add(&mut pooled, row),
                    Pooling::Max => pooled.iter_mut().zip(row).for_each(|(max, value)| *max = max.max(*value)),
                }
            }
            set_length(&mut pooled, window.tokens.len() as f32);
            add(&mut sums[window.sentence], &pooled);
        }
    }
}

/// How many of the first `windows` make a batch.
fn batch_length(windows: &[Window]) -> usize {
    let mut tokens = 0;
    let is_full = |window: &Window| {
        tokens += window.tokens.len();
        tokens >= BATCH_TOKENS
    };
    windows.iter().position(is_full).map_or(windows.len(), |last| last + 1)
}
