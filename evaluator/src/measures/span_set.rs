//! Unions and intersections of character ranges.

use plagbench_corpora::Span;

/// The characters that two spans share.
pub(super) fn intersection(a: Span, b: Span) -> Span {
    let offset = a.offset.max(b.offset);
    Span { offset, length: a.end().min(b.end()).saturating_sub(offset) }
}

/// The number of distinct characters in `spans`.
pub(crate) fn union_size(spans: impl IntoIterator<Item = Span>) -> u64 {
    let mut spans: Vec<Span> = spans.into_iter().collect();
    spans.sort_unstable();
    let (mut size, mut reached) = (0, 0);
    for span in spans {
        size += span.end().saturating_sub(reached.max(span.offset));
        reached = reached.max(span.end());
    }
    size
}
