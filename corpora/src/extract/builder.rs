//! Puts a text together from its pieces, with a line for each paragraph, as word processors export plain text.

use crate::{ErrorKind, MAX_TEXT_BYTES};

#[derive(Default)]
pub(super) struct TextBuilder {
    text: String,
    /// A space is written only once more text follows in the same line.
    has_space: bool,
    /// The next piece goes on with the last word, whatever white space it begins with.
    is_in_word: bool,
}

impl TextBuilder {
    /// Adds text in which each run of white space means one space, as in HTML.
    pub fn push_collapsed(&mut self, text: &str) {
        for (index, word) in text.split(|c: char| c.is_ascii_whitespace()).enumerate() {
            self.has_space |= index > 0 && !self.is_in_word;
            self.push_exact(word);
        }
    }

    /// Soft hyphens are left out, since they would split their words.
    pub fn push_exact(&mut self, text: &str) {
        if !text.is_empty() {
            if std::mem::take(&mut self.has_space) && !self.is_at_line_start() {
                self.text.push(' ');
            }
            self.is_in_word = false;
            self.text.extend(text.split('\u{AD}'));
        }
    }

    /// Joins the two parts of a word that was broken at the end of a line.
    pub fn continue_word(&mut self) {
        self.text.truncate(self.text.strip_suffix(['-', '‐', '¬']).unwrap_or(&self.text).len());
        (self.has_space, self.is_in_word) = (false, true);
    }

    pub fn end_line(&mut self) {
        if !self.is_at_line_start() {
            self.text.push('\n');
        }
    }

    pub fn finish(mut self) -> Result<String, ErrorKind> {
        self.end_line();
        if self.text.len() > MAX_TEXT_BYTES { Err(ErrorKind::TextTooLarge) } else { Ok(self.text) }
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }
}
