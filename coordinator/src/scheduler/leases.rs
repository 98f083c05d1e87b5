//! Which worker holds which leases, and which workers have room for another.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::{LeaseId, TaskId, WorkerId};

/// A worker may hold one lease beyond its slots, and another for each so many slots, so that it never idles.
const SLOTS_PER_LEASE_AHEAD: usize = 4;

pub(super) struct Lease {
    pub worker: WorkerId,
    /// A lease from an earlier session may list tasks that have since gone to another.
    pub tasks: Vec<TaskId>,
    /// It holds one task, and its worker holds nothing else, so that a failure can be blamed on that task.
    pub alone: bool,
}

struct WorkerRecord {
    slots: usize,
    last_heard: Duration,
    leases: BTreeSet<LeaseId>,
}

#[derive(Default)]
pub(super) struct Leases {
    workers: BTreeMap<WorkerId, WorkerRecord>,
    leases: BTreeMap<LeaseId, Lease>,
    with_free_slot: BTreeSet<WorkerId>,
    with_room_ahead: BTreeSet<WorkerId>,
    total_slots: usize,
}

impl Leases {
    pub fn has_worker(&self, worker: WorkerId) -> bool {
        self.workers.contains_key(&worker)
    }

    pub fn add_worker(&mut self, worker: WorkerId, slots: usize, now: Duration) {
        self.workers.insert(worker, WorkerRecord { slots, last_heard: now, leases: BTreeSet::new() });
        self.total_slots += slots;
        self.update_room(worker);
    }

    /// Gives the leases that the worker held, or `None` if it had left already.
    pub fn remove_worker(&mut self, worker: WorkerId) -> Option<Vec<(LeaseId, Lease)>> {
        let WorkerRecord { slots, leases, .. } = self.workers.remove(&worker)?;
        self.total_slots -= slots;
        self.with_free_slot.remove(&worker);
        self.with_room_ahead.remove(&worker);
        Some(leases.into_iter().map(|id| (id, self.leases.remove(&id).expect("a worker's leases are open"))).collect())
    }

    pub fn hear_from(&mut self, worker: WorkerId, now: Duration) {
        if let Some(worker) = self.workers.get_mut(&worker) {
            worker.last_heard = now;
        }
    }

    pub fn silent_for(&self, silence: Duration, now: Duration) -> Vec<WorkerId> {
        self.workers.iter().filter(|(_, worker)| now > worker.last_heard + silence).map(|(&id, _)| id).collect()
    }

    pub fn total_slots(&self) -> usize {
        self.total_slots
    }

    pub fn open_count(&self) -> usize {
        self.leases.len()
    }

    pub fn worker_with_free_slot(&self) -> Option<WorkerId> {
        self.with_free_slot.first().copied()
    }

    pub fn worker_with_room_ahead(&self) -> Option<WorkerId> {
        self.with_room_ahead.first().copied()
    }

    pub fn idle_worker(&self) -> Option<WorkerId> {
        self.with_free_slot.iter().copied().find(|id| self.workers[id].leases.is_empty())
    }

    pub fn open(&mut self, id: LeaseId, lease: Lease) {
        let worker = lease.worker;
        self.workers.get_mut(&worker).expect("leases go to present workers").leases.insert(id);
        self.leases.insert(id, lease);
        self.update_room(worker);
    }

    /// Frees the lease's slot. Its tasks are the caller's to deal with.
    pub fn close(&mut self, id: LeaseId) -> Option<Lease> {
        let lease = self.leases.remove(&id)?;
        self.workers.get_mut(&lease.worker).expect("an open lease has a worker").leases.remove(&id);
        self.update_room(lease.worker);
        Some(lease)
    }

    fn update_room(&mut self, id: WorkerId) {
        let WorkerRecord { slots, leases, .. } = &self.workers[&id];
        let is_reserved = leases.first().is_some_and(|lease| self.leases[lease].alone);
        let with_ahead = slots + slots.div_ceil(SLOTS_PER_LEASE_AHEAD);
        for (workers, room) in [(&mut self.with_free_slot, *slots), (&mut self.with_room_ahead, with_ahead)] {
            if leases.len() < room && !is_reserved {
                workers.insert(id);
            } else {
                workers.remove(&id);
            }
        }
    }
}
