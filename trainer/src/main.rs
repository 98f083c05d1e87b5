//! The trainer's command line.

use std::path::PathBuf;

use anyhow::Context;
use clap::Parser;
use plagbench_aligner::learned::{MAX_FOLDS, ModelStage};
use plagbench_corpora::{Encoding, write_file};
use plagbench_trainer::{Dataset, Training};

/// Trains a model for `plagbench run --set model=FILE`.
///
/// The file also holds a model for each fold. A pair whose source was trained on is aligned by the one that has not
/// seen it, so `plagbench run` on a training corpus gives cross-validated scores.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// Corpora with truth, in any form that `plagbench run` takes
    #[arg(required = true, value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// Where to write the model
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// How many folds the sources are dealt into
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(2..=i64::from(MAX_FOLDS)))]
    folds: u8,
    /// Train on the corpora's own pairs alone, without seeded variants of them
    #[arg(long)]
    no_variants: bool,
    /// Hide the features whose names start with this, such as `context`; may be repeated
    #[arg(long, value_name = "PREFIX")]
    without: Vec<String>,
    /// The seed of the variants and of the trees' samples
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The encoding of texts that are not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL")]
    encoding: Option<Encoding>,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let mut training = Training::new(args.folds, &args.without, args.seed)?;
    let dataset = Dataset::load(&args.corpora, args.encoding, args.folds)?;
    for pair in dataset.left_out() {
        eprintln!("left out {pair}: its truth does not fit its texts");
    }
    let samples = dataset.samples(!args.no_variants, args.seed)?;
    eprintln!("training on {} pairs", samples.len());
    for stage in ModelStage::ALL {
        let rows = training.fit_next_stage(&samples);
        eprintln!("{stage:?}: {rows} rows");
    }
    let model = training.into_model(&samples);
    write_file(&args.out, &model.to_bytes()).with_context(|| format!("cannot write {}", args.out.display()))
}
