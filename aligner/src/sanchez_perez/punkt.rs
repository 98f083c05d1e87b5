//! The shared sentence splitter, with two habits of NLTK's Punkt that move the originals' scores on news text.

use std::borrow::Cow;

use crate::ByteSpan;

const CLOSERS: [char; 5] = ['"', '\'', ')', ']', '}'];

pub(super) fn sentences(text: &str) -> Vec<ByteSpan> {
    let mut spans = crate::text::sentences(&mark_cuts(text));
    // A quote that stands alone goes to the sentence before, even where it opens the next.
    for next in 1..spans.len() {
        let (before, ByteSpan { start, end }) = (spans[next - 1], spans[next]);
        if let Some(rest) = after_closers(&text[start..end])
            && !text[before.range()].ends_with(CLOSERS)
        {
            spans[next - 1].end = end - rest.len();
            spans[next].start = end - rest.trim_start().len();
        }
    }
    spans.retain(|span| !span.is_empty());
    spans
}

/// Punkt also cuts before punctuation, as in `end.; Next`. The splitter cuts before `(`, so that takes its place.
fn mark_cuts(text: &str) -> Cow<'_, str> {
    let mut marked = Cow::Borrowed(text);
    for mark in memchr::memchr3_iter(b'.', b'?', b'!', text.as_bytes()) {
        let after = &text[mark + 1..];
        if after.starts_with([';', ':', '*', '@']) || (after.starts_with(CLOSERS) && after_closers(after).is_none()) {
            marked.to_mut().replace_range(mark + 1..mark + 2, "(");
        }
    }
    marked
}

/// What follows the closing quotes and brackets that start `text`, if they end a word.
fn after_closers(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(CLOSERS)?.trim_start_matches(CLOSERS);
    (rest.is_empty() || rest.starts_with(char::is_whitespace) || rest.starts_with("--")).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_before_punctuation_and_keeps_a_lone_quote_with_the_sentence_before() {
        for marked in [
            "It rained.|; We stayed in.|\"; Nobody came.",
            "She left. \"| We stay,\" he said. )",
            "\"Go.\"| \" Why?\"| Ask Dr.; he knows.",
        ] {
            let text = marked.replace('|', "");
            let found: Vec<&str> = sentences(&text).iter().map(|span| &text[span.range()]).collect();
            assert_eq!(found, marked.split('|').map(str::trim).collect::<Vec<_>>());
        }
    }
}
