//! Self-attention within one sequence, in 32-bit floats.
//!
//! Its matrices are too small for a general product, which would spend most of its time on packing them. Each lane of a
//! vector holds one query, so no sum crosses lanes, and the result does not depend on the vectors' width.

use rten_simd::ops::{BitOps, FloatOps, NumOps};
use rten_simd::{Isa, SimdOp, SimdUnaryOp};

/// The sums that are computed side by side, so that none waits for the one before it.
const TILE: usize = 8;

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
    fn eval<I: Isa>(self, isa: I) {
        let (ops, Self { projected, context, width, heads }) = (isa.f32(), self);
        let (lanes, tokens, size, stride) = (ops.len(), context.len() / width, width / heads, 3 * width);
        let scale = ops.splat((size as f32).sqrt().recip());
        let mut transposed = vec![0.0; width * lanes];
        let [mut queries, mut mixed] = [(); 2].map(|()| vec![ops.zero(); size]);
        let mut scores = vec![ops.zero(); tokens];
        for (rows, context) in projected.chunks(lanes * stride).zip(context.chunks_mut(lanes * width)) {
            for (lane, row) in rows.chunks_exact(stride).enumerate() {
                transposed.chunks_exact_mut(lanes).zip(row).for_each(|(column, &query)| column[lane] = query);
            }
            for (head, columns) in transposed.chunks_exact_mut(size * lanes).enumerate() {
                for (query, column) in queries.iter_mut().zip(columns.chunks_exact(lanes)) {
                    *query = ops.mul(ops.load(column), scale);
                }
                score(isa, &queries, &projected[width + head * size..], stride, &mut scores);
                let reciprocal = exponentiate(isa, &mut scores);
                mix(isa, &scores, &projected[2 * width + head * size..], stride, &mut mixed);
                for (&mixed, column) in mixed.iter().zip(columns.chunks_exact_mut(lanes)) {
                    ops.store(ops.mul(mixed, reciprocal), column);
                }
            }
            for (lane, row) in context.chunks_exact_mut(width).enumerate() {
                row.iter_mut().zip(transposed.chunks_exact(lanes)).for_each(|(value, column)| *value = column[lane]);
            }
        }
    }
}

/// Multiplies the queries with each token's key.
#[inline(always)]
fn score<I: Isa>(isa: I, queries: &[I::F32], keys: &[f32], stride: usize, scores: &mut [I::F32]) {
    let (ops, size, last) = (isa.f32(), queries.len(), scores.len() - 1);
    for (tile, scores) in scores.chunks_mut(TILE).enumerate() {
        let mut rows = [&keys[..size]; TILE];
        for (number, row) in rows.iter_mut().enumerate() {
            *row = &keys[(tile * TILE + number).min(last) * stride..][..size];
        }
        let mut sums = [ops.zero(); TILE];
        for (index, &query) in queries.iter().enumerate() {
            for (sum, row) in sums.iter_mut().zip(rows) {
                *sum = ops.mul_add(query, ops.splat(row[index]), *sum);
            }
        }
        match scores.first_chunk_mut() {
            Some(whole) => *whole = sums,
            None => scores.iter_mut().zip(sums).for_each(|(score, sum)| *score = sum),
        }
    }
}

/// Turns scores into the softmax's numerators, and gives the reciprocal of its denominator.
#[inline(always)]
fn exponentiate<I: Isa>(isa: I, scores: &mut [I::F32]) -> I::F32 {
    let ops = isa.f32();
    let (mut max, mut total) = (scores[0], ops.zero());
    for &score in &*scores {
        max = ops.max(max, score);
    }
    for score in scores {
        *score = rten_vecmath::Exp {}.eval(isa, ops.max(ops.sub(*score, max), ops.splat(LEAST_EXPONENT)));
        total = ops.add(total, *score);
    }
    ops.div(ops.one(), total)
}

/// Sums the tokens' values with the given weights.
#[inline(always)]
fn mix<I: Isa>(isa: I, weights: &[I::F32], values: &[f32], stride: usize, mixed: &mut [I::F32]) {
    let (tiles, rest) = mixed.as_chunks_mut::<TILE>();
    for (number, tile) in tiles.iter_mut().enumerate() {
        *tile = mix_columns(isa, weights, &values[number * TILE..], stride);
    }
    for (number, column) in rest.iter_mut().enumerate() {
        [*column] = mix_columns(isa, weights, &values[tiles.len() * TILE + number..], stride);
    }
}

#[inline(always)]
fn mix_columns<I: Isa, const N: usize>(isa: I, weights: &[I::F32], values: &[f32], stride: usize) -> [I::F32; N] {
    let ops = isa.f32();
    let mut sums = [ops.zero(); N];
    for (token, &weight) in weights.iter().enumerate() {
        for (sum, &value) in sums.iter_mut().zip(&values[token * stride..][..N]) {
            *sum = ops.mul_add(weight, ops.splat(value), *sum);
        }
    }
    sums
}
