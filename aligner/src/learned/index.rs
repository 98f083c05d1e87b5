//! Where in a text each term occurs.

use super::pair::{NO_TERM, Terms};

pub(super) struct Index {
    /// Where the places of each term start in `places`.
    starts: Vec<u32>,
    places: Vec<u32>,
}

impl Index {
    pub fn new(words: &[Terms], term_count: usize) -> Self {
        let mut starts = vec![0; term_count + 1];
        words.iter().flat_map(|word| word.numbers).for_each(|term| starts[term as usize] += 1);
        starts[NO_TERM as usize] = 0;
        for term in 1..=term_count {
            starts[term] += starts[term - 1];
        }
        let mut places = vec![0; starts[term_count] as usize];
        for (at, word) in words.iter().enumerate().rev() {
            for term in word.numbers.into_iter().filter(|&term| term != NO_TERM) {
                starts[term as usize] -= 1;
                places[starts[term as usize] as usize] = at as u32;
            }
        }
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
