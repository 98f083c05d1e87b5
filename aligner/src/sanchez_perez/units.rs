//! Cuts both texts into units: sentences as bags of stems, with the short ones joined to the next.

use std::ops::Range;

use super::punkt::sentences;
use super::stems::Stems;
use super::{Version, treebank};
use crate::ByteSpan;

pub(super) struct Unit {
    pub span: ByteSpan,
    /// Its part of [`Units::stems`].
    pub stems: Range<usize>,
}

pub(super) struct Units {
    pub susp: Vec<Unit>,
    pub src: Vec<Unit>,
    /// The stem of every token, in order.
    pub stems: Vec<u32>,
    /// For each stem, how many units of both texts hold it. 2014 counts sentences before they are joined.
    pub frequencies: Vec<u32>,
}

pub(super) fn split(texts: [&str; 2], version: Version, min_tokens: usize) -> Units {
    let mut stems = Vec::with_capacity((texts[0].len() + texts[1].len()) / 5);
    let (sentences, distinct) = Stems::for_pair(version, |numbers| {
        (texts.map(|text| tokenise(text, version, numbers, &mut stems)), numbers.count())
    });
    let units = [0, 1].map(|side| join_short(texts[side], &sentences[side], min_tokens));
    let counted = if version == Version::V2014 { &sentences } else { &units };
    let (mut frequencies, mut last_seen) = (vec![0; distinct], vec![usize::MAX; distinct]);
    for (index, unit) in counted.iter().flatten().enumerate() {
        for &stem in &stems[unit.stems.clone()] {
            frequencies[stem as usize] += u32::from(std::mem::replace(&mut last_seen[stem as usize], index) != index);
        }
    }
    let [susp, src] = units;
    Units { susp, src, stems, frequencies }
}

/// The sentences that have tokens.
fn tokenise(text: &str, version: Version, numbers: &mut Stems<'_>, stems: &mut Vec<u32>) -> Vec<Unit> {
    let is_kept = |token: &str| match version {
        Version::V2014 => token.as_bytes()[0].is_ascii_alphanumeric(),
        Version::V2015 => token.starts_with(char::is_alphanumeric) && has_three_chars(token),
    };
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let unit = |span: ByteSpan| {
        let (sentence, first) = (&text[span.range()], tokens.len());
        treebank::tokens(sentence, version == Version::V2015, |token| {
            if is_kept(&sentence[token.clone()]) {
                tokens.push(span.start + token.start..span.start + token.end);
            }
        });
        (tokens.len() > first).then_some(Unit { span, stems: stems.len() + first..stems.len() + tokens.len() })
    };
    let units = sentences(text).into_iter().filter_map(unit).collect();
    numbers.number(text, &tokens, stems);
    units
}

fn has_three_chars(token: &str) -> bool {
    token.as_bytes().first_chunk::<3>().is_some_and(|start| start.is_ascii() || token.chars().nth(2).is_some())
}

/// The originals add up the lengths of what they join, so a unit ends early by the characters between its sentences.
fn join_short(text: &str, mut sentences: &[Unit], min_tokens: usize) -> Vec<Unit> {
    let mut units = Vec::with_capacity(sentences.len());
    while let Some(first) = sentences.first() {
        let enough = sentences.iter().position(|last| last.stems.end - first.stems.start >= min_tokens);
        let joined = sentences.split_off(..enough.map_or(sentences.len(), |last| last + 1)).expect("it is in range");
        let last = &joined[joined.len() - 1];
        let between = joined.windows(2).map(|two| text[two[0].span.end..two[1].span.start].chars().count()).sum();
        let lost: usize = text[..last.span.end].chars().rev().take(between).map(char::len_utf8).sum();
        let span = ByteSpan::new(first.span.start, last.span.end - lost);
        units.push(Unit { span, stems: first.stems.start..last.stems.end });
    }
    units
}
