//! The passages that `align` found, with their texts, in every format but HTML.

use plagbench_aligner::ExplainedStep;
use plagbench_corpora::run::Detector;
use plagbench_corpora::{Annotation, Detection, Span};
use plagbench_evaluator::{Cell, Table, printable, reused_shares};
use serde_json::json;

/// The characters that a terminal shows at each end of a long passage.
const EXCERPT_END: usize = 240;

pub struct Quotations {
    passages: Vec<Quotation>,
    /// The share of the suspicious text that is in a passage, and that of the source.
    shares: [f64; 2],
}

#[derive(serde::Serialize)]
struct Quotation {
    #[serde(flatten)]
    detection: Detection,
    this_text: String,
    source_text: String,
}

impl Quotations {
    pub fn new(found: &[Detection], texts: [&str; 2]) -> Self {
        let [susp, src] = texts.map(|text| Vec::from_iter(text.chars()));
        let text = |chars: &[char], span: Span| String::from_iter(&chars[span.offset as usize..span.end() as usize]);
        let quote = |&detection: &Detection| Quotation {
            detection,
            this_text: text(&susp, detection.passage.susp),
            source_text: text(&src, detection.passage.src),
        };
        let shares = reused_shares(found, [susp.len() as u64, src.len() as u64]);
        Self { passages: found.iter().map(quote).collect(), shares }
    }

    /// `reason` says why there is no passage, if that is known.
    pub fn for_terminal(&self, stages: &[ExplainedStep], reason: Option<&str>) -> String {
        let mut out = String::new();
        for stage in stages {
            out += &format!("{}\n", stage.name);
            out.extend(stage.lines.iter().map(|line| format!("  {}\n", printable(line))));
            out.push('\n');
        }
        let side = |name, Span { offset, length }, text| {
            format!("  {name}, offset {offset}, length {length}\n    {}\n", excerpt(text))
        };
        for (number, Quotation { detection, this_text, source_text }) in (1..).zip(&self.passages) {
            let confidence = detection.confidence.map(|confidence| format!(", confidence {confidence:.3}"));
            out += &format!("passage {number}{}\n", confidence.unwrap_or_default());
            out += &side("suspicious", detection.passage.susp, this_text);
            out += &side("source", detection.passage.src, source_text);
            out.push('\n');
        }
        out + &match (self.passages.len(), reason) {
            (0, Some(reason)) => format!("No reused passage found. {}\n", printable(reason)),
            (0, None) if stages.is_empty() => "No reused passage found. --explain shows the method's steps.\n".into(),
            (0, None) => "No reused passage found.\n".into(),
            (1, _) => format!("1 reused passage found.\n{}\n", self.shares_sentence()),
            (count, _) => format!("{count} reused passages found.\n{}\n", self.shares_sentence()),
        }
    }

    pub fn to_json(&self, detector: &Detector, stages: Vec<ExplainedStep>) -> String {
        let [this_share, source_share] = self.shares;
        let mut json = json!({
            "detector": detector,
            "this_share": this_share,
            "source_share": source_share,
            "detections": self.passages,
        });
        for stage in stages {
            json[stage.name] = stage.data;
        }
        format!("{json:#}\n")
    }

    pub fn to_table(&self) -> Table {
        let columns = "this_offset this_length source_offset source_length this_text source_text confidence";
        let mut table = Table::new(columns.split(' '));
        for Quotation { detection, this_text, source_text } in &self.passages {
            let Annotation { susp, src } = detection.passage;
            let numbers = [susp.offset, susp.length, src.offset, src.length].map(Cell::from);
            let texts = [this_text, source_text].map(|text| one_line(text).into());
            table.row(numbers.into_iter().chain(texts).chain([detection.confidence.map_or(Cell::Empty, Cell::from)]));
        }
        table.note(self.shares_sentence());
        table
    }

    fn shares_sentence(&self) -> String {
        let [susp, src] = self.shares.map(Cell::Share);
        format!("Reused: {susp} of the suspicious text, and {src} of the source.")
    }
}

/// `text` on one line, without the middle if it is long.
fn excerpt(text: &str) -> String {
    let chars: Vec<char> = one_line(text).chars().collect();
    if chars.len() <= 3 * EXCERPT_END {
        return printable(&String::from_iter(chars));
    }
    let [start, end] = [&chars[..EXCERPT_END], &chars[chars.len() - EXCERPT_END..]].map(String::from_iter);
    printable(&format!("{start} [...] {end}"))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
