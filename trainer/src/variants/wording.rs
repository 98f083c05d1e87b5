//! Changes of wording and of order.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::generator::Generator;

impl Generator<'_> {
    /// Drops, replaces or adds to this share of the plain words, and swaps some phrases. New words are from `vocabulary`.
    pub fn reword(&mut self, passage: &str, vocabulary: &str, rate: f64) -> String {
        let plain = |word: &&str| word.chars().all(|c| c.is_alphabetic() && !c.is_uppercase());
        let vocabulary: Vec<&str> = vocabulary.split_whitespace().filter(plain).take(1000).collect();
        let mut words = Vec::new();
        for word in passage.split(' ') {
            let (kept, added) = match self.random.random_range(0..6) {
                _ if !plain(&word) || !self.chance(rate) => (true, false),
                0 => (false, false),
                1 | 2 => (true, true),
                _ => (false, true),
            };
            words.extend(vocabulary.choose(&mut self.random).filter(|_| added).copied());
            words.extend(kept.then_some(word));
        }
        for clause in words.split_mut(|word| word.contains(['.', ',', '\n'])) {
            if clause.len() > 4 && self.chance(rate) {
                let by = self.random.random_range(1..clause.len() - 1);
                clause[1..].rotate_left(by);
            }
        }
        words.join(" ")
    }

    /// Swaps this share of the items with another that is at most `reach` places later.
    pub fn shuffle_nearby<T>(&mut self, items: &mut [T], share: f64, reach: usize) {
        for at in 0..items.len() {
            if self.chance(share) {
                items.swap(at, self.random.random_range(at..items.len().min(at + reach + 1)));
            }
        }
    }
}
