//! Splits a text into sentences, by the rules of Punkt (Kiss and Strunk, 2006) with short fixed word lists in place of
//! its trained ones. One pass, linear in the text's length. It is part of the published methods' definitions.

use crate::ByteSpan;

/// Longer than any word that is looked up, so that a text without spaces is never scanned twice.
const LONGEST_WORD: usize = 24;
/// The first byte of each sentence mark in UTF-8.
const MARK_STARTS: [u8; 8] = [b'.', b'?', b'!', 0xD8, 0xDB, 0xE0, 0xE3, 0xEF];

/// The sentences of `text`, in order, without the white space around them.
///
/// Closing quotes and brackets stay with the sentence that they end. A line break alone ends nothing.
pub fn sentences(text: &str) -> Vec<ByteSpan> {
    let mut found = Vec::with_capacity(text.len() / 100 + 1);
    let mut push = |start: usize, end: usize| {
        let start = skip(&text[..end], start, is_space);
        let length = text[start..end].trim_end_matches(is_space).len();
        if length > 0 {
            found.push(ByteSpan::new(start, start + length));
        }
    };
    let (mut start, mut cursor) = (0, 0);
    while let Some(marks_start) = next_mark(text, cursor) {
        let marks_end = skip(text, marks_start, is_mark);
        cursor = skip(text, marks_end, is_closer);
        if ends_sentence(&text[start..marks_start], &text[marks_start..marks_end], &text[cursor..]) {
            push(start, cursor);
            start = cursor;
        }
    }
    push(start, text.len());
    found
}

fn next_mark(text: &str, mut from: usize) -> Option<usize> {
    loop {
        // These tests have no branches, so that the compiler can test all bytes of a block at once.
        let may_start_mark = |byte: &u8| MARK_STARTS.iter().fold(false, |found, start| found | (start == byte));
        let has_no_mark = |block: &&[u8; 16]| !block.iter().fold(false, |found, byte| found | may_start_mark(byte));
        from += 16 * text.as_bytes()[from..].as_chunks().0.iter().take_while(has_no_mark).count();
        from += text.as_bytes()[from..].iter().position(may_start_mark)?;
        if text[from..].starts_with(is_mark) {
            return Some(from);
        }
        from += 1;
    }
}

fn skip(text: &str, from: usize, skipped: impl Fn(char) -> bool) -> usize {
    text.len() - text[from..].trim_start_matches(skipped).len()
}

/// Whether `marks` end the sentence `before`. `after` starts past any closing quotes.
fn ends_sentence(before: &str, marks: &str, after: &str) -> bool {
    if marks.ends_with(is_ideographic_mark) {
        return true;
    }
    if !(after.starts_with(is_space) || after.starts_with(['[', '(']) || after.starts_with("--")) {
        return false;
    }
    if marks.contains(|c| c != '.') {
        return true;
    }
    let next = after.trim_start_matches(is_space);
    let word = last_word(before);
    let is_ellipsis = marks.len() > 1 || next.starts_with('.') || (word.is_empty() && before.ends_with(". "));
    if is_ellipsis || is_abbreviation(word) {
        return usually_opens_sentence(next);
    }
    let mut letters = word.chars();
    if letters.next().is_some_and(|c| c.is_uppercase() || c.is_lowercase()) && letters.next().is_none() {
        return !next.starts_with(char::is_alphabetic) || usually_opens_sentence(next);
    }
    let is_number = !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit() || b".,-".contains(&byte));
    !(is_number && next.starts_with(char::is_lowercase))
}

fn last_word(text: &str) -> &str {
    let in_word = |c: char| c.is_alphanumeric() || matches!(c, '.' | '-' | '\'' | '’');
    let start = text.char_indices().rev().take(LONGEST_WORD).take_while(|&(_, c)| in_word(c)).last();
    start.map_or("", |(start, _)| text[start..].trim_start_matches(['\'', '’', '-', '.']))
}

fn is_abbreviation(word: &str) -> bool {
    let word = word.rsplit('-').next().unwrap_or(word);
    if word.contains('.') {
        // Such as U.S, e.g and Ph.D, but not example.org or 3.5.
        return word.split('.').all(|part| part.len() <= 2 && part.bytes().all(|byte| byte.is_ascii_alphabetic()));
    }
    let mut buffer = [0; 6];
    let Some(lower) = buffer.get_mut(..word.len()) else { return false };
    lower.copy_from_slice(word.as_bytes());
    lower.make_ascii_lowercase();
    ABBREVIATIONS.binary_search_by(|known| known.as_bytes().cmp(lower)).is_ok()
}

/// Whether `text` starts with a word whose capital is best explained by the start of a sentence.
fn usually_opens_sentence(text: &str) -> bool {
    let length = text.bytes().take(LONGEST_WORD).take_while(u8::is_ascii_alphabetic).count();
    OPENERS.binary_search(&&text[..length]).is_ok() && !text[length..].starts_with('.')
}

fn is_mark(c: char) -> bool {
    matches!(c, '.' | '?' | '!' | '؟' | '۔' | '।') || is_ideographic_mark(c)
}

/// Scripts that use these marks put no space after them.
fn is_ideographic_mark(c: char) -> bool {
    matches!(c, '。' | '？' | '！')
}

fn is_closer(c: char) -> bool {
    matches!(c, '"' | '\'' | ')' | ']' | '}' | '”' | '’' | '»' | '」' | '』' | '）')
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{feff}')
}

/// The words whose full stop ends no sentence, sorted for binary search.
const ABBREVIATIONS: &[&str] = &[
    "adm", "ala", "ariz", "aug", "ave", "bros", "calif", "capt", "cf", "co", "col", "colo", "conn", "corp", "dec",
    "dr", "feb", "fla", "ft", "ga", "gen", "gov", "inc", "jan", "jr", "kan", "ky", "lt", "ltd", "maj", "messrs",
    "mich", "minn", "mr", "mrs", "ms", "mt", "nev", "nov", "oct", "okla", "pa", "prof", "rep", "reps", "rev", "sen",
    "sep", "sept", "sgt", "sr", "st", "tenn", "va", "vs", "vt", "wis",
];

/// The words that have a capital only at the start of a sentence, sorted for binary search.
#[rustfmt::skip]
const OPENERS: &[&str] = &[
    "According", "After", "Although", "Among", "And", "As", "At", "Both", "But", "Despite", "Even", "For", "He",
    "However", "If", "In", "Indeed", "Instead", "It", "Its", "Many", "Meanwhile", "Moreover", "Most", "Nevertheless",
    "She", "Since", "So", "Some", "That", "The", "Their", "There", "These", "They", "This", "Those", "Though", "Thus",
    "Under", "We", "What", "When", "While", "Yet",
];

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn splits_exactly_at_the_bars() {
        for marked in [
            "It rained.| We stayed in!| Why not?| no reason.| none",
            "Dr. Okoro met Mrs. Vane at St. Anne's.| They talked.",
            "J. R. Hartley wrote it.| So did plan B.| The rest failed.",
            "She left the U.S. in May, i.e. early.| He stayed in the U.S.| The end came.",
            "He said \"Go.\"| (She went.)| ‘Good.’| Done.",
            "A line\nand another\r\n\r\nand a third.|\nNext.",
            "It cost 3.50 at example.org.| It was the 4. time.| It was 1999.| Prices rose.",
            "Well... maybe . . . or not...| The end?!| Yes.",
            "It isn't.| Really.|[4] A note.",
            "One.|\0Two.",
            "هل جاء؟| نعم.| 来了。|好。",
        ] {
            let text = marked.replace('|', "");
            let found: Vec<&str> = sentences(&text).iter().map(|span| &text[span.range()]).collect();
            let expected: Vec<&str> = marked.split('|').map(|sentence| sentence.trim_matches(is_space)).collect();
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn blank_text_has_no_sentences() {
        assert_eq!(sentences(""), []);
        assert_eq!(sentences("\u{feff} \n\0"), []);
    }

    #[test]
    fn word_lists_are_sorted_for_binary_search() {
        assert!(ABBREVIATIONS.is_sorted() && OPENERS.is_sorted());
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn sentences_hold_everything_but_space_once_and_in_order(text in "[aT1é.?。؟ب\"’( \n\\x00-]{0,40}") {
            let kept: String = sentences(&text).iter().map(|span| &text[span.range()]).collect();
            prop_assert_eq!(kept.replace(is_space, ""), text.replace(is_space, ""));
        }
    }
}
