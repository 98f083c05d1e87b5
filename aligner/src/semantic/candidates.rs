//! The passages that the words or the embeddings propose, each with the features by which it is judged.

use std::ops::Range;

use super::chains::Chain;
use super::prepared::{Border, NonProseShares};
use super::similarity::{Cell, Side, Similarity};
use crate::Alignment;

/// The name and the value of each of a candidate's features.
pub type Features = [(&'static str, f32); 18];

/// Which evidence proposed a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Words,
    Embeddings,
}

/// A passage that may be reported.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub alignment: Alignment,
    pub origin: Origin,
    /// The confidence of `learned`, or the chain's score.
    pub strength: f32,
    /// `None` if the words left nothing to embed, so that their confidence stands.
    pub features: Option<Features>,
}

impl Candidate {
    pub(super) fn of_chain(similarity: &Similarity, chain: &Chain) -> Self {
        let (susp, src) = (similarity.susp.text.span_of(&chain.susp), similarity.src.text.span_of(&chain.src));
        Self { alignment: Alignment { susp, src }, origin: Origin::Embeddings, strength: chain.score, features: None }
    }
}

/// Gives each candidate its features. Each list is in the order of the suspicious text, without overlaps in it.
pub(super) fn describe(
    similarity: &Similarity,
    mut words: Vec<Candidate>,
    mut chains: Vec<Candidate>,
) -> Vec<Candidate> {
    for candidate in &mut words {
        candidate.features = features(similarity, candidate, &chains);
    }
    for candidate in &mut chains {
        candidate.features = features(similarity, candidate, &words);
    }
    [words, chains].concat()
}

fn features(similarity: &Similarity, candidate: &Candidate, others: &[Candidate]) -> Option<Features> {
    let (susp, src, alignment) = (similarity.susp.text, similarity.src.text, candidate.alignment);
    let (rows, columns) = (susp.segments_in(alignment.susp), src.segments_in(alignment.src));
    if rows.is_empty() || columns.is_empty() {
        return None;
    }
    let [of_susp, of_src] = best_matches(similarity, &rows, &columns);
    let length = susp.length_of(&rows);
    let passage = susp.text[alignment.susp.range()].trim();
    let shares = NonProseShares::of(passage);
    let ends = [susp.borders[rows.start], susp.borders[rows.end], src.borders[columns.start], src.borders[columns.end]];
    let (confirmed, exceeded) = agreement(alignment, others);
    let share_of_ends = |kind: Border| ends.iter().filter(|&&border| border == kind).count() as f32 / 4.0;
    let (strength, density) = match candidate.origin {
        Origin::Words => (libm::logf((candidate.strength + 0.02) / (1.02 - candidate.strength)), 0.0),
        // A higher score says no more about the share of a chain that is right.
        Origin::Embeddings => {
            (libm::logf(candidate.strength.min(8.0) + 0.1), (candidate.strength * 100.0 / length).min(1.0))
        }
    };
    Some([
        // How sure is the evidence that proposed it, in all and for its length?
        ("strength", strength),
        ("density", density),
        // Is all of the source passage used, and does either side match something else better?
        ("src_meaning", of_src.meaning),
        ("susp_better_elsewhere", of_susp.better_elsewhere),
        ("src_better_elsewhere", of_src.better_elsewhere),
        // Where the words are nearly the same, or the texts share their vocabulary, reuse shows in words too.
        ("near_copy", (of_susp.words - 0.7).max(0.0)),
        ("shared_vocabulary", similarity.overlap.of_texts.min(0.5)),
        // How long is it, by itself and beside its source?
        ("length", libm::logf(length.min(3000.0) / 100.0)),
        ("shortness", libm::logf(150.0 / length).max(0.0)),
        ("expansion", libm::logf(length / src.length_of(&columns)).clamp(-1.0, 1.0)),
        // Is it a formula, a reference or a heading? The whole text's shares are subtracted, as languages differ.
        ("symbols", (shares.symbols - susp.shares.symbols).clamp(-0.1, 0.3)),
        ("capitals", (shares.capitals - susp.shares.capitals).clamp(-0.1, 0.4)),
        ("heading", f32::from(length < 120.0 && passage.ends_with(char::is_alphanumeric))),
        // Do paragraphs bear it out? Where there are none, its own strength counts for more.
        ("ends_within_paragraphs", share_of_ends(Border::WithinParagraph)),
        ("ends_within_unbroken_text", share_of_ends(Border::WithinUnbrokenText)),
        ("strength_within_unbroken_text", share_of_ends(Border::WithinUnbrokenText) * strength),
        // Does the other kind of evidence agree?
        ("confirmed", confirmed),
        ("exceeded", exceeded),
    ])
}

/// How well the segments of one side of a passage are matched on its other side, as means weighted by length.
#[derive(Default)]
pub(super) struct Matched {
    pub meaning: f32,
    words: f32,
    /// By how much a segment's best match in the whole other text is better.
    better_elsewhere: f32,
}

pub(super) fn best_matches(similarity: &Similarity, rows: &Range<usize>, columns: &Range<usize>) -> [Matched; 2] {
    let mut best = [rows, columns].map(|segments| vec![(Cell::default(), 0.0_f32); segments.len()]);
    let [of_rows, of_columns] = &mut best;
    similarity.for_each_row(rows.clone(), columns.clone(), |row, cells| {
        for (of_column, cell) in of_columns.iter_mut().zip(cells) {
            for (best, total) in [&mut of_rows[row - rows.start], of_column] {
                *best = Cell { meaning: best.meaning.max(cell.meaning), words: best.words.max(cell.words) };
                *total = total.max(cell.total());
            }
        }
    });
    let mean = |side: &Side, segments: &Range<usize>, best: &[(Cell, f32)]| {
        let (mut mean, length) = (Matched::default(), side.text.length_of(segments));
        for (segment, (best, total)) in segments.clone().zip(best) {
            let share = side.text.segments[segment].length as f32 / length;
            mean.meaning += share * best.meaning;
            mean.words += share * best.words;
            mean.better_elsewhere += share * (side.best[segment] - total);
        }
        mean
    };
    [mean(&similarity.susp, rows, of_rows), mean(&similarity.src, columns, of_columns)]
}

/// The share of `alignment` that the `others` cover, and the share of those that touch it which lies outside it.
fn agreement(alignment: Alignment, others: &[Candidate]) -> (f32, f32) {
    let (mut shared, mut touching) = (0, 0);
    for other in overlapping(others, alignment) {
        shared += alignment.susp.overlap(other.susp) + alignment.src.overlap(other.src);
        touching += other.susp.len() + other.src.len();
    }
    let confirmed = shared as f32 / (alignment.susp.len() + alignment.src.len()) as f32;
    (confirmed.min(1.0), (touching - shared) as f32 / touching.max(1) as f32)
}

/// Those of the sorted `candidates` that overlap `alignment` in both texts.
pub(super) fn overlapping(candidates: &[Candidate], alignment: Alignment) -> impl Iterator<Item = Alignment> {
    let first = candidates.partition_point(|other| other.alignment.susp.end <= alignment.susp.start);
    let others = candidates[first..].iter().map(|other| other.alignment);
    others
        .take_while(move |other| other.susp.start < alignment.susp.end)
        .filter(move |other| alignment.src.overlap(other.src) > 0)
}
