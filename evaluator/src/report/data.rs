//! The data that the page's script is given, and the file that holds it with the script.

use serde::Serialize;
use serde_json::Value;

use super::findings::FindingsView;
use super::pairs::PairView;
use super::plot::Plot;
use super::texts::PackedText;
use crate::Point;
use crate::breakdown::Breakdown;

/// How every report begins, by which it can be told from a user's own file.
pub const REPORT_START: &str = "<!doctype html>\n<!-- plagbench report -->\n";

const MARKUP: &str = include_str!("page/page.html");
const STYLE: &str = concat!(
    include_str!("page/page.css"),
    include_str!("page/findings.css"),
    include_str!("page/narrow.css"),
    include_str!("page/print.css")
);
/// A file uses only what the files before it define.
const SCRIPT: &str = concat!(
    include_str!("page/dom.js"),
    include_str!("page/data.js"),
    include_str!("page/address.js"),
    include_str!("page/export.js"),
    include_str!("page/plots.js"),
    include_str!("page/scores.js"),
    include_str!("page/breakdowns.js"),
    include_str!("page/pager.js"),
    include_str!("page/texts.js"),
    include_str!("page/verdicts.js"),
    include_str!("page/passages.js"),
    include_str!("page/shared_words.js"),
    include_str!("page/pair_filters.js"),
    include_str!("page/pair_list.js"),
    include_str!("page/finding_filters.js"),
    include_str!("page/document_list.js"),
    include_str!("page/cluster_list.js"),
    include_str!("page/finding_lists.js"),
    include_str!("page/pair_map.js"),
    include_str!("page/text_pane.js"),
    include_str!("page/stepper.js"),
    include_str!("page/viewer.js"),
    include_str!("page/document_view.js"),
    include_str!("page/cluster_view.js"),
    include_str!("page/main.js"),
);

#[derive(Default, Serialize)]
pub(super) struct Data<'a> {
    pub title: &'a str,
    pub summary: String,
    pub notes: &'a [String],
    /// The JSON of `compare`, if there is a truth.
    pub comparison: Option<&'a Value>,
    /// Each category's name, with the label that tells it from the row of all pairs.
    pub category_labels: Vec<(&'a str, String)>,
    pub attributes: &'a [Attribute],
    pub plots: &'a [Plot],
    pub systems: Vec<SystemView<'a>>,
    /// A single pair needs no list, and a search without truth has the list of documents in its place.
    pub lists_pairs: bool,
    pub metadata_keys: &'a [String],
    /// The key by which a search ordered its documents.
    pub order_by: Option<&'a str>,
    pub documents: Vec<PackedText>,
    pub pairs: Vec<PairView<'a>>,
}

/// An attribute of the cases by which recall is broken down.
#[derive(Serialize)]
pub(super) struct Attribute {
    name: String,
    /// In the order in which they are shown, which JavaScript would not keep for the keys of an object.
    values: Vec<String>,
    notes: [String; 2],
}

impl From<&Breakdown> for Attribute {
    fn from(breakdown: &Breakdown) -> Self {
        let values = breakdown.rows.iter().map(|row| row.label.clone()).collect();
        Self { name: breakdown.by.to_string(), values, notes: breakdown.notes() }
    }
}

#[derive(Default, Serialize)]
pub(super) struct SystemView<'a> {
    pub name: &'a str,
    pub signature: String,
    pub complete: bool,
    pub notes: Vec<String>,
    pub best_threshold: Option<&'a Point>,
    pub findings: Option<FindingsView>,
}

impl Data<'_> {
    /// The whole file. `blocks` are the packed texts.
    pub fn page(&self, blocks: &[String]) -> String {
        // In JSON a `<` can only be inside a string. Escaped, it can neither end the element nor open a comment.
        let json = serde_json::to_string(self).expect("the data has only string keys").replace('<', "\\u003c");
        let mut page =
            REPORT_START.to_owned() + &MARKUP.replacen("<style></style>", &format!("<style>\n{STYLE}</style>"), 1);
        page += &format!("<script type=\"application/json\" id=\"data\">{json}</script>\n");
        // A browser reads a hidden element faster than a script, and Base64 has no character that needs escaping.
        page.extend(blocks.iter().map(|block| format!("<div hidden class=\"block\">{block}</div>\n")));
        page + "<script type=\"module\">\n" + SCRIPT + "</script>\n"
    }
}
