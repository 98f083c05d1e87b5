//! What is known of a pair once each suspicious unit has been judged.

use std::ops::Range;

use super::copies::copies;
use super::echoes::{Echo, echoes};
use super::index::Index;
use super::pair::{Match, Pair};
use super::reuse;
use super::table::Judge;
use super::terms::Bag;

pub(super) struct Evidence<'a> {
    pub pair: &'a Pair,
    pub src_index: Index,
    pub copies: Vec<Match>,
    /// By suspicious unit.
    pub echoes: Vec<Echo>,
    /// By suspicious unit, the probability that it is reused.
    pub reuse: Vec<f32>,
}

impl<'a> Evidence<'a> {
    pub fn gather(pair: &'a Pair, bag: &mut Bag, judge: &mut dyn Judge) -> Self {
        let src_index = Index::new(&pair.src, pair.term_count);
        let copies = copies(pair, &src_index);
        let echoes = echoes(pair, &src_index, &copies, bag);
        let reuse = reuse::table(pair, &src_index, &echoes, bag).probabilities(judge);
        Self { pair, src_index, copies, echoes, reuse }
    }

    /// The stretch of the source that most of a run of suspicious units points to.
    pub fn locate(&self, units: Range<usize>) -> Match {
        let susp = self.pair.susp.words_of(units.clone());
        let vote = |unit: usize| {
            let echo = &self.echoes[unit];
            (self.pair.src.around(echo.src_unit, 0), self.reuse[unit] * (echo.votes + 10.0 * echo.copied))
        };
        let mut votes: Vec<_> = units.map(vote).collect();
        votes.sort_by_key(|(words, _)| words.start);
        let (mut best, mut most, mut sum, mut first) = (0..=0, -1.0, 0.0, 0);
        for (last, (words, weight)) in votes.iter().enumerate() {
            sum += f64::from(*weight);
            while words.start - votes[first].0.start > susp.len() * 3 / 2 {
                sum -= f64::from(votes[first].1);
                first += 1;
            }
            if sum > most {
                (best, most) = (first..=last, sum);
            }
        }
        Match { susp, src: votes[*best.start()].0.start..votes[*best.end()].0.end }
    }
}
