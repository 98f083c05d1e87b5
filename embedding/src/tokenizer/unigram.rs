//! SentencePiece's unigram tokenizer (Kudo, 2018), as the default model has it.
//!
//! The `tokenizers` crate has one too, but takes a second and 300 MB to build its tables for 250,000 pieces.

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::{Value, json};

/// It stands for the space before a word.
const WORD_START: char = '▁';

/// SentencePiece scores an unknown character this far below its rarest piece.
const UNKNOWN_PENALTY: f64 = 10.0;

pub(super) struct Unigram {
    pieces: FxHashMap<Box<str>, TokenPiece>,
    unknown: TokenPiece,
    longest_piece_chars: usize,
    last_id: u32,
}

#[derive(Clone, Copy)]
struct TokenPiece {
    id: u32,
    score: f64,
}

#[derive(Deserialize)]
struct TokenizerFile {
    normalizer: Value,
    pre_tokenizer: Value,
    post_processor: Value,
    added_tokens: Vec<AddedToken>,
    model: UnigramVocabulary,
}

#[derive(Deserialize)]
struct AddedToken {
    special: bool,
}

#[derive(Deserialize)]
struct UnigramVocabulary {
    vocab: Vec<(Box<str>, f64)>,
    unk_id: u32,
    #[serde(default)]
    byte_fallback: bool,
}

impl Unigram {
    /// Takes the vocabulary out of a `tokenizer.json`, and gives the rest. It gives `None` for another kind of tokenizer.
    pub fn take_from(json: &str) -> Option<(Self, String)> {
        let TokenizerFile { normalizer, pre_tokenizer, post_processor, added_tokens, model } =
            serde_json::from_str(json).ok()?;
        let at_spaces = json!({"type": "Sequence", "pretokenizers": [
            {"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": WORD_START, "add_prefix_space": true},
        ]});
        let is_plain = !model.byte_fallback && added_tokens.iter().all(|token| token.special);
        if pre_tokenizer != at_spaces || !is_plain || model.unk_id as usize >= model.vocab.len() {
            return None;
        }
        let rarest = model.vocab.iter().map(|(_, score)| *score).fold(f64::INFINITY, f64::min);
        let unigram = Self {
            unknown: TokenPiece { id: model.unk_id, score: rarest - UNKNOWN_PENALTY },
            longest_piece_chars: model.vocab.iter().map(|(text, _)| text.chars().count()).fold(1, usize::max),
            last_id: model.vocab.len() as u32 - 1,
            pieces: model
                .vocab
                .into_iter()
                .zip(0..)
                .map(|((text, score), id)| (text, TokenPiece { id, score }))
                .collect(),
        };
        let rest = json!({
            "version": "1.0", "added_tokens": [], "normalizer": normalizer, "post_processor": post_processor,
            "model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0.0]]},
        });
        Some((unigram, rest.to_string()))
    }

    pub fn last_id(&self) -> u32 {
        self.last_id
    }

    /// The tokens of a normalised text.
    pub fn tokens(&self, text: &str) -> Vec<u32> {
        let (mut tokens, mut word, mut best) = (Vec::new(), String::new(), Vec::new());
        for run in text.split_whitespace() {
            for letters in run.strip_prefix(WORD_START).unwrap_or(run).split(WORD_START) {
                word.clear();
                word.push(WORD_START);
                word.push_str(letters);
                self.score_prefixes(&word, &mut best);
                self.push_best_path(&best, &mut tokens);
            }
        }
        tokens
    }

    /// Viterbi's algorithm: leaves in `best` the likeliest division of each prefix of `word`.
    fn score_prefixes(&self, word: &str, best: &mut Vec<Division>) {
        best.clear();
        best.resize(word.len() + 1, Division { score: f64::NEG_INFINITY, last_start: 0, last_id: 0 });
        best[0].score = 0.0;
        for (start, _) in word.char_indices() {
            for (offset, character) in word[start..].char_indices().take(self.longest_piece_chars) {
                let end = start + offset + character.len_utf8();
                let piece = self.pieces.get(&word[start..end]).or((offset == 0).then_some(&self.unknown));
                if let Some(piece) = piece
                    && best[start].score + piece.score > best[end].score
                {
                    best[end] =
                        Division { score: best[start].score + piece.score, last_start: start, last_id: piece.id };
                }
            }
        }
    }

    fn push_best_path(&self, best: &[Division], tokens: &mut Vec<u32>) {
        let (first, mut end) = (tokens.len(), best.len() - 1);
        while end > 0 {
            let Division { last_start, last_id, .. } = best[end];
            // A run of unknown characters is one token.
            if last_id != self.unknown.id || tokens[first..].last() != Some(&last_id) {
                tokens.push(last_id);
            }
            end = last_start;
        }
        tokens[first..].reverse();
    }
}

/// A way to divide a prefix into pieces.
#[derive(Clone, Copy)]
struct Division {
    score: f64,
    last_start: usize,
    last_id: u32,
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha8Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_tokens_are_those_of_the_library() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let pieces = ["<unk>", "▁", "a", "b", "ж", "▁a", "ab", "ba", "aa", "▁ab", "aж", "жb", "▁жbab", "c河"];
        // Whole scores make for ties.
        let vocabulary = pieces.map(|piece| json!([piece, -f64::from(random.random_range(1..5))]));
        let file = json!({
            "version": "1.0", "added_tokens": [], "normalizer": null, "post_processor": null,
            "pre_tokenizer": {"type": "Sequence", "pretokenizers": [
                {"type": "WhitespaceSplit"}, {"type": "Metaspace", "replacement": "▁", "add_prefix_space": true},
            ]},
            "model": {"type": "Unigram", "unk_id": 0, "vocab": vocabulary},
        });
        let library = tokenizers::from_str(&file.to_string()).unwrap();
        let (ours, _) = Unigram::take_from(&file.to_string()).unwrap();
        let characters: Vec<char> = "aaabbжc河 \n\u{a0}▁".chars().collect();
        for length in (0..1000).map(|case| case % 20) {
            let text: String = (0..length).map(|_| characters[random.random_range(..characters.len())]).collect();
            assert_eq!(ours.tokens(&text), crate::tokenizer::encode(&library, &text).unwrap().ids(), "{text:?}");
        }
    }
}
