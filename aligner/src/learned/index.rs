//! Where in a text each term occurs.

use super::pair::Text;
use super::terms::NO_TERM;

pub(super) struct Index {
    /// By term, where its places start in `places`.
    starts: Vec<u32>,
    places: Vec<u32>,
}

impl Index {
    pub fn new(text: &Text, term_count: usize) -> Self {
        let occurrences = || {
            let words = text.terms.iter().enumerate().rev();
            words.flat_map(|(at, word)| word.numbers.map(|term| (term, at))).filter(|&(term, _)| term != NO_TERM)
        };
        let mut starts = vec![0; term_count + 1];
        occurrences().for_each(|(term, _)| starts[term as usize] += 1);
        for term in 1..=term_count {
            starts[term] += starts[term - 1];
        }
        let mut places = vec![0; starts[term_count] as usize];
        occurrences().for_each(|(term, at)| {
            starts[term as usize] -= 1;
            places[starts[term as usize] as usize] = at as u32;
        });
        Self { starts, places }
    }

    pub fn holds(&self, term: u32) -> bool {
        self.starts[term as usize] < self.starts[term as usize + 1]
    }

    /// The words at which the term starts, in order.
    pub fn places(&self, term: u32) -> &[u32] {
        &self.places[self.starts[term as usize] as usize..self.starts[term as usize + 1] as usize]
    }
}
