//! Reads an experiment file: its corpora, and what each system is to do on each of them.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::bail;
use plagbench_corpora::{Corpus, Subset, read_text_file};
use toml::de::DeTable;

use super::faults::{Faults, LineFault};
use super::keys::{KeyValue, as_flags, take};
use crate::cmd::flags::corpus::SelectionArgs;
use crate::cmd::flags::detector::DetectorArgs;
use crate::cmd::flags::job::seconds;
use crate::cmd::output::Usage;
use crate::job;

pub struct Experiment {
    /// As the user typed it.
    pub file: PathBuf,
    pub corpora: Vec<ExperimentCorpus>,
    pub systems: Vec<String>,
    /// Every path that holds truth or detections, also of the corpora and systems that are left out.
    pub data_paths: Vec<PathBuf>,
}

/// A corpus, with a cell for each system.
pub struct ExperimentCorpus {
    pub name: String,
    pub line: usize,
    pub path: PathBuf,
    pub selection: SelectionArgs,
    /// The digest that the selection must have, as a signature writes it.
    pub digest: Option<String>,
    pub cells: Vec<CellPlan>,
}

pub enum CellPlan {
    NotRun,
    Detections {
        line: usize,
        path: PathBuf,
    },
    /// There is a run for each seed.
    Runs {
        line: usize,
        keys: Box<DetectorKeys>,
        seeds: Vec<u64>,
    },
}

/// The keys of a system that is to be run. The last ones overrule the command line's flags.
#[derive(clap::Args)]
pub struct DetectorKeys {
    #[command(flatten)]
    pub detector: DetectorArgs,
    #[arg(long)]
    pub candidates: Option<PathBuf>,
    #[arg(long)]
    pub workers: Option<NonZeroU16>,
    #[arg(long)]
    pub threads: Option<NonZeroU16>,
    #[arg(long, value_parser = seconds)]
    pub timeout: Option<Duration>,
    #[arg(long)]
    pub top: Option<NonZeroU32>,
}

impl Experiment {
    pub fn read(file: &Path) -> anyhow::Result<Self> {
        let text = read_text_file(file, None)?;
        let line_starts = Vec::from_iter([0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)));
        let table = DeTable::parse(&text)
            .map_err(|error| Usage(format!("{}: {}", file.display(), error.to_string().trim())))?;
        let (mut top, mut faults) = (KeyValue::all_in(table.get_ref(), &line_starts), Faults::default());
        let [corpora, systems] = ["corpora", "systems"].map(|name| {
            let key = take(&mut top, name);
            let entries = key.as_ref().and_then(KeyValue::inner).filter(|entries| !entries.is_empty());
            let lack = (
                key.map_or(1, |key| key.line),
                format!("an experiment needs a table [{name}] with at least one entry"),
            );
            faults.keep(entries.ok_or(lack)).unwrap_or_default()
        });
        top.iter().for_each(|key| faults.add(key.unknown(["corpora", "systems"])));

        let names = Vec::from_iter(corpora.iter().map(|corpus| &*corpus.name));
        let mut columns = Vec::new();
        for corpus in &corpora {
            let cells = systems.iter().filter_map(|system| faults.keep(cell(system, &corpus.name, &names))).collect();
            columns.extend(faults.keep(column(corpus, cells)));
        }
        faults.into_result(file)?;
        let mut data_paths = Vec::from_iter(columns.iter().map(|column| column.path.clone()));
        for cell in columns.iter().flat_map(|column| &column.cells) {
            data_paths.extend(if let CellPlan::Detections { path, .. } = cell { Some(path.clone()) } else { None });
        }
        let systems = systems.iter().map(|system| system.name.to_string()).collect();
        Ok(Self { file: file.to_owned(), corpora: columns, systems, data_paths })
    }

    /// Keeps the corpora and the systems of these names. An empty list keeps all.
    pub fn keep_only(&mut self, corpora: &[String], systems: &[String]) -> Result<(), Usage> {
        let corpus_names = Vec::from_iter(self.corpora.iter().map(|corpus| corpus.name.clone()));
        for (what, wanted, known) in [("corpus", corpora, &corpus_names), ("system", systems, &self.systems)] {
            if let Some(name) = wanted.iter().find(|name| !known.contains(name)) {
                return Err(Usage(format!("the experiment has no {what} `{name}`; it has: {}", known.join(", "))));
            }
        }
        self.corpora.retain(|corpus| corpora.is_empty() || corpora.contains(&corpus.name));
        let is_kept = |name: &String| systems.is_empty() || systems.contains(name);
        for corpus in &mut self.corpora {
            let mut names = self.systems.iter();
            corpus.cells.retain(|_| names.next().is_some_and(is_kept));
        }
        self.systems.retain(is_kept);
        Ok(())
    }
}

impl ExperimentCorpus {
    /// Opens the corpus and selects its pairs, as `run` does.
    pub fn open(&self) -> anyhow::Result<(Corpus, Subset)> {
        let corpus = Corpus::open(&self.path, self.selection.encoding())?;
        let subset = job::select(&corpus, &self.selection.selection())?;
        let found = subset.digest.to_string();
        match self
            .digest
            .as_deref()
            .filter(|pinned| !pinned.trim().trim_start_matches("corpus:").eq_ignore_ascii_case(&found))
        {
            Some(pinned) => {
                bail!("its digest is {found}, not {pinned}, so its texts, its truth or the choice of its pairs differ")
            }
            None => Ok((corpus, subset)),
        }
    }
}

fn column(corpus: &KeyValue, cells: Vec<CellPlan>) -> Result<ExperimentCorpus, LineFault> {
    if corpus.name == "mean" {
        return Err(corpus.fault("is the name of the table's last column; give the corpus another"));
    }
    let mut keys = corpus.inner().unwrap_or_else(|| vec![corpus.renamed("path")]);
    let (path, digest) = (take(&mut keys, "path"), take(&mut keys, "digest"));
    let selection = as_flags(corpus, &keys, &["path", "digest"], Vec::new())?;
    let path = path.ok_or_else(|| corpus.fault("needs a `path`"))?;
    let digest = digest.as_ref().map(KeyValue::text).transpose()?;
    Ok(ExperimentCorpus {
        name: corpus.name.to_string(),
        line: path.line,
        path: expand_home(path.text()?),
        selection,
        digest,
        cells,
    })
}

/// What `system` is to do on `corpus`, which is one of `corpora`.
fn cell(system: &KeyValue, corpus: &str, corpora: &[&str]) -> Result<CellPlan, LineFault> {
    let mut keys = system.inner().unwrap_or_else(|| vec![system.renamed("method")]);
    let seeds = take(&mut keys, "seeds");
    let parameters = take(&mut keys, "set")
        .map(|set| set.inner().ok_or_else(|| set.fault("must be a table, such as { window = 50 }")));
    let parameters = parameters.transpose()?.unwrap_or_default();
    let is_one_for_all = keys.iter().any(|key| key.name == "detections" && key.inner().is_none());
    let (Some(mut keys), Some(parameters)) =
        (for_corpus(keys, corpus, corpora)?, for_corpus(parameters, corpus, corpora)?)
    else {
        return Ok(CellPlan::NotRun);
    };

    if let Some(detections) = take(&mut keys, "detections") {
        if let Some(other) = keys.iter().chain(&parameters).chain(&seeds).next() {
            return Err(other.fault("cannot stand beside `detections`, which are not run again"));
        } else if is_one_for_all && corpora.len() > 1 {
            return Err(detections
                .fault(format_args!("needs a path for each corpus, such as {{ {} = \"found.zip\" }}", corpora[0])));
        }
        return Ok(CellPlan::Detections { line: detections.line, path: expand_home(detections.text()?) });
    }
    let set = parameters.iter().map(|parameter| Ok(format!("--set={}={}", parameter.name, parameter.text()?)));
    let flags: DetectorKeys =
        as_flags(system, &keys, &["detections", "seeds"], set.collect::<Result<_, LineFault>>()?)?;
    let seeds = match seeds {
        Some(seeds) if keys.iter().any(|key| key.name == "seed") => Err(seeds.fault("cannot stand beside `seed`")),
        Some(seeds) => distinct_seeds(&seeds),
        None => Ok(vec![flags.detector.method.seed]),
    };
    Ok(CellPlan::Runs { line: system.line, keys: Box::new(flags), seeds: seeds? })
}

/// Resolves the keys that have a value for each corpus. `None` where one of them has none for this corpus.
fn for_corpus<'a>(
    keys: Vec<KeyValue<'a>>,
    corpus: &str,
    corpora: &[&str],
) -> Result<Option<Vec<KeyValue<'a>>>, LineFault> {
    let resolve = |key: KeyValue<'a>| {
        let Some(mut values) = key.inner() else { return Ok(Some(key)) };
        if let Some(stranger) = values.iter().find(|value| !corpora.contains(&&*value.name)) {
            let (name, known) = (&key.name, corpora.join(", "));
            return Err(stranger.fault(format_args!("in `{name}` is not one of the experiment's corpora: {known}")));
        }
        Ok(take(&mut values, corpus).map(|value| value.renamed(key.name)))
    };
    Ok(keys.into_iter().map(resolve).collect::<Result<Vec<_>, _>>()?.into_iter().collect())
}

fn distinct_seeds(key: &KeyValue) -> Result<Vec<u64>, LineFault> {
    let seeds: Option<Vec<u64>> = key.texts()?.iter().map(|seed| seed.parse().ok()).collect();
    let is_valid = |seeds: &Vec<u64>| key.is_list() && (1..seeds.len()).all(|at| !seeds[..at].contains(&seeds[at]));
    seeds.filter(is_valid).ok_or_else(|| key.fault("must be a list of different whole numbers, such as [1, 2, 3]"))
}

/// No shell has read a path that stands in a file.
fn expand_home(path: String) -> PathBuf {
    let in_home = path.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| path.into())
}
