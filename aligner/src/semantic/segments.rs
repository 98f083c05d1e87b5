//! Cuts a text into the segments that are embedded: sentences, or parts of sentences that are long.

use crate::ByteSpan;
use crate::text::sentences;

/// A text with a longer line than this was not wrapped to a page's width, so a sentence ends with its line.
const LONGEST_WRAPPED_LINE: usize = 200;

/// Paragraphs are marked by the strongest kind of break that leaves them no longer than this on average.
const LONGEST_MEAN_PARAGRAPH: usize = 2000;

/// A shorter sentence has too little meaning of its own, and joins its neighbour.
const SHORTEST_SENTENCE: usize = 16;

/// A semicolon divides a sentence if both parts are at least this long.
const SHORTEST_CLAUSE: usize = 60;

/// A longer sentence is divided at a colon or a comma. This keeps nearly all segments within a model's window.
const LONGEST_SENTENCE: usize = 300;

/// Text without punctuation is cut into pieces of about this length.
const PIECE: usize = 120;

/// A sentence, or a part of a long one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Segment {
    pub span: ByteSpan,
    /// See [`length`].
    pub length: usize,
    pub starts_paragraph: bool,
}

/// What comes before a segment, from the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Break {
    None,
    Line,
    /// Text that was converted from markup has such lines inside its paragraphs, around formulas for instance.
    LineOfSpaces,
    EmptyLine,
}

/// The segments of `text`, in order. They hold everything but white space.
pub(super) fn segments(text: &str) -> Vec<Segment> {
    let (mut spans, mut breaks) = (Vec::<ByteSpan>::new(), Vec::new());
    for block in blocks(text) {
        let (first, previous_end) = (spans.len(), spans.last().map(|span| span.end));
        for sentence in whole_sentences(text, block) {
            divide(text, sentence, &mut spans);
        }
        if let Some(span) = spans.get(first) {
            breaks.push(previous_end.map_or(Break::EmptyLine, |end| break_in(&text[end..span.start])));
            breaks.resize(spans.len(), Break::None);
        }
    }
    let total = length(text);
    let is_usual =
        |kind: &Break| total <= LONGEST_MEAN_PARAGRAPH * breaks.iter().filter(|&other| other >= kind).count();
    let weakest = [Break::EmptyLine, Break::LineOfSpaces].into_iter().find(is_usual).unwrap_or(Break::Line);
    let segment = |(span, before): (ByteSpan, Break)| Segment {
        span,
        length: length(&text[span.range()]),
        starts_paragraph: before >= weakest,
    };
    spans.into_iter().zip(breaks).map(segment).collect()
}

fn break_in(gap: &str) -> Break {
    if gap.contains("\n\n") || gap.contains("\n\r\n") {
        Break::EmptyLine
    } else if gap.matches('\n').count() > 1 {
        Break::LineOfSpaces
    } else {
        Break::Line
    }
}

/// The length in letters. An ideograph or a Hangul syllable says about as much as three, and a run of white space counts
/// as one, so that line endings make no difference.
fn length(text: &str) -> usize {
    let letters = |word: &str| word.chars().map(letters_in).sum::<usize>();
    text.split_whitespace().map(|word| letters(word) + 1).sum::<usize>().saturating_sub(1)
}

fn letters_in(c: char) -> usize {
    if is_syllable(c) { 3 } else { 1 }
}

/// Whether `c` is an ideograph, a kana or a Hangul syllable.
pub(super) fn is_syllable(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{d7af}' | '\u{20000}'..'\u{40000}')
}

/// The stretches that no sentence runs out of.
fn blocks(text: &str) -> Vec<ByteSpan> {
    let in_long_lines: usize = text.lines().filter(|line| length(line) > LONGEST_WRAPPED_LINE).map(str::len).sum();
    let is_wrapped = in_long_lines < text.len() / 4;
    let (mut found, mut start, mut end) = (Vec::new(), 0, 0);
    for line in text.split_inclusive('\n') {
        end += line.len();
        if !is_wrapped || line.trim().is_empty() || end == text.len() {
            found.push(ByteSpan::new(start, end));
            start = end;
        }
    }
    found
}

/// The block's sentences, with the short ones joined to a neighbour.
fn whole_sentences(text: &str, block: ByteSpan) -> Vec<ByteSpan> {
    let is_short = |span: &ByteSpan| length(&text[span.range()]) < SHORTEST_SENTENCE;
    let mut found: Vec<ByteSpan> = Vec::new();
    let mut is_open = false;
    for part in split_after_quotations(text, block) {
        for span in sentences(&text[part.range()]) {
            let span = ByteSpan::new(part.start + span.start, part.start + span.end);
            match found.last_mut() {
                Some(last) if is_open => last.end = span.end,
                _ => found.push(span),
            }
            is_open = found.last().is_some_and(is_short);
        }
    }
    if is_open && let [.., previous, last] = &mut found[..] {
        previous.end = last.end;
        found.pop();
    }
    found
}

/// German and other languages close a quotation with a mark that opens one in English, which [`sentences`] ignores.
fn split_after_quotations(text: &str, span: ByteSpan) -> Vec<ByteSpan> {
    let (mut found, mut start) = (Vec::new(), span.start);
    for (at, quote) in text[span.range()].match_indices(['“', '‘', '«']) {
        let (at, end) = (span.start + at, span.start + at + quote.len());
        if text[..at].ends_with(['.', '?', '!']) && text[end..].starts_with(char::is_whitespace) {
            found.push(ByteSpan::new(start, end));
            start = end;
        }
    }
    found.push(ByteSpan::new(start, span.end));
    found
}

fn divide(text: &str, span: ByteSpan, found: &mut Vec<ByteSpan>) {
    let sentence = &text[span.range()];
    let total = length(sentence);
    // A cut near an end is passed over, so that the recursion is shallow.
    let shortest = SHORTEST_CLAUSE.max(total / 8);
    let middle = |marks: &[char]| {
        let cuts = cuts(sentence).filter(|cut| marks.contains(&cut.after) && !cut.is_within_word);
        let cuts = cuts.filter(|cut| (shortest..=total.saturating_sub(shortest)).contains(&cut.length));
        cuts.min_by_key(|cut| cut.length.abs_diff(total / 2))
    };
    let mut cut = middle(&[';', '；', '؛']);
    if total > LONGEST_SENTENCE {
        cut = cut.or_else(|| middle(&[':', '：']));
        cut = cut.or_else(|| middle(&[',', '，', '、', '،']));
        if cut.is_none() {
            return cut_evenly(text, span, total, found);
        }
    }
    match cut {
        Some(cut) => {
            divide(text, ByteSpan::new(span.start, span.start + cut.end), found);
            divide(text, ByteSpan::new(span.start + cut.next, span.end), found);
        }
        None => found.push(span),
    }
}

/// Cuts between words where there are any near the right place.
fn cut_evenly(text: &str, span: ByteSpan, total: usize, found: &mut Vec<ByteSpan>) {
    let piece = total / (total / PIECE);
    let (mut start, mut aim) = (span.start, piece);
    for cut in cuts(&text[span.range()]).take_while(|cut| cut.length + PIECE / 2 < total) {
        if cut.length >= aim + usize::from(cut.is_within_word) * PIECE / 4 {
            found.push(ByteSpan::new(start, span.start + cut.end));
            (start, aim) = (span.start + cut.next, aim + piece);
        }
    }
    found.push(ByteSpan::new(start, span.end));
}

/// A place between two characters that are not white space.
struct Cut {
    /// The byte at which the part before the cut ends.
    end: usize,
    /// The byte at which the part after the cut starts.
    next: usize,
    /// The length of the part before the cut.
    length: usize,
    /// The last character before the cut.
    after: char,
    is_within_word: bool,
}

fn cuts(text: &str) -> impl Iterator<Item = Cut> {
    let visible = text.char_indices().filter(|(_, c)| !c.is_whitespace());
    visible.clone().zip(visible.skip(1)).scan(0, |total, ((at, after), (next, _))| {
        let (end, length) = (at + after.len_utf8(), *total + letters_in(after));
        *total = length + usize::from(next > end);
        let is_within_word = next == end && !matches!(after, '；' | '：' | '，' | '、');
        Some(Cut { end, next, length, after, is_within_word })
    })
}
