//! Unions and intersections of character ranges.

use std::collections::BTreeMap;

use plagbench_corpora::Span;

/// The characters that two spans share.
pub(super) fn intersection(a: Span, b: Span) -> Span {
    let offset = a.offset.max(b.offset);
    Span { offset, length: a.end().min(b.end()).saturating_sub(offset) }
}

/// The number of distinct characters in `spans`.
pub(crate) fn union_size(spans: impl IntoIterator<Item = Span>) -> u64 {
    SpanSet::from_iter(spans).size
}

/// A set of characters of one text.
#[derive(Clone, Debug, Default)]
pub(super) struct SpanSet {
    /// The end of each range, by its start. No two ranges overlap or touch.
    ends: BTreeMap<u64, u64>,
    size: u64,
}

impl SpanSet {
    /// The number of distinct characters.
    pub fn size(&self) -> u64 {
        self.size
    }

    pub fn insert(&mut self, span: Span) {
        if span.length == 0 {
            return;
        }
        let (mut start, mut end) = (span.offset, span.end());
        while let Some((&other_start, &other_end)) = self.ends.range(..=end).next_back().filter(|(_, e)| **e >= start) {
            if other_start <= start && other_end >= end {
                return;
            }
            self.ends.remove(&other_start);
            self.size -= other_end - other_start;
            (start, end) = (start.min(other_start), end.max(other_end));
        }
        self.ends.insert(start, end);
        self.size += end - start;
    }

    /// The number of characters of `span` that are in the set.
    pub fn overlap(&self, span: Span) -> u64 {
        let before_end = self.ends.range(..span.end()).rev().map(span_of);
        before_end.take_while(|own| own.end() > span.offset).map(|own| intersection(own, span).length).sum()
    }

    pub fn spans(&self) -> impl Iterator<Item = Span> {
        self.ends.iter().map(span_of)
    }
}

fn span_of((&start, &end): (&u64, &u64)) -> Span {
    Span { offset: start, length: end - start }
}

impl Extend<Span> for SpanSet {
    fn extend<I: IntoIterator<Item = Span>>(&mut self, spans: I) {
        spans.into_iter().for_each(|span| self.insert(span));
    }
}

impl FromIterator<Span> for SpanSet {
    fn from_iter<I: IntoIterator<Item = Span>>(spans: I) -> Self {
        let mut set = Self::default();
        set.extend(spans);
        set
    }
}
