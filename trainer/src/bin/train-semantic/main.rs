//! Fits the classifier of the `semantic` method.

mod regression;
mod store;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use clap::Parser;
use plagbench_aligner::semantic::{self, Candidate, Classifier, Classifiers, Origin, Semantic};
use plagbench_aligner::{Alignment, Setup, Text};
use plagbench_corpora::{Annotation, Corpus, Detection, Entry, Selection, Side, write_file};
use plagbench_trainer::{byte_span, truth_fits};
use rayon::prelude::*;
use serde_json::json;

use self::regression::Row;
use self::store::StoredEmbeddings;

const FOLDS: u32 = 4;

/// Fits the classifier that is built into `semantic`, and writes cross-validated detections for `plagbench eval`.
#[derive(Parser)]
#[command(version)]
struct Args {
    /// Corpora with truth, in any form that `plagbench run` takes
    #[arg(required = true, value_name = "CORPUS")]
    corpora: Vec<PathBuf>,
    /// The folder for classifier.json, a file of detections for each corpus, and the embeddings, which are used again
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Take at most N pairs of each corpus, as `plagbench run --limit` does
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The embedding model, if not the default one
    #[arg(long, value_name = "NAME_OR_FOLDER")]
    model: Option<String>,
}

/// A pair with its candidates.
struct Example {
    id: String,
    texts: [Text; 2],
    cases: Vec<Alignment>,
    candidates: Vec<Candidate>,
    source_key: u32,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let defaults = Setup::new("semantic", None, &[], 0)?;
    let (model, threshold) = (defaults.settings().text("model"), defaults.settings().real("threshold") as f32);
    let embeddings = Arc::new(StoredEmbeddings::open(args.model.as_deref().unwrap_or(model), &args.out)?);
    let method = Semantic::new(embeddings.clone(), threshold).map_err(anyhow::Error::from_boxed)?;
    let mut corpora = Vec::new();
    for path in &args.corpora {
        eprintln!("finding the candidates in {}", path.display());
        let corpus = Corpus::open(path, None)?;
        let mut entries = corpus.select(&Selection { limit: args.limit, ..Selection::default() })?.entries;
        entries.retain(truth_fits);
        let examples = entries.par_iter().map(|entry| Example::new(&method, &corpus, entry));
        corpora.push(examples.collect::<anyhow::Result<Vec<_>>>()?);
        embeddings.save()?;
    }
    let classifiers = Classifiers {
        fitted_on_all: fit(&corpora, |_| true),
        held_out: (0..FOLDS).map(|fold| fit(&corpora, |example| example.source_key % FOLDS != fold)).collect(),
        sources: corpora.iter().flatten().map(|example| example.source_key).collect(),
    };
    for (path, examples) in args.corpora.iter().zip(&corpora) {
        let lines = examples.iter().map(|example| example.json_line(&classifiers, threshold));
        let name = path.file_stem().unwrap_or_default().display();
        write(&args.out.join(format!("{name}.jsonl")), lines.collect())?;
    }
    write(&args.out.join("classifier.json"), serde_json::to_string_pretty(&classifiers)? + "\n")
}

fn write(path: &Path, contents: String) -> anyhow::Result<()> {
    write_file(path, contents.as_bytes()).with_context(|| format!("cannot write {}", path.display()))
}

/// A candidate of a corpus with few cases weighs more, by the root of the ratio.
fn fit(corpora: &[Vec<Example>], is_used: impl Fn(&Example) -> bool) -> Classifier {
    let cases =
        |examples: &Vec<Example>| examples.iter().map(|example| example.cases.len()).sum::<usize>().max(1) as f64;
    let most_cases = corpora.iter().map(cases).fold(1.0, f64::max);
    let regression = |origin: Origin| {
        let mut rows = Vec::new();
        for examples in corpora {
            let weight = (most_cases / cases(examples)).sqrt();
            for example in examples.iter().filter(|example| is_used(example)) {
                for candidate in example.candidates.iter().filter(|candidate| candidate.origin == origin) {
                    let target = f_measure(candidate.alignment, &example.cases);
                    rows.extend(candidate.features.map(|features| Row { features, target, weight }));
                }
            }
        }
        regression::fit(&rows)
    };
    Classifier { words: regression(Origin::Words), embeddings: regression(Origin::Embeddings) }
}

/// The harmonic mean of the share of `found` that lies in cases, and the share of its best case that it covers.
fn f_measure(found: Alignment, cases: &[Alignment]) -> f64 {
    let size = |passage: &Alignment| (passage.susp.len() + passage.src.len()) as f64;
    let (mut precision, mut recall) = (0.0_f64, 0.0_f64);
    for case in cases {
        let (susp, src) = (found.susp.overlap(case.susp), found.src.overlap(case.src));
        if susp > 0 && src > 0 {
            precision = (precision + (susp + src) as f64 / size(&found)).min(1.0);
            recall = recall.max((susp + src) as f64 / size(case));
        }
    }
    if recall > 0.0 { 2.0 * precision * recall / (precision + recall) } else { 0.0 }
}

impl Example {
    fn new(method: &Semantic, corpus: &Corpus, entry: &Entry) -> anyhow::Result<Self> {
        let text = |side| corpus.text(side, entry.pair.name(side)).map(Text::new);
        let (susp, src) = (text(Side::Susp)?, text(Side::Src)?);
        let cases = entry.cases.iter().map(|case| case.passage);
        Ok(Self {
            id: entry.pair.id(),
            cases: cases
                .map(|case| Alignment { susp: byte_span(&susp, case.susp), src: byte_span(&src, case.src) })
                .collect(),
            candidates: method.candidates(&method.prepare_text(&susp)?, &method.prepare_text(&src)?)?,
            source_key: semantic::source_key(&src),
            texts: [susp, src],
        })
    }

    fn json_line(&self, classifiers: &Classifiers, threshold: f32) -> String {
        let classifier = classifiers.for_source(&self.texts[1]);
        let detections = semantic::select(&self.candidates, classifier, threshold).into_iter().map(|found| {
            let (susp, src) =
                (self.texts[0].char_span(found.alignment.susp), self.texts[1].char_span(found.alignment.src));
            let passage = Annotation::new(susp.offset as u64, susp.length as u64, src.offset as u64, src.length as u64);
            Detection { passage, confidence: found.confidence }
        });
        format!("{}\n", json!({"id": self.id, "detections": detections.collect::<Vec<_>>()}))
    }
}
