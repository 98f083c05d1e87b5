//! A linear layer in 8 bits. Each token's inputs and each output's weights have their own scale, so a token's result
//! does not depend on the other tokens of its batch.

use super::aligned::Aligned;
use super::integers::{IntegerMatrix, MAX_WEIGHT};
use super::weights::Weights;
use crate::Error;
use crate::kernels::{extremes, vectorised};

/// The rows that are multiplied at a time. Their sums stay in the processor's cache until they are used.
const BLOCK_ROWS: usize = 24;

/// Rows of floats as bytes: a value is `(byte - zero) * step`.
#[derive(Default)]
pub(crate) struct QuantisedRows {
    bytes: Vec<u8>,
    scales: Vec<RowScale>,
}

#[derive(Clone, Copy)]
struct RowScale {
    step: f32,
    zero: i32,
}

impl QuantisedRows {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.scales.clear();
    }

    pub fn push(&mut self, row: &[f32]) {
        let start = self.bytes.len();
        self.bytes.resize(start + row.len(), 0);
        let bytes = &mut self.bytes[start..];
        self.scales.push(vectorised(
            #[inline(always)]
            move || {
                let (min, max) = extremes(row);
                // One of the 255 steps is left for rounding, since zero is kept exact.
                let step = ((max - min) / 254.0).max(f32::MIN_POSITIVE);
                let (per_unit, zero) = (step.recip(), -round(min * step.recip()));
                for (byte, value) in bytes.iter_mut().zip(row) {
                    *byte = round(value * per_unit).wrapping_add(zero) as u8;
                }
                RowScale { step, zero }
            },
        ));
    }
}

/// Adding 1.5 × 2²³ leaves the nearest integer in the low bits. Unlike a cast, this is vectorised.
#[inline(always)]
fn round(value: f32) -> i32 {
    const SHIFT: f32 = 12_582_912.0;
    (value + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()) as i32
}

pub(crate) struct Linear {
    matrix: IntegerMatrix,
    inputs: usize,
    /// For each output: the value of one unit of its weights, their sum, and its bias.
    steps: Aligned<f32>,
    weight_sums: Aligned<i32>,
    bias: Aligned<f32>,
}

impl Linear {
    /// `weights` has a row for each value of `bias`.
    pub fn new(weights: &[f32], bias: Vec<f32>) -> Self {
        let inputs = weights.len() / bias.len();
        let (mut integers, mut steps) = (Vec::with_capacity(weights.len()), Vec::new());
        for row in weights.chunks_exact(inputs) {
            let (min, max) = extremes(row);
            let step = (max.max(-min) / MAX_WEIGHT).max(f32::MIN_POSITIVE);
            integers.extend(row.iter().map(|weight| round(weight * step.recip()) as i8));
            steps.push(step);
        }
        let weight_sums = integers.chunks_exact(inputs).map(|row| row.iter().copied().map(i32::from).sum()).collect();
        Self {
            matrix: IntegerMatrix::new(&integers, inputs),
            inputs,
            steps: Aligned::new(steps),
            weight_sums: Aligned::new(weight_sums),
            bias: Aligned::new(bias),
        }
    }

    /// Joins the layers `names`, each of which maps `inputs` values to `outputs`.
    pub(super) fn load(weights: &Weights, names: &[String], inputs: usize, outputs: usize) -> Result<Self, Error> {
        let (mut weight, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weight.append(&mut weights.get(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.append(&mut weights.get(&format!("{name}.bias"), &[outputs])?);
        }
        Ok(Self::new(&weight, bias))
    }

    /// Hands the number and the outputs of each row to `consume`, in order.
    pub fn apply(&self, rows: &QuantisedRows, mut consume: impl FnMut(usize, &mut [f32])) {
        let mut outputs = Aligned::new(vec![0.0; self.bias.len()]);
        let mut sums = Aligned::new(vec![0; BLOCK_ROWS.min(rows.scales.len()) * outputs.len()]);
        let blocks = rows.bytes.chunks(BLOCK_ROWS * self.inputs).zip(rows.scales.chunks(BLOCK_ROWS));
        for (block, (bytes, scales)) in blocks.enumerate() {
            let sums = &mut sums[..scales.len() * outputs.len()];
            self.matrix.multiply(bytes, sums);
            for (row, (sums, &scale)) in sums.chunks_exact(outputs.len()).zip(scales).enumerate() {
                self.dequantise(sums, scale, &mut outputs);
                consume(block * BLOCK_ROWS + row, &mut outputs);
            }
        }
    }

    fn dequantise(&self, sums: &[i32], RowScale { step, zero }: RowScale, outputs: &mut [f32]) {
        vectorised(
            #[inline(always)]
            move || {
                let columns = self.weight_sums.iter().zip(&*self.steps).zip(&*self.bias);
                for ((output, sum), ((weight_sum, weight_step), bias)) in outputs.iter_mut().zip(sums).zip(columns) {
                    *output = (sum - zero * weight_sum) as f32 * (step * weight_step) + bias;
                }
            },
        );
    }
}
