//! The HTML report: one file that holds its data, plots, texts, style and script. `page/` is what runs in the browser.

mod data;
mod findings;
mod pairs;
mod plot;
mod texts;
mod wording;

use std::collections::BTreeMap;

use plagbench_corpora::run::{Detector, DocumentDetails};
use plagbench_corpora::{Corpus, Detection, Entry, Pair, Side, Subset, category_label, xml_names};
use serde_json::Value;

pub use self::data::REPORT_START;
use self::data::{Attribute, Data, SystemView};
use self::findings::FindingsView;
pub use self::pairs::reused_shares;
use self::pairs::{NoResult, PairScoring, PairView};
pub use self::plot::{PLOT_START, Plot};
use self::texts::ReportTexts;
use self::wording::{counted, percent};
use crate::breakdown::Grouping;
use crate::measures::{Matching, categories};
use crate::signature::VERSION;
use crate::{By, Comparison, Curve, Findings, GroupingError, Measure, NoTruth, System};

/// At this many characters of text, a report takes about 250 MB, which a browser still opens.
const MAX_CHARS: u64 = 500_000_000;

/// The page lists the cases that each detection matches, which is quadratic where they all overlap.
const MAX_MATCHES: u64 = 5_000_000;

/// Why a report cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("the selected texts have {0} characters, and a report holds up to {MAX_CHARS}")]
    TooMuchText(u64),
    #[error(
        "the selected pairs have more than {MAX_MATCHES} matches between a detection and a case, which is more than a report holds"
    )]
    TooManyMatches,
    #[error(transparent)]
    NoTruth(#[from] NoTruth),
    #[error(transparent)]
    By(#[from] GroupingError),
    #[error(transparent)]
    Text(#[from] plagbench_corpora::Error),
}

/// The report on some systems. Without truth it has their detections, and no scores or plots.
pub struct Report<'a> {
    subset: &'a Subset,
    systems: &'a [System],
    measure: Measure,
    scores: Option<Analysis>,
    /// What the findings of a search say about its documents.
    pub details: DocumentDetails,
}

/// What needs the truth.
struct Analysis {
    comparison: Value,
    attributes: Vec<Attribute>,
    /// One for each attribute.
    groupings: Vec<Grouping>,
    /// One for each system.
    curves: Vec<Option<Curve>>,
    plots: Vec<Plot>,
}

impl<'a> Report<'a> {
    /// Scores `systems`, of which there is at least one, and breaks their recall down by each of `by`.
    ///
    /// ```
    /// use plagbench_corpora::{Corpus, Selection};
    /// use plagbench_evaluator::{By, Measure, Report, System};
    ///
    /// let corpus = Corpus::open("sample".as_ref(), None)?;
    /// let subset = corpus.select(&Selection::default())?;
    /// let systems = [System::new("idle", &subset, vec![Vec::new(); subset.entries.len()])];
    /// let report = Report::new(&subset, &systems, Measure::Macro, &[By::Length])?;
    /// assert!(report.plots()?.iter().any(|plot| plot.file == "by-length-recall.svg"));
    /// assert!(report.html("sample", &corpus)?.starts_with("<!doctype html>"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(subset: &'a Subset, systems: &'a [System], measure: Measure, by: &[By]) -> Result<Self, ReportError> {
        if !subset.has_truth() && by.is_empty() {
            return Ok(Self { subset, systems, measure, scores: None, details: DocumentDetails::default() });
        }
        let comparison = Comparison::new(subset, systems, measure)?.by(subset, systems, by)?;
        let attributes = comparison.breakdowns.iter().map(Attribute::from).collect();
        let groupings = comparison.breakdowns.iter().map(|breakdown| Grouping::new(subset, &breakdown.by));
        let (groupings, comparison) = (groupings.collect::<Result<_, _>>()?, comparison.to_json());
        let curves = Vec::from_iter(systems.iter().map(|system| Curve::new(subset, system, measure)));
        let plots = plot::draw_all(&comparison, measure, &curves);
        Ok(Self {
            subset,
            systems,
            measure,
            scores: Some(Analysis { comparison, attributes, groupings, curves, plots }),
            details: DocumentDetails::default(),
        })
    }

    /// The plots that the page shows.
    pub fn plots(&self) -> Result<&[Plot], NoTruth> {
        self.scores.as_ref().map(|scores| &scores.plots[..]).ok_or(NoTruth)
    }

    /// The page, with the pairs' texts from `corpus`.
    pub fn html(&self, title: &str, corpus: &Corpus) -> Result<String, ReportError> {
        let Self { subset, systems, measure, ref scores, .. } = *self;
        let shown = self.shown_entries();
        // In one collection a document is on both sides, and its text is held once.
        let is_one_collection = subset.documents.as_ref().is_some_and(|documents| documents.is_one_collection);
        let src_side = if is_one_collection { Side::Susp } else { Side::Src };
        let chars = texts::distinct_chars(shown.iter().map(|&place| &subset.entries[place]), src_side);
        if chars > MAX_CHARS {
            return Err(ReportError::TooMuchText(chars));
        }

        let scoring = scores.as_ref().map(|scores| PairScoring { measure, groupings: &scores.groupings });
        let files = xml_names(subset.entries.iter().map(|entry| &entry.pair));
        let (mut texts, mut pairs, mut matches) = (ReportTexts::default(), Vec::new(), 0);
        for &place in &shown {
            let entry = &subset.entries[place];
            let result =
                |system: &System| (Matching::new(entry, &system.detections[place]), NoResult::of(system, place));
            let results = Vec::from_iter(systems.iter().map(result));
            matches += results.iter().flat_map(|(pair, _)| &pair.cases).map(|case| case.matches).sum::<u64>();
            if matches > MAX_MATCHES {
                return Err(ReportError::TooManyMatches);
            }
            let mut add = |side, name| texts.add(corpus, &self.details, side, name);
            let documents = [add(Side::Susp, &entry.pair.susp)?, add(src_side, &entry.pair.src)?];
            pairs.push(PairView::new(&files[place], documents, &results, scoring));
        }

        let mut views = Vec::new();
        for (index, system) in systems.iter().enumerate() {
            let findings = self.is_search().then(|| Findings::new(subset, system, self.details.clone()));
            let mut passages = BTreeMap::<_, Vec<_>>::new();
            for passage in findings.iter().flat_map(|findings| &findings.passages) {
                passages.entry(&passage.pair).or_default().push(passage);
            }
            for (view, &place) in pairs.iter_mut().zip(&shown) {
                view.add_clusters(index, passages.get(&subset.entries[place].pair).map_or(&[], Vec::as_slice));
            }
            views.push(SystemView {
                findings: findings.as_ref().map(|findings| FindingsView::new(findings, &texts, src_side)),
                ..self.system_view(index, findings.as_ref())
            });
        }

        let (documents, blocks) = texts.finish();
        let label = |(name, _)| (name, category_label(name));
        let data = Data {
            title,
            summary: self.summary(),
            notes: &subset.notes,
            comparison: scores.as_ref().map(|scores| &scores.comparison),
            category_labels: categories(subset).into_iter().map(label).collect(),
            attributes: scores.as_ref().map_or(&[], |scores| &scores.attributes),
            plots: self.plots().unwrap_or_default(),
            systems: views,
            lists_pairs: if self.is_search() { scores.is_some() } else { pairs.len() > 1 },
            metadata_keys: &self.details.keys,
            order_by: self.details.order_by.as_deref(),
            documents,
            pairs,
        };
        Ok(data.page(&blocks))
    }

    fn is_search(&self) -> bool {
        self.subset.documents.is_some()
    }

    /// The places of the pairs that the page holds. Most candidates of a search have neither a case nor a detection.
    fn shown_entries(&self) -> Vec<usize> {
        let is_marked = |&place: &usize| {
            !self.subset.entries[place].cases.is_empty()
                || self.systems.iter().any(|system| !system.detections[place].is_empty())
        };
        (0..self.subset.entries.len()).filter(|place| !self.is_search() || is_marked(place)).collect()
    }

    fn summary(&self) -> String {
        let mut parts = vec![counted(self.systems.len(), "system")];
        parts.extend(match &self.subset.documents {
            Some(all) if all.is_one_collection => vec![counted(all.suspicious.len(), "document")],
            Some(all) => {
                vec![counted(all.suspicious.len(), "suspicious document"), counted(all.sources.len(), "source")]
            }
            None => vec![counted(self.subset.entries.len(), "pair")],
        });
        let cases = self.subset.entries.iter().map(|entry| Matching::new(entry, &[]).cases.len()).sum();
        parts.push(if self.scores.is_some() { counted(cases, "case") } else { "no truth, so no scores".to_owned() });
        parts.join(" · ")
    }

    fn system_view(&self, place: usize, findings: Option<&Findings>) -> SystemView<'_> {
        let system = &self.systems[place];
        let curve = self.scores.as_ref().and_then(|scores| scores.curves[place].as_ref());
        let notes_on_documents =
            findings.iter().filter(|_| self.scores.is_none()).flat_map(|findings| findings.notes.clone());
        SystemView {
            name: &system.name,
            signature: system.signature.to_string(),
            complete: system.signature.is_complete(),
            notes: system.all_notes().chain(notes_on_documents.skip(1)).collect(),
            best_threshold: curve.map(|curve| &curve.points[curve.best]),
            findings: None,
        }
    }
}

/// The report's side-by-side view alone, for what `detector` found in two texts.
pub fn pair_report(pair: Pair, [susp, src]: [&str; 2], detector: &Detector, found: &[Detection]) -> String {
    let mut texts = ReportTexts::default();
    let places = [texts.push(&pair.susp, susp), texts.push(&pair.src, src)];
    let (documents, blocks) = texts.finish();
    let [susp_chars, src_chars] = [susp, src].map(|text| text.chars().count() as u64);
    let entry = Entry { pair, categories: Vec::new(), cases: Vec::new(), altered: Vec::new(), susp_chars, src_chars };
    let [susp_share, src_share] = reused_shares(found, [susp_chars, src_chars]).map(percent);
    let signature = format!("{detector}|version:{VERSION}");
    let results = [(Matching::new(&entry, found), None)];
    let file = entry.pair.xml_name();
    let data = Data {
        title: &format!("{} and {}", entry.pair.susp, entry.pair.src),
        summary: format!(
            "{} · {susp_share} of the suspicious text · {src_share} of the source",
            counted(found.len(), "reused passage")
        ),
        systems: vec![SystemView { name: &detector.method, signature, complete: true, ..SystemView::default() }],
        documents,
        pairs: vec![PairView::new(&file, places, &results, None)],
        ..Data::default()
    };
    data.page(&blocks)
}
