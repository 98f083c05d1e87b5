//! The kinds of obfuscation that need no outside program, by their names.

use rand::Rng;

use crate::{MarkedText, Vocabulary, characters, wording};

/// The kinds are applied in this order: a writer changes the wording before a scanner misreads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObfuscationKind {
    Abridge,
    Shuffle,
    Scramble,
    Reword,
    Replace,
    Ocr,
    Homoglyphs,
    Invisible,
}

impl ObfuscationKind {
    pub const ALL: [Self; 8] = [
        Self::Abridge,
        Self::Shuffle,
        Self::Scramble,
        Self::Reword,
        Self::Replace,
        Self::Ocr,
        Self::Homoglyphs,
        Self::Invisible,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Abridge => "abridge",
            Self::Shuffle => "shuffle",
            Self::Scramble => "scramble",
            Self::Reword => "reword",
            Self::Replace => "replace",
            Self::Ocr => "ocr",
            Self::Homoglyphs => "homoglyphs",
            Self::Invisible => "invisible",
        }
    }

    /// Obfuscates a suspicious text at a `level` from 0 to 1.
    ///
    /// The kinds that change wording change only the marked passages, and take new words from the rest of the text.
    /// Those that change characters change the whole text, since the damage would otherwise give the passages away.
    pub fn apply(self, marked: &mut MarkedText, level: f64, random: &mut impl Rng) {
        if level == 0.0 {
            return;
        }
        let vocabulary = if matches!(self, Self::Reword | Self::Replace) { own_words(marked) } else { String::new() };
        let vocabulary = Vocabulary::new(&vocabulary);
        marked.rewrite(|text, is_marked| match self {
            Self::Ocr => characters::misread(text, level, random),
            Self::Homoglyphs => characters::swap_homoglyphs(text, level, random),
            Self::Invisible => characters::add_invisible(text, level, random),
            _ if !is_marked => text.to_owned(),
            Self::Abridge => wording::abridge(text, level, random),
            Self::Shuffle => wording::shuffle_sentences(text, level, usize::MAX, random),
            Self::Scramble => wording::shuffle_words(text, level, random),
            Self::Reword => wording::reword(text, &vocabulary, level, random),
            Self::Replace => wording::replace_words(text, &vocabulary, level, random),
        });
    }
}

/// The text outside the passages or, where that is too little to draw words from, all of it.
fn own_words(marked: &MarkedText) -> String {
    const FEWEST_BYTES: usize = 200;
    let unmarked = marked.stretches().into_iter().filter(|&(_, is_marked)| !is_marked);
    let own: String = unmarked.flat_map(|(stretch, _)| [&marked.text[stretch.range()], " "]).collect();
    if own.len() < FEWEST_BYTES { marked.text.to_string() } else { own }
}
