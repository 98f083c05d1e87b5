use plagbench_search::{Candidates, CharRange, Goal, InMemory, SearchRequest, TextRole};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

/// Writes texts in a made-up language whose words follow Zipf's law.
pub struct Writer {
    rng: ChaCha8Rng,
    vocabulary: Vec<String>,
    space: &'static str,
}

impl Writer {
    pub fn latin() -> Self {
        Self::new('a'..='z', 3..10, " ")
    }

    pub fn new(alphabet: impl Iterator<Item = char>, lengths: std::ops::Range<usize>, space: &'static str) -> Self {
        let (mut rng, alphabet) = (ChaCha8Rng::seed_from_u64(1), Vec::from_iter(alphabet));
        let mut word = || {
            let length = rng.random_range(lengths.clone());
            (0..length).map(|_| alphabet[rng.random_range(0..alphabet.len())]).collect()
        };
        let vocabulary = (0..30_000).map(|_| word()).collect();
        Self { rng, vocabulary, space }
    }

    /// So many words, each followed by a space if the script has them.
    pub fn text(&mut self, words: usize) -> String {
        let mut word = || (self.vocabulary.len() as f64).powf(self.rng.random()) as usize - 1;
        let ranks = Vec::from_iter((0..words).map(|_| word()));
        ranks.into_iter().flat_map(|rank| [self.vocabulary[rank].as_str(), self.space]).collect()
    }

    pub fn texts(&mut self, count: usize, words: usize) -> Vec<String> {
        (0..count).map(|_| self.text(words)).collect()
    }

    /// `passage` between two new texts of so many words.
    pub fn around(&mut self, passage: &str, words: usize) -> String {
        self.text(words) + passage + &self.text(words)
    }

    pub fn shuffled(&mut self, text: &str) -> String {
        let mut words = Vec::from_iter(text.split_inclusive(' '));
        words.shuffle(&mut self.rng);
        words.concat()
    }

    /// `text` with this share of its characters replaced.
    pub fn misread(&mut self, text: &str, share: f64) -> String {
        text.chars().map(|c| if self.rng.random_bool(share) { self.rng.random_range('a'..='z') } else { c }).collect()
    }
}

/// The texts of a search, with the sources first. Without `sources`, the documents are compared with each other.
pub fn request<'a>(documents: &'a [String], sources: Option<&'a [String]>) -> (SearchRequest, Vec<&'a str>) {
    let texts = Vec::from_iter(sources.into_iter().flatten().chain(documents).map(String::as_str));
    let role = |(number, &text): (u32, &&str)| {
        let is_document = number as usize >= sources.map_or(0, <[_]>::len);
        let role = TextRole::of_two_collections(number, text, is_document);
        let same_side = &texts[if is_document { texts.len() - documents.len() } else { 0 }..number as usize];
        let role = TextRole { is_copy: same_side.contains(&text), ..role };
        if sources.is_some() { role } else { TextRole { is_source: true, order: number, ..role } }
    };
    (
        SearchRequest { is_mirrored: sources.is_none(), ..SearchRequest::new((0..).zip(&texts).map(role).collect()) },
        texts,
    )
}

pub const MEMORY: u64 = 64 << 20;

/// Each document's candidates, in the documents' order.
pub fn search(goal: Goal, documents: &[String], sources: Option<&[String]>) -> Vec<Candidates> {
    let (request, texts) = request(documents, sources);
    let wanted = request.wanted.clone();
    let mut found = InMemory::run(SearchRequest { goal, ..request }, &texts, MEMORY).candidates();
    wanted.iter().map(|number| found.remove(number).unwrap_or_default()).collect()
}

pub fn numbers(candidates: &Candidates) -> Vec<u32> {
    candidates.sources.iter().map(|candidate| candidate.source).collect()
}

pub fn span(start: usize, end: usize) -> CharRange {
    CharRange { start: start as u32, end: end as u32 }
}
