//! The kernel on x86-64's vector units. All of the crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::mem::transmute;

use super::batch::Batch;
use super::kernel::{self, Kernel};
use super::lanes::{Floats, Ints, Lanes};

/// The vector kernels that this processor can run, the slowest first.
pub(super) fn available() -> impl Iterator<Item = Kernel> {
    let has_avx2 = is_x86_feature_detected!("avx2");
    let has_avx512 = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vl");
    // SAFETY: the two functions are safe code, and each is handed out only where its features were detected.
    let avx2 = has_avx2.then_some(Kernel { sweep: |batch| unsafe { sweep_avx2(batch) } });
    let avx512 = has_avx512.then_some(Kernel { sweep: |batch| unsafe { sweep_avx512(batch) } });
    avx2.into_iter().chain(avx512)
}

#[target_feature(enable = "avx2")]
fn sweep_avx2(batch: &mut Batch) {
    kernel::sweep(Avx2, batch);
}

/// The same eight lanes. AVX-512 has twice the registers, which the unrolled sweep needs to hold its topics.
#[target_feature(enable = "avx512f,avx512vl")]
fn sweep_avx512(batch: &mut Batch) {
    kernel::sweep(Avx2, batch);
}

/// Only the two functions above make one, so having one proves that the processor has AVX2.
#[derive(Clone, Copy)]
struct Avx2;

macro_rules! by_intrinsic {
    ($($name:ident $(<$bits:ident>)? ($($argument:ident),+: $input:ty) -> $output:ty = $intrinsic:expr;)+) => {$(
        #[inline(always)]
        #[allow(clippy::missing_transmute_annotations)]
        fn $name $(<const $bits: i32>)? (self, $($argument: $input),+) -> $output {
            // SAFETY: `self` proves AVX2. All of these types are 32 bytes, of which any pattern is valid.
            unsafe { transmute($intrinsic($(transmute($argument)),+)) }
        }
    )+};
}

impl Lanes for Avx2 {
    by_intrinsic! {
        add(a, b: Ints) -> Ints = _mm256_add_epi32;
        sub(a, b: Ints) -> Ints = _mm256_sub_epi32;
        xor(a, b: Ints) -> Ints = _mm256_xor_si256;
        equal(a, b: Ints) -> Ints = _mm256_cmpeq_epi32;
        shift_left<BITS>(a: Ints) -> Ints = _mm256_slli_epi32::<BITS>;
        shift_right<BITS>(a: Ints) -> Ints = _mm256_srli_epi32::<BITS>;
        to_floats(a: Ints) -> Floats = _mm256_cvtepi32_ps;
        float_add(a, b: Floats) -> Floats = _mm256_add_ps;
        float_mul(a, b: Floats) -> Floats = _mm256_mul_ps;
        float_div(a, b: Floats) -> Floats = _mm256_div_ps;
        // Floats that are not negative order as their bits do, and integers compare sooner.
        float_greater(a, b: Floats) -> Ints = _mm256_cmpgt_epi32;
    }
}
