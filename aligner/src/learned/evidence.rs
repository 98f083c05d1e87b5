//! What is known of a pair once each suspicious unit has been judged.

use std::ops::Range;

use super::copies::copies;
use super::echoes::{Echo, echoes, locate};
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
        locate(self.pair, &self.echoes, units, |unit| self.reuse[unit])
    }
}
