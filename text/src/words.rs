//! Cuts a text into words, and notes what lies between them.

use std::ops::{Deref, Range};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::characters::{Class, Letter, LetterCase, Script, Stop, classify};
use crate::line_spacing::settle_line_breaks;
use crate::spelling::Speller;
use crate::{ByteSpan, markup};

/// A longer run of letters has probably lost its spaces, and is cut.
const LONGEST_WORD: usize = 24;

/// A word, and the gap before it.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// The byte at which the word starts, with its opening punctuation.
    pub start: u32,
    /// The byte at which the word ends, with its closing punctuation.
    pub end: u32,
    /// Where the word starts in [`Words::letters`].
    spelling_start: u32,
    pub capital: bool,
    /// Whether it is one Chinese character, which says less than a word of other scripts.
    pub is_ideograph: bool,
    pub gap: Gap,
}

/// The punctuation and white space between two words.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gap {
    pub stop: Stop,
    /// The number of line breaks, where 2 stands for a blank line or more. Double spacing is not counted.
    pub line_breaks: u8,
    /// Whether white space would be expected here and there is none.
    pub glued: bool,
    pub quotation_mark: bool,
}

impl Gap {
    /// What precedes the first word and follows the last.
    const EDGE: Self = Self { stop: Stop::Sentence, line_breaks: 2, glued: false, quotation_mark: false };

    pub fn has_blank_line(self) -> bool {
        self.line_breaks > 1
    }
}

/// The words of a text, in order. A *cut* is the place before a word, or after the last one.
#[derive(Default)]
pub struct Words {
    words: Vec<Word>,
    /// The folded spellings, one after another.
    spellings: String,
}

static ASCII: LazyLock<Vec<Class>> = LazyLock::new(|| ('\0'..='\x7f').flat_map(classify).collect());

impl Words {
    pub fn new(text: &str) -> Self {
        Self::at_most(text, usize::MAX).expect("there is no limit")
    }

    /// Gives `None` as soon as the text is seen to have more than `most_words`.
    pub fn at_most(text: &str, most_words: usize) -> Option<Self> {
        let (ascii, mut classes) = (&*ASCII, FxHashMap::default());
        let mut scanner = Scanner::new(text.len());
        let mut end = 0;
        while let Some(c) = text[end..].chars().next() {
            let start = end;
            end += c.len_utf8();
            if !(c.is_ascii_alphabetic() || c == ' ')
                && let Some(skipped) = scanner.skips(c, text, start)
            {
                end = start + skipped;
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
            }
            if scanner.found.words.len() > most_words {
                return None;
            }
        }
        scanner.spell_last_word();
        settle_line_breaks(&mut scanner.found.words);
        scanner.found.words.shrink_to_fit();
        Some(scanner.found)
    }

    /// A word in small ASCII letters and digits. It is never empty.
    #[inline]
    pub fn spelling(&self, word: usize) -> &str {
        &self.spellings[self.letters_of(&(word..word + 1))]
    }

    pub fn spellings(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|word| self.spelling(word))
    }

    /// All spellings, with nothing between them.
    pub fn letters(&self) -> &[u8] {
        self.spellings.as_bytes()
    }

    /// Where these words stand in [`Self::letters`].
    #[inline]
    pub fn letters_of(&self, words: &Range<usize>) -> Range<usize> {
        let start =
            |word| self.words.get(word).map_or(self.spellings.len(), |word: &Word| word.spelling_start as usize);
        start(words.start)..start(words.end)
    }

    /// The word that holds one of [`Self::letters`].
    pub fn word_of(&self, letter: usize) -> usize {
        self.words.partition_point(|word| word.spelling_start as usize <= letter) - 1
    }

    /// The bytes of one word or more, with their punctuation.
    pub fn bytes(&self, words: &Range<usize>) -> ByteSpan {
        ByteSpan::new(self.words[words.start].start as usize, self.words[words.end - 1].end as usize)
    }

    #[inline]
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
    previous: Letter,
    speller: Speller,
    gap: Gap,
    /// Where the punctuation starts that has come since the last white space.
    opening: Option<u32>,
}

impl Scanner {
    fn new(bytes: usize) -> Self {
        let found = Words { words: Vec::with_capacity(bytes / 6), spellings: String::with_capacity(bytes) };
        let previous = Letter { base: ' ', case: LetterCase::None, script: Script::Spaced };
        Self { found, letters: 0, previous, speller: Speller::default(), gap: Gap::EDGE, opening: None }
    }

    /// The bytes to pass over from `c` on, which stands at `at`: markup, the point of a decimal number, or the hyphen
    /// and the line break in a word.
    fn skips(&mut self, c: char, text: &str, at: usize) -> Option<usize> {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '\r' => rest.starts_with('\n').then_some(1),
            '.' | ',' if self.letters > 0 && self.previous.base.is_ascii_digit() => {
                rest.starts_with(|next: char| next.is_ascii_digit()).then_some(1)
            }
            '<' | '&' | '\\' | '[' | '0'..='9' => {
                let skipped = markup::length(&text[at..], at == 0 || text[..at].ends_with('\n'))?;
                self.take(Class::Space, 0..0);
                Some(skipped)
            }
            _ if self.letters > 0 && self.previous.case == LetterCase::Lower => {
                line_break_in_word(c, rest).map(|space| c.len_utf8() + space)
            }
            _ => None,
        }
    }

    fn spell_last_word(&mut self) {
        if let Some(word) = self.found.words.last() {
            self.speller.respell(&mut self.found.spellings, word.spelling_start as usize);
        }
    }

    #[inline]
    fn take(&mut self, class: Class, bytes: Range<u32>) {
        match class {
            Class::Letter(letter) => {
                if self.letters == 0 || self.letters == LONGEST_WORD || starts_word(self.previous, letter) {
                    self.spell_last_word();
                    self.gap.glued &= letter.script == Script::Spaced && self.previous.script == Script::Spaced;
                    self.found.words.push(Word {
                        start: self.opening.take().unwrap_or(bytes.start),
                        end: bytes.end,
                        spelling_start: self.found.spellings.len() as u32,
                        capital: letter.case == LetterCase::Upper,
                        is_ideograph: letter.script == Script::Ideographs,
                        gap: self.gap,
                    });
                    (self.letters, self.gap) = (0, Gap { glued: true, ..Gap::default() });
                }
                self.found.spellings.push(letter.base);
                (self.letters, self.previous) = (self.letters + 1, letter);
                self.stretch_word(bytes.end);
            }
            Class::Ignored if self.gap.glued => self.stretch_word(bytes.end),
            Class::Ignored => {}
            Class::Space | Class::LineBreak => {
                (self.letters, self.gap.glued, self.opening) = (0, false, None);
                self.gap.line_breaks = (self.gap.line_breaks + u8::from(class == Class::LineBreak)).min(3);
            }
            Class::Punctuation(_) | Class::QuotationMark => {
                let stop = if let Class::Punctuation(stop) = class { stop } else { Stop::None };
                self.letters = 0;
                self.gap.quotation_mark |= class == Class::QuotationMark;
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
            self.letters += count;
            self.previous = Letter { base: last.into(), case: LetterCase::Lower, script: Script::Spaced };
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

/// The bytes of white space at the start of `rest`, if `c` is a hyphen after which a word goes on in the next line.
#[inline]
pub(crate) fn line_break_in_word(c: char, rest: &str) -> Option<usize> {
    let next_word = matches!(c, '-' | '\u{ad}' | '\u{2010}' | '¬').then(|| rest.trim_start())?;
    let space = &rest[..rest.len() - next_word.len()];
    (space.contains(['\n', '\r']) && next_word.starts_with(char::is_lowercase)).then_some(space.len())
}

/// Whether a word starts between two adjacent letters.
///
/// Without spaces or a dictionary, any cut will do that falls in the same places in both texts and leaves pieces
/// about as long as words. So the two letters decide, by a hash.
fn starts_word(before: Letter, after: Letter) -> bool {
    let hash = || (u32::from(before.base) << 11 ^ u32::from(after.base)).wrapping_mul(0x9e37_79b1) >> 28;
    match (before.script, after.script) {
        (Script::Spaced, Script::Spaced) => before.case == LetterCase::Lower && after.case == LetterCase::Upper,
        (Script::Unspaced, Script::Unspaced) => hash() < 6,
        _ => true,
    }
}
