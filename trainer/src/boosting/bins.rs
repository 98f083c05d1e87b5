//! Replaces each feature's values by the numbers of their quantiles, among which the trees choose their splits.

/// The most bins of one feature.
pub const BINS: usize = 64;
/// The quantiles are estimated from about this many rows.
const SAMPLE: usize = 20_000;

/// One feature of all rows.
pub struct BinnedFeature {
    /// A value is in the bin whose number is that of the thresholds below it.
    pub thresholds: Vec<f32>,
    pub bins: Vec<u8>,
}

/// The columns of rows that have `width` values each.
pub fn columns(values: &[f32], width: usize) -> Vec<BinnedFeature> {
    let rows = || values.chunks_exact(width);
    let column = |feature: usize| {
        let mut sample: Vec<f32> = rows().step_by(rows().len() / SAMPLE + 1).map(|row| row[feature]).collect();
        sample.sort_by(f32::total_cmp);
        BinnedFeature { thresholds: thresholds(&sample), bins: Vec::with_capacity(rows().len()) }
    };
    let mut columns: Vec<BinnedFeature> = (0..width).map(column).collect();
    // A block of rows stays in the cache while each of its columns is read.
    for block in values.chunks(256 * width) {
        for (feature, BinnedFeature { thresholds, bins }) in columns.iter_mut().enumerate() {
            let bin = |row: &[f32]| thresholds.partition_point(|&threshold| threshold < row[feature]) as u8;
            bins.extend(block.chunks_exact(width).map(bin));
        }
    }
    columns
}

/// Fills each bin with an equal share of the values that are left, so that one frequent value wastes no bins.
fn thresholds(mut sorted: &[f32]) -> Vec<f32> {
    let mut thresholds = Vec::new();
    while !sorted.is_empty() {
        let last = sorted[(sorted.len() - 1) / (BINS - thresholds.len())];
        let first_equal = sorted.partition_point(|&value| value < last);
        let end = sorted.partition_point(|&value| value <= last);
        // A frequent value gets a bin of its own.
        let end =
            if first_equal > 0 && end > 2 * first_equal && thresholds.len() + 2 < BINS { first_equal } else { end };
        thresholds.extend((end < sorted.len()).then(|| sorted[end - 1]));
        sorted = &sorted[end..];
    }
    thresholds
}
