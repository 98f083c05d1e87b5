//! The BERT encoder (Devlin et al., 2019).
//!
//! The tokens of all sequences of a batch are the rows of one matrix, without padding. Only attention looks across
//! rows, and it is computed for each sequence alone.

use std::path::Path;

use rten_simd::{SimdOp, SimdUnaryOp};

use super::attention::Attention;
use super::gelu::Gelu;
use super::linear::{Linear, QuantisedRows};
use super::weights::{Tensor, Weights};
use crate::Error;
use crate::config::Network;
use crate::kernels::{add, sum, vectorised};

pub(crate) struct Bert {
    /// The length of a token's vector.
    pub width: usize,
    heads: usize,
    weights: Weights,
    words: Tensor,
    positions: Vec<f32>,
    token_types: Vec<f32>,
    input_norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    /// The three projections side by side, so that they take one product.
    query_key_value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

impl Bert {
    pub fn load(network: &Network, path: &Path) -> Result<Self, Error> {
        let file = Weights::open(path)?;
        let weights = &file;
        let (width, inner) = (network.hidden_size.get(), network.intermediate_size.get());
        let table = |name: &str, rows| weights.get(&format!("embeddings.{name}_embeddings.weight"), &[rows, width]);
        let norm = |name: &str| LayerNorm::load(weights, name, network);
        let layer = |index| {
            let name = |part: &str| format!("encoder.layer.{index}.{part}");
            let projections = ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
            Ok(Layer {
                query_key_value: Linear::load(weights, &projections, width, width)?,
                attention_output: Linear::load(weights, &[name("attention.output.dense")], width, width)?,
                attention_norm: norm(&name("attention.output"))?,
                intermediate: Linear::load(weights, &[name("intermediate.dense")], width, inner)?,
                output: Linear::load(weights, &[name("output.dense")], inner, width)?,
                output_norm: norm(&name("output"))?,
            })
        };
        Ok(Self {
            width,
            heads: network.num_attention_heads.get(),
            words: weights.find("embeddings.word_embeddings.weight", &[network.vocab_size, width])?,
            positions: table("position", network.max_position_embeddings)?,
            token_types: table("token_type", network.type_vocab_size.get())?,
            input_norm: norm("embeddings")?,
            layers: (0..network.num_hidden_layers).map(layer).collect::<Result<_, Error>>()?,
            weights: file,
        })
    }

    /// The last layer's vectors of all tokens of `sequences`, in order.
    pub fn forward(&self, sequences: &[&[u32]]) -> Result<Vec<f32>, Error> {
        let (width, heads) = (self.width, self.heads);
        let mut hidden = self.input(sequences)?;
        let (mut projected, mut context) = (Vec::with_capacity(3 * hidden.len()), Vec::new());
        // Each linear layer reads one of these, and what follows from its outputs is written to the other.
        let (mut states, mut inner) = (QuantisedRows::default(), QuantisedRows::default());
        hidden.chunks_exact(width).for_each(|row| states.push(row));
        for layer in &self.layers {
            projected.clear();
            layer.query_key_value.apply(&states, |_, row| projected.extend_from_slice(row));
            inner.clear();
            let mut rest = &projected[..];
            for sequence in sequences {
                let projected = rest.split_off(..3 * sequence.len() * width).expect("each token has a row");
                context.resize(sequence.len() * width, 0.0);
                Attention { projected, context: &mut context, width, heads }.dispatch();
                context.chunks_exact(width).for_each(|row| inner.push(row));
            }
            states.clear();
            layer.attention_output.apply(&inner, |token, row| {
                states.push(layer.attention_norm.add_and_apply(&mut hidden[token * width..][..width], row));
            });
            inner.clear();
            layer.intermediate.apply(&states, |_, row| {
                Gelu.map_mut(row);
                inner.push(row);
            });
            states.clear();
            layer.output.apply(&inner, |token, row| {
                states.push(layer.output_norm.add_and_apply(&mut hidden[token * width..][..width], row));
            });
        }
        Ok(hidden)
    }

    fn input(&self, sequences: &[&[u32]]) -> Result<Vec<f32>, Error> {
        let mut hidden = Vec::new();
        for sequence in sequences {
            for (&token, position) in sequence.iter().zip(self.positions.chunks_exact(self.width)) {
                let mut row = self.weights.read(&self.words, token as usize * self.width, self.width)?;
                add(&mut row, &self.token_types[..self.width]);
                hidden.extend_from_slice(self.input_norm.add_and_apply(&mut row, position));
            }
        }
        Ok(hidden)
    }
}

struct LayerNorm {
    weight: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    fn load(weights: &Weights, name: &str, network: &Network) -> Result<Self, Error> {
        let get = |part: &str| weights.get(&format!("{name}.LayerNorm.{part}"), &[network.hidden_size.get()]);
        Ok(Self { weight: get("weight")?, bias: get("bias")?, epsilon: network.layer_norm_eps })
    }

    /// Adds `update` to `row`, and normalises it.
    fn add_and_apply<'a>(&self, row: &'a mut [f32], update: &[f32]) -> &'a [f32] {
        vectorised(
            #[inline(always)]
            move || {
                add(row, update);
                let mean = sum(row, |value| value) / row.len() as f32;
                let variance = sum(row, |value| (value - mean) * (value - mean)) / row.len() as f32;
                let scale = (variance + self.epsilon).sqrt().recip();
                for ((value, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias) {
                    *value = (*value - mean) * scale * weight + bias;
                }
                &*row
            },
        )
    }
}
