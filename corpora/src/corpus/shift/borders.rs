//! Tells from where the cases begin and end whether a known conversion has shifted their offsets.
//!
//! Borders inside words prove nothing by themselves, since some corpora insert their passages at any character. The
//! evidence is that another way of counting puts nearly all of those borders between words, sentences or lines.

use std::collections::{BTreeSet, HashSet};

use unicode_normalization::char::is_combining_mark;

use crate::miscount::position;
use crate::{Miscount, Span};

/// A fit must be this improbable by chance, in nats: less than one in 400 million.
const MIN_EVIDENCE: f64 = 20.0;
/// Borders that follow the same characters, this many of them, are one observation. Pairs often share a passage.
const CONTEXT_CHARS: usize = 16;
/// How often chance alone puts a border at an edge is measured on this many characters on either side of it.
const SURROUNDING_CHARS: usize = 200;
/// A count must take this many starts and this many ends out of words, or move one kind by this many different
/// distances. Ends that are all short by the same few characters are only drawn loosely.
const MIN_MENDED: usize = 4;

/// What lies at a border, from the worst place for one to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Edge {
    /// Inside a word, or past the end of the text.
    None,
    Word,
    Sentence,
    Line,
}

impl Edge {
    fn at(text: &str, position: Option<usize>) -> Self {
        let Some(position) = position else { return Self::None };
        let (before, after) = text.split_at(position);
        let is_of_a_word = |c: char| c.is_alphanumeric() || (!c.is_ascii() && is_combining_mark(c));
        let mut marks = before.chars().rev().take(4).skip_while(|&c| c.is_whitespace() || "\"'”’»)".contains(c));
        match (before.chars().next_back(), after.chars().next()) {
            (None | Some('\n' | '\r'), _) | (_, None | Some('\n' | '\r')) => Self::Line,
            (Some(last), Some(next)) if is_of_a_word(last) && is_of_a_word(next) => Self::None,
            _ if marks.next().is_some_and(|c| ".!?؟।。！？".contains(c)) => Self::Sentence,
            _ => Self::Word,
        }
    }
}

/// How many of the two borders of `span` lie inside a word, or past the end of the text.
pub(in crate::corpus) fn borders_inside_words(text: &str, span: Span) -> usize {
    [span.offset, span.end()].iter().filter(|&&offset| Edge::at(text, position(text, offset)) == Edge::None).count()
}

/// How many starts and how many ends lie at each [`Edge`].
#[derive(Clone, Copy, Default)]
struct EdgeCounts([[u32; 4]; 2]);

/// The borders that a test looks at: starts, ends or both.
type Ends = &'static [usize];
const BOTH: Ends = &[0, 1];

impl EdgeCounts {
    fn count(&self, ends: Ends, at_least: Edge) -> f64 {
        ends.iter().flat_map(|&end| &self.0[end][at_least as usize..]).sum::<u32>().into()
    }

    fn share(&self, ends: Ends, at_least: Edge) -> f64 {
        self.count(ends, at_least) / self.count(ends, Edge::None).max(1.0)
    }
}

/// The borders that one count moves: where they lie as stated, and where they would lie.
#[derive(Clone, Default)]
struct Recount {
    contexts: HashSet<String>,
    stated: EdgeCounts,
    moved: EdgeCounts,
    /// How far it moves the starts, and the ends, that it takes out of a word.
    distances: [Vec<u64>; 2],
    /// The pairs with such a border.
    mended: BTreeSet<usize>,
}

/// The evidence from the documents of one side.
#[derive(Default)]
pub(super) struct Borders {
    recounts: [Recount; Miscount::ALL.len()],
    /// The places around the borders.
    chance: EdgeCounts,
}

impl Borders {
    /// Adds the spans that the pair with this number has in `text`.
    pub fn add(&mut self, pair: usize, text: &str, spans: impl Iterator<Item = Span>) {
        let offsets = Vec::from_iter(spans.filter(|span| span.length > 0).flat_map(|span| [span.offset, span.end()]));
        let stated = Vec::from_iter(offsets.iter().map(|&offset| position(text, offset)));
        for (index, &at) in stated.iter().enumerate() {
            let (before, after) = text.split_at(at.unwrap_or(text.len()));
            let earlier = before.char_indices().rev().take(SURROUNDING_CHARS).map(|(at, _)| at);
            let later = after.char_indices().take(SURROUNDING_CHARS).map(|(at, _)| before.len() + at);
            earlier.chain(later).for_each(|at| self.chance.0[index % 2][Edge::at(text, Some(at)) as usize] += 1);
        }
        for (count, recount) in Miscount::ALL.into_iter().zip(&mut self.recounts) {
            let borders = stated.iter().zip(count.locate(text, &offsets)).enumerate();
            for (index, (&stated, moved)) in borders.filter(|(_, (stated, moved))| *stated != moved) {
                let (from, to) = (Edge::at(text, stated), Edge::at(text, moved));
                let before = &text[..moved.unwrap_or(text.len())];
                let is_mended = from == Edge::None && to > from;
                recount.mended.extend(is_mended.then_some(pair));
                if recount.contexts.insert(before.chars().rev().take(CONTEXT_CHARS).collect()) {
                    recount.stated.0[index % 2][from as usize] += 1;
                    recount.moved.0[index % 2][to as usize] += 1;
                    let distance = || offsets[index].abs_diff(before.chars().count() as u64);
                    recount.distances[index % 2].extend(is_mended.then(distance));
                }
            }
        }
    }

    /// The count that explains the borders best, if any does, with the pairs that show it.
    pub fn explanation(&self) -> Option<(Miscount, &BTreeSet<usize>)> {
        let recounts = Miscount::ALL.into_iter().zip(&self.recounts);
        let weighed = recounts.map(|(count, recount)| (recount.evidence(&self.chance), count, &recount.mended));
        let (evidence, count, pairs) = weighed.max_by(|a, b| a.0.total_cmp(&b.0))?;
        (evidence >= MIN_EVIDENCE).then_some((count, pairs))
    }
}

impl Recount {
    /// The evidence that the borders belong where they are moved to. It is 0 unless many of them are inside words as
    /// stated, and nearly all are at an edge once moved. Some corpora keep to sentences at one end of their cases only.
    fn evidence(&self, chance: &EdgeCounts) -> f64 {
        let Self { stated, moved, distances, .. } = self;
        let of_both = [(BOTH, Edge::Word), (BOTH, Edge::Sentence), (BOTH, Edge::Line)];
        let of_one: [(Ends, Edge); 2] = [(&[0], Edge::Sentence), (&[1], Edge::Sentence)];
        let is_varied = |end: usize| BTreeSet::from_iter(&distances[end]).len() >= MIN_MENDED;
        let mends_both = distances.iter().all(|mended| mended.len() >= MIN_MENDED);
        let of_both = of_both.into_iter().filter(|_| mends_both || is_varied(0) || is_varied(1));
        let of_one = of_one.into_iter().filter(|(ends, _)| is_varied(ends[0]));
        let fits =
            |&(ends, edge): &(Ends, Edge)| stated.share(ends, Edge::Word) <= 0.75 && moved.share(ends, edge) >= 0.85;
        let weigh = |(ends, edge)| {
            let by_chance = chance.share(ends, edge).max(stated.share(ends, edge));
            improbability(moved.count(ends, Edge::None), moved.share(ends, edge), by_chance)
        };
        of_both.chain(of_one).filter(fits).map(weigh).fold(0.0, f64::max)
    }
}

/// How improbable it is, in nats, that at least this `share` of `trials` succeed by `chance`: Chernoff's bound.
fn improbability(trials: f64, share: f64, chance: f64) -> f64 {
    let chance = chance.max(0.005);
    let term = |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    if share > chance { trials * (term(share, chance) + term(1.0 - share, 1.0 - chance)) } else { 0.0 }
}
