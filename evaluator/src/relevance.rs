//! Scores a ranking against relevance judgements, as `trec_eval -c` and ir_measures do.

use std::collections::BTreeMap;

use plagbench_corpora::trec::{Qrels, Run};
use serde_json::{Map, json};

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

/// The run and the qrels name their queries differently, or are of different collections.
#[derive(Debug, thiserror::Error)]
#[error("no query of the run is in the qrels: the run has `{ranked}`, for example, and the qrels have `{judged}`")]
pub struct NoSharedQuery {
    ranked: String,
    judged: String,
}

impl RelevanceScores {
    pub fn new(Qrels(qrels): &Qrels, run: &Run) -> Result<Self, NoSharedQuery> {
        let shared = run.queries().filter(|&query| qrels.contains_key(query)).count();
        if let (0, Some(ranked), Some(judged)) = (shared, run.queries().next(), qrels.keys().next()) {
            return Err(NoSharedQuery { ranked: ranked.to_owned(), judged: judged.clone() });
        }
        let scores = Vec::from_iter(qrels.iter().map(|(query, judged)| score_query(judged, &run.ranking(query))));
        let mean = |measure: usize| scores.iter().map(|scores| scores[measure]).sum::<f64>() / scores.len() as f64;
        let unshared = [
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

fn score_query(judged: &BTreeMap<String, i64>, ranking: &[(&str, f32)]) -> [f64; 4] {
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
