//! The corpora as examples in folds, and as the prepared samples that are trained on.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plagbench_aligner::learned::{PreparedText, SentenceModel};
use plagbench_aligner::{Alignment, ByteSpan, CharSpan, Text, differ_in_language};
use plagbench_corpora::{Corpus, Encoding, Entry, Pair, Selection, Side, Span};
use rayon::prelude::*;

use crate::error::Error;
use crate::folds;
use plagbench_generator::MarkedText;
use plagbench_generator::variants::{self, Example};

/// A pair of a small corpus counts for at most this many of the largest corpus's.
const MOST_WEIGHT: f32 = 3.0;

/// A variant counts for less than a real pair.
const VARIANT_WEIGHT: f32 = 0.35;
/// Whoever searches books for quotations would rather read some chance likenesses than miss one.
const RARE_CASE_COST: f32 = 75.0;
/// Summaries are few, and the hardest cases to delimit.
const SUMMARY_WEIGHT: f32 = 3.5;
/// Translations are few too, and they are what vectors are for.
const TRANSLATION_WEIGHT: f32 = 3.0;

/// The pairs of some corpora.
pub struct Dataset {
    /// The examples of each corpus.
    corpora: Vec<Vec<Example>>,
    left_out: Vec<Pair>,
}

/// A pair that is ready to be trained on.
pub struct Sample {
    pub susp: Arc<PreparedText>,
    pub src: Arc<PreparedText>,
    pub cases: Vec<Alignment>,
    pub fold: u8,
    pub weight: f32,
    /// How many false alarms it is worth to miss one of its cases.
    pub miss_cost: f32,
    /// The number of its corpus, unless it is a variant.
    pub corpus: Option<usize>,
}

impl Sample {
    /// The same pair with the source as the suspicious text.
    pub fn mirrored(&self) -> Self {
        let cases = self.cases.iter().map(|case| Alignment { susp: case.src, src: case.susp }).collect();
        Self { susp: self.src.clone(), src: self.susp.clone(), cases, ..*self }
    }
}

impl Dataset {
    /// Reads each corpus's pairs, or its true pairs if it lists none, and deals them into folds.
    pub fn load(paths: &[PathBuf], encoding: Option<Encoding>, fold_count: u8) -> Result<Self, Error> {
        let mut left_out = Vec::new();
        let mut corpora: Vec<_> =
            paths.iter().map(|path| read(path, encoding, &mut left_out)).collect::<Result<_, _>>()?;
        folds::assign(&mut corpora, fold_count)?;
        Ok(Self { corpora, left_out })
    }

    /// The pairs that are not trained on, because their truth does not fit their texts.
    pub fn left_out(&self) -> &[Pair] {
        &self.left_out
    }

    /// The corpora's own pairs and, if wanted, seeded variants of them.
    pub fn samples(
        &self,
        with_variants: bool,
        seed: u64,
        model: Option<&Arc<SentenceModel>>,
    ) -> Result<Vec<Sample>, Error> {
        // A corpus of clean pairs is weighed by its pairs.
        let cases =
            |all: &Vec<Example>| all.iter().map(|example| example.susp.spans.len().max(1)).sum::<usize>() as f32;
        let most_cases = self.corpora.iter().map(cases).fold(0.0, f32::max);
        let of_corpus = |(corpus, originals): (usize, &Vec<Example>)| {
            let weight = (most_cases / cases(originals)).sqrt().min(MOST_WEIGHT);
            let variants = if with_variants { variants::of_corpus(&self.corpora, corpus, seed) } else { Vec::new() };
            let originals = originals.iter().map(|example| (example.clone(), weight, Some(corpus)));
            Vec::from_iter(originals.chain(variants.into_iter().map(|example| (example, VARIANT_WEIGHT, None))))
        };
        let examples: Vec<_> = self.corpora.par_iter().enumerate().flat_map_iter(of_corpus).collect();
        // Many pairs share a text, which is then prepared once.
        let address = |text: &Arc<str>| text.as_ptr() as usize;
        let texts = examples.iter().flat_map(|(example, ..)| [&example.susp.text, &example.src.text]);
        let texts: BTreeMap<usize, &Arc<str>> = texts.map(|text| (address(text), text)).collect();
        let prepare = |(address, text): (usize, &Arc<str>)| {
            Ok((address, Arc::new(PreparedText::new(Text::new(text.clone()), model)?)))
        };
        let prepared: HashMap<usize, _> = texts.into_par_iter().map(prepare).collect::<Result<_, Error>>()?;
        let sample = |(example, weight, corpus): &(Example, f32, Option<usize>)| Sample {
            susp: prepared[&address(&example.susp.text)].clone(),
            src: prepared[&address(&example.src.text)].clone(),
            cases: example.cases().iter().map(|case| Alignment { susp: case.susp, src: case.src }).collect(),
            fold: example.fold,
            weight: weight * kind_weight(example),
            miss_cost: if example.has_rare_cases { RARE_CASE_COST } else { 1.0 },
            corpus: *corpus,
        };
        Ok(examples.par_iter().map(sample).collect())
    }
}

fn kind_weight(example: &Example) -> f32 {
    match example.cases().first() {
        _ if example.is_summary() => SUMMARY_WEIGHT,
        Some(_) if differ_in_language(example.susp.passage(), example.src.passage()) => TRANSLATION_WEIGHT,
        _ => 1.0,
    }
}

/// Truth that starts past the end of a text was made for another text.
fn truth_fits(entry: &Entry) -> bool {
    let mut passages = entry.cases.iter().map(|case| case.passage);
    passages.all(|passage| passage.susp.offset <= entry.susp_chars && passage.src.offset <= entry.src_chars)
}

fn read(path: &Path, encoding: Option<Encoding>, left_out: &mut Vec<Pair>) -> Result<Vec<Example>, Error> {
    let corpus = Corpus::open(path, encoding)?;
    let mut examples = Vec::new();
    for entry in corpus.select(&Selection::default())?.entries {
        let passages = entry.cases.iter().map(|case| case.passage);
        let susp = document(corpus.text(Side::Susp, &entry.pair.susp)?, passages.clone().map(|passage| passage.susp));
        let src = document(corpus.text(Side::Src, &entry.pair.src)?, passages.clone().map(|passage| passage.src));
        if !truth_fits(&entry) {
            left_out.push(entry.pair);
            continue;
        }
        let mut example = Example { susp, src, ..Example::default() };
        example.retain(|case| !case.susp.is_empty() && !case.src.is_empty());
        examples.push(example);
    }
    Ok(examples)
}

fn document(text: Arc<str>, spans: impl Iterator<Item = Span>) -> MarkedText {
    let indexed = Text::new(text.clone());
    MarkedText { spans: spans.map(|span| byte_span(&indexed, span)).collect(), text }
}

/// The bytes of a span of the truth. One that ends past its text is cut there.
fn byte_span(text: &Text, span: Span) -> ByteSpan {
    text.byte_span(CharSpan { offset: span.offset as usize, length: span.length as usize })
}
