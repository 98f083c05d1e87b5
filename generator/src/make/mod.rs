//! Makes a labelled corpus of any collection of texts.
//!
//! One section of a text is a source, and another is the *host*: the honest text of a suspicious document. Passages of the
//! source are put between the host's sentences. A host from the source's own text is honest text on the same subject.

mod repeats;
mod sections;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use plagbench_corpora::export::Contents;
use plagbench_corpora::{Annotation, Case, Corpus, Entry, Pair, Selection, Span};
use rand::seq::SliceRandom;
use rand::{Rng, RngExt};
use rustc_hash::FxHashSet;

use self::sections::{Section, Sections};
use crate::obfuscation::{OBFUSCATION, Variant};
use crate::units::choose_places;
use crate::{Error, Obfuscation, seeded};

/// Without a size, a corpus is as large as the collection gives, up to this.
const USUAL_SIZE: usize = 600;
const FEWEST_SECTIONS: usize = 4;
const MOST_CASES: usize = 3;
/// The sentences of a passage. It gets more if it has fewer characters than [`SHORTEST_PASSAGE`].
const SENTENCES: Range<usize> = 3..9;
const SHORTEST_PASSAGE: usize = 80;

/// What corpus to make.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    /// The number of pairs or, for a search, of suspicious documents. A third of them are clean.
    pub size: Option<usize>,
    /// Whether the corpus lists no pairs, so that the sources have to be searched for.
    pub is_search: bool,
    /// Its combinations of levels are dealt out in turn. Its seed is that of the whole corpus.
    pub obfuscation: Obfuscation,
}

pub struct Made {
    pub contents: Contents,
    /// What the user should know about the corpus.
    pub notes: Vec<String>,
}

/// The part that one suspicious document has in the corpus.
struct DocumentRole {
    has_cases: bool,
    wants_same_subject: bool,
    combination: usize,
}

impl Recipe {
    /// `collection` is a [`Corpus`] of plain documents. `on_answer` is as for [`Obfuscation::apply`].
    pub fn make(&self, collection: &Corpus, on_answer: impl FnMut(usize)) -> Result<Made, Error> {
        let documents = collection.select_documents(&Selection::default())?.documents.unwrap_or_default();
        let names = Vec::from_iter(documents.suspicious.into_iter().map(|document| document.name));
        let (texts, combinations) = (names.len(), self.obfuscation.combinations());
        let random = &mut seeded(self.obfuscation.seed, &["make"]);
        let least = (3 * combinations.len()).div_ceil(2);
        let wanted = self.size.unwrap_or(USUAL_SIZE.max(least)).saturating_mul(2).max(FEWEST_SECTIONS);
        let Sections { list: sections, repeated } = Sections::cut(collection, names, wanted, random)?;

        let plenty = if self.is_search { sections.len() / 2 } else { 2 * sections.len() };
        let size = self.size.unwrap_or(plenty.min(USUAL_SIZE).max(least));
        if size - size / 3 < combinations.len() {
            return Err(Error::TooManyLevels { combinations: combinations.len(), least });
        }
        // In a list of pairs, a section may serve again with another. In a search, each is a host or a source, once.
        let needed = if self.is_search { size.saturating_mul(2) } else { size.saturating_mul(2).isqrt() + 2 }
            .max(FEWEST_SECTIONS);
        if sections.len() < needed {
            return Err(Error::TooLittleText { size, needed, texts, found: sections.len(), repeated });
        }

        let roles = Vec::from_iter((0..size).map(|number| DocumentRole::of(number, combinations.len())));
        let pairings =
            if self.is_search { pair_once(&sections, &roles) } else { pair_again(&sections, &roles, random) };
        let (mut contents, mut variants) = (Contents { has_truth: true, ..Contents::default() }, Vec::new());
        let mut numbers = Vec::from_iter(1..=size);
        // The name of a document must not tell its role.
        numbers.shuffle(random);
        for ((role, &[host, source]), number) in roles.iter().zip(&pairings).zip(numbers) {
            let pair = match self.is_search {
                true => Pair {
                    susp: format!("suspicious-document{number:05}.txt").into(),
                    src: format!("source-document{:05}.txt", source + 1).into(),
                },
                false => Pair { susp: format!("pair{number:05}").into(), src: format!("pair{number:05}").into() },
            };
            variants.push(Variant {
                name: pair.susp.clone(),
                original: pair.susp.clone(),
                levels: &combinations[role.combination],
            });
            self.add_document(&mut contents, pair, [&sections[host], &sections[source]], role.has_cases, random);
        }
        contents.entries.sort_by(|a, b| a.pair.cmp(&b.pair));
        let has_same_subject = pairings.iter().any(|&[host, source]| sections[host].origin == sections[source].origin);
        let notes = [
            (repeated > 0).then(|| format!("sections left out because they repeat other text of the collection: {repeated}")),
            (!has_same_subject).then(|| "no text is long enough to halve, so no honest text is on its source's subject".to_owned()),
            (sections.len() < size).then(|| {
                let uses = 2 * size / sections.len();
                format!("each of the {} sections is in about {uses} pairs, so intervals will be too narrow; more texts would mend that", sections.len())
            }),
        ];
        Ok(Made {
            contents: self.obfuscation.make_variants(&contents, &variants, on_answer)?,
            notes: notes.into_iter().flatten().collect(),
        })
    }

    fn add_document(
        &self,
        contents: &mut Contents,
        pair: Pair,
        [host, source]: [&Section; 2],
        has_cases: bool,
        random: &mut impl Rng,
    ) {
        let (susp, passages) =
            plant(host, source, if has_cases { choose_passages(source, random) } else { Vec::new() }, random);
        let src = source.sentences.concat();
        let subject = if host.origin == source.origin { "same" } else { "other" };
        let categories = vec![format!("{}-{subject}-subject", if has_cases { "reuse" } else { "clean" })];
        let attributes = [(OBFUSCATION, "none"), ("source_name", source.origin.trim())]
            .map(|(key, value)| (key.to_owned(), value.to_owned()));
        let attributes = Arc::new(BTreeMap::from(attributes));
        let cases = passages.into_iter().map(|passage| Case { passage, attributes: attributes.clone() }).collect();
        let [susp_chars, src_chars] = [&susp, &src].map(|text| chars(text));
        contents.suspicious.insert(pair.susp.clone(), susp.into());
        contents.sources.insert(pair.src.clone(), src.into());
        if self.is_search {
            contents.search.get_or_insert_default().insert(pair.susp.clone(), categories.clone());
        }
        if has_cases || !self.is_search {
            contents.entries.push(Entry { pair, categories, cases, altered: Vec::new(), susp_chars, src_chars });
        }
    }
}

impl DocumentRole {
    /// Clean documents and the others are counted apart, so that every level gets its share of each subject.
    fn of(number: usize, combinations: usize) -> Self {
        let has_cases = number % 3 != 2;
        let turn = if has_cases { number - number / 3 } else { number / 3 };
        let combination = turn % combinations;
        Self { has_cases, wants_same_subject: (turn / combinations + combination).is_multiple_of(2), combination }
    }
}

/// A host and a source for each role. Sections are sources in turn, and no two are paired twice.
fn pair_again(sections: &[Section], roles: &[DocumentRole], random: &mut impl Rng) -> Vec<[usize; 2]> {
    let (count, mut used) = (sections.len(), FxHashSet::default());
    let mut sources = Vec::from_iter(0..count);
    sources.shuffle(random);
    let pairing = |(role, &source): (&DocumentRole, &usize)| {
        let is_same = |host: &usize| sections[*host].origin == sections[source].origin;
        let neighbours = [source + 1, source + count - 1].map(|host| host % count).into_iter().filter(is_same);
        let start = random.random_range(0..count);
        let all = (start..start + count).map(|host| host % count);
        let mut hosts =
            neighbours.filter(|_| role.wants_same_subject).chain(all.clone().filter(|host| !is_same(host))).chain(all);
        [hosts.find(|&host| host != source && used.insert([host, source])).expect("there are enough sections"), source]
    };
    roles.iter().zip(sources.iter().cycle()).map(pairing).collect()
}

/// A host and a source for each role, where no section is used twice.
fn pair_once(sections: &[Section], roles: &[DocumentRole]) -> Vec<[usize; 2]> {
    let (mut twins, mut singles) = (Vec::new(), Vec::new());
    let places = Vec::from_iter(0..sections.len());
    for two in places.chunk_by(|&a, &b| sections[a].origin == sections[b].origin).flat_map(|run| run.chunks(2)) {
        match *two {
            [host, source] => twins.push([host, source]),
            _ => singles.extend(two),
        }
    }
    let same = Vec::from_iter(roles.iter().map(|role| twins.pop_if(|_| role.wants_same_subject)));
    let mut rest = Vec::from_iter(singles.into_iter().chain(twins.into_iter().flatten()));
    rest.sort_unstable();
    // Sections that are far apart in the list are from different texts, unless there is little else.
    let mut others = rest.iter().zip(&rest[rest.len() / 2..]).map(|(&host, &source)| [host, source]);
    same.into_iter().map(|same| same.or_else(|| others.next()).expect("there are two sections for each role")).collect()
}

/// The sentences of one or more passages, in any order. At least one sentence lies between two of them.
fn choose_passages(source: &Section, random: &mut impl Rng) -> Vec<Range<usize>> {
    let all = &source.sentences;
    let count = random.random_range(1..=(all.len() / (SENTENCES.start + 2)).clamp(1, MOST_CASES));
    let passage = |zone: usize| {
        let (first, end) = (zone * all.len() / count, (zone + 1) * all.len() / count - 1);
        let length = random.random_range(SENTENCES).min(end - first);
        let start = random.random_range(first..=end - length);
        let mut passage = start..start + length;
        while passage.len() < end - first && all[passage.clone()].concat().chars().count() < SHORTEST_PASSAGE {
            if passage.end < end { passage.end += 1 } else { passage.start -= 1 }
        }
        passage
    };
    let mut passages = Vec::from_iter((0..count).map(passage));
    passages.shuffle(random);
    passages
}

/// Puts each passage at another place between the host's sentences.
fn plant(
    host: &Section,
    source: &Section,
    mut passages: Vec<Range<usize>>,
    random: &mut impl Rng,
) -> (String, Vec<Annotation>) {
    let places = choose_places(host.sentences.len(), passages.len(), random);
    let (mut text, mut cases) = (String::new(), Vec::new());
    for (place, sentence) in host.sentences.iter().enumerate() {
        text += sentence;
        if let Some(passage) = passages.pop_if(|_| places.contains(&place)) {
            let copy = source.sentences[passage.clone()].concat();
            let (margin, length) = (chars(&copy) - chars(copy.trim_start()), chars(copy.trim()));
            let after = |before: &str| Span { offset: chars(before) + margin, length };
            cases.push(Annotation { susp: after(&text), src: after(&source.sentences[..passage.start].concat()) });
            text += &copy;
        }
    }
    (text, cases)
}

fn chars(text: &str) -> u64 {
    text.chars().count() as u64
}
