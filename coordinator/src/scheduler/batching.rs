//! How many pairs go into one lease.

/// Long enough to hide a round trip and a disk write, short enough that little is lost with a worker.
const TARGET_SECONDS: f64 = 0.1;
/// Bounds what a worker holds when a method costs next to nothing.
const MOST_PAIRS: usize = 256;
/// Bounds a command's scratch folder, and the memory of any worker.
const MOST_CHARS: u64 = 16 << 20;
/// The weight that earlier timings keep when a new one comes in.
const MEMORY: f64 = 0.98;

#[derive(Clone, Copy, Debug)]
pub enum Batching {
    /// For a built-in method: about a tenth of a second of work, going by the pairs so far.
    Timed,
    /// For a command, whose start-up is paid once per lease: up to this many pairs.
    Fixed(usize),
}

pub(super) struct Batcher {
    batching: Batching,
    seconds: f64,
    chars: f64,
}

impl Batcher {
    pub fn new(batching: Batching) -> Self {
        Self { batching, seconds: 0.0, chars: 0.0 }
    }

    pub fn observe(&mut self, chars: u64, seconds: f64) {
        self.seconds = self.seconds * MEMORY + seconds;
        self.chars = self.chars * MEMORY + chars as f64;
    }

    /// Whether a lease may grow to this size. `share` is one slot's share of the waiting pairs.
    pub fn admits(&self, pairs: usize, chars: u64, share: usize) -> bool {
        // Leases shrink towards the end, so that all workers finish together.
        let is_fair = pairs <= share.div_ceil(2) && chars <= MOST_CHARS;
        is_fair
            && match self.batching {
                Batching::Fixed(most) => pairs <= most,
                // False until a first timing has come in.
                Batching::Timed => pairs <= MOST_PAIRS && chars as f64 * self.seconds < TARGET_SECONDS * self.chars,
            }
    }
}
