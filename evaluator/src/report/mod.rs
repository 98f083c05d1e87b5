//! The HTML report: one file that holds its data, texts, style and script. `page/` is what runs in the browser.

mod pairs;
mod texts;

use plagbench_corpora::run::Detector;
use plagbench_corpora::{Corpus, Detection, Entry, Pair, Side, Subset};
use serde::Serialize;
use serde_json::Value;

use self::pairs::PairView;
use self::texts::{Document, Texts};
use crate::signature::VERSION;
use crate::{Comparison, Measure, System};

/// At this many characters of text, a report takes about 250 MB, which a browser still opens.
const MAX_CHARS: u64 = 500_000_000;

/// How every report begins, by which it can be told from a user's own file.
pub const REPORT_START: &str = "<!doctype html>\n<!-- plagbench report -->\n";

const MARKUP: &str = include_str!("page/page.html");
const STYLE: &str = include_str!("page/page.css");
const SCRIPT: &str = concat!(
    include_str!("page/dom.js"),
    include_str!("page/scores.js"),
    include_str!("page/plots.js"),
    include_str!("page/pair_list.js"),
    include_str!("page/texts.js"),
    include_str!("page/passages.js"),
    include_str!("page/pair_map.js"),
    include_str!("page/viewer.js"),
    include_str!("page/main.js"),
);

/// Why a report cannot be made.
#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error(
        "the selected texts have {0} characters, and a report holds up to {MAX_CHARS}: \
         select fewer with --category or --limit"
    )]
    TooLarge(u64),
    #[error(transparent)]
    Text(#[from] plagbench_corpora::Error),
}

/// What the script shows.
#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    notes: &'a [String],
    /// Absent without truth.
    comparison: Option<Value>,
    systems: Vec<Heading<'a>>,
    documents: Vec<Document>,
    pairs: Vec<PairView<'a>>,
}

#[derive(Serialize)]
struct Heading<'a> {
    name: &'a str,
    signature: String,
    complete: bool,
    notes: Vec<String>,
}

/// The report on `systems`. Without truth it shows their detections and no scores.
pub fn corpus_report(
    title: &str,
    corpus: &Corpus,
    subset: &Subset,
    systems: &[System],
    measure: Measure,
) -> Result<String, ReportError> {
    let chars = texts::distinct_chars(&subset.entries);
    if chars > MAX_CHARS {
        return Err(ReportError::TooLarge(chars));
    }
    let mut texts = Texts::default();
    let mut pairs = Vec::new();
    for (place, entry) in subset.entries.iter().enumerate() {
        let documents =
            [texts.add(corpus, Side::Susp, &entry.pair.susp)?, texts.add(corpus, Side::Src, &entry.pair.src)?];
        let detections = systems.iter().map(|system| &system.detections[place][..]);
        pairs.push(PairView::new(entry, documents, detections, measure));
    }
    let headings = systems.iter().map(|system| Heading {
        name: &system.name,
        signature: system.signature.to_string(),
        complete: system.signature.is_complete(),
        notes: system.all_notes().collect(),
    });
    let comparison = Comparison::new(subset, systems, measure).ok().map(|comparison| comparison.to_json());
    let (documents, blocks) = texts.finish();
    Ok(page(&Data { title, notes: &subset.notes, comparison, systems: headings.collect(), documents, pairs }, &blocks))
}

/// The report's side-by-side view alone, for what `detector` found in two texts.
pub fn pair_report(pair: Pair, [susp, src]: [&str; 2], detector: &Detector, found: &[Detection]) -> String {
    let mut texts = Texts::default();
    let places = [texts.push(&pair.susp, susp), texts.push(&pair.src, src)];
    let (documents, blocks) = texts.finish();
    let [susp_chars, src_chars] = [susp, src].map(|text| text.chars().count() as u64);
    let entry = Entry { pair, categories: Vec::new(), cases: Vec::new(), altered: Vec::new(), susp_chars, src_chars };
    let signature = format!("{detector}|version:{VERSION}");
    let data = Data {
        title: &format!("{} and {}", entry.pair.susp, entry.pair.src),
        notes: &[],
        comparison: None,
        systems: vec![Heading { name: &detector.method, signature, complete: true, notes: Vec::new() }],
        documents,
        pairs: vec![PairView::new(&entry, places, [found].into_iter(), Measure::Macro)],
    };
    page(&data, &blocks)
}

fn page(data: &Data, blocks: &[String]) -> String {
    // In JSON a `<` can only be inside a string. Escaped, it can neither end the element nor open a comment.
    let json = serde_json::to_string(data).expect("the data has only string keys").replace('<', "\\u003c");
    let mut page =
        REPORT_START.to_owned() + &MARKUP.replacen("<style></style>", &format!("<style>\n{STYLE}</style>"), 1);
    page += &format!("<script type=\"application/json\" id=\"data\">{json}</script>\n");
    page.extend(blocks.iter().map(|block| format!("<script type=\"text/plain\" class=\"block\">{block}</script>\n")));
    page + "<script type=\"module\">\n" + SCRIPT + "</script>\n"
}
