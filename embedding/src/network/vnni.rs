//! The integer product on processors with AVX-512 VNNI.

#![allow(unsafe_code, reason = "Rust has no safe way to choose these instructions at run time")]

use std::arch::x86_64::*;

/// A tile of 6 rows and 4 vectors keeps 24 sums in the processor's 32 registers.
const TILE_ROWS: usize = 6;
const TILE_VECTORS: usize = 4;
const LANES: usize = 16;
const PANEL_OUTPUTS: usize = TILE_VECTORS * LANES;
/// One instruction multiplies and adds this many inputs in each lane.
const GROUP: usize = 4;

/// The weights of one group of inputs for the outputs of one panel.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct PanelWeights([[i8; GROUP]; PANEL_OUTPUTS]);

/// Weights in the order in which the kernel reads them. A value exists only if the processor has the instructions.
pub(super) struct Panels {
    groups: Vec<PanelWeights>,
    inputs: usize,
    outputs: usize,
}

impl Panels {
    /// Gives `None` if the processor or the matrix's shape does not suit the kernel.
    pub fn new(weights: &[i8], inputs: usize) -> Option<Self> {
        let outputs = weights.len() / inputs;
        let is_supported = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni");
        if !is_supported || !inputs.is_multiple_of(GROUP) {
            return None;
        }
        let depth = inputs / GROUP;
        // The last panel is filled up with zeros.
        let panels = weights.as_chunks::<GROUP>().0.chunks(PANEL_OUTPUTS * depth);
        let groups = panels.flat_map(|panel| {
            (0..depth).map(move |group| {
                PanelWeights(std::array::from_fn(|output| {
                    panel.get(output * depth + group).copied().unwrap_or_default()
                }))
            })
        });
        Some(Self { groups: groups.collect(), inputs, outputs })
    }

    pub fn multiply(&self, bytes: &[u8], sums: &mut [i32]) {
        // SAFETY: `new` has checked that the processor has these features.
        unsafe { self.multiply_with_vnni(bytes, sums) }
    }

    #[target_feature(enable = "avx512f,avx512vnni")]
    fn multiply_with_vnni(&self, bytes: &[u8], sums: &mut [i32]) {
        for (number, panel) in self.groups.chunks_exact(self.inputs / GROUP).enumerate() {
            for (bytes, sums) in bytes.chunks(TILE_ROWS * self.inputs).zip(sums.chunks_mut(TILE_ROWS * self.outputs)) {
                for (row, tile_row) in sums.chunks_exact_mut(self.outputs).zip(tile(bytes, panel)) {
                    // SAFETY: Both types have the same size, and any bits are a valid integer.
                    let tile_row: [i32; PANEL_OUTPUTS] = unsafe { std::mem::transmute(tile_row) };
                    match row.as_chunks_mut() {
                        (whole, _) if number < whole.len() => whole[number] = tile_row,
                        (_, rest) => rest.copy_from_slice(&tile_row[..rest.len()]),
                    }
                }
            }
        }
    }
}

/// The sums of up to `TILE_ROWS` rows for one panel. The last row stands in for any that are missing.
#[inline]
#[target_feature(enable = "avx512f,avx512vnni")]
fn tile(bytes: &[u8], panel: &[PanelWeights]) -> [[__m512i; TILE_VECTORS]; TILE_ROWS] {
    let (groups, depth) = (bytes.as_chunks::<GROUP>().0, panel.len());
    let mut rows = [&groups[..depth]; TILE_ROWS];
    for (number, row) in rows.iter_mut().enumerate() {
        *row = &groups[(number * depth).min(groups.len() - depth)..][..depth];
    }
    let mut sums = [[_mm512_setzero_si512(); TILE_VECTORS]; TILE_ROWS];
    for group in 0..depth {
        // A prefetch cannot fault, wherever it points.
        _mm_prefetch::<_MM_HINT_T1>(panel.as_ptr().wrapping_add(depth + group).cast());
        // SAFETY: Both types have the same size, and any bits are a valid vector.
        let weights: [__m512i; TILE_VECTORS] = unsafe { std::mem::transmute(panel[group]) };
        for row in 0..TILE_ROWS {
            let inputs = _mm512_set1_epi32(i32::from_ne_bytes(rows[row][group]));
            for vector in 0..TILE_VECTORS {
                sums[row][vector] = _mm512_dpbusd_epi32(sums[row][vector], inputs, weights[vector]);
            }
        }
    }
    sums
}
