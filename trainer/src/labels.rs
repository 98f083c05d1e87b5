//! What the truth says of each row that the method asks about.
//!
//! PAN's measures give every case the same weight, so the many rows of a long case are thinned out.

use plagbench_aligner::learned::{End, FeatureTable, TextSide};
use plagbench_aligner::{Alignment, ByteSpan};

/// A place that is this many bytes further from the true border than the best place has 1/e of its label.
const BORDER_TOLERANCE: f32 = 8.0;
/// The tolerance grows by this share of the case's length.
const RELATIVE_TOLERANCE: f32 = 0.005;
/// The length in bytes from which a case's matches and joins are thinned out.
const LONG_CASE: f32 = 1200.0;
/// A match of this score or more is always trained on, and a weaker false one only now and then.
const TELLING_SCORE: f32 = 12.0;

#[derive(Clone, Copy)]
pub struct Label {
    /// The probability that the forest should give.
    pub value: f32,
    /// The probability that the row is trained on.
    pub kept: f32,
    /// How many rows it then stands for.
    pub weight: f32,
}

impl Label {
    fn new(value: f32, kept: f32) -> Self {
        Self { value, kept: kept.min(1.0), weight: 1.0 }
    }
}

/// Whether a match lies in a case. A copy that lies in none gets no label, since the truth has then left out real reuse.
pub fn matched(cases: &[Alignment], found: Alignment, score: f32, is_copy: bool) -> Option<Label> {
    match case_of(cases, found) {
        Some(case) => Some(Label::new(1.0, LONG_CASE / case.susp.len() as f32)),
        None if is_copy || is_twin(cases, found) => None,
        None => {
            let kept = (score / TELLING_SCORE).clamp(0.15, 1.0);
            Some(Label { value: 0.0, kept, weight: 1.0 / kept })
        }
    }
}

/// Whether two groups of matches belong to one case. There is no label where neither is in any.
pub fn same_case(cases: &[Alignment], [first, second]: [Alignment; 2]) -> Option<Label> {
    let shared = cases.iter().find(|case| holds(case, first) && holds(case, second));
    match (shared, case_of(cases, first).or(case_of(cases, second))) {
        (Some(case), _) => Some(Label::new(1.0, 0.4 * (LONG_CASE / case.susp.len() as f32).sqrt().min(1.0))),
        (None, None) => None,
        (None, Some(_)) => {
            // A wrong join costs as much precision as it takes in text that is no reuse. So two cases that follow each
            // other in both texts may well be joined.
            let hull = |a: ByteSpan, b: ByteSpan| ByteSpan::new(a.start.min(b.start), a.end.max(b.end));
            let joined = Alignment { susp: hull(first.susp, second.susp), src: hull(first.src, second.src) };
            let are_successive =
                [first, second].iter().all(|&part| case_of(cases, part).is_some()) && first.src.end <= second.src.start;
            let weight = 1.5 * (1.0 - right_share(cases, joined)) + if are_successive { 0.12 } else { 0.5 };
            Some(Label { value: 0.0, kept: 0.4, weight })
        }
    }
}

/// The same for two passages. Such rows are few, so all are kept.
pub fn pieces_of_one_case(cases: &[Alignment], pieces: [Alignment; 2]) -> Option<Label> {
    same_case(cases, pieces).map(|label| Label { kept: 1.0, ..label })
}

/// The share of a candidate that is right.
pub fn verdict(cases: &[Alignment], candidate: Alignment, is_copy: bool) -> Option<Label> {
    let hits = cases.iter().filter(|case| common(case, &candidate) > 0);
    match hits.map(|case| share(case.susp.overlap(candidate.susp), case.susp)).sum::<f32>() {
        0.0 => (!is_copy && !is_twin(cases, candidate)).then(|| Label::new(0.0, 1.0)),
        // A fragment of a case is worth only its share of it.
        found => Some(Label::new(right_share(cases, candidate), 1.5 * found)),
    }
}

fn right_share(cases: &[Alignment], found: Alignment) -> f32 {
    let hits = cases.iter().filter(|case| common(case, &found) > 0);
    let right: usize = hits.map(|case| case.susp.overlap(found.susp) + case.src.overlap(found.src)).sum();
    (right as f32 / (found.susp.len() + found.src.len()) as f32).min(1.0)
}

/// Where the source has a passage twice, the truth names either, and the other one is no error to learn from.
fn is_twin(cases: &[Alignment], found: Alignment) -> bool {
    cases.iter().any(|case| {
        2 * case.susp.overlap(found.susp) > found.susp.len().max(case.susp.len())
            && 10 * case.src.len().abs_diff(found.src.len()) < case.src.len()
    })
}

fn case_of(cases: &[Alignment], part: Alignment) -> Option<&Alignment> {
    cases.iter().filter(|case| holds(case, part)).max_by_key(|case| common(case, &part))
}

fn holds(case: &Alignment, part: Alignment) -> bool {
    5 * case.susp.overlap(part.susp) > 2 * part.susp.len().min(case.susp.len()) && case.src.overlap(part.src) > 0
}

/// Shares out 1 among the places nearest to the true border, and gives the probability that the table is trained on.
/// There are no labels where the passage is in no case.
pub fn border(cases: &[Alignment], table: &FeatureTable, (side, end): (TextSide, End)) -> Option<(Vec<f32>, f32)> {
    let innermost = table.subjects[0];
    let case = cases.iter().filter(|case| common(case, &innermost) > 0).max_by_key(|case| common(case, &innermost))?;
    let side = |alignment: &Alignment| side.own_first([alignment.susp, alignment.src])[0];
    let border = |alignment: &Alignment| if end == End::Start { side(alignment).start } else { side(alignment).end };
    let errors: Vec<f32> = table.subjects.iter().map(|place| border(place).abs_diff(border(case)) as f32).collect();
    let least = errors.iter().copied().fold(f32::MAX, f32::min);
    let tolerance = BORDER_TOLERANCE + RELATIVE_TOLERANCE * side(case).len() as f32;
    let nearness: Vec<f32> = errors.iter().map(|error| libm::expf((least - error) / tolerance)).collect();
    let total: f32 = nearness.iter().sum();
    // A small piece of a case has little to teach about the case's borders.
    let kept = (4.0 * share(case.susp.overlap(innermost.susp), case.susp)).min(1.0);
    Some((nearness.into_iter().map(|nearness| nearness / total).collect(), kept))
}

/// A measure of overlap that is 0 unless two alignments overlap in both texts.
pub fn common(one: &Alignment, other: &Alignment) -> usize {
    one.susp.overlap(other.susp) * one.src.overlap(other.src)
}

fn share(bytes: usize, whole: ByteSpan) -> f32 {
    bytes as f32 / whole.len().max(1) as f32
}
