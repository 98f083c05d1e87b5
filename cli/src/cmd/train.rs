//! `plagbench train`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plagbench_aligner::learned::{MAX_FOLDS, ModelFile, ModelStage};
use plagbench_corpora::write_file;
use plagbench_trainer::{TrainingEvent, TrainingRecipe};

use super::flags::corpus::EncodingArgs;
use super::output::{self, Usage};

const EXAMPLES: &str = "\
Examples:
  plagbench train corpus.jsonl --out my.model
  plagbench run other-corpus --set model=my.model";

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum TrainedMethod {
    Learned,
    Semantic,
}

/// Train a model on corpora with truth, for `--set model=MODEL`
///
/// A pair whose source was trained on is aligned by forests that have not seen it, so `run` on a training corpus gives
/// cross-validated scores.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Corpora in any form that `run` takes; some may hold clean pairs only
    #[arg(required = true, value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// The model file to write; only a model is ever replaced
    #[arg(long, value_name = "MODEL")]
    out: PathBuf,
    /// The method that the model is for
    #[arg(long, value_enum, default_value = "learned")]
    method: TrainedMethod,
    /// For `semantic`, a sentence-transformers model other than the default
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    sentence_model: Option<String>,
    /// How many folds the sources are dealt into
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(2..=i64::from(MAX_FOLDS)))]
    folds: u8,
    /// Train on the corpora's own pairs alone, without seeded variants of them
    #[arg(long)]
    no_variants: bool,
    /// Hide the features whose names start with this, such as `background`; may be repeated
    #[arg(long, value_name = "PREFIX")]
    without: Vec<String>,
    /// The seed of the variants and of the trees' samples
    #[arg(long, value_name = "N", default_value_t = crate::DEFAULT_SEED)]
    seed: u64,
    #[command(flatten)]
    files: EncodingArgs,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let sentence_model = match (args.method, args.sentence_model) {
        (TrainedMethod::Semantic, name) => Some(name.unwrap_or_else(|| plagbench_embedding::DEFAULT_MODEL.to_owned())),
        (TrainedMethod::Learned, None) => None,
        (TrainedMethod::Learned, Some(_)) => {
            return Err(Usage("--sentence-model needs --method semantic".into()).into());
        }
    };
    check_destination(&args.out)?;
    let recipe = TrainingRecipe {
        corpora: args.corpora,
        encoding: args.files.encoding,
        sentence_model,
        folds: args.folds,
        has_variants: !args.no_variants,
        hidden_features: args.without,
        seed: args.seed,
    };
    let style = ProgressStyle::with_template("{wide_bar} step {pos} of {len}, {elapsed} so far")
        .expect("the template is valid");
    // A sentence model adds the forests for two languages.
    let stages = ModelStage::ALL.len() * if recipe.sentence_model.is_some() { 2 } else { 1 };
    let bar = ProgressBar::new(stages as u64 + 1).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_secs(1));
    let model = plagbench_trainer::train(&recipe, |event| match event {
        TrainingEvent::LeftOut(pair) => {
            bar.suspend(|| output::log(format_args!("left out {pair}: its truth does not fit its texts")))
        }
        TrainingEvent::Prepared { samples } => {
            bar.suspend(|| output::log(format_args!("training on {samples} pairs")));
            bar.inc(1);
        }
        TrainingEvent::Fitted(_) => bar.inc(1),
    })?;
    drop(bar);
    write_file(&args.out, &model.to_bytes()).with_context(|| format!("cannot write {}", args.out.display()))?;
    let method = if args.method == TrainedMethod::Semantic { "--method semantic " } else { "" };
    output::log(format_args!("wrote {0}; use it with {method}--set model={0}", args.out.display()));
    Ok(ExitCode::SUCCESS)
}

/// Training takes minutes, so a slip in `--out` is told before it starts.
fn check_destination(path: &Path) -> anyhow::Result<()> {
    let is_replaceable = !path.exists() || ModelFile::is_at(path);
    ensure!(
        is_replaceable,
        "{} exists and is not a model, so it is not replaced; choose another --out",
        path.display()
    );
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    std::fs::create_dir_all(folder)
        .and_then(|()| tempfile::tempfile_in(folder))
        .with_context(|| format!("cannot write {}", path.display()))?;
    Ok(())
}
