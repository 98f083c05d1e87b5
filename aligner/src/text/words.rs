//! Cuts a text into words, and notes what lies between them.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::char::compose;

use super::letters::{Case, Class, Script, Stop, classify};

/// A word, and the gap before it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Word {
    /// In bytes, with opening punctuation: where a passage starts that starts with this word.
    pub start: usize,
    /// In bytes, with closing punctuation.
    pub end: usize,
    /// The folded spelling's number in the [`Vocabulary`].
    pub form: u32,
    pub capital: bool,
    pub gap: Gap,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gap {
    pub stop: Stop,
    /// 2 stands for a blank line or more.
    pub line_breaks: u8,
    /// Whether white space would be expected here and there is none.
    pub glued: bool,
}

impl Gap {
    /// What precedes the first word and follows the last.
    pub const EDGE: Self = Self { stop: Stop::Sentence, line_breaks: 2, glued: false };
}

/// Numbers the folded spellings of a pair in order of appearance.
#[derive(Default)]
pub(crate) struct Vocabulary {
    numbers: FxHashMap<Box<str>, u32>,
    classes: FxHashMap<char, Vec<Class>>,
}

static ASCII: LazyLock<Vec<Class>> = LazyLock::new(|| ('\0'..='\x7f').flat_map(classify).collect());

impl Vocabulary {
    /// The spellings, by number.
    pub fn forms(&self) -> Vec<&str> {
        let mut forms = vec![""; self.numbers.len()];
        for (form, &number) in &self.numbers {
            forms[number as usize] = form;
        }
        forms
    }

    pub fn words(&mut self, text: &str) -> Vec<Word> {
        let ascii = &*ASCII;
        let mut scanner = Scanner::new(&mut self.numbers);
        let mut chars = text.char_indices();
        while let Some((at, mut c)) = chars.next() {
            // Decomposed Hangul is put back into syllables.
            if ('\u{1100}'..='\u{1112}').contains(&c) {
                while let Some(syllable) = chars.clone().next().and_then(|(_, jamo)| compose(c, jamo)) {
                    c = syllable;
                    chars.next();
                }
            }
            let end = chars.offset();
            match ascii.get(c as usize) {
                Some(_) if c == '\r' && text[end..].starts_with('\n') => {}
                Some(&class) => scanner.take(class, at, end),
                None => {
                    for &class in self.classes.entry(c).or_insert_with(|| classify(c)).iter() {
                        scanner.take(class, at, end);
                    }
                }
            }
        }
        scanner.close_word();
        scanner.words
    }
}

struct Scanner<'a> {
    numbers: &'a mut FxHashMap<Box<str>, u32>,
    words: Vec<Word>,
    spelling: String,
    previous: (char, Case, Script),
    gap: Gap,
    /// Where the punctuation starts that has come since the last white space.
    opening: Option<usize>,
}

impl<'a> Scanner<'a> {
    fn new(numbers: &'a mut FxHashMap<Box<str>, u32>) -> Self {
        let previous = (' ', Case::None, Script::Spaced);
        Self { numbers, words: Vec::new(), spelling: String::new(), previous, gap: Gap::EDGE, opening: None }
    }

    #[inline]
    fn take(&mut self, class: Class, at: usize, end: usize) {
        match class {
            Class::Letter { folded, case, script } => {
                let letter = (folded, case, script);
                if self.spelling.is_empty() || starts_word(self.previous, letter) {
                    self.close_word();
                    self.gap.glued &= script == Script::Spaced && self.previous.2 == Script::Spaced;
                    let start = self.opening.take().unwrap_or(at);
                    self.words.push(Word { start, end, form: 0, capital: case == Case::Upper, gap: self.gap });
                    self.gap = Gap { glued: true, ..Gap::default() };
                }
                self.spelling.push(folded);
                self.previous = letter;
                self.stretch_word(end);
            }
            Class::Ignored if self.gap.glued => self.stretch_word(end),
            Class::Ignored => {}
            Class::Space | Class::LineBreak => {
                self.close_word();
                self.gap.glued = false;
                self.gap.line_breaks = (self.gap.line_breaks + u8::from(class == Class::LineBreak)).min(2);
                self.opening = None;
            }
            Class::Punctuation(stop) => {
                self.close_word();
                self.gap.stop = self.gap.stop.max(stop);
                // French and tokenised text set a space before a closing mark.
                if self.gap.glued || (stop > Stop::None && self.gap.line_breaks == 0) {
                    self.stretch_word(end);
                    self.opening = None;
                } else {
                    self.opening.get_or_insert(at);
                }
            }
        }
    }

    fn stretch_word(&mut self, end: usize) {
        if let Some(word) = self.words.last_mut() {
            word.end = end;
        }
    }

    fn close_word(&mut self) {
        let Some(word) = self.words.last_mut().filter(|_| !self.spelling.is_empty()) else { return };
        word.form = self.numbers.get(self.spelling.as_str()).copied().unwrap_or_else(|| {
            let number = self.numbers.len() as u32;
            self.numbers.insert(self.spelling.as_str().into(), number);
            number
        });
        self.spelling.clear();
    }
}

/// Whether a word starts between two adjacent letters.
///
/// Without spaces or a dictionary, any cut will do that falls in the same places in both texts and leaves pieces
/// about as long as words. So the two letters decide, by a hash.
fn starts_word(before: (char, Case, Script), after: (char, Case, Script)) -> bool {
    let hash = || (u32::from(before.0) << 11 ^ u32::from(after.0)).wrapping_mul(0x9e37_79b1) >> 28;
    match (before.2, after.2) {
        (Script::Spaced, Script::Spaced) => before.1 == Case::Lower && after.1 == Case::Upper,
        (Script::Ideographs, Script::Ideographs) => hash() < 12,
        (Script::Unspaced, Script::Unspaced) => hash() < 6,
        _ => true,
    }
}

/// Cutting words short joins inflected forms in most languages. Short English words also lose their ending.
pub(crate) fn stem(spelling: &str) -> &str {
    let endings = ["ing", "ies", "ied", "ed", "es", "s", "e", "y"];
    let root = endings.iter().filter_map(|ending| spelling.strip_suffix(ending)).find(|root| root.len() >= 3);
    let root = root.unwrap_or(spelling);
    root.char_indices().nth(5).map_or(root, |(at, _)| &root[..at])
}
