//! Ranges in a text, and sets of them.

use serde::{Deserialize, Serialize};

/// A half-open range of code points, unless it is said to be of something else.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CharRange {
    pub start: u32,
    pub end: u32,
}

impl CharRange {
    pub fn len(self) -> u32 {
        self.end - self.start
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub(crate) fn overlap(self, other: Self) -> u32 {
        self.end.min(other.end).saturating_sub(self.start.max(other.start))
    }

    /// The part of `to` that lies where this span lies in `from`.
    pub(crate) fn project(self, from: Self, to: Self) -> Self {
        let scaled = |offset: u32| u64::from(offset - from.start) * u64::from(to.len()) / u64::from(from.len().max(1));
        Self { start: to.start + scaled(self.start) as u32, end: to.start + scaled(self.end) as u32 }
    }
}

/// Sorted spans with gaps between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CharRanges(Vec<CharRange>);

impl CharRanges {
    /// Adds a span that starts no earlier than the last one.
    pub fn push(&mut self, span: CharRange) {
        match self.0.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => self.0.push(span),
        }
    }

    pub fn insert(&mut self, mut span: CharRange) {
        let first = self.0.partition_point(|member| member.end < span.start);
        let last = self.0.partition_point(|member| member.start <= span.end);
        for member in self.0.drain(first..last) {
            span = CharRange { start: span.start.min(member.start), end: span.end.max(member.end) };
        }
        self.0.insert(first, span);
    }

    pub fn add(&mut self, other: &Self) {
        *self = self.iter().chain(other.iter()).collect();
    }

    pub fn iter(&self) -> impl Iterator<Item = CharRange> {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The parts of `span` that are not in the set.
    pub fn outside(&self, span: CharRange) -> impl Iterator<Item = CharRange> {
        let first = self.0.partition_point(|member| member.end <= span.start);
        let members = self.0[first..].iter().copied().take_while(move |member| member.start < span.end);
        let mut reached = span.start;
        members.chain([CharRange { start: span.end, end: span.end }]).filter_map(move |member| {
            let start = std::mem::replace(&mut reached, member.end);
            (start < member.start).then_some(CharRange { start, end: member.start })
        })
    }

    /// How many code points of `span` are not in the set.
    pub fn length_outside(&self, span: CharRange) -> u32 {
        self.outside(span).map(CharRange::len).sum()
    }
}

impl FromIterator<CharRange> for CharRanges {
    fn from_iter<I: IntoIterator<Item = CharRange>>(spans: I) -> Self {
        let (mut spans, mut set) = (Vec::from_iter(spans), Self::default());
        spans.sort_unstable();
        spans.into_iter().for_each(|span| set.push(span));
        set
    }
}
