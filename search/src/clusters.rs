//! Groups aligned passages into clusters, each of which has all occurrences of one passage.
//!
//! Two documents may have the same two items side by side, and one detection then covers both. So a detection is first
//! cut where the other detections in its documents show a border. Then the spans of a document that cover about the
//! same text become one occurrence, and occurrences that a detection links become one cluster.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::spans::CharRange;

/// Borders that are at most so many code points apart are the same border.
const TOLERANCE: u32 = 40;
/// No detection is cut within so many code points of its ends.
const SHORTEST_PIECE: u32 = 100;
/// A cut in one document is evidence in the other, so cutting is repeated.
const ROUNDS: usize = 2;
/// A span is a shortened occurrence of a longer one if it covers so many tenths of it. A shorter one is a quotation.
const SAME_PASSAGE_TENTHS: u64 = 4;

/// A span of one document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DocumentSpan {
    pub document: u32,
    pub span: CharRange,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clusters {
    /// The cluster with the most documents is first, and each is sorted.
    pub occurrences: Vec<Vec<DocumentSpan>>,
    /// For each detection, the place of the cluster that has most of it.
    pub of_detections: Vec<usize>,
}

/// A detection, or a part of one.
#[derive(Clone, Copy)]
struct DetectionPart {
    detection: usize,
    sides: [DocumentSpan; 2],
    is_cut: bool,
}

/// A place in a document at which one item ends or another begins.
struct Border {
    offset: u32,
    /// The usual length of the item before it, plus that of the item after it.
    item_chars: u32,
}

/// The clusters of `detections`, each of which has two sides. Their order makes no difference.
pub fn cluster(detections: &[[DocumentSpan; 2]]) -> Clusters {
    let mut pieces = Vec::from_iter(detections.iter().enumerate().map(|(detection, &sides)| DetectionPart {
        detection,
        sides,
        is_cut: false,
    }));
    for _ in 0..ROUNDS {
        let spans = sorted_sides(&pieces);
        let borders = spans.chunk_by(|a, b| a.document == b.document).map(|own| (own[0].document, borders(own)));
        let borders = BTreeMap::from_iter(borders.filter(|(_, borders)| !borders.is_empty()));
        for side in 0..2 {
            let cut = |piece: DetectionPart| {
                piece.cut(side, borders.get(&piece.sides[side].document).map_or(&[], Vec::as_slice))
            };
            pieces = pieces.into_iter().flat_map(cut).collect();
        }
    }

    let mut sides = sorted_sides(&pieces);
    sides.dedup();
    let (occurrences, of_sides) = group_spans(&sides);
    let occurrence_of = |side: DocumentSpan| of_sides[sides.binary_search(&side).expect("every side is listed")];
    let mut sets = DisjointSets(Vec::from_iter(0..occurrences.len()));
    let (cut, whole): (Vec<&DetectionPart>, Vec<&DetectionPart>) = pieces.iter().partition(|piece| piece.is_cut);
    let mut is_placed = vec![false; occurrences.len()];
    for members in whole.into_iter().map(|piece| piece.sides.map(occurrence_of)) {
        sets.unite(members);
        members.into_iter().for_each(|member| is_placed[member] = true);
    }
    // The two texts may have their items in another order, so a cut piece never joins two clusters that exist without it.
    let mut cut = Vec::from_iter(cut.into_iter().map(|piece| piece.sides));
    cut.sort_by_key(|sides| (Reverse(sides[0].span.len()), *sides));
    for members in cut.into_iter().map(|sides| sides.map(occurrence_of)) {
        let [a, b] = members.map(|member| sets.find(member));
        if !(is_placed[a] && is_placed[b]) {
            sets.unite([a, b]);
            is_placed[a.min(b)] = is_placed[a] || is_placed[b];
        }
    }

    let mut members = BTreeMap::<usize, Vec<DocumentSpan>>::new();
    (0..occurrences.len()).for_each(|place| members.entry(sets.find(place)).or_default().push(occurrences[place]));
    let mut clusters = Vec::from_iter(members);
    clusters.iter_mut().for_each(|(_, members)| members.sort_unstable());
    clusters.sort_by_cached_key(|(_, members)| (Reverse(document_count(members)), members[0]));
    let places = BTreeMap::from_iter(clusters.iter().map(|&(root, _)| root).zip(0..));

    let mut of_detections = vec![0; detections.len()];
    pieces.sort_by_key(|piece| (piece.sides[0].span.len(), piece.sides));
    for piece in pieces {
        of_detections[piece.detection] = places[&sets.find(occurrence_of(piece.sides[0]))];
    }
    Clusters { occurrences: clusters.into_iter().map(|(_, members)| members).collect(), of_detections }
}

impl Clusters {
    /// The number of documents in the cluster at `place`.
    pub fn size(&self, place: usize) -> usize {
        document_count(&self.occurrences[place])
    }
}

fn document_count(sorted: &[DocumentSpan]) -> usize {
    sorted.chunk_by(|a, b| a.document == b.document).count()
}

fn sorted_sides(pieces: &[DetectionPart]) -> Vec<DocumentSpan> {
    let mut sides = Vec::from_iter(pieces.iter().flat_map(|piece| piece.sides));
    sides.sort_unstable();
    sides
}

/// The places inside some of one document's `spans` at which more of them end or start than go on, sorted.
fn borders(spans: &[DocumentSpan]) -> Vec<Border> {
    let sorted = |key: fn(CharRange) -> (u32, u32), is_chosen: fn(CharRange) -> bool| {
        let mut list = Vec::from_iter(spans.iter().map(|it| it.span).filter(|&span| is_chosen(span)).map(key));
        list.sort_unstable();
        list
    };
    let (starts, ends) = (sorted(|it| (it.start, it.len()), |_| true), sorted(|it| (it.end, it.len()), |_| true));
    let can_be_cut = |span: CharRange| span.len() > 2 * SHORTEST_PIECE;
    let entered = sorted(|it| (it.start + SHORTEST_PIECE, 0), can_be_cut);
    let left = sorted(|it| (it.end - SHORTEST_PIECE, 0), can_be_cut);
    let before = |list: &[(u32, u32)], offset: u32| list.partition_point(|&(at, _)| at < offset);

    let mut found = Vec::new();
    for offset in BTreeSet::from_iter(starts.iter().chain(&ends).map(|&(offset, _)| offset)) {
        let [ending, starting] = [&ends, &starts]
            .map(|list| &list[before(list, offset.saturating_sub(TOLERANCE))..before(list, offset + TOLERANCE + 1)]);
        let (crossing, support) = (before(&entered, offset) - before(&left, offset), ending.len() + starting.len());
        // Copies are often cut short, so it takes more to show a border from one side alone.
        let is_border = match ending.is_empty() || starting.is_empty() {
            true => support > 2 * crossing,
            false => 2 * support > crossing,
        };
        if crossing > 0 && is_border {
            let usual_length = |list: &[(u32, u32)]| list.get(list.len() / 2).map_or(0, |&(_, length)| length);
            let middle = if ending.len() > starting.len() { ending } else { starting };
            let border = Border {
                offset: middle[middle.len() / 2].0,
                item_chars: usual_length(ending) + usual_length(starting),
            };
            found.push((Reverse(support), border.offset, border.item_chars));
        }
    }
    found.sort_unstable();
    let mut kept = BTreeMap::new();
    for (_, offset, item_chars) in found {
        if kept.range(offset.saturating_sub(SHORTEST_PIECE)..offset + SHORTEST_PIECE).next().is_none() {
            kept.insert(offset, item_chars);
        }
    }
    kept.into_iter().map(|(offset, item_chars)| Border { offset, item_chars }).collect()
}

impl DetectionPart {
    /// The parts between the `borders` of the document on one `side`. A short quotation does not cut a long passage.
    fn cut(self, side: usize, borders: &[Border]) -> Vec<Self> {
        let (here, there) = (self.sides[side].span, self.sides[1 - side].span);
        let inside = borders[borders.partition_point(|border| border.offset <= here.start + SHORTEST_PIECE)..].iter();
        let inside = inside.take_while(|border| border.offset + SHORTEST_PIECE < here.end);
        let cuts = inside.filter(|border| 4 * u64::from(border.item_chars) >= u64::from(here.len()));
        let mut start = here.start;
        let part = |end: u32| {
            let (mut part, span) = (self, CharRange { start: std::mem::replace(&mut start, end), end });
            (part.sides[side].span, part.sides[1 - side].span) = (span, span.project(here, there));
            Self { is_cut: self.is_cut || span != here, ..part }
        };
        cuts.map(|border| border.offset).chain([here.end]).map(part).collect()
    }
}

/// The occurrences that the sorted `sides` form, and the place of each side's occurrence.
fn group_spans(sides: &[DocumentSpan]) -> (Vec<DocumentSpan>, Vec<usize>) {
    let mut order = Vec::from_iter(0..sides.len());
    order.sort_by_key(|&place| (sides[place].document, Reverse(sides[place].span.len())));
    let (mut occurrences, mut of_sides) = (Vec::<DocumentSpan>::new(), vec![0; sides.len()]);
    for places in order.chunk_by(|&a, &b| sides[a].document == sides[b].document) {
        // The longest span of each occurrence stands for it, so that an occurrence cannot creep along the text.
        let mut longest = BTreeMap::<CharRange, usize>::new();
        for &place in places {
            let span = sides[place].span;
            let earliest = span.start.saturating_sub(3 * span.len());
            let near = longest
                .range(CharRange { start: earliest, end: 0 }..CharRange { start: span.end.max(earliest + 1), end: 0 });
            let fit = |longer: &CharRange| 1000 * u64::from(longer.overlap(span)) / u64::from(longer.len().max(1));
            let best = near.max_by_key(|(longer, _)| fit(longer)).filter(|(longer, _)| {
                fit(longer) >= 100 * SAME_PASSAGE_TENTHS && 3 * longer.overlap(span) >= 2 * span.len()
            });
            of_sides[place] = best.map_or(occurrences.len(), |(_, &occurrence)| occurrence);
            match occurrences.get_mut(of_sides[place]) {
                Some(DocumentSpan { span: whole, .. }) => {
                    *whole = CharRange { start: whole.start.min(span.start), end: whole.end.max(span.end) };
                }
                None => {
                    longest.insert(span, occurrences.len());
                    occurrences.push(sides[place]);
                }
            }
        }
    }
    (occurrences, of_sides)
}

/// The parent of each member of a forest.
struct DisjointSets(Vec<usize>);

impl DisjointSets {
    fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    fn unite(&mut self, members: [usize; 2]) {
        let [a, b] = members.map(|member| self.find(member));
        self.0[a.max(b)] = a.min(b);
    }
}
