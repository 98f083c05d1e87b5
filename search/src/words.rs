//! Cuts a text into words, which are known by hashes of their folded letters.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::skeleton;

use crate::spans::Span;

/// Cutting words to this many letters joins inflected forms in most languages.
const STEM_LETTERS: u32 = 6;
/// An ideograph says about as much as this many letters of an alphabet.
const LETTERS_PER_IDEOGRAPH: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Word {
    /// The hash of the whole word.
    pub form: u32,
    /// The hash of its first letters.
    pub stem: u32,
    pub letters: u32,
    pub span: Span,
}

/// Identifies a text by its words, so that two files that differ only in case, spacing or punctuation are duplicates.
pub(crate) type Fingerprint = u64;

pub(crate) fn fingerprint(words: &[Word]) -> Fingerprint {
    words.iter().fold(0, |hash, word| combine(hash, word.form))
}

pub(crate) fn letters(words: &[Word]) -> u64 {
    words.iter().map(|word| u64::from(word.letters)).sum()
}

/// Adds `value` to a hash. The result is the same on every platform, and its high bits are well mixed.
pub(crate) fn combine(hash: u64, value: u32) -> u64 {
    (hash.rotate_left(27) ^ u64::from(value)).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

pub(crate) fn high_half(hash: u64) -> u32 {
    (hash >> 32) as u32
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Script {
    Spaced,
    /// Chinese characters, each of which is taken for a word.
    Ideographs,
    /// Kana, Thai, Lao, Myanmar and Khmer.
    Unspaced,
}

#[derive(Clone, Copy, Debug)]
enum Symbol {
    Letter(char, Script),
    Separator,
}

/// Remembers what each character stands for, since folding is slow.
pub(crate) struct Tokenizer {
    ascii: [Symbol; 128],
    others: FxHashMap<char, Vec<Symbol>>,
}

impl Tokenizer {
    pub fn new() -> Self {
        Self { ascii: std::array::from_fn(|code| fold(char::from(code as u8))[0]), others: FxHashMap::default() }
    }

    pub fn words(&mut self, text: &str) -> Vec<Word> {
        let mut cutter = Cutter::default();
        for (offset, c) in (0..).zip(text.chars()) {
            match self.ascii.get(c as usize) {
                Some(&symbol) => cutter.take(symbol, offset),
                None => {
                    let symbols = self.others.entry(c).or_insert_with(|| fold(c));
                    symbols.iter().for_each(|&symbol| cutter.take(symbol, offset));
                }
            }
        }
        cutter.end_word();
        cutter.words
    }
}

/// Drops case, accents and invisible characters, and gives one letter for all that look alike (Unicode's UTS 39). That
/// also undoes the commonest misreadings of OCR, among i, l and 1, and between o and 0.
fn fold(c: char) -> Vec<Symbol> {
    const ARABIC_TATWEEL: char = '\u{640}';
    const HANGUL_LETTERS: RangeInclusive<char> = '\u{1100}'..='\u{11ff}';
    let mut symbols = Vec::new();
    for part in c.nfkd().filter(|&part| !is_combining_mark(part) && part != ARABIC_TATWEEL) {
        let capital = String::from_iter(part.to_uppercase());
        let mut letters = skeleton(&capital).filter(|&c| !is_combining_mark(c)).flat_map(char::to_lowercase);
        if HANGUL_LETTERS.contains(&part) {
            // Their look-alikes are sequences of simpler letters, which would leave a stem less than two syllables.
            symbols.push(Symbol::Letter(part, Script::Spaced));
        } else if part.is_alphanumeric() {
            symbols.extend(letters.map(|letter| Symbol::Letter(letter, script(part))));
        } else if letters.next().is_some() {
            symbols.push(Symbol::Separator);
        }
    }
    symbols
}

fn script(c: char) -> Script {
    match u32::from(c) {
        0x3400..=0x9fff | 0x2_0000..=0x3_ffff => Script::Ideographs,
        0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x30ff => Script::Unspaced,
        _ => Script::Spaced,
    }
}

#[derive(Default)]
struct Cutter {
    words: Vec<Word>,
    /// The last letter of the word that is being read, if one is.
    previous: Option<(char, Script)>,
    form: u64,
    stem: u64,
    letters: u32,
    span: Span,
}

impl Cutter {
    #[inline(always)]
    fn take(&mut self, symbol: Symbol, offset: u32) {
        let Symbol::Letter(letter, script) = symbol else { return self.end_word() };
        if self.previous.is_none_or(|previous| is_boundary(previous, (letter, script))) {
            self.end_word();
            (self.form, self.letters, self.span.start) = (0, 0, offset);
        }
        self.form = combine(self.form, letter.into());
        self.letters += if script == Script::Ideographs { LETTERS_PER_IDEOGRAPH } else { 1 };
        if self.letters <= STEM_LETTERS {
            self.stem = self.form;
        }
        self.span.end = offset + 1;
        self.previous = Some((letter, script));
    }

    #[inline(always)]
    fn end_word(&mut self) {
        if self.previous.take().is_some() {
            let Self { form, stem, letters, span, .. } = *self;
            self.words.push(Word { form: high_half(form), stem: high_half(stem), letters, span });
        }
    }
}

/// Whether a word ends between two adjacent letters. In a script without spaces, any cut will do that falls in the
/// same places in both texts, so a hash of the two letters decides.
#[inline(always)]
fn is_boundary(before: (char, Script), after: (char, Script)) -> bool {
    match (before.1, after.1) {
        (Script::Spaced, Script::Spaced) => false,
        (Script::Unspaced, Script::Unspaced) => combine(combine(0, before.0.into()), after.0.into()) < u64::MAX / 3,
        _ => true,
    }
}
