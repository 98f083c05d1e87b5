//! A sentence as a reader sees it. A sentence model knows words only in their usual form, and has no use for spellings.

use unicode_normalization::char::is_combining_mark;

use crate::characters::is_invisible;
use crate::spelling::Speller;
use crate::words::line_break_in_word;

/// A sentence with this many capitals and under a quarter as many small letters is set in capitals.
const FEWEST_CAPITALS: usize = 8;

/// Undoes wrapping, hyphenation, invisible characters, look-alike letters and setting in capitals.
pub fn readable(sentence: &str) -> String {
    let mut text = visible(sentence);
    if !text.is_ascii() {
        let (mut speller, letters) = (Speller::default(), Vec::from_iter(text.chars()));
        text.clear();
        for piece in letters.split_inclusive(|c| !c.is_alphabetic()) {
            let separator = piece.last().filter(|c| !c.is_alphabetic());
            let word = &piece[..piece.len() - usize::from(separator.is_some())];
            if !word.is_empty() {
                speller.push_undisguised(word, &mut text);
            }
            text.extend(separator);
        }
    }
    let count = |is_cased: fn(char) -> bool| text.chars().filter(|&c| is_cased(c)).count();
    if count(char::is_uppercase) >= FEWEST_CAPITALS.max(4 * count(char::is_lowercase)) {
        let (first, rest) = text.split_at(text.ceil_char_boundary(1));
        return first.to_owned() + &rest.to_lowercase();
    }
    text
}

/// The characters that show, on one line and with single spaces.
fn visible(sentence: &str) -> String {
    let (mut text, mut rest) = (String::with_capacity(sentence.len()), sentence.trim().chars());
    let mut last = ' ';
    while let Some(c) = rest.next() {
        if let Some(space) = line_break_in_word(c, rest.as_str()).filter(|_| last.is_lowercase()) {
            rest = rest.as_str()[space..].chars();
        } else if !(c.is_whitespace() && last == ' ' || !c.is_ascii() && is_unread(c, last)) {
            last = if c.is_whitespace() { ' ' } else { c };
            text.push(last);
        }
    }
    text
}

fn is_unread(c: char, before: char) -> bool {
    match c {
        // Models know Hebrew and Arabic without their optional marks. With them, any two verses have nearly the same vector.
        '\u{591}'..='\u{6ed}' if is_combining_mark(c) => true,
        // Persian and the Indic scripts are spelt with these joiners.
        '\u{200c}' | '\u{200d}' if ('\u{600}'..'\u{e00}').contains(&before) => false,
        _ => !c.is_alphabetic() && is_invisible(c),
    }
}
