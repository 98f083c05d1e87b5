//! How many tasks go into one lease.

/// A lease is long enough to hide a round trip and a disk write, and short enough that little is lost with a worker.
const TARGET_SECONDS: f64 = 0.1;
/// A lease may be this many times longer where that keeps a document's pairs on one worker.
const GROUP_STRETCH: f64 = 5.0;
/// This bounds what a worker holds when a method costs next to nothing.
const MOST_PAIRS: usize = 256;
const MOST_TIMED_CHARS: u64 = 16 << 20;
/// This bounds a command's scratch folder, and the memory of its worker.
const MOST_BATCH_CHARS: u64 = 256 << 20;
/// The weight that earlier timings keep when a new one comes in.
const DECAY: f64 = 0.98;

#[derive(Clone, Copy, Debug)]
pub enum Batching {
    /// For a detector that stays up: about a tenth of a second of work, going by the pairs so far.
    Timed,
    /// For a command, whose start-up is paid once per lease: as few leases as keep all copies of it busy.
    Fixed {
        most_tasks: usize,
        /// How many slots are known to be coming, so that the first worker to join does not take everything.
        expected_slots: usize,
    },
}

/// A lease as it would be with one more task.
#[derive(Clone, Copy)]
pub(super) struct Proposal {
    pub tasks: usize,
    pub chars: u64,
    /// Whether the added task is of the same group as the one before it.
    pub is_same_group: bool,
}

pub(super) struct Batcher {
    batching: Batching,
    /// How many tasks the stage began with.
    total: usize,
    seconds: f64,
    chars: f64,
}

impl Batcher {
    pub fn new(batching: Batching, total: usize) -> Self {
        Self { batching, total, seconds: 0.0, chars: 0.0 }
    }

    pub fn observe(&mut self, chars: u64, seconds: f64) {
        self.seconds = self.seconds * DECAY + seconds;
        self.chars = self.chars * DECAY + chars as f64;
    }

    /// Whether a lease may grow as proposed, while `waiting` tasks are left for `slots` slots.
    pub fn admits(&self, lease: Proposal, waiting: usize, slots: usize) -> bool {
        match self.batching {
            Batching::Fixed { most_tasks, expected_slots } => {
                let share = self.total.div_ceil(slots.max(expected_slots));
                let even_size = share.div_ceil(share.div_ceil(most_tasks));
                lease.is_same_group && lease.tasks <= even_size && lease.chars <= MOST_BATCH_CHARS
            }
            Batching::Timed => {
                // Leases shrink towards the end, so that all workers finish together.
                let most_tasks = (waiting / slots).div_ceil(2).min(MOST_PAIRS);
                let seconds = if lease.is_same_group { GROUP_STRETCH * TARGET_SECONDS } else { TARGET_SECONDS };
                lease.tasks <= most_tasks && lease.chars <= MOST_TIMED_CHARS && self.takes_under(lease.chars, seconds)
            }
        }
    }

    /// Whether a task of this size is so quick that a worker should have it before it has a free slot.
    pub fn is_worth_sending_ahead(&self, chars: u64) -> bool {
        matches!(self.batching, Batching::Timed) && self.takes_under(chars, GROUP_STRETCH * TARGET_SECONDS)
    }

    /// How many tasks may share a lease after `failed` of them failed together.
    pub fn retry_size(&self, failed: usize) -> usize {
        match self.batching {
            // Dividing finds one bad pair of a batch in few start-ups.
            Batching::Fixed { .. } => failed.div_ceil(4),
            Batching::Timed => 1,
        }
    }

    /// This is false until a first timing has come in.
    fn takes_under(&self, chars: u64, seconds: f64) -> bool {
        chars as f64 * self.seconds < seconds * self.chars
    }
}
