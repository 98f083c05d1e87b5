//! Tables of numbers and reference lists, which look much alike without one being taken from the other.

use rand::RngExt;

use super::example::Example;
use super::generator::Generator;
use crate::MarkedText;

impl Generator<'_> {
    pub fn add_lists(&mut self, example: &mut Example) {
        let words = self.unrelated(example).split_whitespace().filter(|word| word.chars().all(char::is_alphabetic));
        let words: Vec<&str> = words.collect();
        let [own, mut other] =
            if words.len() > 100 && self.chance(0.7) { self.reference_lists(&words) } else { self.tables() };
        if self.chance(0.3) {
            (example.susp, example.src) = (MarkedText::default(), MarkedText::default());
        }
        // A list that is really copied is reuse like any other.
        let is_copied = self.chance(0.1);
        if is_copied {
            other.clone_from(&own);
        }
        for (document, list) in [(&mut example.susp, own), (&mut example.src, other)] {
            document.surround("", "\n\n");
            if is_copied { document.push_passage(&list) } else { document.surround("", &list) }
        }
    }

    /// Two tables of one shape and range.
    fn tables(&mut self) -> [String; 2] {
        let (rows, columns) = (self.random.random_range(5..40), self.random.random_range(3..10));
        let (largest, decimals) = (self.one_of(&[1.0, 10.0, 100.0, 100.0, 3000.0]), self.one_of(&[0, 1, 1, 2, 3]));
        let separator = self.one_of(&["\t", " ", " | ", "; ", ","]);
        let mut cell = |_| format!("{:.decimals$}", self.random.random_range(0.0..largest));
        [(); 2].map(|()| {
            (0..rows).map(|_| (0..columns).map(&mut cell).collect::<Vec<_>>().join(separator) + "\n").collect()
        })
    }

    /// Two lists in one style, whose titles draw on one vocabulary and whose stock phrases and publishers recur.
    fn reference_lists(&mut self, words: &[&str]) -> [String; 2] {
        let vocabulary = &words[..self.random.random_range(40..words.len().min(250))];
        let (title_case, style, separator) =
            (self.chance(0.6), self.random.random_range(0..3), self.one_of(&["\n", "\n\n"]));
        let publishers: Vec<String> =
            (0..self.random.random_range(3..10)).map(|_| self.phrase(words, 2..7, true)).collect();
        let stock_phrases: Vec<String> =
            (0..self.random.random_range(2..12)).map(|_| self.phrase(words, 2..5, title_case)).collect();
        let (city, first_year) = (self.phrase(words, 1..2, true), self.random.random_range(1750..2000));
        [(); 2].map(|()| {
            let entry = |number: usize| {
                let (author, title) = (self.phrase(words, 1..2, true), self.phrase(vocabulary, 2..9, title_case));
                let stock_phrase = &stock_phrases[self.random.random_range(0..stock_phrases.len())];
                let title = if self.chance(0.5) { format!("{stock_phrase} {title}") } else { title };
                let (initial, year) =
                    (self.random.random_range('A'..='Z'), first_year + self.random.random_range(0..25));
                let (publisher, page) =
                    (&publishers[self.random.random_range(0..publishers.len())], self.random.random_range(1..900));
                match style {
                    0 => format!("{author}, {initial}. ({year}). {title}. {city}: {publisher}."),
                    1 => format!(
                        "[{number}] {initial}. {author}. {title}. In {publisher}, pages {page}-{}, {year}.",
                        page + 9
                    ),
                    _ => format!("{author} {initial} et al. {title}. {publisher} {year}; {number}: {page}."),
                }
            };
            let entries: Vec<String> = (1..5 + words.len() % 20).map(entry).collect();
            format!("References\n\n{}", entries.join(separator))
        })
    }

    /// One of `lengths` random words.
    fn phrase(&mut self, words: &[&str], lengths: std::ops::Range<usize>, capitals: bool) -> String {
        let length = self.random.random_range(lengths);
        let word = |at: usize| {
            let word = self.one_of(words);
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            if at == 0 || (capitals && word.len() > 3) { first.to_uppercase() + rest } else { word.to_owned() }
        };
        (0..length).map(word).collect::<Vec<_>>().join(" ")
    }
}
