//! Hands a grid's results to the evaluator's ranking.

use plagbench_coordinator::Results;
use plagbench_evaluator::{NoTruth, Ranking, SettingLabel, System};

use super::grid::Grid;

pub fn rank(grid: &Grid, results: &Results) -> Result<Ranking, NoTruth> {
    let setting = |setting: usize| SettingLabel { values: grid.settings[setting].clone(), flags: grid.flags(setting) };
    let subset = results.subset();
    let system =
        |setting| System::of("", &subset, results.resolved(&subset, setting), Some(&results.manifest(setting)));
    let settings = (0..grid.settings.len()).map(setting).collect();
    Ranking::new(&subset, settings, &grid.seeds, (0..results.plan().setting_count()).map(system))
}
