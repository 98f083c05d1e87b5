//! Changes to single characters, which leave the wording alone. Each takes a share from 0, which changes nothing, to 1.

use std::sync::LazyLock;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::{GeneralSecurityProfile, skeleton};

use crate::units::is_letter;

/// The soft hyphen, the zero-width space, non-joiner and joiner, and the word joiner.
pub const INVISIBLE: [char; 5] = ['\u{ad}', '\u{200b}', '\u{200c}', '\u{200d}', '\u{2060}'];

/// Misreads this share of the letters and spaces, as optical character recognition does.
///
/// A letter is lost, or read as one or two others of the text, and a space is lost. Punctuation and line breaks stay.
/// So does the white space at the ends, and a text never loses all its letters.
pub fn misread(text: &str, share: f64, random: &mut impl Rng) -> String {
    let letters = Vec::from_iter(text.chars().filter(|c| c.is_alphabetic()).take(500).chain(['1']));
    let inner = text.len() - text.trim_start().len()..text.trim_end().len();
    let mut misread = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        if !(is_letter(c) || (c == ' ' && inner.contains(&at))) || !random.random_bool(share) {
            misread.push(c);
        } else if c != ' ' {
            let count = match random.random_range(0..7) {
                0 if at > inner.start => 0,
                1 => 2,
                _ => 1,
            };
            let others = std::iter::repeat_with(|| letters[random.random_range(0..letters.len())]);
            misread.extend(others.take(20).filter(|&other| other != c).chain(['l']).take(count));
        }
    }
    misread
}

/// Puts an invisible character before this share of the letters that follow another letter.
pub fn add_invisible(text: &str, share: f64, random: &mut impl Rng) -> String {
    let (mut changed, mut previous) = (String::with_capacity(text.len()), ' ');
    for c in text.chars() {
        // A mark must stay with its letter, or the change would show.
        if is_letter(previous) && c.is_alphanumeric() && !is_combining_mark(c) && random.random_bool(share) {
            changed.extend(INVISIBLE.choose(random));
        }
        changed.push(c);
        previous = c;
    }
    changed
}

/// Swaps this share of the letters for look-alikes from Unicode's list of confusables (UTS 39).
///
/// A letter without one is taken apart if it can be, as a Hangul syllable is, and otherwise stays.
pub fn swap_homoglyphs(text: &str, share: f64, random: &mut impl Rng) -> String {
    let (mut changed, mut known) = (String::with_capacity(text.len()), FxHashMap::default());
    for c in text.chars() {
        if !c.is_alphabetic() || !random.random_bool(share) {
            changed.push(c);
        } else if let Some(&twin) = known.entry(c).or_insert_with(|| look_alikes(c)).choose(random) {
            changed.push(twin);
        } else {
            changed.extend(c.nfd());
        }
    }
    changed
}

fn look_alikes(letter: char) -> Vec<char> {
    /// The characters that the list maps to each shape, up to the last one that common fonts have.
    static BY_SHAPE: LazyLock<FxHashMap<String, Vec<char>>> = LazyLock::new(|| {
        let mut by_shape = FxHashMap::<String, Vec<char>>::default();
        let is_syllable = |c: &char| ('\u{ac00}'..='\u{d7a3}').contains(c);
        for c in ('A'..'\u{ff00}').filter(|c| !c.is_numeric() && !is_syllable(c)) {
            let shape = shape(c);
            if !shape.chars().eq([c]) {
                by_shape.entry(shape).or_default().push(c);
            }
        }
        by_shape
    });
    let shape = shape(letter);
    let prototype = shape.parse::<char>().ok();
    let is_like = |other: &char| {
        let traits = |c: char| (c.is_lowercase(), c.is_uppercase(), is_combining_mark(c), c.is_ascii_punctuation());
        *other != letter && traits(*other) == traits(letter)
    };
    let mut all = Vec::from_iter(BY_SHAPE.get(&shape).into_iter().flatten().copied().chain(prototype).filter(is_like));
    // A reader notices the letters of living alphabets least, and fonts draw Latin and Cyrillic ones alike.
    for is_better in [char::identifier_allowed, |c: char| c.is_ascii() || ('\u{400}'..'\u{460}').contains(&c)] {
        if all.iter().any(|&c| is_better(c)) {
            all.retain(|&c| is_better(c));
        }
    }
    all
}

fn shape(c: char) -> String {
    skeleton(c.encode_utf8(&mut [0; 4])).collect()
}
