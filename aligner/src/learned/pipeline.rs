//! The steps of the method, in order.

use std::ops::Range;

use super::borders::adjust;
use super::evidence::Evidence;
use super::join::join;
use super::pair::{Match, Pair};
use super::runs::{SUSPECT, runs};
use super::seams::unpick;
use super::select::{Candidate, select};
use super::table::{Judge, Question};
use super::verdict;
use super::walk::Scratch;
use crate::Alignment;

/// How often the rest of a run is tried again after the borders have cut a passage out of it.
const RETRIES: usize = 3;

/// The reused passages whose verdict reaches `threshold`.
pub fn align(susp: &str, src: &str, threshold: f32, judge: &mut dyn Judge) -> Vec<Alignment> {
    let pair = Pair::new(susp, src);
    if pair.susp.len() == 0 || pair.src.len() == 0 {
        return Vec::new();
    }
    let mut scratch = Scratch::new(pair.term_count);
    let evidence = Evidence::gather(&pair, &mut scratch.bag, judge);
    let mut matches = Vec::new();
    for run in runs(&evidence, &mut scratch.bag, judge) {
        follow(&evidence, run, RETRIES, &mut scratch, judge, &mut matches);
    }
    let verdicts = verdict::table(&evidence, &matches, &mut scratch.bag).probabilities(judge);
    let candidates: Vec<_> =
        matches.into_iter().zip(verdicts).map(|(found, verdict)| Candidate { found, verdict }).collect();
    join(&pair, select(&evidence, &candidates, threshold), &mut scratch.bag)
        .iter()
        .map(|found| unpick(&pair, &evidence.copies, found, [susp, src]))
        .collect()
}

/// Finds the passages in a run of units.
fn follow(
    evidence: &Evidence,
    run: Range<usize>,
    retries: usize,
    scratch: &mut Scratch,
    judge: &mut dyn Judge,
    matches: &mut Vec<Match>,
) {
    let Some(first) = run.clone().find(|&unit| evidence.reuse[unit] >= SUSPECT) else { return };
    let last = run.clone().rfind(|&unit| evidence.reuse[unit] >= SUSPECT).unwrap_or(first);
    let found = [Question::Extent, Question::SuspBorder, Question::SrcBorder]
        .into_iter()
        .fold(evidence.locate(first..last + 1), |found, question| adjust(evidence, &found, question, scratch, judge));
    let covered = evidence.pair.susp.units_of(&found.susp);
    matches.push(found);
    for rest in [first..covered.start, covered.end..last + 1] {
        if retries > 0 && rest.clone().any(|unit| evidence.reuse[unit] > 0.5) {
            follow(evidence, rest, retries - 1, scratch, judge, matches);
        }
    }
}
