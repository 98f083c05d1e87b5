//! Finds out early that an outside detector works on no pair at all, before it has been started for each.

/// After this many leases have failed without any result, single pairs are tried instead of further batches.
const FAILED_LEASES: usize = 2;
/// When this many single pairs have failed too, the rest are not tried.
const FAILED_PAIRS: usize = 12;

/// The record of a detector that has not given a result yet.
#[derive(Default)]
pub(super) struct Probation {
    failed_leases: usize,
    failed_pairs: usize,
    tried_pairs: usize,
    last_error: String,
}

impl Probation {
    pub fn on_failed_lease(&mut self) {
        self.failed_leases += 1;
    }

    pub fn on_set_aside(&mut self, error: &str) {
        self.failed_pairs += 1;
        error.clone_into(&mut self.last_error);
    }

    pub fn tries_single_pairs(&self) -> bool {
        self.failed_leases >= FAILED_LEASES
    }

    /// Where in the stage's order to take the next single pair, from 0 to 1, unless enough are under way.
    pub fn next_place(&mut self, open_leases: usize) -> Option<f64> {
        // Multiples of the golden ratio spread evenly, so that no single document or size decides the verdict.
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        (self.failed_pairs + open_leases < FAILED_PAIRS).then(|| {
            self.tried_pairs += 1;
            (self.tried_pairs as f64 * GOLDEN_RATIO).fract()
        })
    }

    /// The error for the remaining pairs, once the detector has had its chances.
    pub fn verdict(&self) -> Option<String> {
        (self.failed_pairs >= FAILED_PAIRS).then(|| {
            // Every remaining pair gets this error, so only the last line of the detector's output is kept.
            let mut lines = self.last_error.lines();
            let (cause, last) = (lines.next().unwrap_or_default(), lines.last().map(|line| format!("\n{line}")));
            format!(
                "given up, as the detector failed on each of {} pairs and on none succeeded: {cause}{}",
                self.failed_pairs,
                last.unwrap_or_default()
            )
        })
    }
}
