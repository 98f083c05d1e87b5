//! What happens in a run, for whoever reports on it.

use std::fmt;
use std::net::IpAddr;

use crate::Stage;
use crate::scheduler::Departure;

#[derive(Clone, Debug)]
pub enum CoordinatorEvent {
    /// A stage begins, with `tasks` still to do. `chars` is their size, which stands for their cost.
    Began {
        stage: Stage,
        tasks: usize,
        chars: u64,
        done_before: usize,
    },
    /// The folder held a search that differs as described. It is searched again, and the alignments that hold are kept.
    Renewed {
        difference: String,
    },
    /// The user should know this about the search.
    Note(String),
    /// The outcomes of some tasks are on disk. A task that was set aside counts again if it gets a late result.
    Recorded {
        tasks: usize,
        chars: u64,
        has_result: bool,
    },
    /// An attempt ended badly. `task` names the documents.
    Retrying {
        task: String,
        attempt: u32,
        error: String,
    },
    Joined {
        peer: Peer,
        slots: usize,
    },
    Left {
        peer: Peer,
        reason: Departure,
    },
    /// A worker was turned away, or found that it cannot work on this run.
    Refused {
        reason: String,
    },
}

/// A worker process, as a person would look for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Peer {
    pub address: IpAddr,
    pub pid: u32,
}

impl fmt::Display for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "worker {} on {}", self.pid, self.address)
    }
}
