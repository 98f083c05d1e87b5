//! Tells when two texts are in different languages, where methods that go by shared words can find nothing.

/// So many slices of this many bytes, spread over a text, decide its language. The start alone is often a foreign abstract.
const SLICES: usize = 8;
const SLICE_BYTES: usize = 500;

/// The language of a text, as far as it can be told.
pub struct Language(Option<whatlang::Info>);

impl Language {
    pub fn of(text: &str) -> Self {
        let starts = (0..text.len()).step_by(text.len().div_ceil(SLICES).max(SLICE_BYTES));
        let slice = |start| &text[text.floor_char_boundary(start)..text.floor_char_boundary(start + SLICE_BYTES)];
        Self(whatlang::detect(&String::from_iter(starts.map(slice))))
    }

    /// A number for the likeliest language, however unsure that is.
    pub fn number(&self) -> u8 {
        self.0.as_ref().map_or(u8::MAX, |info| info.lang() as u8)
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        let (Some(first), Some(second)) = (&self.0, &other.0) else { return false };
        let is_clear = first.script() != second.script() || (first.is_reliable() && second.is_reliable());
        is_clear && first.lang() != second.lang()
    }
}

/// Whether the texts are clearly in different scripts or languages.
pub fn differ_in_language(first: &str, second: &str) -> bool {
    Language::of(first).differs_from(&Language::of(second))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clear_difference_counts() {
        let english = "The ferry stopped running when the river froze, and so the villagers had to cross it on foot.";
        for (other, differs) in [
            ("Als der Fluss zufror, fuhr die Fähre nicht mehr, und die Leute mussten ihn zu Fuß überqueren.", true),
            ("Паром встал.", true),
            ("渡船停运了。", true),
            ("Barn owls hunt by ear, which is why they can catch a mouse that is hidden under the snow.", false),
            ("Nota bene", false),
            ("12 34", false),
            ("", false),
        ] {
            assert_eq!(differ_in_language(english, other), differs, "{other}");
        }
        let with_abstract = english.repeat(60) + &"Паром встал, и всем пришлось идти по льду. ".repeat(600);
        assert!(differ_in_language(english, &with_abstract));
    }
}
