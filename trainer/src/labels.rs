//! What the truth says of each row that the method asks about.
//!
//! PAN's measures give every case the same weight, so the many rows of a long case are thinned out.

use plagbench_aligner::learned::{End, ModelStage, Table};
use plagbench_aligner::{Alignment, ByteSpan};

/// A place that is this many bytes further from the true border than the best place has 1/e of its label.
const BORDER_TOLERANCE: f32 = 8.0;
/// The tolerance grows by this share of the case's length.
const RELATIVE_TOLERANCE: f32 = 0.005;
/// The length in bytes from which a case's sentences and links are thinned out.
const LONG_CASE: f32 = 2000.0;
/// The length in bytes from which a text's honest sentences are thinned out.
const LONG_TEXT: f32 = 20_000.0;

/// A paragraph that is rightly matched with a paragraph counts this often. Corpora of paraphrased paragraphs leave some
/// real paraphrases unlabelled, which would otherwise teach the forest to doubt them all.
const PARAGRAPH_WEIGHT: f32 = 4.0;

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

/// `votes` tell how much the sentence looks like reuse. Few of those that plainly are not are needed.
pub fn sentence(cases: &[Alignment], sentence: ByteSpan, votes: f32, text_bytes: usize) -> Label {
    let covered: usize = cases.iter().map(|case| case.susp.overlap(sentence)).sum();
    let value = share(covered, sentence).min(1.0);
    let around = ByteSpan::new(sentence.start.saturating_sub(150), sentence.end + 150);
    let (interest, thinning) = match cases.iter().find(|case| case.susp.overlap(around) > 0) {
        Some(case) if value > 0.5 => (0.6, LONG_CASE / case.susp.len() as f32),
        Some(_) => (0.6, 1.0),
        None => ((votes * votes / 64.0).clamp(0.03, 1.0), (LONG_TEXT / text_bytes as f32).sqrt()),
    };
    Label { value, kept: interest * thinning.min(1.0), weight: 1.0 / interest }
}

/// Whether two sentences, or two pieces, belong to one case. There is no label where neither is in any.
pub fn same_case(cases: &[Alignment], [first, second]: [Alignment; 2], stage: ModelStage) -> Option<Label> {
    let case_of = |part: Alignment| {
        // A sentence's best source may be wrong, but a piece has had its source judged.
        let holds = |case: &&Alignment| {
            5 * case.susp.overlap(part.susp) > 2 * part.susp.len().min(case.susp.len())
                && (stage == ModelStage::Link || case.src.overlap(part.src) > 0)
        };
        cases.iter().filter(holds).max_by_key(|case| case.susp.overlap(part.susp))
    };
    match (case_of(first), case_of(second)) {
        (None, None) => None,
        (Some(a), Some(b)) if a == b && stage == ModelStage::Link => {
            Some(Label::new(1.0, 2.0 * LONG_CASE / a.susp.len() as f32))
        }
        (a, b) => Some(Label::new(f32::from(a == b), 1.0)),
    }
}

/// The share of a candidate that is right.
pub fn verdict(cases: &[Alignment], candidate: Alignment, is_paragraph: bool) -> Option<Label> {
    let hits = || cases.iter().filter(|case| common(case, &candidate) > 0);
    let right: usize = hits().map(|case| case.susp.overlap(candidate.susp) + case.src.overlap(candidate.src)).sum();
    // Where the source has a passage twice, the truth names either, and the other one is no error to learn from.
    let is_twin = |case: &Alignment| {
        2 * case.susp.overlap(candidate.susp) > candidate.susp.len()
            && 10 * case.src.len().abs_diff(candidate.src.len()) < case.src.len()
    };
    let found: f32 = hits().map(|case| share(case.susp.overlap(candidate.susp), case.susp)).sum();
    match right {
        0 => (!cases.iter().any(is_twin)).then(|| Label::new(0.0, 1.0)),
        _ => {
            let value = (right as f32 / (candidate.susp.len() + candidate.src.len()) as f32).min(1.0);
            let weight = if is_paragraph && value > 0.9 { PARAGRAPH_WEIGHT } else { 1.0 };
            // A fragment of a case is worth only its share of it.
            Some(Label { weight, ..Label::new(value, 1.5 * found * found) })
        }
    }
}

/// Shares out 1 among the places nearest to the true border, and gives the probability that the table is trained on.
/// There are no labels where the passage is in no case.
pub fn border(cases: &[Alignment], table: &Table, end: End) -> Option<(Vec<f32>, f32)> {
    let innermost = table.subjects[0];
    let case = cases.iter().filter(|case| common(case, &innermost) > 0).max_by_key(|case| common(case, &innermost))?;
    let side =
        |alignment: &Alignment| if table.stage == ModelStage::SuspBorder { alignment.susp } else { alignment.src };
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
fn common(one: &Alignment, other: &Alignment) -> usize {
    one.susp.overlap(other.susp) * one.src.overlap(other.src)
}

fn share(bytes: usize, whole: ByteSpan) -> f32 {
    bytes as f32 / whole.len().max(1) as f32
}
