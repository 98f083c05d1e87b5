//! What a character counts as, so that case, accents, look-alike letters and invisible characters hide nothing.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;
use unicode_security::skeleton;

use super::sentence_ends::is_sentence_end;

/// How firmly a punctuation mark divides the words around it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stop {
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
    /// Chinese characters, which are written without spaces.
    Ideographs,
    /// The alphabets and syllabaries without spaces: kana, Thai, Lao, Myanmar and Khmer.
    Unspaced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Lower,
    Upper,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// A letter or digit, in the form that all its look-alikes share.
    Letter {
        folded: char,
        case: Case,
        script: Script,
    },
    /// An accent or an invisible character.
    Ignored,
    Space,
    LineBreak,
    Punctuation(Stop),
}

/// The classes of the characters that `c` stands for: one, except for ligatures and the like.
pub(crate) fn classify(c: char) -> Vec<Class> {
    match c {
        // Hangul syllables would fall apart into letters, and make Korean words seem three times as long.
        '\u{ac00}'..='\u{d7a3}' => vec![class_of(c)],
        // In capitals, this letter is written SS.
        'ß' => vec![class_of('s'); 2],
        _ => c.nfkd().map(class_of).collect(),
    }
}

fn class_of(c: char) -> Class {
    match c {
        '\n' | '\r' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Class::LineBreak,
        _ if is_sentence_end(c) => Class::Punctuation(Stop::Sentence),
        ';' | ':' | '؛' => Class::Punctuation(Stop::Clause),
        ',' | '،' | '、' => Class::Punctuation(Stop::Comma),
        // The Arabic tatweel only stretches a word.
        '\u{640}' => Class::Ignored,
        // The Hangul fillers count as invisible letters, but show as a blank.
        '\u{115f}' | '\u{1160}' => Class::Space,
        _ if c.is_whitespace() || c.is_control() => Class::Space,
        _ if is_combining_mark(c) || prototype(c).is_empty() => Class::Ignored,
        _ if c.is_alphanumeric() => Class::Letter { folded: fold(c), case: case(c), script: script(c) },
        _ => Class::Punctuation(Stop::None),
    }
}

/// The letter that Unicode's list of confusables (UTS 39) gives for `c`. Empty for an invisible character.
fn prototype(c: char) -> Vec<char> {
    skeleton(c.encode_utf8(&mut [0; 4])).collect()
}

/// Both cases of a letter fold alike, even where they resemble different Latin letters, as Greek Ν and ν do.
fn fold(c: char) -> char {
    let upper = c.to_uppercase().next().unwrap_or(c);
    let lower = upper.to_lowercase().next().unwrap_or(upper);
    let latin = |c: char| match prototype(c)[..] {
        // The list gives a small L for everything that looks like a capital I.
        ['l'] if c.is_uppercase() => Some('i'),
        [twin] if twin.is_ascii_alphabetic() => Some(twin.to_ascii_lowercase()),
        _ => None,
    };
    if upper.is_ascii() { lower } else { [upper, lower].into_iter().find_map(latin).unwrap_or(lower) }
}

fn case(c: char) -> Case {
    match c {
        _ if c.is_lowercase() => Case::Lower,
        _ if c.is_uppercase() => Case::Upper,
        _ => Case::None,
    }
}

fn script(c: char) -> Script {
    match u32::from(c) {
        0x3400..=0x9fff | 0x2_0000..=0x3_ffff => Script::Ideographs,
        0x0e00..=0x0eff | 0x1000..=0x109f | 0x1780..=0x17ff | 0x3040..=0x30ff => Script::Unspaced,
        _ => Script::Spaced,
    }
}
