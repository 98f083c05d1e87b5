//! The scheduler, held to its promises in a seeded world of losses, delays, duplicates and restarts.

mod referee;
mod world;

use std::time::Duration;

use plagbench_coordinator::scheduler::{Action, Batching, Departure, Scheduler};
use plagbench_coordinator::{Found, TaskId, WorkerId};
use world::World;

#[test]
fn every_schedule_keeps_the_promises_and_finishes() {
    let mut seen = referee::Seen::default();
    for seed in 0..3000 {
        let outcome = std::panic::catch_unwind(|| World::new(seed).play());
        seen.add(outcome.unwrap_or_else(|_| panic!("seed {seed} broke a promise")));
    }
    // Otherwise the promises would hold only because nothing tested them.
    assert!(seen.counts().iter().all(|&count| count > 300), "{seen:?}");
}

fn grants(scheduler: &mut Scheduler) -> Vec<Vec<u32>> {
    let tasks = |action| match action {
        Action::Grant { tasks, .. } => Some(tasks.iter().map(|task: &TaskId| task.0).collect()),
        _ => None,
    };
    scheduler.take_actions().into_iter().filter_map(tasks).collect()
}

fn scheduler(sizes: &[u64], batching: Batching) -> Scheduler {
    Scheduler::new(sizes.iter().map(|&size| (size, false)), 1, batching, Duration::from_secs(10))
}

#[test]
fn the_largest_pairs_go_first() {
    let mut scheduler = scheduler(&[5, 90, 1, 30], Batching::Timed);
    scheduler.on_join(Duration::ZERO, WorkerId(0), 3, Vec::new());
    assert_eq!(grants(&mut scheduler), [[1], [3], [0]]);
}

#[test]
fn quick_pairs_are_batched_and_slow_ones_are_not() {
    for (seconds, batch) in [(0.0095, 10), (5.0, 1)] {
        let mut scheduler = scheduler(&[100; 1000], Batching::Timed);
        scheduler.on_join(Duration::ZERO, WorkerId(0), 1, Vec::new());
        let [Action::Grant { lease, tasks, .. }] = &scheduler.take_actions()[..] else { panic!() };
        scheduler.on_report(
            Duration::ZERO,
            WorkerId(0),
            *lease,
            vec![(tasks[0], Ok(Found { seconds, ..Found::default() }))],
        );
        assert_eq!(grants(&mut scheduler)[0].len(), batch);
    }
}

#[test]
fn a_goodbye_costs_the_pairs_nothing() {
    let mut scheduler = scheduler(&[1; 8], Batching::Fixed(4));
    for worker in (0..20).map(WorkerId) {
        scheduler.on_join(Duration::ZERO, worker, 1, Vec::new());
        assert_eq!(grants(&mut scheduler), [[0, 1, 2, 3]]);
        scheduler.on_leave(worker, Departure::Goodbye);
    }
}

#[test]
fn heartbeats_keep_a_lease_and_silence_ends_it() {
    let mut scheduler = scheduler(&[1], Batching::Timed);
    let at = Duration::from_secs;
    scheduler.on_join(at(0), WorkerId(0), 1, Vec::new());
    scheduler.take_actions();
    scheduler.on_heartbeat(at(8), WorkerId(0));
    scheduler.on_tick(at(18));
    assert_eq!(scheduler.take_actions(), []);
    scheduler.on_tick(at(19));
    assert!(matches!(
        scheduler.take_actions()[..],
        [Action::Dismiss { reason: Departure::Silent, .. }, Action::Retry { attempt: 1, .. }]
    ));
}
