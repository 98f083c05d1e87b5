//! The activation x Φ(x), where Φ is the normal distribution function.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};

/// Beyond this, Φ is taken for 0 or 1.
const LIMIT: f32 = 4.0;

/// A minimax fit of Φ(x) − ½ by the powers x, x³, … x¹⁵. It errs far less than 8 bits do, and needs no exponential.
const COEFFICIENTS: [f32; 8] = [
    3.9821944e-01,
    -6.511739e-02,
    9.068709e-03,
    -8.902178e-04,
    5.8411144e-05,
    -2.385783e-06,
    5.346397e-08,
    -4.8403914e-10,
];

pub(super) struct Gelu;

impl SimdUnaryOp<f32> for Gelu {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        let x = ops.max(x, ops.splat(-LIMIT));
        let clamped = ops.min(x, ops.splat(LIMIT));
        let (square, mut sum) = (ops.mul(clamped, clamped), ops.splat(COEFFICIENTS[7]));
        for &coefficient in COEFFICIENTS[..7].iter().rev() {
            sum = ops.mul_add(sum, square, ops.splat(coefficient));
        }
        ops.mul(x, ops.mul_add(sum, clamped, ops.splat(0.5)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fit_is_close_to_the_formula() {
        let inputs: Vec<f32> = (-2000..2000).map(|step| step as f32 / 100.0).collect();
        let mut outputs = inputs.clone();
        Gelu.map_mut(&mut outputs);
        for (x, found) in inputs.into_iter().zip(outputs) {
            assert!((found - x * (1.0 + libm::erff(x / 2f32.sqrt())) / 2.0).abs() < 3e-4, "{x} gives {found}");
        }
    }
}
