//! Hands a grid's results to the evaluator's ranking.

use plagbench_coordinator::{Outcome, Plan};
use plagbench_evaluator::{NoTruth, Ranking, Setting, Signature, System};

use super::grid::Grid;

pub fn rank(grid: &Grid, plan: &Plan, outcomes: &[Option<Outcome>]) -> Result<Ranking, NoTruth> {
    let setting = |setting| Setting { values: grid.values(setting).to_vec(), flags: grid.flags(setting) };
    let system = |detector: usize| {
        let own = || plan.tasks_of(detector).map(|task| &outcomes[task.index()]);
        let signature = Signature::of_run(&plan.subset, &plan.manifest(detector), own().map(Outcome::status).collect());
        System {
            signature,
            ..System::new("", &plan.subset, own().map(|one| Outcome::detections(one).to_vec()).collect())
        }
    };
    let settings = (0..grid.settings.len()).map(setting).collect();
    Ranking::new(&plan.subset, settings, &grid.seeds, (0..grid.detectors.len()).map(system))
}
