//! Eight numbers that move in step. Plain arrays, which the compiler turns into whatever vectors the caller enables.
//!
//! Every operation is exact or correctly rounded by IEEE 754, so every instruction set gives the same bits.

use std::ops::{Add, BitXor, Div, Mul, Sub};

pub(super) const LANES: usize = 8;

/// Counts, topics, or masks: -1 for true and 0 for false.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Ints(pub [i32; LANES]);

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Floats(pub [f32; LANES]);

macro_rules! each_lane {
    ($output:ident, |$lane:ident| $value:expr) => {{
        let mut output = $output::default();
        for $lane in 0..LANES {
            output.0[$lane] = $value;
        }
        output
    }};
}

macro_rules! operator {
    ($vector:ident, $operator:ident, $method:ident, $scalar:ident) => {
        impl $operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                each_lane!($vector, |lane| self.0[lane].$scalar(other.0[lane]))
            }
        }
    };
}

operator!(Ints, Add, add, wrapping_add);
operator!(Ints, Sub, sub, wrapping_sub);
operator!(Ints, BitXor, bitxor, bitxor);
operator!(Floats, Add, add, add);
operator!(Floats, Mul, mul, mul);
operator!(Floats, Div, div, div);

impl Ints {
    #[inline(always)]
    pub fn splat(value: i32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Self {
        each_lane!(Ints, |lane| -i32::from(self.0[lane] == other.0[lane]))
    }

    #[inline(always)]
    pub fn shift_left(self, bits: u32) -> Self {
        each_lane!(Ints, |lane| self.0[lane] << bits)
    }

    /// Shifts zeros in.
    #[inline(always)]
    pub fn shift_right(self, bits: u32) -> Self {
        each_lane!(Ints, |lane| (self.0[lane].cast_unsigned() >> bits).cast_signed())
    }

    #[inline(always)]
    pub fn to_floats(self) -> Floats {
        each_lane!(Floats, |lane| self.0[lane] as f32)
    }
}

impl Floats {
    #[inline(always)]
    pub fn splat(value: f32) -> Self {
        Self([value; LANES])
    }

    /// For numbers that are not negative. Their bits order as integers do, and those compare sooner.
    #[inline(always)]
    pub fn exceeds(self, other: Self) -> Ints {
        each_lane!(Ints, |lane| -i32::from(
            self.0[lane].to_bits().cast_signed() > other.0[lane].to_bits().cast_signed()
        ))
    }
}
