//! For each suspicious unit, the source unit that its rare terms point to.

use super::index::Index;
use super::pair::Pair;
use super::sums::{share, widen};
use super::terms::LAYERS;

/// A term with more places in the source than this points nowhere. The limit keeps the time linear.
const MOST_PLACES: usize = 32;
/// By layer. Longer phrases count less because their words and bigrams have voted already.
const VOTES: [f32; LAYERS] = [1.0, 1.0, 0.5, 0.25];
const SHORTLIST: usize = 5;

/// The winner of one unit's ballot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lead {
    pub src_unit: usize,
    /// The weight of the terms that point to that unit, each divided among its places.
    pub votes: f32,
    /// The same for the best unit that is not near it.
    pub rival_votes: f32,
    /// The votes that the two units before this one, and the two after it, give to the winner's surroundings.
    pub support: [f32; 2],
    /// The votes as a share of the most that any suspicious unit gives to the winner.
    pub mutual: f32,
}

/// Source units and their votes, the best first.
type Shortlist = [(usize, f32); SHORTLIST];

pub(super) fn leads(pair: &Pair, index: &Index) -> Vec<Lead> {
    let units = pair.src.unit_count();
    let mut ballot = Ballot { votes: vec![0.0; units], named: Vec::new(), records: vec![0.0; units] };
    let shortlist = |unit: usize| {
        for word in &pair.susp.terms[pair.susp.around(unit, 0)] {
            for ((number, weight), vote) in word.numbers.into_iter().zip(word.weights).zip(VOTES) {
                ballot.cast(pair, index.places(number), weight * vote);
            }
        }
        ballot.count()
    };
    let shortlists: Vec<Shortlist> = (0..pair.susp.unit_count()).map(shortlist).collect();
    (0..shortlists.len()).map(|unit| elect(&shortlists, unit, &ballot.records)).collect()
}

/// The neighbours' support can at most double a candidate's votes: it settles close races only.
fn elect(shortlists: &[Shortlist], unit: usize, records: &[f32]) -> Lead {
    let voters = widen(unit..unit + 1, 2, shortlists.len());
    let lead = |&(src_unit, votes): &(usize, f32)| {
        let support = [voters.start..unit, unit + 1..voters.end].map(|voters| {
            voters.map(|voter| best(&shortlists[voter], |other| other.abs_diff(src_unit) <= 1 + voter.abs_diff(unit)))
        });
        Lead {
            src_unit,
            votes,
            rival_votes: best(&shortlists[unit], |other| other.abs_diff(src_unit) > 2),
            support: support.map(Iterator::sum),
            mutual: share(votes, records[src_unit]),
        }
    };
    let standing = |lead: &Lead| lead.votes + lead.votes.min(0.3 * (lead.support[0] + lead.support[1]));
    shortlists[unit].iter().rev().map(lead).max_by(|a, b| standing(a).total_cmp(&standing(b))).unwrap_or_default()
}

/// The most votes of any unit that qualifies.
fn best(shortlist: &Shortlist, qualifies: impl Fn(usize) -> bool) -> f32 {
    shortlist.iter().find(|&&(unit, _)| qualifies(unit)).map_or(0.0, |&(_, votes)| votes)
}

struct Ballot {
    /// By source unit.
    votes: Vec<f32>,
    named: Vec<usize>,
    /// By source unit, the most votes in any count.
    records: Vec<f32>,
}

impl Ballot {
    fn cast(&mut self, pair: &Pair, places: &[u32], weight: f32) {
        if places.is_empty() || places.len() > MOST_PLACES {
            return;
        }
        let weight = weight / (places.len() as f32).sqrt();
        let mut previous = usize::MAX;
        for &place in places {
            let unit = pair.src.unit_of[place as usize];
            if std::mem::replace(&mut previous, unit) != unit {
                if self.votes[unit] == 0.0 {
                    self.named.push(unit);
                }
                self.votes[unit] += weight;
            }
        }
    }

    /// Clears the ballot too.
    fn count(&mut self) -> Shortlist {
        let mut shortlist = Shortlist::default();
        for unit in self.named.drain(..) {
            let votes = std::mem::take(&mut self.votes[unit]);
            self.records[unit] = self.records[unit].max(votes);
            if votes > shortlist[SHORTLIST - 1].1 {
                let rank = shortlist.partition_point(|&(_, more)| more >= votes);
                shortlist.copy_within(rank..SHORTLIST - 1, rank + 1);
                shortlist[rank] = (unit, votes);
            }
        }
        shortlist
    }
}
