//! The `Dense` module of sentence-transformers: one more layer after the pooling, as LaBSE has.

use std::path::Path;

use super::weights::Weights;
use crate::Error;
use crate::config::DenseShape;
use crate::kernels::dot;

/// It runs once for a sentence, so it keeps its 32 bits.
pub(crate) struct Dense {
    weight: Vec<f32>,
    bias: Vec<f32>,
    has_tanh: bool,
}

impl Dense {
    pub fn load(shape: &DenseShape, path: &Path) -> Result<Self, Error> {
        let weights = Weights::open(path)?;
        Ok(Self {
            weight: weights.get("linear.weight", &[shape.outputs, shape.inputs])?,
            bias: if shape.has_bias { weights.get("linear.bias", &[shape.outputs])? } else { vec![0.0; shape.outputs] },
            has_tanh: shape.has_tanh,
        })
    }

    pub fn apply(&self, input: &[f32]) -> Vec<f32> {
        let outputs = self.weight.chunks_exact(input.len()).zip(&self.bias).map(|(row, bias)| dot(row, input) + bias);
        // The system's own tanh differs between machines.
        outputs.map(|output| if self.has_tanh { libm::tanhf(output) } else { output }).collect()
    }
}
