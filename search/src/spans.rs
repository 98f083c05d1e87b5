//! Ranges in a suspicious document, and sets of them.

use serde::{Deserialize, Serialize};

/// A half-open range of code points, unless it is said to be of chunks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn len(self) -> u32 {
        self.end - self.start
    }
}

/// Sorted spans with gaps between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SpanSet(Vec<Span>);

impl SpanSet {
    /// Adds a span that starts no earlier than the last one.
    pub fn push(&mut self, span: Span) {
        match self.0.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => self.0.push(span),
        }
    }

    pub fn insert(&mut self, mut span: Span) {
        let first = self.0.partition_point(|member| member.end < span.start);
        let last = self.0.partition_point(|member| member.start <= span.end);
        for member in self.0.drain(first..last) {
            span = Span { start: span.start.min(member.start), end: span.end.max(member.end) };
        }
        self.0.insert(first, span);
    }

    pub fn add(&mut self, other: &Self) {
        let mut spans = [std::mem::take(&mut self.0).as_slice(), &other.0].concat();
        spans.sort_unstable();
        spans.into_iter().for_each(|span| self.push(span));
    }

    pub fn iter(&self) -> impl Iterator<Item = Span> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn retain(&mut self, keep: impl FnMut(&Span) -> bool) {
        self.0.retain(keep);
    }

    /// The parts of `span` that are not in the set.
    pub fn outside(&self, span: Span) -> impl Iterator<Item = Span> {
        let first = self.0.partition_point(|member| member.end <= span.start);
        let members = self.0[first..].iter().copied().take_while(move |member| member.start < span.end);
        let mut reached = span.start;
        members.chain([Span { start: span.end, end: span.end }]).filter_map(move |member| {
            let start = std::mem::replace(&mut reached, member.end);
            (start < member.start).then_some(Span { start, end: member.start })
        })
    }

    /// How many code points of `span` are not in the set.
    pub fn length_outside(&self, span: Span) -> u32 {
        self.outside(span).map(Span::len).sum()
    }

    /// The code points that at least `count` of the sets hold.
    pub fn held_by<'a>(count: usize, sets: impl Iterator<Item = &'a Self>) -> Self {
        let mut borders =
            Vec::from_iter(sets.flat_map(Self::iter).flat_map(|span| [(span.start, true), (span.end, false)]));
        borders.sort_unstable();
        let (mut held, mut depth, mut start) = (Self::default(), 0, 0);
        for (offset, opens) in borders {
            if depth >= count && start < offset {
                held.push(Span { start, end: offset });
            }
            depth = if opens { depth + 1 } else { depth - 1 };
            start = offset;
        }
        held
    }
}
