//! Changes of wording and of surface.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

/// Drops, replaces or adds to this share of the plain words, and swaps some phrases. New words are the donor's.
pub fn reword(passage: &str, donor: &str, rate: f64, random: &mut ChaCha8Rng) -> String {
    let plain = |word: &&str| word.chars().all(|c| c.is_alphabetic() && !c.is_uppercase());
    let donor: Vec<&str> = donor.split_whitespace().filter(plain).take(400).collect();
    let mut words = Vec::new();
    for word in passage.split(' ') {
        let (kept, added) = match random.random_range(0..6) {
            _ if !plain(&word) || !random.random_bool(rate) => (true, false),
            0 => (false, false),
            1 | 2 => (true, true),
            _ => (false, true),
        };
        words.extend(donor.choose(random).filter(|_| added).copied());
        words.extend(kept.then_some(word));
    }
    for clause in words.split_mut(|word| word.contains(['.', ',', '\n'])) {
        if clause.len() > 4 && random.random_bool(rate) {
            let by = random.random_range(1..clause.len() - 1);
            clause[1..].rotate_left(by);
        }
    }
    words.join(" ")
}

/// Breaks lines anew at about this width. Blank lines stay, and so does every offset.
pub fn wrap(text: &str, width: usize) -> String {
    let mut column = 0;
    let wrap_character = |(at, c): (usize, char)| {
        let blank_line = c == '\n' && (text[..at].ends_with('\n') || text[at + 1..].starts_with('\n'));
        let breaks = blank_line || (matches!(c, ' ' | '\n') && column >= width);
        column = if breaks { 0 } else { column + 1 };
        match c {
            _ if breaks => '\n',
            '\n' => ' ',
            _ => c,
        }
    };
    text.char_indices().map(wrap_character).collect()
}

/// Makes of English a language whose stop words and endings the method does not know.
pub fn encipher(text: &str) -> String {
    let turn = |c: char, first: u8| char::from(first + (c as u8 - first + 7) % 26);
    let encipher = |c| match c {
        'a'..='z' => turn(c, b'a'),
        'A'..='Z' => turn(c, b'A'),
        _ => c,
    };
    text.chars().map(encipher).collect()
}
