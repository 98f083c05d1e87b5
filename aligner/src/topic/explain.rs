//! The pipeline's stages, for `align --explain`.

use serde_json::json;

use super::clusters::TopicClusters;
use super::extension::{Merge, PassagePair, WindowRange};
use super::itemsets::{closed_itemsets, highest_support};
use super::windows::Windows;
use crate::ExplainedStep;

/// Itemsets are listed one level of support at a time, down to `minsup` or until there are this many.
const ENOUGH_ITEMSETS: usize = 200;

pub(super) fn windows(windows: &Windows) -> ExplainedStep {
    let spell = |bag: &[u32]| bag.iter().map(|&word| windows.vocabulary[word as usize]).collect();
    let bags: Vec<Vec<&str>> = windows.bags().map(spell).collect();
    let line = |(window, words): (usize, &Vec<&str>)| {
        let text = if window < windows.first_src { "suspicious" } else { "source" };
        let words = if words.is_empty() { "(no content words)".to_owned() } else { words.join(" ") };
        format!("{window} ({text}): {words}")
    };
    let lines = or_else(bags.iter().enumerate().map(line).collect(), "both texts are empty".to_owned());
    ExplainedStep { name: "windows", data: json!(bags), lines }
}

pub(super) fn clusters(clusters: &TopicClusters) -> ExplainedStep {
    let (mut data, mut lines) = (Vec::new(), Vec::new());
    for run in 0..clusters.runs() {
        for (topic, windows) in clusters.of_run(run) {
            let (susp, src) = windows.split_at(windows.partition_point(|window| clusters.susp().contains(window)));
            lines.push(format!("run {run}, topic {topic}: suspicious {}; source {}", list(susp), list(src)));
            data.push(json!({"run": run, "topic": topic, "susp": susp, "src": src}));
        }
    }
    let lines = or_else(lines, "no run put windows of both texts in one cluster".to_owned());
    ExplainedStep { name: "clusters", data: data.into(), lines }
}

pub(super) fn itemsets(clusters: &TopicClusters, minsup: usize) -> ExplainedStep {
    let highest = highest_support(clusters);
    let mut itemsets = Vec::new();
    let lowest_listed = (minsup..=highest).rev().find(|&support| {
        itemsets = closed_itemsets(clusters, support);
        itemsets.len() >= ENOUGH_ITEMSETS
    });
    let mut lines = Vec::new();
    for itemset in &itemsets {
        lines.push(format!(
            "support {}: suspicious {}; source {}",
            itemset.support,
            list(&itemset.susp),
            list(&itemset.src)
        ));
    }
    if let Some(support) = lowest_listed.filter(|&support| support > minsup) {
        lines.push(format!("itemsets of a support below {support} are not listed"));
    }
    let lines = or_else(lines, format!("the highest support is {highest}, and minsup is {minsup}"));
    ExplainedStep { name: "itemsets", data: json!(itemsets), lines }
}

pub(super) fn merges(merges: &[Merge]) -> ExplainedStep {
    let pair = |pair: PassagePair| format!("suspicious {}, source {}", range(pair.susp), range(pair.src));
    let line = |merge: &Merge| format!("{} grew to {}", pair(merge.same_meaning), pair(merge.differ_meaning));
    let lines = or_else(merges.iter().map(line).collect(), "there is no frequent itemset to extend".to_owned());
    ExplainedStep { name: "merges", data: json!(merges), lines }
}

/// Gives an empty stage its reason.
pub(super) fn or_else(lines: Vec<String>, reason: String) -> Vec<String> {
    if lines.is_empty() { vec![format!("none: {reason}")] } else { lines }
}

/// Such as `3-7 9`.
fn list(windows: &[usize]) -> String {
    let runs = windows.chunk_by(|a, b| a + 1 == *b);
    runs.map(|run| range(WindowRange { first: run[0], last: run[run.len() - 1] })).collect::<Vec<_>>().join(" ")
}

fn range(WindowRange { first, last }: WindowRange) -> String {
    if first == last { first.to_string() } else { format!("{first}-{last}") }
}
