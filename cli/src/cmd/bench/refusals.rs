//! Notices that a cluster's workers cannot run a system, so that the experiment goes on to its next cell.
//!
//! Such workers stay for the later cells, and say again every second why they cannot take part in this one.

use std::time::{Duration, Instant};

use plagbench_coordinator::{CoordinatorEvent, Peer};

/// A worker that can run the system gets so many leases to load it and to join.
const LEASES_OF_PATIENCE: u32 = 4;

pub struct Refusals {
    lease: Duration,
    /// The workers that have a session, each with the time at which it joined.
    workers: Vec<(Peer, Instant)>,
    /// When the first refusal since the last result came.
    first: Option<Instant>,
}

impl Refusals {
    pub fn new(lease: Duration) -> Self {
        Self { lease, workers: Vec::new(), first: None }
    }

    /// Gives the workers' reason once they have only refused for long enough.
    pub fn observe<'a>(&mut self, event: &'a CoordinatorEvent) -> Option<&'a str> {
        match event {
            CoordinatorEvent::Joined { peer, .. } => self.workers.push((*peer, Instant::now())),
            CoordinatorEvent::Left { peer, .. } => self.workers.retain(|(other, _)| other != peer),
            CoordinatorEvent::Recorded { .. } => self.first = None,
            CoordinatorEvent::Refused { reason } => {
                let has_waited =
                    self.first.get_or_insert_with(Instant::now).elapsed() >= LEASES_OF_PATIENCE * self.lease;
                let is_at_work = self.workers.iter().any(|(_, joined)| joined.elapsed() > self.lease);
                return (has_waited && !is_at_work).then_some(reason);
            }
            _ => {}
        }
        None
    }
}
