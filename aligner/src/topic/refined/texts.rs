//! The two texts as stems, and how surprising it is that they share one.

use rustc_hash::FxHashMap;

use plagbench_text::{Words, is_stop_word, stem};

/// Words added to the texts' own when a frequency is estimated, since two short texts cannot show that a word is rare.
const UNSEEN_WORDS: f32 = 2000.0;
/// The most that a function word, and a content word, can surprise.
const STOP_WORD_SURPRISE: f32 = 4.5;
const MOST_SURPRISE: f32 = 8.5;
/// How far a phrase's other occurrences explain this one.
const HABIT: f32 = 0.3;
/// The frequency that a content word is taken to have in honest text, beside its frequency in the suspicious text.
const RARE: f32 = 0.001;
/// The odds that a summary takes a word from its source's vocabulary.
const BORROWING_ODDS: f32 = 0.5;
/// Keeps a very short source from making each of its words look frequent.
const SOURCE_PADDING: f32 = 300.0;
/// The source is indexed by phrases of this many stems.
pub(super) const PHRASE: usize = 3;

pub(super) struct NumberedText<'a> {
    pub words: &'a Words,
    pub stems: Vec<u32>,
}

impl NumberedText<'_> {
    pub fn len(&self) -> usize {
        self.words.len()
    }

    fn phrase(&self, start: usize) -> &[u32] {
        &self.stems[start..self.len().min(start + PHRASE)]
    }
}

pub(super) struct RefinedStem {
    pub is_content: bool,
    /// How often it occurs in the suspicious text and in the source.
    pub counts: [f32; 2],
}

impl RefinedStem {
    fn count(&self) -> f32 {
        self.counts[0] + self.counts[1]
    }
}

pub(super) struct NumberedTexts<'a> {
    pub susp: NumberedText<'a>,
    pub src: NumberedText<'a>,
    pub stems: Vec<RefinedStem>,
    /// How often both texts have one stem followed by another.
    bigrams: FxHashMap<[u32; 2], f32>,
    /// The source's words, sorted by the phrase that starts there.
    by_phrase: Vec<usize>,
}

/// The stem of a content word, or `None` for a function word.
pub(super) fn content_stem(spelling: &str) -> Option<&str> {
    let is_content = !is_stop_word(spelling) && (spelling.len() > 2 || spelling.starts_with(char::is_numeric));
    is_content.then(|| stem(spelling))
}

impl<'a> NumberedTexts<'a> {
    pub fn new(susp: &'a Words, src: &'a Words) -> Self {
        let (mut numbers, mut stems) = (FxHashMap::default(), Vec::new());
        let mut number = |spelling: &'a str| {
            let stem = content_stem(spelling);
            *numbers.entry(stem.ok_or(spelling)).or_insert_with(|| {
                stems.push(RefinedStem { is_content: stem.is_some(), counts: [0.0; 2] });
                stems.len() as u32 - 1
            })
        };
        let [susp, src] = [susp, src].map(|words| NumberedText {
            stems: (0..words.len()).map(|word| number(words.spelling(word))).collect(),
            words,
        });
        let mut bigrams = FxHashMap::default();
        for (index, text) in [&susp, &src].into_iter().enumerate() {
            text.stems.iter().for_each(|&stem| stems[stem as usize].counts[index] += 1.0);
            text.stems.array_windows().for_each(|&bigram| *bigrams.entry(bigram).or_default() += 1.0);
        }
        let mut by_phrase: Vec<usize> = (0..src.len()).collect();
        by_phrase.sort_by_key(|&word| src.phrase(word));
        Self { susp, src, stems, bigrams, by_phrase }
    }

    pub fn is_content(&self, stem: u32) -> bool {
        self.stems[stem as usize].is_content
    }

    /// How unlikely a suspicious word is in honest text, in nats: alone, and given the word before it.
    pub fn surprise(&self, word: usize) -> [f32; 2] {
        let stem = &self.stems[self.susp.stems[word] as usize];
        let frequency = stem.count() / ((self.susp.len() + self.src.len()) as f32 + UNSEEN_WORDS);
        let alone = frequency.max(libm::expf(-if stem.is_content { MOST_SURPRISE } else { STOP_WORD_SURPRISE }));
        let habit = word.checked_sub(1).map_or(0.0, |before| {
            let bigram = [self.susp.stems[before], self.susp.stems[word]];
            // Two of the occurrences are the match itself.
            HABIT * (self.bigrams[&bigram] - 2.0).max(0.0) / self.stems[bigram[0] as usize].count()
        });
        [alone, alone + habit].map(|chance| -libm::logf(chance))
    }

    /// By how many nats a suspicious word is likelier in the source than in the rest of its own text.
    pub fn affinity(&self, word: usize) -> f32 {
        let RefinedStem { is_content, counts: [in_susp, in_src], .. } = self.stems[self.susp.stems[word] as usize];
        let own = RARE + (in_susp - 1.0) / self.susp.len() as f32;
        let borrowed = in_src / (self.src.len() as f32 + SOURCE_PADDING);
        if is_content { libm::logf(1.0 + BORROWING_ODDS * borrowed / own) } else { 0.0 }
    }

    /// The places where the source has the longest phrase, of up to [`PHRASE`] stems, that starts at a suspicious word,
    /// and that phrase's length.
    pub fn phrase_places(&self, word: usize) -> (&[usize], usize) {
        let mut places = &self.by_phrase[..];
        let mut longest = (&places[..0], 0);
        for (offset, stem) in self.susp.phrase(word).iter().enumerate() {
            let found = |&place: &usize| self.src.stems.get(place + offset);
            places = &places[places.partition_point(|place| found(place) < Some(stem))..];
            places = &places[..places.partition_point(|place| found(place) == Some(stem))];
            if !places.is_empty() {
                longest = (places, offset + 1);
            }
        }
        longest
    }
}
