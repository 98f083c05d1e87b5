//! The Rust half of training `learned`. `scripts/learned/train.py` calls it, and fits the trees.
//!
//!     learn rows QUESTION WORK FOLDS CORPUS...
//!     learn original-rows QUESTION WORK FOLDS CORPUS...
//!     learn score THRESHOLD WORK FOLDS CORPUS...
//!
//! Each pair is aligned with `WORK/fold-N.bin`, the model that has not seen its fold. `rows` writes the labelled
//! features of one question, given by its number, to `WORK/rows.f32`, and prints the columns' names; `original-rows`
//! leaves out the variants. `score` prints scores as JSON and writes the detections to `WORK/detections`; THRESHOLD
//! may be `default`. A corpus written `ORIGINAL=COPY` is a changed copy of an earlier one: it is scored in the same
//! folds, and not trained on.

mod augment;
mod dataset;
mod example;
mod folds;
mod rows;
mod score;

use std::path::Path;
use std::{env, fs};

use plagbench_aligner::Setup;
use plagbench_aligner::learned::Model;

use crate::dataset::Dataset;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const USAGE: &str = "usage: learn ([original-]rows QUESTION | score THRESHOLD) WORK FOLDS CORPUS...";

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [command, value, work, folds, corpora @ ..] = &arguments[..] else { return Err(USAGE.into()) };
    let (work, folds) = (Path::new(work), folds.parse()?);
    let model = |fold| -> Result<Model> {
        let path = work.join(format!("fold-{fold}.bin"));
        Model::parse(&fs::read(&path)?).ok_or_else(|| format!("{} is not a model", path.display()).into())
    };
    let models = (0..folds).map(model).collect::<Result<Vec<_>>>()?;
    let dataset = Dataset::load(corpora, folds)?;
    match command.as_str() {
        "rows" | "original-rows" => {
            rows::write(&dataset, &models, value.parse()?, command == "rows", &work.join("rows.f32"))
        }
        "score" => {
            let overrides = Vec::from_iter((value != "default").then(|| ("threshold".to_owned(), value.clone())));
            let threshold = Setup::new("learned", None, &overrides, 0)?.settings().real("threshold");
            score::print(&dataset, &models, threshold as f32, &work.join("detections"))
        }
        _ => Err(USAGE.into()),
    }
}
