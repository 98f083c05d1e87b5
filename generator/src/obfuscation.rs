//! Obfuscates the suspicious documents of a corpus, and moves its truth along.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use plagbench_corpora::export::Contents;
use plagbench_corpora::{Entry, Pair, Span};
use plagbench_text::{CharSpan, Text};
use rayon::prelude::*;

use crate::{Error, MarkedText, ObfuscationKind, RewriteRequest, Rewriter, seeded};

/// The attribute for the level of a user's rewriter.
pub const REWRITE: &str = "rewrite";
/// PAN's attribute for how a case was changed. Its value `none` promises a verbatim copy.
pub(crate) const OBFUSCATION: &str = "obfuscation";

/// The kinds to apply, each with its levels. Every combination of levels is used.
#[derive(Clone, Debug, Default)]
pub struct Obfuscation {
    pub kinds: BTreeMap<ObfuscationKind, Vec<f64>>,
    /// A user's program, with levels that mean what it likes. It comes first, and is not asked at the level `0`.
    pub rewriter: Option<(Rewriter, Vec<String>)>,
    pub seed: u64,
}

/// One level of each kind.
#[derive(Clone, Default)]
pub(crate) struct Levels {
    rewrite: Option<String>,
    kinds: Vec<(ObfuscationKind, f64)>,
}

/// A suspicious document that is to be made of another.
pub(crate) struct Variant<'a> {
    pub name: Arc<str>,
    pub original: Arc<str>,
    pub levels: &'a Levels,
}

impl Obfuscation {
    /// Gives each suspicious document once for each combination of levels. With several, its name says which.
    ///
    /// `on_answer` is told how many passages the rewriter has, each time that it finishes one.
    pub fn apply(&self, corpus: &Contents, on_answer: impl FnMut(usize)) -> Result<Contents, Error> {
        let combinations = self.combinations();
        for (name, _) in combinations[0].attributes() {
            if corpus.entries.iter().flat_map(|entry| &entry.cases).any(|case| case.attributes.contains_key(name)) {
                return Err(Error::AttributeTaken(name));
            }
        }
        let variant = |(original, levels): (&Arc<str>, _)| {
            let name = if combinations.len() > 1 { Levels::name_of(levels, original).into() } else { original.clone() };
            Variant { name, original: original.clone(), levels }
        };
        let each = corpus.suspicious.keys().flat_map(|name| combinations.iter().map(move |levels| (name, levels)));
        self.make_variants(corpus, &Vec::from_iter(each.map(variant)), on_answer)
    }

    pub(crate) fn combinations(&self) -> Vec<Levels> {
        let mut all = match &self.rewriter {
            Some((_, levels)) => {
                levels.iter().map(|level| Levels { rewrite: Some(level.clone()), kinds: Vec::new() }).collect()
            }
            None => vec![Levels::default()],
        };
        for (&kind, levels) in &self.kinds {
            let with = |so_far: &Levels, level| Levels {
                kinds: [&so_far.kinds[..], &[(kind, level)]].concat(),
                ..so_far.clone()
            };
            all = all.iter().flat_map(|so_far| levels.iter().map(move |&level| with(so_far, level))).collect();
        }
        all
    }

    /// The entries of `corpus` must be sorted.
    pub(crate) fn make_variants(
        &self,
        corpus: &Contents,
        variants: &[Variant],
        on_answer: impl FnMut(usize),
    ) -> Result<Contents, Error> {
        let rewritten = self.rewrite_passages(corpus, variants, on_answer)?;
        let obfuscate = |Variant { original, levels, .. }: &Variant| {
            let (before, mut marked) = marked_text(corpus, original);
            marked.rewrite(|text, is_marked| match self.request(levels, text, is_marked) {
                Some(request) => text.replacen(&request.text, rewritten[&request].trim(), 1),
                None => text.to_owned(),
            });
            for &(kind, level) in &levels.kinds {
                kind.apply(&mut marked, level, &mut seeded(self.seed, &[original, kind.name()]));
            }
            let mut entries = corpus.entries_of(original).to_vec();
            move_truth(&mut entries, &before, &marked);
            (marked.text, entries)
        };
        let obfuscated: Vec<_> = variants.par_iter().map(obfuscate).collect();
        let mut made = Contents { has_truth: corpus.has_truth, ..Contents::default() };
        if corpus.search.is_some() {
            made.sources.clone_from(&corpus.sources);
        }
        for (Variant { name, original, levels }, (text, entries)) in variants.iter().zip(obfuscated) {
            for mut entry in entries {
                entry.cases.iter_mut().for_each(|case| levels.describe(Arc::make_mut(&mut case.attributes)));
                // The two documents of a line of JSON Lines go by its id.
                let src =
                    if entry.pair.src == *original && corpus.search.is_none() { name } else { &entry.pair.src }.clone();
                made.sources.insert(src.clone(), corpus.sources[&entry.pair.src].clone());
                made.entries.push(Entry { pair: Pair { susp: name.clone(), src }, ..entry });
            }
            made.suspicious.insert(name.clone(), text);
            if let Some(categories) = &corpus.search {
                made.search.get_or_insert_default().insert(name.clone(), categories[original].clone());
            }
        }
        Ok(made)
    }

    /// Asks the rewriter once for each distinct passage and level.
    fn rewrite_passages(
        &self,
        corpus: &Contents,
        variants: &[Variant],
        mut on_answer: impl FnMut(usize),
    ) -> Result<BTreeMap<RewriteRequest, String>, Error> {
        let Some((rewriter, _)) = &self.rewriter else { return Ok(BTreeMap::new()) };
        let mut requests = BTreeSet::new();
        for Variant { original, levels, .. } in variants {
            let (_, marked) = marked_text(corpus, original);
            let stretches = marked.stretches().into_iter();
            requests.extend(
                stretches.filter_map(|(span, is_marked)| self.request(levels, &marked.text[span.range()], is_marked)),
            );
        }
        let requests = Vec::from_iter(requests);
        let texts = rewriter.rewrite(&requests, || on_answer(requests.len()))?;
        Ok(requests.into_iter().zip(texts).collect())
    }

    fn request(&self, levels: &Levels, text: &str, is_marked: bool) -> Option<RewriteRequest> {
        let level = levels.rewrite.as_ref().filter(|level| is_marked && *level != "0" && !text.trim().is_empty())?;
        Some(RewriteRequest { text: text.trim().to_owned(), level: level.clone(), seed: self.seed })
    }
}

impl Levels {
    fn attributes(&self) -> impl Iterator<Item = (&'static str, String)> {
        let kinds = self.kinds.iter().map(|(kind, level)| (kind.name(), level.to_string()));
        self.rewrite.iter().map(|level| (REWRITE, level.clone())).chain(kinds)
    }

    fn name_of(&self, original: &str) -> String {
        let stem = original.strip_suffix(".txt").unwrap_or(original);
        let levels: String = self.attributes().map(|(kind, level)| format!("~{kind}={level}")).collect();
        [stem, &levels, &original[stem.len()..]].concat()
    }

    fn describe(&self, attributes: &mut BTreeMap<String, String>) {
        attributes.extend(self.attributes().map(|(kind, level)| (kind.to_owned(), level)));
        let applied = Vec::from_iter(self.attributes().filter(|(_, level)| level != "0").map(|(kind, _)| kind));
        // A case that still passed for a verbatim copy would make the corpus seem to have shifted.
        if !applied.is_empty() && attributes.get(OBFUSCATION).is_none_or(|value| value == "none") {
            attributes.insert(OBFUSCATION.to_owned(), applied.join("+"));
        }
    }
}

/// Every span that the truth has in the suspicious document. Altered passages are changed as cases are.
fn spans_of(entries: &mut [Entry]) -> impl Iterator<Item = &mut Span> {
    entries
        .iter_mut()
        .flat_map(|Entry { cases, altered, .. }| cases.iter_mut().map(|case| &mut case.passage.susp).chain(altered))
}

fn marked_text(corpus: &Contents, name: &str) -> (Text, MarkedText) {
    let (text, mut entries) = (Text::new(corpus.suspicious[name].clone()), corpus.entries_of(name).to_vec());
    let bytes =
        |span: &mut Span| text.byte_span(CharSpan { offset: span.offset as usize, length: span.length as usize });
    let marked =
        MarkedText { text: corpus.suspicious[name].clone(), spans: spans_of(&mut entries).map(bytes).collect() };
    (text, marked)
}

fn move_truth(entries: &mut [Entry], before: &Text, marked: &MarkedText) {
    let (after, old_chars) = (Text::new(marked.text.clone()), before.chars().count() as u64);
    for (span, &bytes) in spans_of(entries).zip(&marked.spans) {
        // A published case may end past its text, and is scored so. It keeps what it had beyond the end.
        let [early, late] = [span.offset, span.end()].map(|place| place.saturating_sub(old_chars));
        let CharSpan { offset, length } = after.char_span(bytes);
        *span = Span { offset: offset as u64 + early, length: length as u64 + late - early };
    }
    let chars = after.chars().count() as u64;
    for entry in entries {
        entry.susp_chars = chars;
    }
}
