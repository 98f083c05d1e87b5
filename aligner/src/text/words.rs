//! Cuts a text into words, and notes what lies between them.

use std::ops::{Deref, Range};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use unicode_normalization::char::compose;

use super::letters::{Case, Class, Script, Stop, classify};
use crate::{ByteSpan, Refusal};

/// A longer run of letters has probably lost its spaces, and is cut.
const LONGEST_WORD: usize = 24;

/// A word, and the gap before it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    /// The byte at which the word starts, with its opening punctuation.
    pub start: u32,
    /// The byte at which the word ends, with its closing punctuation.
    end: u32,
    /// Where the word starts in [`Words::spellings`].
    spelling_start: u32,
    pub capital: bool,
    pub gap: Gap,
}

/// The punctuation and white space between two words.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gap {
    pub stop: Stop,
    /// The number of line breaks, where 2 stands for a blank line or more.
    pub line_breaks: u8,
    /// Whether white space would be expected here and there is none.
    pub glued: bool,
}

impl Gap {
    /// What precedes the first word and follows the last.
    const EDGE: Self = Self { stop: Stop::Sentence, line_breaks: 2, glued: false };

    pub fn has_blank_line(self) -> bool {
        self.line_breaks > 1
    }
}

/// A passage of each text, in words. Neither is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Match {
    pub susp: Range<usize>,
    pub src: Range<usize>,
}

/// The words of a text, in order. A *cut* is the place before a word, or after the last one.
#[derive(Default)]
pub(crate) struct Words {
    words: Vec<Word>,
    /// The folded spellings, one after another.
    spellings: String,
}

static ASCII: LazyLock<Vec<Class>> = LazyLock::new(|| ('\0'..='\x7f').flat_map(classify).collect());

impl Words {
    /// Refuses a text as soon as it is seen to have more than `most_words`.
    pub fn new(text: &str, most_words: usize) -> Result<Self, Refusal> {
        let (ascii, mut classes) = (&*ASCII, FxHashMap::default());
        let mut scanner = Scanner::new(text.len());
        let mut rest = text.chars();
        let mut end = 0;
        while let Some(mut c) = rest.next() {
            // Decomposed Hangul is put back into syllables.
            if ('\u{1100}'..='\u{1112}').contains(&c) {
                while let Some(syllable) = rest.clone().next().and_then(|jamo| compose(c, jamo)) {
                    c = syllable;
                    rest.next();
                }
            }
            let start = std::mem::replace(&mut end, text.len() - rest.as_str().len());
            if !c.is_ascii_alphabetic()
                && let Some(skipped) = scanner.skips(c, rest.as_str())
            {
                end += skipped;
                rest = text[end..].chars();
                continue;
            }
            let bytes = start as u32..end as u32;
            match ascii.get(c as usize) {
                Some(&class) => scanner.take(class, bytes),
                None => {
                    for &class in classes.entry(c).or_insert_with(|| classify(c)).iter() {
                        scanner.take(class, bytes.clone());
                    }
                }
            }
            if c.is_ascii_alphabetic() {
                end += scanner.take_small_letters(&text[end..], end);
                rest = text[end..].chars();
            }
            if scanner.found.words.len() > most_words {
                return Err(Refusal(format!("a text has more than {most_words} words, which is this method's limit")));
            }
        }
        scanner.found.words.shrink_to_fit();
        Ok(scanner.found)
    }

    /// A word's letters and digits, with case, accents and look-alikes folded.
    pub fn spelling(&self, word: usize) -> &str {
        let end = self.words.get(word + 1).map_or(self.spellings.len(), |next| next.spelling_start as usize);
        &self.spellings[self.words[word].spelling_start as usize..end]
    }

    pub fn bytes(&self, words: &Range<usize>) -> ByteSpan {
        ByteSpan::new(self.words[words.start].start as usize, self.words[words.end - 1].end as usize)
    }

    pub fn gap(&self, cut: usize) -> Gap {
        self.words.get(cut).map_or(Gap::EDGE, |word| word.gap)
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.words[..]) + self.spellings.capacity()
    }
}

impl Deref for Words {
    type Target = [Word];

    fn deref(&self) -> &[Word] {
        &self.words
    }
}

struct Scanner {
    found: Words,
    /// The number of letters in the word that is being read, or 0 between words.
    letters: usize,
    previous: (char, Case, Script),
    gap: Gap,
    /// Where the punctuation starts that has come since the last white space.
    opening: Option<u32>,
}

impl Scanner {
    fn new(bytes: usize) -> Self {
        let found = Words { words: Vec::with_capacity(bytes / 6), spellings: String::with_capacity(bytes) };
        Self { found, letters: 0, previous: (' ', Case::None, Script::Spaced), gap: Gap::EDGE, opening: None }
    }

    /// If `c` is to be passed over, the number of bytes of `rest` that are passed over with it.
    ///
    /// That joins the parts of a decimal number, and those of a word that was hyphenated at the end of a line.
    fn skips(&self, c: char, rest: &str) -> Option<usize> {
        match c {
            '\r' => rest.starts_with('\n').then_some(0),
            '.' | ',' if self.letters > 0 && self.previous.0.is_ascii_digit() => {
                rest.starts_with(|next: char| next.is_ascii_digit()).then_some(0)
            }
            '-' | '\u{ad}' | '\u{2010}' | '¬' if self.letters > 0 && self.previous.1 == Case::Lower => {
                let next_word = rest.trim_start();
                let space = &rest[..rest.len() - next_word.len()];
                (space.contains(['\n', '\r']) && next_word.starts_with(char::is_lowercase)).then_some(space.len())
            }
            _ => None,
        }
    }

    #[inline]
    fn take(&mut self, class: Class, bytes: Range<u32>) {
        match class {
            Class::Letter { folded, case, script } => {
                let letter = (folded, case, script);
                if self.letters == 0 || self.letters == LONGEST_WORD || starts_word(self.previous, letter) {
                    self.gap.glued &= script == Script::Spaced && self.previous.2 == Script::Spaced;
                    self.found.words.push(Word {
                        start: self.opening.take().unwrap_or(bytes.start),
                        end: bytes.end,
                        spelling_start: self.found.spellings.len() as u32,
                        capital: case == Case::Upper,
                        gap: self.gap,
                    });
                    (self.letters, self.gap) = (0, Gap { glued: true, ..Gap::default() });
                }
                self.found.spellings.push(folded);
                (self.letters, self.previous) = (self.letters + 1, letter);
                self.stretch_word(bytes.end);
            }
            Class::Ignored if self.gap.glued => self.stretch_word(bytes.end),
            Class::Ignored => {}
            Class::Space | Class::LineBreak => {
                (self.letters, self.gap.glued, self.opening) = (0, false, None);
                self.gap.line_breaks = (self.gap.line_breaks + u8::from(class == Class::LineBreak)).min(2);
            }
            Class::Punctuation(stop) => {
                self.letters = 0;
                self.gap.stop = self.gap.stop.max(stop);
                // French and tokenised text set a space before a closing mark.
                if self.gap.glued || (stop > Stop::None && self.gap.line_breaks == 0) {
                    self.stretch_word(bytes.end);
                    self.opening = None;
                } else {
                    self.opening.get_or_insert(bytes.start);
                }
            }
        }
    }

    /// A shortcut for the most common case: takes the small ASCII letters that continue a word, and gives their number.
    fn take_small_letters(&mut self, rest: &str, start: usize) -> usize {
        let count = rest.bytes().take(LONGEST_WORD - self.letters).take_while(u8::is_ascii_lowercase).count();
        if let Some(last) = rest[..count].bytes().next_back() {
            self.found.spellings.push_str(&rest[..count]);
            (self.letters, self.previous) = (self.letters + count, (last.into(), Case::Lower, Script::Spaced));
            self.stretch_word((start + count) as u32);
        }
        count
    }

    fn stretch_word(&mut self, end: u32) {
        if let Some(word) = self.found.words.last_mut() {
            word.end = end;
        }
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

/// A word's first five letters, which joins inflected forms in most languages. English endings are removed first.
pub(crate) fn stem(spelling: &str) -> &str {
    let endings = ["ing", "ies", "ied", "ed", "es", "s", "e", "y"];
    let root = endings.iter().filter_map(|ending| spelling.strip_suffix(ending)).find(|root| root.len() >= 3);
    let root = root.unwrap_or(spelling);
    root.char_indices().nth(5).map_or(root, |(at, _)| &root[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spellings(text: &str) -> Vec<String> {
        let words = Words::new(text, 100).unwrap();
        (0..words.len()).map(|word| words.spelling(word).to_owned()).collect()
    }

    #[test]
    fn decimals_and_words_hyphenated_at_a_line_end_are_whole() {
        assert_eq!(spellings("Kra-\r\n  gen, well-known 13.4 5. 6"), ["kragen", "well", "known", "134", "5", "6"]);
    }

    #[test]
    fn capitals_spell_the_same_words() {
        for text in ["ἡ γυνὴ νῦν ὕμνους ᾄδει", "Straße", "журнал новый"] {
            assert_eq!(spellings(&text.replace('ᾄ', "ά").to_uppercase()), spellings(text));
        }
    }

    #[test]
    fn a_text_past_the_limit_is_refused() {
        assert_eq!([2, 3].map(|most| Words::new("one two three", most).is_ok()), [false, true]);
    }
}
