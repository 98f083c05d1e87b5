//! Changes that leave the wording alone: line breaks, the alphabet, and the damage of scanning and extraction.

use rand::RngExt;

use super::example::Example;
use super::generator::Generator;
use crate::MarkedText;
use crate::characters::misread;

impl Generator<'_> {
    /// `damage` is the probability that the texts are damaged so badly that only a near-copy could still be found.
    pub fn change_surface(&mut self, example: &mut Example, damage: f64) {
        if self.chance(damage) {
            self.damage(example);
        } else if self.chance(0.05) {
            self.misread(&mut example.susp, 0.02);
        }
        let (is_enciphered, is_unpunctuated) = (self.chance(0.15), self.chance(0.06));
        for document in [&mut example.susp, &mut example.src] {
            match self.random.random_range(0..60) {
                0..8 => document.rewrite(|text, _| text.replace('\n', " ")),
                8..18 => {
                    let width = self.random.random_range(40..100);
                    document.rewrite(|text, _| lines(text, width).join("\n"));
                }
                18 => document.rewrite(|text, _| text.to_uppercase()),
                _ => {}
            }
            if is_unpunctuated {
                document.rewrite(|text, _| text.replace(|c: char| c.is_ascii_punctuation(), ""));
            }
            if is_enciphered {
                document.rewrite(|text, _| encipher(text));
            }
        }
        example.retain(|case| !case.susp.is_empty() && !case.src.is_empty());
    }

    fn damage(&mut self, example: &mut Example) {
        match self.random.random_range(0..10) {
            0 => {
                let everywhere = self.chance(0.3);
                example.susp.rewrite(|text, in_case| text.replace(' ', if in_case || everywhere { "" } else { " " }));
            }
            1 => example.susp.rewrite(|text, _| interleave_columns(text)),
            _ => {
                let rate = self.random.random_range(0.02..0.14);
                self.misread(&mut example.susp, rate);
                if self.chance(0.7) {
                    self.misread(&mut example.src, rate);
                }
            }
        }
        if self.chance(0.3) {
            let other = self.unrelated(example);
            let header = &other[..other.floor_char_boundary(self.random.random_range(10..80))];
            let page_lines = self.random.random_range(8..40);
            example.susp.rewrite(|text, _| {
                let pages: Vec<String> = lines(text, 60).chunks(page_lines).map(|page| page.join("\n")).collect();
                pages.join(&format!("\n\n{header} {page_lines}\n\n"))
            });
        }
    }

    fn misread(&mut self, document: &mut MarkedText, share: f64) {
        document.rewrite(|text, _| misread(text, share, &mut self.random));
    }
}

/// Breaks a text anew into lines of about this many characters. Blank lines stay.
pub(super) fn lines(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.split("\n\n") {
        let mut column = 0;
        let is_break = |c: char| {
            column = if c == ' ' && column >= width { 0 } else { column + 1 };
            column == 0
        };
        lines.extend(paragraph.replace('\n', " ").split(is_break).map(str::to_owned));
        lines.push(String::new());
    }
    lines.pop();
    lines
}

/// Reads each page of two columns straight across.
fn interleave_columns(text: &str) -> String {
    let across = |page: &[String]| {
        let (left, right) = page.split_at(page.len().div_ceil(2));
        let line = |(at, left): (usize, &String)| format!("{left} {}", right.get(at).map_or("", String::as_str));
        left.iter().enumerate().map(line).collect::<Vec<_>>()
    };
    lines(text, 40).chunks(40).flat_map(across).collect::<Vec<_>>().join("\n")
}

/// Makes of English a language whose stop words and endings the method does not know.
fn encipher(text: &str) -> String {
    let turn = |c: char, first: u8| char::from(first + (c as u8 - first + 7) % 26);
    let encipher = |c| match c {
        'a'..='z' => turn(c, b'a'),
        'A'..='Z' => turn(c, b'A'),
        _ => c,
    };
    text.chars().map(encipher).collect()
}
