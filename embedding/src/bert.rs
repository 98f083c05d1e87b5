//! The BERT encoder (Devlin et al., 2019).
//!
//! The tokens of all sequences of a batch are the rows of one matrix, without padding. Only attention looks across
//! rows, and it is computed for each sequence alone.

use rten_gemm::{BiasVector, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_simd::SimdUnaryOp;
use rten_tensor::Matrix;

use crate::Error;
use crate::config::Network;
use crate::kernels::{add, softmax, sum};
use crate::weights::Weights;

pub(crate) struct Bert {
    /// The length of a token's vector.
    pub width: usize,
    heads: usize,
    words: Vec<f32>,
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
    pub fn load(network: &Network, weights: &Weights) -> Result<Self, Error> {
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
            words: table("word", network.vocab_size)?,
            positions: table("position", network.max_position_embeddings)?,
            token_types: table("token_type", network.type_vocab_size.get())?,
            input_norm: norm("embeddings")?,
            layers: (0..network.num_hidden_layers).map(layer).collect::<Result<_, Error>>()?,
        })
    }

    /// The last layer's vectors of all tokens of `sequences`, in order.
    pub fn forward(&self, sequences: &[&[u32]]) -> Vec<f32> {
        let gemm = GemmExecutor::new();
        let mut hidden = self.input(sequences);
        let mut context = vec![0.0; hidden.len()];
        let (mut projected, mut inner) = (Vec::new(), Vec::new());
        for layer in &self.layers {
            layer.query_key_value.apply(&gemm, &hidden, &mut projected);
            let mut start = 0;
            for sequence in sequences {
                let end = start + sequence.len() * self.width;
                self.attend(&gemm, &projected[3 * start..3 * end], &mut context[start..end]);
                start = end;
            }
            layer.attention_output.add_to(&gemm, &context, &mut hidden);
            layer.attention_norm.apply(&mut hidden);
            layer.intermediate.apply(&gemm, &hidden, &mut inner);
            rten_vecmath::Gelu {}.map_mut(&mut inner);
            layer.output.add_to(&gemm, &inner, &mut hidden);
            layer.output_norm.apply(&mut hidden);
        }
        hidden
    }

    fn input(&self, sequences: &[&[u32]]) -> Vec<f32> {
        let mut hidden = Vec::new();
        for sequence in sequences {
            for (&token, position) in sequence.iter().zip(self.positions.chunks_exact(self.width)) {
                let start = hidden.len();
                hidden.extend_from_slice(&self.words[token as usize * self.width..][..self.width]);
                add(&mut hidden[start..], &self.token_types[..self.width]);
                add(&mut hidden[start..], position);
            }
        }
        self.input_norm.apply(&mut hidden);
        hidden
    }

    /// Self-attention within one sequence. Each row of `projected` holds a token's queries, keys and values.
    fn attend(&self, gemm: &GemmExecutor, projected: &[f32], context: &mut [f32]) {
        let (tokens, size) = (context.len() / self.width, self.width / self.heads);
        let projected = Matrix::from_data([tokens, 3 * self.width], projected);
        let (mut scores, mut mixed) = (vec![0.0; tokens * tokens], vec![0.0; tokens * size]);
        for head in (0..self.width).step_by(size) {
            let [queries, keys, values] =
                [0, 1, 2].map(|part| part * self.width + head).map(|at| projected.slice((.., at..at + size)));
            let scaled = GemmOptions { alpha: (size as f32).sqrt().recip(), ..GemmOptions::default() };
            gemm.gemm(&mut scores, GemmInputA::Unpacked(queries), GemmInputB::Unpacked(keys.transposed()), scaled)
                .expect("the shapes agree");
            softmax(&mut scores, tokens);
            let attention = GemmInputA::Unpacked(Matrix::from_data([tokens, tokens], &scores[..]));
            gemm.gemm(&mut mixed, attention, GemmInputB::Unpacked(values), GemmOptions::default())
                .expect("the shapes agree");
            for (row, mixed) in context.chunks_exact_mut(self.width).zip(mixed.chunks_exact(size)) {
                row[head..head + size].copy_from_slice(mixed);
            }
        }
    }
}

struct Linear {
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Joins the layers `names`, each of which maps `inputs` values to `outputs`.
    fn load(weights: &Weights, names: &[String], inputs: usize, outputs: usize) -> Result<Self, Error> {
        let (mut weight, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weight.extend(weights.get(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(weights.get(&format!("{name}.bias"), &[outputs])?);
        }
        let weight = Matrix::from_data([bias.len(), inputs], &weight[..]);
        Ok(Self { weight: GemmExecutor::<f32>::new().prepack_b(weight.transposed()), bias })
    }

    fn apply(&self, gemm: &GemmExecutor, input: &[f32], output: &mut Vec<f32>) {
        output.resize(input.len() / self.weight.rows() * self.bias.len(), 0.0);
        self.multiply(gemm, input, 0.0, output);
    }

    /// Adds the layer's output to `residual`.
    fn add_to(&self, gemm: &GemmExecutor, input: &[f32], residual: &mut [f32]) {
        self.multiply(gemm, input, 1.0, residual);
    }

    fn multiply(&self, gemm: &GemmExecutor, input: &[f32], beta: f32, output: &mut [f32]) {
        let input = Matrix::from_data([input.len() / self.weight.rows(), self.weight.rows()], input);
        let options = GemmOptions { beta, bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
        gemm.gemm(output, GemmInputA::Unpacked(input), GemmInputB::Packed(&self.weight), options)
            .expect("the shapes agree");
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

    fn apply(&self, rows: &mut [f32]) {
        let width = self.weight.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = sum(row, |value| value) / width as f32;
            let variance = sum(row, |value| (value - mean) * (value - mean)) / width as f32;
            let scale = (variance + self.epsilon).sqrt().recip();
            for ((value, weight), bias) in row.iter_mut().zip(&self.weight).zip(&self.bias) {
                *value = (*value - mean) * scale * weight + bias;
            }
        }
    }
}
