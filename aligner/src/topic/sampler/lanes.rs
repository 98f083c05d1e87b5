//! Eight numbers that move in step: the few operations that the sweep needs, and their portable form.
//!
//! Every operation is exact or correctly rounded by IEEE 754, so every implementation gives the same bits.

use std::array::from_fn;

pub(super) const LANES: usize = 8;

/// Counts, topics, or masks: -1 for true and 0 for false.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Ints(pub [i32; LANES]);

#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Floats(pub [f32; LANES]);

/// One way to compute lane by lane. Integers wrap, and a right shift brings in zeros.
pub(super) trait Lanes: Copy {
    fn add(self, a: Ints, b: Ints) -> Ints;
    fn sub(self, a: Ints, b: Ints) -> Ints;
    fn xor(self, a: Ints, b: Ints) -> Ints;
    fn equal(self, a: Ints, b: Ints) -> Ints;
    fn shift_left<const BITS: i32>(self, a: Ints) -> Ints;
    fn shift_right<const BITS: i32>(self, a: Ints) -> Ints;
    fn to_floats(self, a: Ints) -> Floats;
    fn float_add(self, a: Floats, b: Floats) -> Floats;
    fn float_mul(self, a: Floats, b: Floats) -> Floats;
    fn float_div(self, a: Floats, b: Floats) -> Floats;
    /// Only for numbers that are not negative.
    fn float_greater(self, a: Floats, b: Floats) -> Ints;
}

#[derive(Clone, Copy)]
pub(super) struct Portable;

macro_rules! by_lane {
    ($($name:ident $(<$bits:ident>)? ($($argument:ident),+: $input:ty) -> $output:ident = $value:expr;)+) => {$(
        #[inline(always)]
        fn $name $(<const $bits: i32>)? (self, $($argument: $input),+) -> $output {
            $output(from_fn(|lane| {
                $(let $argument = $argument.0[lane];)+
                $value
            }))
        }
    )+};
}

impl Lanes for Portable {
    by_lane! {
        add(a, b: Ints) -> Ints = a.wrapping_add(b);
        sub(a, b: Ints) -> Ints = a.wrapping_sub(b);
        xor(a, b: Ints) -> Ints = a ^ b;
        equal(a, b: Ints) -> Ints = -i32::from(a == b);
        shift_left<BITS>(a: Ints) -> Ints = a << BITS;
        shift_right<BITS>(a: Ints) -> Ints = (a.cast_unsigned() >> BITS).cast_signed();
        to_floats(a: Ints) -> Floats = a as f32;
        float_add(a, b: Floats) -> Floats = a + b;
        float_mul(a, b: Floats) -> Floats = a * b;
        float_div(a, b: Floats) -> Floats = a / b;
        float_greater(a, b: Floats) -> Ints = -i32::from(a > b);
    }
}
