//! What a character counts as: a letter, white space, punctuation or nothing.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::skeleton;

use crate::spelling::is_brahmic;

/// How firmly a punctuation mark divides the words around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stop {
    #[default]
    None,
    Comma,
    Clause,
    Sentence,
}

/// The writing systems that need different ways of cutting words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Script {
    Spaced,
    /// Chinese characters, each of which is taken for a word.
    Ideographs,
    /// The alphabets and syllabaries without spaces: kana, Thai, Lao, Myanmar and Khmer.
    Unspaced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LetterCase {
    Lower,
    Upper,
    None,
}

/// A letter or digit without its accents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Letter {
    pub base: char,
    pub case: LetterCase,
    pub script: Script,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Letter(Letter),
    /// An accent or an invisible character.
    Ignored,
    Space,
    LineBreak,
    Punctuation(Stop),
    QuotationMark,
}

/// The classes of the characters that `c` stands for: one, except for ligatures, Hangul syllables and the like.
pub(crate) fn classify(c: char) -> Vec<Class> {
    c.nfkd().map(class_of).collect()
}

fn class_of(c: char) -> Class {
    match c {
        '\n' | '\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Class::LineBreak,
        // These end sentences in Latin, Chinese, Arabic, Urdu, Indic, Armenian, Ethiopic, Khmer, Burmese and Tibetan text.
        '.' | '?' | '!' | '。' | '؟' | '۔' | '।' | '॥' | '։' | '።' | '፧' | '។' | '။' | '།' => {
            Class::Punctuation(Stop::Sentence)
        }
        ';' | ':' | '؛' | '፤' | '׃' => Class::Punctuation(Stop::Clause),
        ',' | '،' | '、' | '፣' | '၊' => Class::Punctuation(Stop::Comma),
        '"' | '“' | '”' | '„' | '«' | '»' | '「' | '」' => Class::QuotationMark,
        // The Arabic tatweel only stretches a word, and the Quran's small letters are read as accents.
        '\u{640}' | '\u{6e5}' | '\u{6e6}' => Class::Ignored,
        // The Hangul fillers count as invisible letters, but show as a blank.
        '\u{115f}' | '\u{1160}' => Class::Space,
        _ if c.is_whitespace() || c.is_control() => Class::Space,
        // The vowel signs of Indic scripts are combining marks, but are letters of their own in Latin.
        _ if is_combining_mark(c) && !is_brahmic(c) => Class::Ignored,
        _ if is_invisible(c) => Class::Ignored,
        _ if c.is_alphanumeric() || is_combining_mark(c) => {
            let base = c.to_ascii_lowercase();
            Class::Letter(Letter { base, case: case(c), script: script(c) })
        }
        _ => Class::Punctuation(Stop::None),
    }
}

pub(crate) fn is_invisible(c: char) -> bool {
    skeleton(c.encode_utf8(&mut [0; 4])).next().is_none()
}

fn case(c: char) -> LetterCase {
    match c {
        _ if c.is_lowercase() => LetterCase::Lower,
        _ if c.is_uppercase() => LetterCase::Upper,
        _ => LetterCase::None,
    }
}

fn script(c: char) -> Script {
    match u32::from(c) {
        0x3400..=0x9fff | 0x2_0000..=0x3_ffff => Script::Ideographs,
        0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x30ff => Script::Unspaced,
        _ => Script::Spaced,
    }
}
