//! `plagbench corpus obfuscate`, and the flags for obfuscation that `corpus make` has too.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressFinish};
use plagbench_corpora::export::Contents;
use plagbench_generator::{Obfuscation, ObfuscationKind, REWRITE, Rewriter};

use super::convert::{read, write};
use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::output::Usage;

/// A table by all attributes together can have no more groups than this.
const MOST_COMBINATIONS: usize = 200;

const EXAMPLES: &str = "\
Every pair comes once for each combination of levels.

Examples:
  plagbench corpus obfuscate sample --out noisy.jsonl --obfuscate ocr=0,0.05,0.1,0.2
  plagbench corpus obfuscate pan13-train --limit 200 --out hard.jsonl --obfuscate replace=0,0.3 --obfuscate shuffle=0,1
  plagbench corpus obfuscate corpus.jsonl --out llm.jsonl --rewriter 'python3 ask.py' --obfuscate rewrite=0,light,heavy";

/// Change a corpus's suspicious documents, and move its truth along
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("obfuscate", |arg| arg.required_unless_present("rewriter")))]
pub struct Args {
    /// A folder, a zip, a JSON Lines file, or a name such as `sample`
    corpus: PathBuf,
    /// The corpus to write; only a file that plagbench wrote is ever replaced
    #[arg(long, value_name = "FILE.jsonl")]
    out: PathBuf,
    #[command(flatten)]
    obfuscation: ObfuscationArgs,
    #[command(flatten)]
    selection: SelectionArgs,
}

#[derive(clap::Args)]
pub struct ObfuscationArgs {
    /// A kind (ocr, homoglyphs, invisible, shuffle, scramble, abridge, replace, reword) and the shares that it changes,
    /// from 0 to 1; or `rewrite` and the levels to tell the rewriter; may be repeated
    #[arg(long, value_name = "KIND=LEVEL,LEVEL")]
    obfuscate: Vec<String>,
    /// Your own program that answers a line of JSON with a new `text` for each passage; it runs without a shell
    #[arg(long, value_name = "COMMAND")]
    rewriter: Option<String>,
    /// The same seed gives the same bytes
    #[arg(long, value_name = "N", default_value_t = crate::DEFAULT_SEED)]
    seed: u64,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let obfuscation = args.obfuscation.obfuscation()?;
    Contents::check_json_lines_path(&args.out)?;
    let (corpus, subset) = read(&args.corpus, &args.selection, &args.out)?;
    anyhow::ensure!(subset.has_truth(), "the corpus has no truth to move; `corpus make` makes a corpus of plain texts");
    let contents = Contents::of(&corpus, subset)?;
    write(counting_answers(|on_answer| obfuscation.apply(&contents, on_answer))?, &args.out, Contents::write_json_lines)
}

impl ObfuscationArgs {
    pub fn obfuscation(&self) -> Result<Obfuscation, Usage> {
        let (mut obfuscation, mut rewrite) = (Obfuscation { seed: self.seed, ..Obfuscation::default() }, None);
        for typed in &self.obfuscate {
            let wrong = |cause: &str| Usage(format!("--obfuscate {typed}: {cause}"));
            let (name, levels) =
                typed.split_once('=').ok_or_else(|| wrong("write a kind and its levels, such as ocr=0,0.05,0.1"))?;
            let levels = Vec::from_iter(levels.split(',').map(str::trim));
            let is_repeated = if name.trim() == REWRITE {
                let level = |level: &&str| Some((*level).to_owned()).filter(|level| !level.is_empty());
                let levels = distinct(levels.iter().map(level))
                    .ok_or_else(|| wrong("the levels must differ, and not be empty"))?;
                rewrite.replace(levels).is_some()
            } else {
                let kinds = ObfuscationKind::ALL.map(ObfuscationKind::name).join(", ");
                let kind = ObfuscationKind::ALL.into_iter().find(|kind| kind.name() == name.trim());
                let kind =
                    kind.ok_or_else(|| wrong(&format!("unknown kind `{name}`; the kinds are: {kinds}, {REWRITE}")))?;
                let share = |level: &&str| level.parse().ok().filter(|share| (0.0..=1.0).contains(share)).map(f64::abs);
                let shares = distinct(levels.iter().map(share));
                let shares = shares
                    .ok_or_else(|| wrong("the levels must be different numbers from 0 to 1, such as 0.05 for 5%"))?;
                obfuscation.kinds.insert(kind, shares).is_some()
            };
            if is_repeated {
                return Err(wrong("this kind has been given already; put all its levels into one list"));
            }
        }
        let counts = obfuscation.kinds.values().map(Vec::len).chain(rewrite.as_ref().map(Vec::len));
        if counts.fold(1, usize::saturating_mul) > MOST_COMBINATIONS {
            return Err(Usage(format!(
                "the levels make more than {MOST_COMBINATIONS} combinations; make a corpus for each kind"
            )));
        }
        obfuscation.rewriter = match (&self.rewriter, rewrite) {
            (Some(line), levels) => Some((rewriter(line)?, levels.unwrap_or_else(|| vec!["1".to_owned()]))),
            (None, Some(_)) => return Err(Usage(format!("the kind `{REWRITE}` needs --rewriter COMMAND"))),
            (None, None) => None,
        };
        Ok(obfuscation)
    }
}

/// `None` if a level is missing, or comes twice.
fn distinct<T: PartialEq>(levels: impl Iterator<Item = Option<T>>) -> Option<Vec<T>> {
    levels.collect::<Option<Vec<T>>>().filter(|all| (1..all.len()).all(|at| !all[..at].contains(&all[at])))
}

fn rewriter(line: &str) -> Result<Rewriter, Usage> {
    let mut words = shlex::split(line).unwrap_or_default().into_iter();
    let program = words
        .next()
        .ok_or_else(|| Usage("the rewriter's command is empty, or has a quote that is never closed".into()))?;
    Ok(Rewriter { program, arguments: words.collect() })
}

/// Shows a bar while `work` gets a rewriter's answers.
pub fn counting_answers<T>(work: impl FnOnce(&mut dyn FnMut(usize)) -> T) -> T {
    let mut bar = None;
    work(&mut |passages| {
        bar.get_or_insert_with(|| ProgressBar::new(passages as u64).with_finish(ProgressFinish::AndClear)).inc(1)
    })
}
