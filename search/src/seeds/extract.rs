//! Cuts texts into seeds.

use super::{Seed, Thresholds, UNITS_PER_BIT};
use crate::excluded::ExcludedText;
use crate::parts;
use crate::statistics::Frequencies;
use crate::tokens::{Token, combine, fingerprint, high_half};

/// No word weighs more, since a misread word seems as rare as can be.
const MOST_WORD_BITS: u32 = 16;

/// The seeds of `texts`, which come by rising numbers, in so many parts. A further part says where they hold excluded text.
pub(crate) fn extract(
    texts: impl Iterator<Item = (u32, Vec<Token>)>,
    frequencies: &Frequencies,
    excluded: &ExcludedText,
    thresholds: Thresholds,
    part_count: usize,
) -> Vec<Vec<u8>> {
    let (mut parts, mut last_texts) = (vec![Vec::new(); part_count + 1], vec![0; part_count]);
    for (number, mut tokens) in texts {
        // Texts are duplicates by all their words, the excluded ones too, as their passage is then the whole text.
        let whole = fingerprint(&tokens);
        let excluded_spans = excluded.remove_from(&mut tokens);
        if !excluded_spans.is_empty() {
            parts::append(&mut parts[part_count], &(number, excluded_spans));
        }
        let mut add = |hash: u64, start: u32, length: u8| {
            let part = parts::of_hash(high_half(hash), part_count);
            let key = *hash.to_be_bytes().first_chunk().expect("a hash has eight bytes");
            let text_step = number - std::mem::replace(&mut last_texts[part], number);
            parts::append(&mut parts[part], &Seed { key, text_step, start, length });
        };
        if !tokens.is_empty() {
            add(whole, whole as u32, 0);
        }
        for run in runs(&tokens, frequencies, thresholds) {
            let (start, end) = (run[0].span.start, run[run.len() - 1].span.end);
            let hash = run.iter().fold(0, |hash, token| combine(hash, token.stem));
            add(hash, start, end.saturating_sub(start).clamp(1, u8::MAX.into()) as u8);
        }
    }
    parts
}

fn runs<'a>(
    tokens: &'a [Token],
    frequencies: &Frequencies,
    thresholds: Thresholds,
) -> impl Iterator<Item = &'a [Token]> {
    // The logarithm of the fourth power counts quarter bits, and integers give the same on every platform.
    let weigh = |token: &Token| {
        let interval = u64::from(frequencies.interval(token.stem).clamp(2, (1 << MOST_WORD_BITS) - 1));
        // The stems of two ideographs in a row have one of them in common.
        interval.pow(UNITS_PER_BIT).ilog2() >> u32::from(token.is_ideograph)
    };
    let weights = Vec::from_iter(tokens.iter().map(weigh));
    let (mut end, mut weight) = (0, 0);
    (0..tokens.len()).filter_map(move |first| {
        while weight < thresholds.seed {
            weight += weights.get(end)?;
            end += 1;
        }
        weight -= weights[first];
        // A run's own words decide whether it is kept, so every text keeps the same ones, and few in a row are dropped.
        let rarity = |word: usize| (weights[word], tokens[word].stem);
        (!thresholds.is_sampled || rarity(first) >= rarity(first + 1)).then(|| &tokens[first..end])
    })
}
