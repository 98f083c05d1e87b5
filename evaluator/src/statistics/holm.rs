//! Holm's correction for testing many differences at once.

/// The adjusted p-values, in the order given.
pub(super) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    order.sort_by(|&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest = 0.0_f64;
    for (rank, test) in order.into_iter().enumerate() {
        highest = highest.max(p_values[test] * (p_values.len() - rank) as f64);
        adjusted[test] = highest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    #[test]
    fn adjusted_values_step_down_never_fall_and_stop_at_one() {
        assert_eq!(super::holm(&[0.15625, 0.03125, 0.75, 0.125, 0.625]), [0.5, 0.15625, 1.0, 0.5, 1.0]);
    }
}
