//! Tells from where the cases begin and end whether their offsets have shifted.
//!
//! Borders inside words prove nothing by themselves, since some corpora insert their passages at any character. The
//! evidence is that another way of counting puts nearly all of those borders between words, sentences or lines.

use std::collections::{BTreeSet, HashSet};

use unicode_normalization::char::is_combining_mark;

use super::{Miscount, position};
use crate::Span;

/// The largest displacement that is tried, in characters and in either direction.
const MAX_DISPLACEMENT: usize = 1000;
/// A fit must be this improbable by chance, in nats. Thousands of displacements are tried, so they need more.
const EVIDENCE_FOR_A_COUNT: f64 = 12.0;
const EVIDENCE_FOR_A_DISPLACEMENT: f64 = 22.0;
/// Where texts have shifted each in its own way, a case is looked for this far from its offset, between two such edges.
/// Sentences end so often that a wider search would find any length.
const NEARBY: [(Edge, usize); 2] = [(Edge::Line, 990), (Edge::Sentence, 100)];
/// A length that is wrong by this much shows how often chance alone finds a passage nearby.
const WRONG_BY: isize = 7;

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
struct Histogram([[u32; 4]; 2]);

/// The borders that a test looks at: starts, ends or both.
type Ends = &'static [usize];
const BOTH: Ends = &[0, 1];

impl Histogram {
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
    stated: Histogram,
    moved: Histogram,
    /// The pairs with a border that it takes out of a word.
    mended: BTreeSet<usize>,
}

/// The cases that have a border inside a word, and how many are exactly as long as whole lines or sentences nearby.
#[derive(Default)]
struct Nearby {
    cases: f64,
    found: f64,
    by_chance: f64,
    /// The pairs with a case that was found.
    pairs: BTreeSet<usize>,
}

/// The evidence from the documents of one side.
pub(super) struct Borders {
    /// A span that several pairs share is one observation.
    seen: HashSet<Span>,
    recounts: [Recount; Miscount::GROWING.len()],
    /// All borders under each displacement, from the most negative one up.
    displaced: Vec<Histogram>,
    pairs_inside_words: BTreeSet<usize>,
    nearby: [Nearby; NEARBY.len()],
}

impl Borders {
    pub fn new() -> Self {
        Self {
            seen: HashSet::new(),
            recounts: Default::default(),
            displaced: vec![Histogram::default(); 2 * MAX_DISPLACEMENT + 1],
            pairs_inside_words: BTreeSet::new(),
            nearby: Default::default(),
        }
    }

    /// Adds the spans that the pair with this number has in `text`.
    pub fn add(&mut self, pair: usize, text: &str, spans: impl Iterator<Item = Span>) {
        let spans: Vec<Span> = spans.filter(|&span| span.length > 0 && self.seen.insert(span)).collect();
        let offsets = Vec::from_iter(spans.iter().flat_map(|span| [span.offset, span.end()]));
        let stated = Vec::from_iter(offsets.iter().map(|&offset| position(text, offset)));
        for (count, recount) in Miscount::GROWING.into_iter().zip(&mut self.recounts) {
            let borders = stated.iter().zip(count.locate(text, &offsets)).enumerate();
            for (index, (&stated, moved)) in borders.filter(|(_, (stated, moved))| *stated != moved) {
                let (stated, moved) = (Edge::at(text, stated), Edge::at(text, moved));
                recount.stated.0[index % 2][stated as usize] += 1;
                recount.moved.0[index % 2][moved as usize] += 1;
                recount.mended.extend((stated == Edge::None && moved > stated).then_some(pair));
            }
        }
        for span in spans {
            let [starts, ends] = [span.offset, span.end()].map(|offset| edges_around(text, offset as usize));
            for (histogram, (&start, &end)) in self.displaced.iter_mut().zip(starts.iter().zip(&ends)) {
                histogram.0[0][start as usize] += 1;
                histogram.0[1][end as usize] += 1;
            }
            if starts[MAX_DISPLACEMENT].min(ends[MAX_DISPLACEMENT]) == Edge::None {
                self.pairs_inside_words.insert(pair);
                self.look_nearby(pair, &starts, &ends);
            }
        }
    }

    /// Each explanation that the borders bear out, with the pairs that show it. `None` is a shift of an unknown cause.
    pub fn explanations(&self) -> Vec<(Option<Miscount>, &BTreeSet<usize>)> {
        let mut chance = Histogram::default();
        for histogram in &self.displaced {
            std::iter::zip(chance.0.as_flattened_mut(), histogram.0.as_flattened())
                .for_each(|(sum, count)| *sum += count);
        }
        let recounts = Miscount::GROWING.into_iter().zip(&self.recounts);
        let fitting =
            recounts.map(|(count, recount)| (fit(&recount.stated, &recount.moved, &chance, true), count, recount));
        let best = fitting.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 >= EVIDENCE_FOR_A_COUNT);
        let mut found = Vec::from_iter(best.map(|(_, count, recount)| (Some(count), &recount.mended)));

        // Ends that are all a few characters short are a corpus's habit, so there the starts must agree.
        let stated = &self.displaced[MAX_DISPLACEMENT];
        let displacements = (-(MAX_DISPLACEMENT as i64)..).zip(&self.displaced);
        let fitting = displacements.map(|(by, moved)| (fit(stated, moved, &chance, by.abs() > 8), by));
        let best = fitting.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 >= EVIDENCE_FOR_A_DISPLACEMENT);
        let cause = |by| if by == -1 { Miscount::ByteOrderMark } else { Miscount::Displaced(by) };
        found.extend(best.map(|(_, by)| (Some(cause(by)), &self.pairs_inside_words)));

        for Nearby { cases, found: nearby, by_chance, pairs } in &self.nearby {
            let share = nearby / cases;
            if share >= 0.5 && evidence(*cases, share, (by_chance + 1.0) / (cases + 2.0)) >= EVIDENCE_FOR_A_COUNT {
                found.push((None, pairs));
            }
        }
        found
    }

    fn look_nearby(&mut self, pair: usize, starts: &[Edge], ends: &[Edge]) {
        for ((edge, reach), nearby) in NEARBY.into_iter().zip(&mut self.nearby) {
            let is_found = |longer_by: isize| {
                let mut places = MAX_DISPLACEMENT - reach..=MAX_DISPLACEMENT + reach;
                places.any(|at| starts[at].min(ends[at.saturating_add_signed(longer_by)]) >= edge)
            };
            nearby.cases += 1.0;
            nearby.found += f64::from(is_found(0));
            nearby.by_chance += f64::from(is_found(-WRONG_BY)).midpoint(is_found(WRONG_BY).into());
            nearby.pairs.extend(is_found(0).then_some(pair));
        }
    }
}

/// What lies at `offset` under each displacement, from the most negative one up.
fn edges_around(text: &str, offset: usize) -> Vec<Edge> {
    let mut edges = vec![Edge::None; MAX_DISPLACEMENT.saturating_sub(offset)];
    if let Some(first) = position(text, offset.saturating_sub(MAX_DISPLACEMENT) as u64) {
        let positions = text[first..].char_indices().map(|(at, _)| first + at).chain([text.len()]);
        edges.extend(positions.take(2 * MAX_DISPLACEMENT + 1).map(|at| Edge::at(text, Some(at))));
    }
    edges.resize(2 * MAX_DISPLACEMENT + 1, Edge::None);
    edges
}

/// The evidence that borders belong where they are `moved` to. It is 0 unless many of them are inside words as `stated`,
/// and nearly all are at an edge once moved. Some corpora keep to sentences at `one_end` of their cases only.
fn fit(stated: &Histogram, moved: &Histogram, chance: &Histogram, one_end: bool) -> f64 {
    let of_both = [(BOTH, Edge::Word), (BOTH, Edge::Sentence), (BOTH, Edge::Line)];
    let of_one: [(Ends, Edge); 2] = [(&[0], Edge::Sentence), (&[1], Edge::Sentence)];
    let tests = of_both.into_iter().chain(of_one.into_iter().filter(|_| one_end));
    let passed =
        tests.filter(|&(ends, edge)| stated.share(ends, Edge::Word) <= 0.75 && moved.share(ends, edge) >= 0.85);
    let weigh = |(ends, edge)| {
        // Windows that reach past a short text count as inside words, so the rate is taken among the borders within it.
        let by_chance =
            (chance.share(ends, edge) * 0.4 / chance.share(ends, Edge::Word).min(0.4)).max(stated.share(ends, edge));
        evidence(moved.count(ends, Edge::None), moved.share(ends, edge), by_chance)
    };
    passed.map(weigh).fold(0.0, f64::max)
}

/// How improbable it is, in nats, that at least this `share` of `trials` succeed by `chance`: Chernoff's bound.
fn evidence(trials: f64, share: f64, chance: f64) -> f64 {
    let chance = chance.max(0.005);
    let term = |seen: f64, expected: f64| if seen > 0.0 { seen * (seen / expected).ln() } else { 0.0 };
    if share > chance { trials * (term(share, chance) + term(1.0 - share, 1.0 - chance)) } else { 0.0 }
}
