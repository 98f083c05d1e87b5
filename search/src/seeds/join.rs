//! Links the texts that have the same seed. A seed in n texts gives at most a constant times n links.

use super::{Hit, Seed};
use crate::roles::TextRole;
use crate::tokens::{combine, high_half};
use crate::{DecodeError, parts};

/// All pairs of a seed's documents and sources are linked if there are at most so many for each of them. In one
/// collection that is so for up to twice as many texts.
const MOST_PAIRS_PER_TEXT: usize = 10;
/// Otherwise each document is linked to so many sources, and each source to one document.
const NEAREST_SOURCES: usize = 2;
/// Only so many of a seed's places in one text are used, so that a repetitive text does not take quadratic time.
const MOST_PLACES: usize = 3;

/// A seed in one text. The order of the fields sorts by seed first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SeedPosting {
    /// The seed's key, followed by the text's number in [`NUMBER_BITS`].
    key_and_text: u64,
    start: u32,
    length: u8,
}

const NUMBER_BITS: u32 = 24;

/// A text that has a seed, with the seed's places in it.
#[derive(Clone, Copy)]
struct Holder<'a> {
    number: u32,
    role: TextRole,
    places: &'a [SeedPosting],
}

/// The hits among the seeds in `inputs`, in so many parts. A seed that `boilerplate_holders` sources have is marked.
pub(crate) fn join(
    inputs: Vec<Vec<u8>>,
    roles: &[TextRole],
    boilerplate_holders: Option<usize>,
    part_count: usize,
) -> Result<Vec<Vec<u8>>, DecodeError> {
    let mut postings = Vec::new();
    for input in inputs {
        let mut text = 0;
        parts::for_each(&input, |Seed { key: [a, b, c, d, e], text_step, start, length }| {
            text += text_step;
            let key_and_text = u64::from_be_bytes([a, b, c, d, e, 0, 0, 0]) | u64::from(text);
            postings.push(SeedPosting { key_and_text, start, length });
        })?;
    }
    postings.sort_unstable_by_key(|posting| posting.key_and_text);

    let mut parts = vec![Vec::new(); part_count];
    let (mut documents, mut sources) = (Vec::new(), Vec::new());
    let same_key = |a: &SeedPosting, b: &SeedPosting| (a.key_and_text ^ b.key_and_text) >> NUMBER_BITS == 0;
    for seed in postings.chunk_by_mut(same_key).filter(|seed| seed.len() > 1) {
        seed.sort_unstable();
        documents.clear();
        sources.clear();
        for places in seed.chunk_by(|a, b| a.key_and_text == b.key_and_text) {
            let number = (places[0].key_and_text % (1 << NUMBER_BITS)) as u32;
            let holder =
                Holder { number, role: roles[number as usize], places: &places[..places.len().min(MOST_PLACES)] };
            documents.extend(holder.role.is_document.then_some(holder));
            sources.extend(holder.role.is_source.then_some(holder));
        }
        let different_sources = || sources.iter().filter(|source| !source.role.is_copy).count();
        let is_boilerplate = boilerplate_holders.is_some_and(|fewest| different_sources() >= fewest);
        link(&mut documents, &mut sources, |document, source| {
            let part = parts::of_hash(high_half(combine(combine(0, document.number), source.number)), part_count);
            for (here, there) in
                document.places.iter().flat_map(|here| source.places.iter().map(move |there| (here, there)))
            {
                // A whole text matches only another whole text, by all 64 bits of its hash.
                if (here.length == 0) == (there.length == 0) && (here.length > 0 || here.start == there.start) {
                    let (document, source, start, length) = (document.number, source.number, here.start, here.length);
                    let hit = Hit { document, source, start, source_start: there.start, length, is_boilerplate };
                    parts::append(&mut parts[part], &hit);
                }
            }
        });
    }
    Ok(parts)
}

/// Calls `add` once for each link. Every text that may be paired with another one of these gets a link.
fn link<'a>(documents: &mut [Holder<'a>], sources: &mut [Holder<'a>], mut add: impl FnMut(&Holder<'a>, &Holder<'a>)) {
    if documents.len() * sources.len() <= MOST_PAIRS_PER_TEXT * (documents.len() + sources.len()) {
        for document in &*documents {
            sources.iter().filter(|source| document.role.may_use(source.role)).for_each(|source| add(document, source));
        }
        return;
    }
    // Neighbours in one fixed order are linked, so that all seeds of a passage agree on the pairs.
    documents.sort_unstable_by_key(|holder| (holder.role.order, holder.number));
    sources.sort_unstable_by_key(|holder| std::cmp::Reverse((holder.role.order, holder.number)));
    let (other_sources, other_documents) = (next_of_another_group(sources), next_of_another_group(documents));
    let mut is_linked = vec![false; sources.len()];
    for document in &*documents {
        let mut next = sources.partition_point(|source| source.role.order >= document.role.order);
        for _ in 0..NEAREST_SOURCES {
            next = outside_group(sources, &other_sources, next, document.role.group);
            let Some(source) = sources.get(next) else { break };
            add(document, source);
            is_linked[next] = true;
            next += 1;
        }
    }
    for (source, _) in sources.iter().zip(is_linked).filter(|&(_, is_linked)| !is_linked) {
        let later = documents.partition_point(|document| document.role.order <= source.role.order);
        if let Some(document) = documents.get(outside_group(documents, &other_documents, later, source.role.group)) {
            add(document, source);
        }
    }
}

/// For each holder, the place of the next one that is of another group.
fn next_of_another_group(holders: &[Holder]) -> Vec<usize> {
    let mut next = Vec::with_capacity(holders.len());
    for run in holders.chunk_by(|a, b| a.role.group == b.role.group) {
        next.resize(next.len() + run.len(), next.len() + run.len());
    }
    next
}

/// The first place from `place` on whose holder is not of `group`.
fn outside_group(holders: &[Holder], next_of_another_group: &[usize], place: usize, group: u32) -> usize {
    if holders.get(place).is_some_and(|holder| holder.role.group == group) {
        next_of_another_group[place]
    } else {
        place
    }
}
