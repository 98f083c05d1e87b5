//! For each sentence or paragraph, the most similar ones of the other text, whatever the order of their words.
//!
//! Text on one subject is about equally like many places of the other text. Reused text stands out at one of them.

use std::ops::Range;

use plagbench_text::Segments;

use super::features::features;
use super::pair::{WeightedPair, WeightedText};
use super::ranges::overlap;
use super::scorer::TextSide;
use crate::text::Region;

/// The number of nearest segments that are kept.
const KEPT: usize = 5;
/// A term with more places in the source, or with less weight, is not counted. That keeps the time linear.
const MOST_PLACES: usize = 24;
const LEAST_WEIGHT: f32 = 0.25;

/// A segment's highest cosines in the other text, in descending order, each with its segment.
#[derive(Clone, Copy, Default)]
pub(super) struct Nearest(pub [(f32, u32); KEPT]);

impl Nearest {
    #[inline]
    fn add(&mut self, cosine: f32, segment: usize) {
        let mut rank = KEPT;
        while rank > 0 && self.0[rank - 1].0 <= cosine {
            rank -= 1;
            self.0[(rank + 1).min(KEPT - 1)] = self.0[rank];
            self.0[rank] = (cosine, segment as u32);
        }
    }

    /// The mean cosine of the runners-up, which is what the subject alone gives.
    pub fn usual(&self) -> f32 {
        self.0[1..].iter().map(|(cosine, _)| cosine).sum::<f32>() / (KEPT - 1) as f32
    }

    /// By how much this segment's `cosine` with another exceeds what is usual for the two.
    pub fn margin(&self, other: &Self, cosine: f32) -> f32 {
        cosine - (self.usual() + other.usual()) / 2.0
    }
}

features! {
    /// How near some segments are to their best matches among some of the other text, on average.
    struct Resemblance {
        cosine: f32 = Rising,
        /// The cosine less the usual ones of the two segments (Artetxe and Schwenk, 2019).
        margin: f32 = Rising,
        /// The cosine less that of the nearest segment elsewhere.
        lead: f32 = Rising,
    }
}

/// Its arrays hold the suspicious text first.
pub(super) struct NearestLists<'a> {
    /// The words of each segment.
    pub segments: [&'a Segments; 2],
    pub nearest: [Vec<Nearest>; 2],
}

impl<'a> NearestLists<'a> {
    pub fn empty(segments: [&'a Segments; 2]) -> Self {
        Self { segments, nearest: segments.map(|all| vec![Nearest::default(); all.len()]) }
    }

    /// Compares segments by the cosine of their weighted stems and bigrams.
    pub fn by_words(pair: &WeightedPair, segments: [&'a Segments; 2]) -> Self {
        let (mut lists, [rows, columns]) = (Self::empty(segments), segments);
        // The added weight keeps two short segments from looking alike through one word.
        let scale = |text: &WeightedText, words: Range<usize>| 1.0 / (2.0 * text.weight(&words) + 4.0).sqrt();
        let scales = Vec::from_iter((0..columns.len()).map(|column| scale(&pair.src, columns.get(column))));
        let (mut products, mut touched, mut last_row) =
            (vec![0.0; columns.len()], Vec::new(), vec![0; pair.src.index.len()]);
        for row in 0..rows.len() {
            let shared = pair.susp.terms[rows.get(row)]
                .iter()
                .filter(|word| word.weight >= LEAST_WEIGHT && pair.is_in_source(word.stem));
            for (term, weight) in shared.flat_map(|word| [(word.stem, word.weight), (word.bigram, word.weight)]) {
                let (places, mut previous) = (pair.src.index.places(term), usize::MAX);
                if places.len() <= MOST_PLACES
                    && std::mem::replace(&mut last_row[term as usize], row as u32 + 1) <= row as u32
                {
                    for column in places.iter().map(|&place| columns.of(place as usize)) {
                        touched.extend((products[column] == 0.0).then_some(column));
                        products[column] += weight * f32::from(std::mem::replace(&mut previous, column) != column);
                    }
                }
            }
            let row_scale = scale(&pair.susp, rows.get(row));
            for column in touched.drain(..) {
                // One shared word says little, and most pairs of segments have no more.
                let product = std::mem::take(&mut products[column]);
                if product > 1.0 {
                    lists.add(row, column, product * row_scale * scales[column]);
                }
            }
        }
        lists
    }

    #[inline]
    pub fn add(&mut self, susp: usize, src: usize, cosine: f32) {
        self.nearest[0][susp].add(cosine, src);
        self.nearest[1][src].add(cosine, susp);
    }

    /// The nearest segments of a suspicious one, each with its margin.
    pub fn margins(&self, susp: usize) -> impl Iterator<Item = (usize, f32)> {
        let (own, sources) = (self.nearest[0][susp], &self.nearest[1]);
        own.0.into_iter().map(move |(cosine, src)| (src as usize, own.margin(&sources[src as usize], cosine)))
    }

    /// A segment's best match among `others`, which are segments of the other text.
    pub fn best_among(&self, side: TextSide, segment: usize, others: &Range<usize>) -> Resemblance {
        let [own, other] = side.own_first(self.nearest.each_ref());
        let first = |is_inside: bool| {
            own[segment].0.into_iter().find(|&(_, near)| others.contains(&(near as usize)) == is_inside)
        };
        let ((cosine, near), (rival, _)) = (first(true).unwrap_or_default(), first(false).unwrap_or_default());
        let margin = own[segment].margin(&other[near as usize], cosine);
        Resemblance { cosine, margin: margin.max(0.0), lead: cosine - rival }
    }

    /// The mean of [`Self::best_among`] over some words of one text, against some words of the other.
    pub fn resemblance(&self, side: TextSide, words: &Range<usize>, counterpart: &Range<usize>) -> Resemblance {
        let [own, other] = side.own_first(self.segments);
        let (others, mut mean) = (other.covering(counterpart), Resemblance::default());
        for segment in if words.is_empty() { 0..0 } else { own.covering(words) } {
            let weight = overlap(&own.get(segment), words) as f32 / words.len() as f32;
            let best = self.best_among(side, segment, &others);
            mean.cosine += weight * best.cosine;
            mean.margin += weight * best.margin;
            mean.lead += weight * best.lead;
        }
        mean
    }

    /// The resemblance of each side of a region to the other.
    pub fn resemblances(&self, Region { susp, src }: &Region) -> [Resemblance; 2] {
        [self.resemblance(TextSide::Susp, susp, src), self.resemblance(TextSide::Src, src, susp)]
    }
}
