//! Splits a sentence into words as the Penn Treebank does. The punctuation that it separates is left out.

use std::ops::Range;

const CLITICS: [&str; 7] = ["'s", "'m", "'d", "'ll", "'re", "'ve", "n't"];
/// Each divides after its third letter.
const FUSED: [&str; 6] = ["cannot", "gimme", "gonna", "gotta", "lemme", "wanna"];

/// Calls `found` with the bytes of each token, in order.
pub(super) fn tokens(sentence: &str, nul_is_space: bool, mut found: impl FnMut(Range<usize>)) {
    let bytes = sentence.as_bytes();
    let final_stop = final_stop(sentence);
    let (mut start, mut is_plain) = (0, true);
    for_each_non_alphanumeric(bytes, |at| {
        if at < start {
            return;
        }
        // Most words are letters up to a space, and need no more thought.
        if bytes[at] == b' ' && is_plain && !is_fused(&bytes[start..at]) {
            if start < at {
                found(start..at);
            }
            start = at + 1;
            return;
        }
        let separator = match bytes[at..] {
            [b'.', b'.', b'.', ..] => 3,
            [b'-', b'-', ..] | [b'\'', b'\'', ..] | [b'`', b'`', ..] => 2,
            [b',' | b':', next, ..] if next.is_ascii_digit() => 0,
            [b'.', ..] => usize::from(final_stop == Some(at)),
            [0, ..] => usize::from(nul_is_space),
            [b' ' | b'\t'..=b'\r' | b',' | b':' | b';' | b'@' | b'#' | b'$' | b'%' | b'&' | b'?' | b'!' | b'"', ..]
            | [b'(' | b')' | b'[' | b']' | b'{' | b'}' | b'<' | b'>', ..] => 1,
            [0xC0..=0xFF, ..] => sentence[at..].chars().next().filter(|c| c.is_whitespace()).map_or(0, char::len_utf8),
            _ => 0,
        };
        is_plain = separator > 0;
        if separator > 0 {
            split_word(bytes, start..at, &mut found);
            start = at + separator;
        }
    });
    split_word(bytes, start..bytes.len(), &mut found);
}

/// Classifies a block at a time, which the compiler vectorises, so that no branch depends on a word's length.
fn for_each_non_alphanumeric(bytes: &[u8], mut visit: impl FnMut(usize)) {
    for (block, first) in bytes.chunks(64).zip((0..).step_by(64)) {
        let mut padded = [b'a'; 64];
        padded[..block.len()].copy_from_slice(block);
        let flags = padded.map(|byte| u8::from(!byte.is_ascii_alphanumeric()));
        // The product gathers the low bits of eight bytes in its top byte.
        let gather = |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
        let mut bits = u64::from_le_bytes(std::array::from_fn(|index| gather(&flags.as_chunks().0[index])));
        while bits != 0 {
            visit(first + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

fn is_fused(word: &[u8]) -> bool {
    // All have a doubled letter here, as few other words do.
    let letter = |at: usize| word.get(at).map_or(at as u8, u8::to_ascii_lowercase);
    letter(2) == letter(3) && FUSED.iter().any(|fused| word.eq_ignore_ascii_case(fused.as_bytes()))
}

/// Only this full stop is a token. The others, as in `U.S.`, stay in their word.
fn final_stop(sentence: &str) -> Option<usize> {
    let before = sentence.trim_end().trim_end_matches([']', ')', '}', '>', '"', '\'']).strip_suffix('.')?;
    (!before.ends_with('.')).then_some(before.len())
}

fn split_word(bytes: &[u8], Range { start, mut end }: Range<usize>, found: &mut impl FnMut(Range<usize>)) {
    end -= usize::from(bytes[start..end].ends_with(b"'"));
    let word = &bytes[start..end];
    let head = match word {
        [] => return,
        [_, .., b'\'', _] | [_, .., b'\'', _, _] => {
            let ends_with = |clitic: &str| {
                let head = word.len().checked_sub(clitic.len()).filter(|&head| head > 0)?;
                word[head..].eq_ignore_ascii_case(clitic.as_bytes()).then_some(head)
            };
            CLITICS.into_iter().find_map(ends_with)
        }
        _ => is_fused(word).then_some(3),
    };
    if let Some(head) = head {
        found(start..start + head);
    }
    found(start + head.unwrap_or(0)..end);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_those_of_the_treebank() {
        for (sentence, expected) in [
            ("He said, \"Go (now)!\"", "He said Go now"),
            ("It cost $3,500.50 at 10:30; see a/b.", "It cost 3,500.50 at 10:30 see a/b"),
            ("The U.S. well-known plan--or not... ended.')", "The U.S. well-known plan or not ended"),
            ("She's sure they'll come, but I CAN'T.", "She 's sure they 'll come but I CA N'T"),
            ("The dogs' owner cannot, and 's n't gonna", "The dogs owner can not and 's n't gon na"),
            ("“Curly” quotes\u{a0}stay, it’s true…", "“Curly” quotes stay it’s true…"),
            ("a\0b", "a b"),
            ("", ""),
        ] {
            let mut words = Vec::new();
            tokens(sentence, true, |token| words.push(&sentence[token]));
            assert_eq!(words.join(" "), expected);
        }
    }
}
