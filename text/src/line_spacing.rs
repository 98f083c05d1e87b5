//! Tells the blank lines of a double-spaced text from those between paragraphs.

use crate::{Stop, Word};

/// A text is taken for double-spaced only if it has this many line breaks, with at most so many words to each.
const FEWEST_LINES: usize = 8;
const WORDS_PER_LINE: usize = 20;

/// Makes 2 line breaks stand for the end of a paragraph. The words come with up to 3.
pub(crate) fn settle_line_breaks(words: &mut [Word]) {
    let is_double_spaced = is_double_spaced(words);
    for (at, Word { gap, .. }) in words.iter_mut().enumerate().filter(|(_, word)| word.gap.has_blank_line()) {
        gap.line_breaks = if is_double_spaced && at > 0 { gap.line_breaks - 1 } else { 2 };
    }
}

/// Lists and formulas have many blank lines too. Only wrapped prose has lines of one width that ignore its sentences.
fn is_double_spaced(words: &[Word]) -> bool {
    let lines = Vec::from_iter(words.chunk_by(|_, next| next.gap.line_breaks == 0));
    let (breaks, next_words) = (lines.len().saturating_sub(1), || lines.iter().skip(1).map(|line| line[0]));
    if breaks < FEWEST_LINES.max(words.len() / WORDS_PER_LINE)
        || 10 * next_words().filter(|word| word.gap.has_blank_line()).count() < 9 * breaks
    {
        return false;
    }
    let width = |line: &&[Word]| line[line.len() - 1].end - line[0].start;
    let usual = *Vec::from_iter(lines.iter().map(width)).select_nth_unstable(lines.len() / 2).1;
    let is_wrapped =
        |(line, next): &(&&[Word], Word)| next.gap.stop <= Stop::Comma && width(line).abs_diff(usual) <= usual / 5;
    let wrapped = lines.iter().zip(next_words()).filter(is_wrapped).count();
    let continued = next_words().filter(|word| !word.capital).count();
    let in_long_lines: usize = lines.iter().filter(|line| width(line) > 2 * usual).map(|line| line.len()).sum();
    let starts_within_line = |word: &Word| word.gap.stop == Stop::Sentence && word.gap.line_breaks == 0;
    2 * wrapped.min(continued) >= breaks && 10 * in_long_lines < words.len() && words.iter().any(starts_within_line)
}
