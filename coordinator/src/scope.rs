//! Works out, from a search's documents and the user's rules, which text may be a source of which.

use std::cmp::Reverse;
use std::collections::HashMap;

use plagbench_corpora::run::Detector;
use plagbench_corpora::{Corpus, DocumentEntry, Documents, Side, trec};
use plagbench_search::{Candidates, ExcludedText, TextRole, count_in_other_languages, ranks};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Error, TextDigests};

/// What the user says about the pairs of a search.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The key of the metadata within whose values no documents are paired.
    pub skip_same: Option<String>,
    /// The key of the metadata by which only earlier documents are sources.
    pub order_by: Option<String>,
    pub excluded: ExcludedText,
    /// The sources that someone else's retriever found, which take the place of the search's own.
    pub candidates: Option<trec::Run>,
    /// How many sources of each document to rank, or to take from [`Self::candidates`].
    pub top: Option<usize>,
    /// Whether sources are also looked for by meaning, with the method's sentence model.
    pub by_meaning: bool,
    /// Whether text that many sources hold is a finding. A run that is meant to be scored leaves it out.
    pub shows_boilerplate: bool,
}

/// A whole search, also where a shard does only a part of it.
///
/// Its texts are numbered with the sources first. The suspicious documents follow, unless they are the sources.
pub struct SearchScope {
    pub(crate) rules: Rules,
    pub(crate) roles: Vec<TextRole>,
    pub(crate) is_mirrored: bool,
    /// The suspicious documents, unless they are the sources.
    pub(crate) suspicious: Vec<DocumentEntry>,
    /// Each document's given sources, by its number.
    pub(crate) given: Option<FxHashMap<u32, Candidates>>,
    /// What tells these rules from others, if there are any.
    pub(crate) digest: Option<u32>,
    /// Says that a search by words cannot find some of the sources.
    pub(crate) note_on_languages: Option<String>,
}

impl SearchScope {
    pub fn new(corpus: &Corpus, documents: &Documents, rules: Rules) -> Result<Self, Error> {
        let suspicious = if documents.is_one_collection { Vec::new() } else { documents.suspicious.clone() };
        let TextDigests { suspicious: own_digests, sources: source_digests } = TextDigests::of(corpus, documents)?;
        let sources = documents.sources.iter().zip(&source_digests).map(|(entry, &digest)| (Side::Src, entry, digest));
        let own = suspicious.iter().zip(&own_digests).map(|(entry, &digest)| (Side::Susp, entry, digest));
        let texts = Vec::from_iter(sources.chain(own));
        let values = |key: &Option<String>| key.as_deref().map(|key| values_of(corpus, &texts, key)).transpose();
        let (groups, dates) = (values(&rules.skip_same)?, values(&rules.order_by)?);

        let mut seen = FxHashSet::default();
        let orders = match (&dates, &rules.order_by) {
            (Some(dates), Some(key)) => {
                ranks(&Vec::from_iter(dates.iter().map(String::as_str))).map_err(|place| Error::Unordered {
                    key: key.clone(),
                    name: texts[place].1.name.to_string(),
                    value: dates[place].clone(),
                })?
            }
            _ => order_by_length(&texts),
        };
        let role = |((&(side, entry, digest), order), group): ((&ScopedText, u32), u32)| TextRole {
            is_document: side == Side::Susp || documents.is_one_collection,
            is_source: side == Side::Src,
            order,
            group,
            is_copy: !seen.insert((side, digest)),
            chars: entry.chars as u32,
            bytes: entry.bytes as u32,
        };
        let mut roles = Vec::from_iter(texts.iter().zip(orders).zip(0..).map(role));
        let mut first_of_group = HashMap::new();
        for (role, value) in roles.iter_mut().zip(groups.iter().flatten()).filter(|(_, value)| !value.trim().is_empty())
        {
            role.group = *first_of_group.entry(value.trim()).or_insert(role.group);
        }
        // A document that is in both collections is not its own source.
        for (number, &(_, entry, digest)) in texts.iter().enumerate().skip(documents.sources.len()) {
            let place = |name: &str| documents.sources.binary_search_by(|source| (*source.name).cmp(name)).ok();
            let same_file = documents.also_sources.get(&*entry.name).and_then(|name| place(name));
            let namesake = place(&entry.name).filter(|&at| rules.shows_boilerplate && source_digests[at] == digest);
            if let Some(source) = same_file.or(namesake) {
                roles[source].group = roles[number].group;
            }
        }
        if let ([only], [first, .., last] | [first @ last]) = (&documents.sources[..], &roles[..])
            && documents.suspicious.len() == 1
            && first.group == last.group
            && groups.is_none()
        {
            return Err(Error::NothingToCompare(only.name.to_string()));
        }

        let given = rules.candidates.as_ref().map(|run| given_sources(run, documents, rules.top)).transpose()?;
        let has_rules = groups.is_some() || dates.is_some() || !rules.excluded.is_empty();
        let digest = has_rules.then(|| short_digest(&(&groups, &dates, &rules.excluded)));
        let is_mirrored = documents.is_one_collection && dates.is_none();
        let is_by_words = !(rules.by_meaning || given.is_some());
        let note_on_languages = if is_by_words { note_on_languages(corpus, documents)? } else { None };
        Ok(Self { rules, roles, is_mirrored, suspicious, given, digest, note_on_languages })
    }

    /// What tells the given candidates from others.
    pub(crate) fn candidates_digest(&self) -> Option<u32> {
        self.given.as_ref().map(|given| short_digest(&std::collections::BTreeMap::from_iter(given)))
    }
}

type ScopedText<'a> = (Side, &'a DocumentEntry, u64);

fn values_of(corpus: &Corpus, texts: &[ScopedText], key: &str) -> Result<Vec<String>, Error> {
    let keys = corpus.metadata_keys();
    let unknown = || Error::UnknownKey { key: key.to_owned(), known: keys.to_vec() };
    let column = keys.iter().position(|known| known == key).ok_or_else(unknown)?;
    texts.iter().map(|&(side, entry, _)| Ok(corpus.metadata(side, &entry.name)?.swap_remove(column))).collect()
}

fn note_on_languages(corpus: &Corpus, documents: &Documents) -> Result<Option<String>, Error> {
    const SAMPLE: usize = 40;
    let sample = |side, list: &[DocumentEntry]| -> Result<Vec<_>, _> {
        list.iter()
            .step_by(list.len().div_ceil(SAMPLE).max(1))
            .map(|document| corpus.text(side, &document.name))
            .collect()
    };
    let mut sources = sample(Side::Src, &documents.sources)?;
    // In one collection, the longest text stands for the documents.
    let longest =
        (0..sources.len()).max_by_key(|&at| sources[at].chars().count()).filter(|_| documents.is_one_collection);
    let own =
        longest.map_or_else(|| sample(Side::Susp, &documents.suspicious), |at| Ok(vec![sources.swap_remove(at)]))?;
    let note = |texts: &[_], name: &str, usual: &[_], than: &str| {
        let others = count_in_other_languages(usual, texts);
        // A few may be tables or lists.
        (others > 0 && 5 * others >= texts.len()).then(|| {
            format!(
                "{others} of {} {name} that were looked at seem to be in another language than {than}; this search \
                 goes by words, and --method semantic also finds translations",
                texts.len()
            )
        })
    };
    if documents.is_one_collection {
        return Ok(note(&sources, "documents", &own, "the longest one"));
    }
    Ok(note(&sources, "sources", &own, "the documents").or_else(|| note(&own, "documents", &sources, "the sources")))
}

/// Sources come before suspicious documents, and longer texts before shorter ones. In one collection, each pair is
/// then aligned once, with the shorter text as the suspicious one, whatever the two are called.
fn order_by_length(texts: &[ScopedText]) -> Vec<u32> {
    let mut numbers = Vec::from_iter(0..texts.len());
    numbers.sort_by_key(|&number| (texts[number].0 == Side::Susp, Reverse(texts[number].1.chars), texts[number].2));
    let mut orders = vec![0; texts.len()];
    (0..).zip(numbers).for_each(|(order, number)| orders[number] = order);
    orders
}

/// A run may name a document with or without its extension.
fn given_sources(
    run: &trec::Run,
    documents: &Documents,
    top: Option<usize>,
) -> Result<FxHashMap<u32, Candidates>, Error> {
    let numbers = |list: &[DocumentEntry], first: usize| -> HashMap<String, u32> {
        let names = || list.iter().map(|document| trec::identifier(&document.name)).zip(first as u32..);
        let stems = names().filter_map(|(name, number)| Some((name.strip_suffix(".txt")?.to_owned(), number)));
        stems.chain(names()).collect()
    };
    let first_document = if documents.is_one_collection { 0 } else { documents.sources.len() };
    let (sources, suspicious) = (numbers(&documents.sources, 0), numbers(&documents.suspicious, first_document));
    let mut given = FxHashMap::default();
    // A run may have queries that the selection leaves out.
    for (query, &document) in run.queries().filter_map(|query| Some((query, suspicious.get(query)?))) {
        let unknown =
            |name: &str| Error::Candidates(format!("`{name}`, ranked for `{query}`, is no source of the corpus"));
        let ranked = run.ranking(query).into_iter().take(top.unwrap_or(usize::MAX));
        let ranked = ranked.map(|(name, _)| sources.get(name).copied().ok_or_else(|| unknown(name)));
        given.insert(document, Candidates::given(ranked.collect::<Result<Vec<_>, _>>()?));
    }
    if given.is_empty() {
        let (query, name) = (run.queries().next().unwrap_or_default(), &documents.suspicious[0].name);
        return Err(Error::Candidates(format!(
            "no query, such as `{query}`, is a selected document, such as `{name}`"
        )));
    }
    Ok(given)
}

fn short_digest(value: &impl serde::Serialize) -> u32 {
    let digest = Detector::digest_of(&serde_json::to_string(value).expect("plain data can be written as JSON"));
    u32::from_str_radix(&digest[..8], 16).expect("a digest is hexadecimal")
}
