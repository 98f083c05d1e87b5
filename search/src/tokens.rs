//! The words of a text as hashes, with their places in code points.

use plagbench_text::{Words, stem};

use crate::spans::CharRange;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token {
    /// The hash of the word's spelling.
    pub form: u32,
    /// The hash of its stem. A Chinese character is spelled as one of only 400 syllables, so its stem is the pair of it
    /// and the word before.
    pub stem: u32,
    pub is_ideograph: bool,
    pub letters: u32,
    pub span: CharRange,
}

pub(crate) fn tokens(text: &str) -> Vec<Token> {
    let (words, is_ascii) = (Words::new(text), text.is_ascii());
    let (mut reached_byte, mut reached_char) = (0, 0);
    // Words follow each other, except where one character is spelled as several words.
    let mut code_point = |byte: u32| {
        if is_ascii {
            return byte;
        }
        let between = text[byte.min(reached_byte) as usize..byte.max(reached_byte) as usize].chars().count() as u32;
        reached_char = if byte < reached_byte { reached_char - between } else { reached_char + between };
        reached_byte = byte;
        reached_char
    };
    let mut previous = 0;
    let token = |(word, spelling): (&plagbench_text::Word, &str)| {
        let (start, rest) = spelling.as_bytes().split_at(stem(spelling).len());
        let stem = add_letters(0, start);
        let form = high_half(add_letters(stem, rest));
        let is_ideograph = !is_ascii && text[word.start as usize..word.end as usize].contains(is_ideograph);
        let before = std::mem::replace(&mut previous, form);
        Token {
            form,
            stem: high_half(if is_ideograph { combine(stem, before) } else { stem }),
            is_ideograph,
            letters: spelling.len() as u32,
            span: CharRange { start: code_point(word.start), end: code_point(word.end) },
        }
    };
    words.iter().zip(words.spellings()).map(token).collect()
}

fn is_ideograph(c: char) -> bool {
    matches!(u32::from(c), 0x3400..=0x9fff | 0x2_0000..=0x3_ffff)
}

fn add_letters(hash: u64, letters: &[u8]) -> u64 {
    letters.iter().fold(hash, |hash, &letter| combine(hash, letter.into()))
}

/// Identifies a text by its words, so that two files that differ only in case, spacing or punctuation are duplicates.
pub(crate) type WordsDigest = u64;

pub(crate) fn fingerprint(tokens: &[Token]) -> WordsDigest {
    tokens.iter().fold(0, |hash, token| combine(hash, token.form))
}

pub(crate) fn letters(tokens: &[Token]) -> u64 {
    tokens.iter().map(|token| u64::from(token.letters)).sum()
}

/// The hash of a word's stem, or of a pair of stems.
pub(crate) type TermHash = u32;

/// The key and position of each pair of words that are at most two apart. A pair has no order, so it survives local
/// shuffling.
pub(crate) fn pairs(tokens: &[Token]) -> impl Iterator<Item = (TermHash, u32)> {
    tokens.iter().enumerate().flat_map(move |(position, token)| {
        tokens[position.saturating_sub(2)..position].iter().map(move |earlier| {
            let (low, high) = (earlier.stem.min(token.stem), earlier.stem.max(token.stem));
            (high_half(combine(combine(0, low), high)), position as u32)
        })
    })
}

/// Adds `value` to a hash. The result is the same on every platform, and its high bits are well mixed.
pub(crate) fn combine(hash: u64, value: u32) -> u64 {
    (hash.rotate_left(27) ^ u64::from(value)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(crate) fn high_half(hash: u64) -> u32 {
    (hash >> 32) as u32
}
