//! Finds runs of suspicious segments that follow runs of source segments.
//!
//! This is local alignment with repeated matches (Durbin et al., 1998), with the steps of sentence alignment (Gale and
//! Church, 1993): a step pairs one segment with up to three, or two with two, or skips one. The best set of chains that
//! do not overlap in the suspicious text is found exactly, row by row.

use std::collections::VecDeque;
use std::ops::Range;

use super::prepared::Border;
use super::similarity::{Side, Similarity};

/// How many suspicious and source segments a step can pair.
const STEPS: [(usize, usize); 6] = [(1, 1), (1, 2), (2, 1), (2, 2), (1, 3), (3, 1)];
const LONGEST_STEP: usize = 3;

/// The weight of word overlap, where similarity in meaning has 1.
const WORDS_WEIGHT: f32 = 0.6;

/// The share of the runners-up's similarity that is put down to the subject, and subtracted.
const SUBJECT_SHARE: f32 = 0.2;

/// A step gains if its similarity is above this.
const NEUTRAL_SIMILARITY: f32 = 0.44;

/// A step's two sides may differ in log length by this much. Each unit beyond it takes some similarity away.
const FREE_LENGTH_DIFFERENCE: f32 = 0.2;
const LENGTH_DIFFERENCE_COST: f32 = 0.1;

// The costs below are in the unit of a step's gain, which is similarity times [`Group::weight`].
const START_COST: f32 = 0.15;
const EXTRA_SEGMENT_COST: f32 = 0.02;
/// For each unit of weight that is skipped.
const SKIP_COST: f32 = 0.1;
/// For each break between paragraphs that a chain runs across.
const CROSSING_COST: f32 = 0.045;
/// For each of a chain's four ends that is not at a break between paragraphs.
const END_IN_PARAGRAPH_COST: f32 = 0.2;
const END_IN_UNBROKEN_TEXT_COST: f32 = 0.05;

fn end_cost(border: Border) -> f32 {
    match border {
        Border::BetweenParagraphs => 0.0,
        Border::WithinUnbrokenText => END_IN_UNBROKEN_TEXT_COST,
        Border::WithinParagraph => END_IN_PARAGRAPH_COST,
    }
}

/// Segments of the two texts that say the same in the same order.
#[derive(Clone, Debug)]
pub(super) struct Chain {
    pub susp: Range<usize>,
    pub src: Range<usize>,
    /// The steps' gains less all costs, which is above 0.
    pub score: f32,
}

/// Neighbouring segments that one step takes together. Their embedding is the sum of theirs, weighted by length.
#[derive(Clone, Copy, Default)]
struct Group {
    /// One over the length of that sum.
    inverse_norm: f32,
    log_length: f32,
    /// 1 for 100 letters. It grows with the root of the length, as the noise of a similarity falls.
    weight: f32,
    cost: f32,
}

/// What the search needs of one text. Positions are the borders between segments.
struct Axis {
    lengths: Vec<f32>,
    /// `groups[end][n - 1]` is the group of the `n` segments before position `end`.
    groups: Vec<[Group; LONGEST_STEP]>,
    end_costs: Vec<f32>,
    crossing_costs: Vec<f32>,
}

impl Axis {
    fn new(similarity: &Similarity, side: &Side) -> Self {
        let lengths: Vec<f32> = side.text.segments.iter().map(|segment| segment.length as f32).collect();
        let crossing = |&border| if border == Border::BetweenParagraphs { CROSSING_COST } else { 0.0 };
        let crossing_costs: Vec<f32> = side.text.borders.iter().map(crossing).collect();
        let groups_before = |end: usize| {
            let mut groups = [Group::default(); LONGEST_STEP];
            let (mut length, mut square, mut cost) = (0.0, 0.0, 0.0);
            for (group, first) in groups.iter_mut().zip((0..end).rev()) {
                let shared: f32 =
                    (first + 1..end).map(|other| lengths[other] * similarity.within(side, first, other)).sum();
                length += lengths[first];
                square += lengths[first] * (lengths[first] + 2.0 * shared);
                let (log_length, weight) = (libm::logf(length + 20.0), (length / 100.0).sqrt());
                *group = Group { inverse_norm: square.sqrt().recip(), log_length, weight, cost };
                cost += EXTRA_SEGMENT_COST + crossing_costs[first];
            }
            groups
        };
        let groups = (0..=lengths.len()).map(groups_before).collect();
        Self { groups, end_costs: side.text.borders.iter().copied().map(end_cost).collect(), crossing_costs, lengths }
    }

    /// The cost of skipping the segment before position `end`.
    fn skip_cost(&self, end: usize) -> f32 {
        SKIP_COST * self.groups[end][0].weight
    }
}

/// The best way to reach a pair of positions inside a chain.
#[derive(Clone, Copy)]
struct Path {
    /// It includes the scores of the chains before this one.
    score: f32,
    /// The positions at which this chain starts.
    start: (usize, usize),
}

impl Path {
    const NONE: Self = Self { score: f32::NEG_INFINITY, start: (0, 0) };

    fn plus(self, gain: f32) -> Self {
        Self { score: self.score + gain, ..self }
    }

    fn or_better(self, other: Self) -> Self {
        if other.score > self.score { other } else { self }
    }
}

/// The best set of chains that end at or before a position of the suspicious text.
struct Prefix {
    score: f32,
    /// The chain that ends exactly there, if the best set has one.
    last: Option<Chain>,
}

struct ChainSearch {
    susp: Axis,
    src: Axis,
    /// The latest rows of the matrix, newest first, with each similarity multiplied by both segments' lengths.
    products: VecDeque<Vec<f32>>,
    /// The paths that can go on from the latest suspicious positions, newest first.
    paths: VecDeque<Vec<Path>>,
    prefixes: Vec<Prefix>,
}

/// The chains, in the order of the suspicious text.
pub(super) fn chains(similarity: &Similarity) -> Vec<Chain> {
    let Similarity { susp, src, .. } = similarity;
    let mut search = ChainSearch {
        susp: Axis::new(similarity, susp),
        src: Axis::new(similarity, src),
        products: VecDeque::new(),
        paths: VecDeque::new(),
        prefixes: vec![Prefix { score: 0.0, last: None }],
    };
    search.depart(0, vec![Path::NONE; src.len() + 1]);
    similarity.for_each_row(0..susp.len(), 0..src.len(), |row, cells| {
        let products = cells.iter().enumerate().map(|(column, cell)| {
            let subject = (susp.runners_up[row] + src.runners_up[column]) / 2.0;
            let evidence = cell.meaning + WORDS_WEIGHT * cell.words - SUBJECT_SHARE * subject;
            evidence * search.susp.lengths[row] * search.src.lengths[column]
        });
        search.products.push_front(products.collect());
        search.products.truncate(LONGEST_STEP);
        let paths = search.arrive(row + 1);
        search.end_chains(row + 1, &paths);
        search.depart(row + 1, paths);
    });
    search.into_chains()
}

impl ChainSearch {
    /// The best path to the suspicious position `row` and each source position.
    fn arrive(&self, row: usize) -> Vec<Path> {
        let skip = self.susp.skip_cost(row);
        let mut paths: Vec<Path> = self.paths[0].iter().map(|path| path.plus(-skip)).collect();
        for (rows, columns) in STEPS.into_iter().filter(|&(rows, _)| rows <= row) {
            let mut sums = self.products[0].clone();
            for products in self.products.range(1..rows) {
                sums.iter_mut().zip(products).for_each(|(sum, product)| *sum += product);
            }
            let susp = self.susp.groups[row][rows - 1];
            for ((first, sums), from) in sums.windows(columns).enumerate().zip(&self.paths[rows - 1]) {
                let (end, sum) = (first + columns, sums.iter().sum());
                paths[end] = paths[end].or_better(from.plus(gain(susp, self.src.groups[end][columns - 1], sum)));
            }
        }
        for end in 1..paths.len() {
            let cost = self.src.crossing_costs[end - 1] + self.src.skip_cost(end);
            paths[end] = paths[end].or_better(paths[end - 1].plus(-cost));
        }
        paths
    }

    fn end_chains(&mut self, row: usize, paths: &[Path]) {
        let mut best = Prefix { score: self.prefixes[row - 1].score, last: None };
        for (column, path) in paths.iter().enumerate() {
            let score = path.score - self.susp.end_costs[row] - self.src.end_costs[column];
            if score > best.score {
                let (susp, src) = (path.start.0..row, path.start.1..column);
                let chain = Chain { score: score - self.prefixes[susp.start].score, susp, src };
                best = Prefix { score, last: Some(chain) };
            }
        }
        self.prefixes.push(best);
    }

    /// Lets each of `paths` go on from `row`, unless a new chain that starts there does better.
    fn depart(&mut self, row: usize, mut paths: Vec<Path>) {
        let fresh = self.prefixes[row].score - START_COST - self.susp.end_costs[row];
        for column in 0..paths.len() {
            let crossing = self.src.crossing_costs[column];
            let start = Path { score: fresh - self.src.end_costs[column], start: (row, column) };
            paths[column] = start.or_better(paths[column].plus(-self.susp.crossing_costs[row] - crossing));
            if column > 0 {
                paths[column] = paths[column].or_better(paths[column - 1].plus(-self.src.skip_cost(column) - crossing));
            }
        }
        self.paths.push_front(paths);
        self.paths.truncate(LONGEST_STEP);
    }

    fn into_chains(mut self) -> Vec<Chain> {
        let mut chains = Vec::new();
        while let Some(prefix) = self.prefixes.pop() {
            if let Some(chain) = prefix.last {
                self.prefixes.truncate(chain.susp.start + 1);
                chains.push(chain);
            }
        }
        chains.reverse();
        chains
    }
}

/// What a step gains by pairing two groups, given the sum of their segments' products.
fn gain(susp: Group, src: Group, sum: f32) -> f32 {
    let similarity = (sum * susp.inverse_norm * src.inverse_norm).min(1.0);
    let difference = ((susp.log_length - src.log_length).abs() - FREE_LENGTH_DIFFERENCE).max(0.0);
    let excess = similarity - NEUTRAL_SIMILARITY - LENGTH_DIFFERENCE_COST * difference;
    excess * susp.weight.min(src.weight) - susp.cost - src.cost
}
