//! Changes to a passage's words and to their order. Each takes a share from 0, which changes nothing, to 1.
//!
//! What stands before the first word and after the last stays, so a passage still fits where it was.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::units::{PassageUnit, PassageUnits, choose_places, portion};

/// Shuffled words change places within groups of about this many, so that they stay near their sentence.
const WORDS_IN_GROUP: usize = 6;
/// A clause needs this many words for its phrases to be swapped.
const SHORTEST_CLAUSE: usize = 5;

/// The words that are put into a passage. Common ones are drawn more often.
pub struct Vocabulary(Vec<String>);

impl Vocabulary {
    pub fn new(text: &str) -> Self {
        let words = PassageUnits::words(text).list.into_iter().filter(|word| !word.text.contains(char::is_numeric));
        Self(
            words
                .filter(|word| !word.text.contains(char::is_whitespace))
                .map(|word| word.text.to_lowercase())
                .collect(),
        )
    }

    /// Another word than `old`, with a capital if that has one. It is `old` if the vocabulary offers no other.
    fn other_than(&self, old: &str, random: &mut impl Rng) -> String {
        let small = old.to_lowercase();
        match (0..20).filter_map(|_| self.0.choose(random)).find(|word| **word != small) {
            Some(word) if old.starts_with(char::is_uppercase) => {
                let (first, rest) = word.split_at(word.ceil_char_boundary(1));
                first.to_uppercase() + rest
            }
            word => word.map_or(old, String::as_str).to_owned(),
        }
    }
}

/// Replaces this share of the words by others.
pub fn replace_words(passage: &str, vocabulary: &Vocabulary, share: f64, random: &mut impl Rng) -> String {
    let mut words = PassageUnits::words(passage);
    for place in choose_places(words.list.len(), portion(share, words.list.len(), 1, random), random) {
        words.list[place].text = vocabulary.other_than(&words.list[place].text, random).into();
    }
    words.into_text()
}

/// Drops, replaces or adds to this share of the words, and swaps two phrases in this share of the clauses.
///
/// Names and numbers are neither dropped nor replaced, as in a paraphrase.
pub fn reword(passage: &str, vocabulary: &Vocabulary, share: f64, random: &mut impl Rng) -> String {
    let mut words = PassageUnits::words(passage);
    let count = words.list.len();
    for (place, PassageUnit { gap, text }) in std::mem::take(&mut words.list).into_iter().enumerate() {
        let is_plain = !text.contains(|c: char| c.is_uppercase() || c.is_numeric());
        if !is_plain || !random.random_bool(share) {
            words.list.push(PassageUnit { gap, text });
            continue;
        }
        let is_inside_clause = 0 < place && place + 1 < count && !divides_clauses(gap);
        let other = PassageUnit { gap, text: vocabulary.other_than(&text, random).into() };
        match random.random_range(0..6) {
            0 if is_inside_clause => {}
            1 | 2 if is_inside_clause => words.list.extend([other, PassageUnit { gap, text }]),
            _ => words.list.push(other),
        }
    }
    for clause in words.list.chunk_by_mut(|_, next| !divides_clauses(next.gap)) {
        if clause.len() >= SHORTEST_CLAUSE && random.random_bool(share) {
            let by = random.random_range(1..clause.len() - 1);
            clause[1..].rotate_left(by);
        }
    }
    words.into_text()
}

fn divides_clauses(gap: &str) -> bool {
    !gap.trim_matches(' ').is_empty()
}

/// Leaves out this share of the sentences or, in a passage of fewer than three, of the words.
///
/// The first and the last stay, so the passage of the source is as long as it was.
pub fn abridge(passage: &str, share: f64, random: &mut impl Rng) -> String {
    let mut units = Some(PassageUnits::sentences(passage))
        .filter(|all| all.list.len() > 2)
        .unwrap_or_else(|| PassageUnits::words(passage));
    let count = units.list.len();
    let dropped = choose_places(count.saturating_sub(2), portion(share, count, 1, random), random);
    let mut places = 0_usize..;
    units.list.retain(|_| {
        places.next().and_then(|at| at.checked_sub(1)).is_none_or(|at| dropped.binary_search(&at).is_err())
    });
    units.into_text()
}

/// Moves this share of the sentences, within groups of about `group` of those that move. One sentence has its words moved.
pub fn shuffle_sentences(passage: &str, share: f64, group: usize, random: &mut impl Rng) -> String {
    match PassageUnits::sentences(passage) {
        sentences if sentences.list.len() > 1 => shuffle(sentences, share, group, random),
        _ => shuffle_words(passage, share, random),
    }
}

/// Moves this share of the words to a place nearby.
pub fn shuffle_words(passage: &str, share: f64, random: &mut impl Rng) -> String {
    shuffle(PassageUnits::words(passage), share, WORDS_IN_GROUP, random)
}

fn shuffle(mut units: PassageUnits, share: f64, group: usize, random: &mut impl Rng) -> String {
    let moved = choose_places(units.list.len(), portion(share, units.list.len(), 2, random), random);
    let groups = (moved.len() / group.max(2)).max(1);
    for number in 0..groups {
        let places = &moved[number * moved.len() / groups..(number + 1) * moved.len() / groups];
        // This is Sattolo's shuffle, which leaves nothing in its place.
        (1..places.len()).rev().for_each(|at| units.swap(places[at], places[random.random_range(0..at)]));
    }
    units.into_text()
}
