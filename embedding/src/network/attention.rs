//! Self-attention within one sequence, in 32-bit floats.
//!
//! Its matrices are too small for a general product, which would spend most of its time on packing them. Each lane of a
//! vector holds one query, so no sum crosses lanes, and the result does not depend on the vectors' width.

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};

use super::aligned::Aligned;

/// The floor keeps the exponentials clear of subnormal numbers, with which processors are slow.
const LEAST_EXPONENT: f32 = -60.0;

pub(super) struct Attention<'a> {
    /// Each row holds a token's queries, keys and values.
    pub projected: &'a [f32],
    /// It is given a row for each token.
    pub context: &'a mut [f32],
    pub width: usize,
    pub heads: usize,
}

impl SimdOp for Attention<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(mut self, isa: I) {
        let (lanes, tokens) = (isa.f32().len(), self.context.len() / self.width);
        for first in (0..tokens).step_by(2 * lanes) {
            // Eight sums at a time keep the processor busy, and two vectors of queries halve the loads for them.
            if tokens - first > lanes {
                self.attend::<I, 2, 4>(isa, first);
            } else {
                self.attend::<I, 1, 8>(isa, first);
            }
        }
    }
}

impl Attention<'_> {
    /// Computes the context of as many tokens as `VECTORS` vectors hold, from the token `first` on.
    #[inline(always)]
    fn attend<I: Isa, const VECTORS: usize, const TILE: usize>(&mut self, isa: I, first: usize) {
        let (ops, projected, width) = (isa.f32(), self.projected, self.width);
        let (block, size, stride) = (VECTORS * ops.len(), width / self.heads, 3 * width);
        let scale = ops.splat((size as f32).sqrt().recip());
        let [mut queries, mut mixed] = [(); 2].map(|()| vec![[ops.zero(); VECTORS]; size]);
        let mut scores = vec![[ops.zero(); VECTORS]; projected.len() / stride];
        let mut transposed = Aligned::new(vec![0.0; size * block]);
        for head in (0..width).step_by(size) {
            for (lane, row) in projected[first * stride..].chunks_exact(stride).take(block).enumerate() {
                transposed.chunks_exact_mut(block).zip(&row[head..]).for_each(|(column, &query)| column[lane] = query);
            }
            for (query, lanes) in queries.as_flattened_mut().iter_mut().zip(transposed.chunks_exact(ops.len())) {
                *query = ops.mul(ops.load(lanes), scale);
            }
            score::<I, VECTORS, TILE>(isa, &queries, &projected[width + head..], stride, &mut scores);
            let reciprocals = exponentiate(isa, &mut scores);
            mix::<I, VECTORS, TILE>(isa, &scores, &projected[2 * width + head..], stride, &mut mixed);
            for (index, lanes) in transposed.chunks_exact_mut(ops.len()).enumerate() {
                ops.store(ops.mul(mixed.as_flattened()[index], reciprocals[index % VECTORS]), lanes);
            }
            for (lane, row) in self.context[first * width..].chunks_exact_mut(width).take(block).enumerate() {
                row[head..]
                    .iter_mut()
                    .zip(transposed.chunks_exact(block))
                    .for_each(|(value, column)| *value = column[lane]);
            }
        }
    }
}

/// Multiplies the queries with each token's key.
#[inline(always)]
fn score<I: Isa, const VECTORS: usize, const TILE: usize>(
    isa: I,
    queries: &[[I::F32; VECTORS]],
    keys: &[f32],
    stride: usize,
    scores: &mut [[I::F32; VECTORS]],
) {
    let (size, last) = (queries.len(), scores.len() - 1);
    for (tile, scores) in scores.chunks_mut(TILE).enumerate() {
        let mut rows = [&keys[..size]; TILE];
        for (number, row) in rows.iter_mut().enumerate() {
            *row = &keys[(tile * TILE + number).min(last) * stride..][..size];
        }
        let mut sums = [[isa.f32().zero(); VECTORS]; TILE];
        for (index, query) in queries.iter().enumerate() {
            for (sum, row) in sums.iter_mut().zip(rows) {
                add_product(isa, sum, query, row[index]);
            }
        }
        match scores.first_chunk_mut() {
            Some(whole) => *whole = sums,
            None => scores.iter_mut().zip(sums).for_each(|(score, sum)| *score = sum),
        }
    }
}

/// Turns scores into the softmax's numerators, and gives the reciprocals of its denominators.
#[inline(always)]
fn exponentiate<I: Isa, const VECTORS: usize>(isa: I, scores: &mut [[I::F32; VECTORS]]) -> [I::F32; VECTORS] {
    let ops = isa.f32();
    let mut reciprocals = [ops.zero(); VECTORS];
    for (vector, reciprocal) in reciprocals.iter_mut().enumerate() {
        let (mut max, mut total) = (scores[0][vector], ops.zero());
        for score in &*scores {
            max = ops.max(max, score[vector]);
        }
        for score in &mut *scores {
            score[vector] =
                rten_vecmath::Exp {}.eval(isa, ops.max(ops.sub(score[vector], max), ops.splat(LEAST_EXPONENT)));
            total = ops.add(total, score[vector]);
        }
        *reciprocal = ops.div(ops.one(), total);
    }
    reciprocals
}

/// Sums the tokens' values with the given weights.
#[inline(always)]
fn mix<I: Isa, const VECTORS: usize, const TILE: usize>(
    isa: I,
    weights: &[[I::F32; VECTORS]],
    values: &[f32],
    stride: usize,
    mixed: &mut [[I::F32; VECTORS]],
) {
    let (tiles, rest) = mixed.as_chunks_mut::<TILE>();
    for (number, tile) in tiles.iter_mut().enumerate() {
        *tile = mix_columns(isa, weights, &values[number * TILE..], stride);
    }
    for (number, column) in rest.iter_mut().enumerate() {
        [*column] = mix_columns(isa, weights, &values[tiles.len() * TILE + number..], stride);
    }
}

#[inline(always)]
fn mix_columns<I: Isa, const VECTORS: usize, const COLUMNS: usize>(
    isa: I,
    weights: &[[I::F32; VECTORS]],
    values: &[f32],
    stride: usize,
) -> [[I::F32; VECTORS]; COLUMNS] {
    let mut sums = [[isa.f32().zero(); VECTORS]; COLUMNS];
    for (token, weight) in weights.iter().enumerate() {
        for (sum, &value) in sums.iter_mut().zip(&values[token * stride..][..COLUMNS]) {
            add_product(isa, sum, weight, value);
        }
    }
    sums
}

#[inline(always)]
fn add_product<I: Isa, const VECTORS: usize>(
    isa: I,
    sums: &mut [I::F32; VECTORS],
    vectors: &[I::F32; VECTORS],
    factor: f32,
) {
    for (sum, &vector) in sums.iter_mut().zip(vectors) {
        *sum = isa.f32().mul_add(vector, isa.f32().splat(factor), *sum);
    }
}
