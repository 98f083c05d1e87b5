//! The scheduler, held to its promises in a seeded world of losses, delays, duplicates and restarts.

mod referee;
mod world;

use std::time::Duration;

use plagbench_coordinator::scheduler::{Action, Batching, Departure, Scheduler, Task};
use plagbench_coordinator::{Outcome, TaskId, WorkerId};
use plagbench_corpora::run::{Failure, Found};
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

fn grants(scheduler: &mut Scheduler) -> Vec<Vec<u64>> {
    let tasks = |action| match action {
        Action::Grant { tasks, .. } => Some(tasks.iter().map(|task: &TaskId| task.0).collect()),
        _ => None,
    };
    scheduler.take_actions().into_iter().filter_map(tasks).collect()
}

fn fixed(most_tasks: usize) -> Batching {
    Batching::Fixed { most_tasks, expected_slots: 1 }
}

/// A stage of `count` tasks, of which each `group_size` in turn are a group.
fn scheduler(count: u64, group_size: u64, batching: Batching) -> Scheduler {
    let tasks = (0..count).map(|id| Task { id: TaskId(id), size: 100, group: (id / group_size) as u32 });
    let mut scheduler = Scheduler::new(1, Duration::from_secs(10));
    scheduler.begin(tasks.collect(), batching, true);
    scheduler
}

/// Plays a stage on one worker whose leases fail whole if they hold a bad task. Gives their sizes, and the failed tasks.
fn play(mut scheduler: Scheduler, seconds: f64, is_bad: impl Fn(u64) -> bool) -> (Vec<usize>, Vec<u64>) {
    let (mut sizes, mut set_aside) = (Vec::new(), Vec::new());
    scheduler.on_join(Duration::ZERO, WorkerId(0), 1, Vec::new());
    while !scheduler.is_finished() {
        for action in scheduler.take_actions() {
            match action {
                Action::Grant { worker, lease, tasks } => {
                    sizes.push(tasks.len());
                    let result = match tasks.iter().any(|task| is_bad(task.0)) {
                        true => Err(Failure::conclusive("crash")),
                        false => Ok(Outcome::Done(Found { seconds, ..Found::default() })),
                    };
                    scheduler.on_report(
                        Duration::ZERO,
                        worker,
                        lease,
                        tasks.iter().map(|&task| (task, result.clone())).collect(),
                    );
                }
                Action::Store(write) => {
                    set_aside.extend(
                        write.outcomes.iter().filter(|(_, outcome)| outcome.error().is_some()).map(|(task, _)| task.0),
                    );
                    scheduler.on_stored(write.receipt);
                }
                _ => {}
            }
        }
    }
    set_aside.sort_unstable();
    (sizes, set_aside)
}

#[test]
fn quick_pairs_are_batched_and_the_pairs_of_a_document_stay_together() {
    for (seconds, group_size, batch) in [(0.0095, 1, 10), (0.0095, 30, 29), (5.0, 30, 1)] {
        assert_eq!(play(scheduler(1000, group_size, Batching::Timed), seconds, |_| false).0[..2], [1, batch]);
    }
}

#[test]
fn only_a_quick_lease_is_sent_ahead() {
    for (seconds, leases) in [(0.01, 2), (5.0, 1)] {
        let mut scheduler = scheduler(1000, 1, Batching::Timed);
        scheduler.on_join(Duration::ZERO, WorkerId(0), 1, Vec::new());
        let [Action::Grant { lease, tasks, .. }] = &scheduler.take_actions()[..] else { panic!() };
        let result = Ok(Outcome::Done(Found { seconds, ..Found::default() }));
        scheduler.on_report(Duration::ZERO, WorkerId(0), *lease, vec![(tasks[0], result)]);
        assert_eq!(grants(&mut scheduler).len(), leases);
    }
}

#[test]
fn a_command_starts_as_seldom_as_its_batch_size_and_its_settings_allow() {
    let two_copies = Batching::Fixed { most_tasks: 500, expected_slots: 2 };
    for (batching, group_size, sizes) in [
        (fixed(500), 500, &[500][..]),
        (fixed(200), 500, &[167, 167, 166]),
        (fixed(500), 300, &[300, 200]),
        (two_copies, 500, &[250, 250]),
    ] {
        assert_eq!(play(scheduler(500, group_size, batching), 1.0, |_| false).0, sizes);
    }
}

#[test]
fn one_bad_pair_of_a_batch_is_found_in_few_starts() {
    let (sizes, set_aside) = play(scheduler(500, 500, fixed(500)), 1.0, |task| task == 7);
    assert!(set_aside == [7] && sizes.len() < 25, "{sizes:?}");
}

#[test]
fn a_detector_that_never_works_is_given_up_and_one_that_works_on_half_the_pairs_is_not() {
    let (sizes, set_aside) = play(scheduler(5000, 5000, fixed(64)), 1.0, |_| true);
    assert_eq!((sizes.len(), set_aside.len()), (14, 5000));
    for is_bad in [|task: u64| task < 2500, |task: u64| task.is_multiple_of(2)] {
        let (_, set_aside) = play(scheduler(5000, 5000, fixed(64)), 1.0, is_bad);
        assert_eq!(set_aside, Vec::from_iter((0..5000).filter(|&task| is_bad(task))));
    }
}

#[test]
fn a_goodbye_costs_the_pairs_nothing() {
    let mut scheduler = scheduler(8, 8, fixed(4));
    for worker in (0..20).map(WorkerId) {
        scheduler.on_join(Duration::ZERO, worker, 1, Vec::new());
        assert_eq!(grants(&mut scheduler), [[0, 1, 2, 3]]);
        scheduler.on_leave(worker, Departure::Goodbye);
    }
}

#[test]
fn heartbeats_keep_a_lease_and_silence_ends_it() {
    let mut scheduler = scheduler(1, 1, Batching::Timed);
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
