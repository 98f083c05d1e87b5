//! Scores a ranking against relevance judgements, as version 10 of trec_eval does with `-c`.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use plagbench_corpora::trec::{Qrels, Run};
use serde_json::{Map, json};
use unicode_normalization::UnicodeNormalization;

use crate::{Cell, Format, Table};

/// Each measure's name for a program, and for a person.
const MEASURES: [(&str, &str); 4] = [
    ("ndcg_at_10", "nDCG@10"),
    ("recall_at_10", "recall@10"),
    ("recall_at_100", "recall@100"),
    ("reciprocal_rank", "reciprocal rank"),
];

/// Means over the judged queries. A query scores 0 if the run lacks it, or if no document is relevant to it.
#[derive(Clone, Debug, PartialEq)]
pub struct RelevanceScores {
    queries: usize,
    /// In the order of [`MEASURES`].
    means: [f64; 4],
    /// Which queries only the run or only the qrels have.
    pub notes: Vec<String>,
}

/// The run and the qrels name things differently, or are of different collections.
#[derive(Debug, thiserror::Error)]
pub enum NamesDiffer {
    #[error("no query of the run is in the qrels: the run has `{ranked}`, for example, and the qrels have `{judged}`")]
    Queries { ranked: String, judged: String },
    #[error(
        "the run and the qrels name their {what} differently, so no score would be right: the run has `{ranked}` where \
         the qrels have `{judged}`, which differ in {cause}"
    )]
    Spelling { what: &'static str, ranked: String, judged: String, cause: &'static str },
}

/// A way in which two spellings of a name differ, and the function that removes that difference.
type Difference = (&'static str, fn(&str) -> String);

const UNICODE_FORM: Difference = ("their Unicode form (NFC and NFD)", |name| name.nfc().collect());
const DIFFERENCES: [Difference; 4] = [
    ("their extension", without_extension),
    ("their folder", without_folder),
    ("letter case", str::to_lowercase),
    ("their folder, extension, letter case or Unicode form", |name| {
        without_extension(&without_folder(name)).to_lowercase().nfc().collect()
    }),
];

impl RelevanceScores {
    pub fn new(Qrels(qrels): &Qrels, run: &Run) -> Result<Self, NamesDiffer> {
        let shared = run.queries().filter(|&query| qrels.contains_key(query)).count();
        if let (0, Some(ranked), Some(judged)) = (shared, run.queries().next(), qrels.keys().next()) {
            return Err(NamesDiffer::Queries { ranked: ranked.to_owned(), judged: judged.clone() });
        }
        let judged = BTreeSet::from_iter(qrels.values().flat_map(BTreeMap::keys).map(String::as_str));
        let ranked = BTreeSet::from_iter(run.documents());
        check_spelling("queries", &run.queries().collect(), &qrels.keys().map(String::as_str).collect())?;
        check_spelling("documents", &ranked, &judged)?;
        let scores = Vec::from_iter(qrels.iter().map(|(query, judged)| score_query(judged, &run.ranking(query))));
        let mean = |measure: usize| scores.iter().map(|scores| scores[measure]).sum::<f64>() / scores.len() as f64;
        let unshared = [
            (
                "documents of the run, none of which is judged",
                if ranked.is_disjoint(&judged) { ranked.len() } else { 0 },
            ),
            ("judged queries that the run lacks, which score 0", qrels.len() - shared),
            ("queries of the run that are not judged, which are left out", run.queries().count() - shared),
        ];
        let notes = unshared.iter().filter(|&&(_, count)| count > 0).map(|(what, count)| format!("{what}: {count}"));
        Ok(Self { queries: qrels.len(), means: std::array::from_fn(mean), notes: notes.collect() })
    }

    pub fn render_with(&self, format: Format, digits: usize) -> String {
        let names = MEASURES.map(|(key, label)| if format.is_for_programs() { key } else { label });
        let columns = ["queries"].into_iter().chain(names);
        let cells = [self.queries.into()].into_iter().chain(self.means.map(Cell::Score));
        if format == Format::Json {
            let fields = columns.map(str::to_owned).zip(cells.map(|cell| json!(cell)));
            let object = Map::from_iter(fields.chain([("notes".to_owned(), json!(self.notes))]));
            return format!("{:#}\n", json!(object));
        }
        let mut table = Table::new(columns);
        table.row(cells);
        self.notes.iter().for_each(|note| table.note(note));
        table.render_with(format, digits)
    }
}

/// Two Unicode forms are always one name. The other differences show a fault only where no name is shared at all.
fn check_spelling(what: &'static str, ranked: &BTreeSet<&str>, judged: &BTreeSet<&str>) -> Result<(), NamesDiffer> {
    let others = if ranked.is_disjoint(judged) { &DIFFERENCES[..] } else { &[] };
    for &(cause, plain) in [UNICODE_FORM].iter().chain(others) {
        let unranked: HashMap<String, &str> = judged.difference(ranked).map(|&name| (plain(name), name)).collect();
        let twins = ranked.difference(judged).find_map(|&name| Some((name, *unranked.get(&plain(name))?)));
        if let Some((ranked, judged)) = twins {
            return Err(NamesDiffer::Spelling { what, ranked: ranked.to_owned(), judged: judged.to_owned(), cause });
        }
    }
    Ok(())
}

/// Only letters make an extension, since ids such as arXiv's end in a full stop and digits.
fn without_extension(name: &str) -> String {
    let stem = name.rsplit_once('.').filter(|(_, end)| end.len() <= 5 && end.chars().all(|c| c.is_ascii_alphabetic()));
    stem.map_or(name, |(stem, _)| stem).to_owned()
}

fn without_folder(name: &str) -> String {
    name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned()
}

fn score_query(judged: &BTreeMap<String, i64>, ranking: &[(&str, f64)]) -> [f64; 4] {
    let gains = Vec::from_iter(ranking.iter().map(|&(name, _)| judged.get(name).map_or(0, |&grade| grade.max(0))));
    let mut ideal = Vec::from_iter(judged.values().copied().filter(|&grade| grade > 0));
    ideal.sort_unstable_by(|a, b| b.cmp(a));
    let Some(first_relevant) = gains.iter().position(|&gain| gain > 0) else { return [0.0; 4] };
    let recall = |depth: usize| gains.iter().take(depth).filter(|&&gain| gain > 0).count() as f64 / ideal.len() as f64;
    [gain_at_10(&gains) / gain_at_10(&ideal), recall(10), recall(100), 1.0 / (first_relevant + 1) as f64]
}

/// The discounted cumulative gain of the first ten documents.
fn gain_at_10(gains: &[i64]) -> f64 {
    (1..=10).zip(gains).map(|(rank, &gain)| gain as f64 / f64::from(rank + 1).log2()).sum()
}
