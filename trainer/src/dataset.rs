//! The corpora as examples in folds, and as the prepared samples that are trained on.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plagbench_aligner::learned::PreparedText;
use plagbench_aligner::{Alignment, ByteSpan, CharSpan, Text};
use plagbench_corpora::{Corpus, Encoding, Entry, Pair, Selection, Side, Span};
use rayon::prelude::*;

use crate::example::{Document, Example};
use crate::{Error, folds, variants};

/// A pair of a small corpus counts for at most this many of the largest corpus's.
const MOST_WEIGHT: f32 = 4.0;

/// A variant counts for less than a real pair.
const VARIANT_WEIGHT: f32 = 0.5;
/// Summaries are few, and the hardest cases to delimit.
const SUMMARY_WEIGHT: f32 = 3.5;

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
    /// Whether it is a corpus's own pair, and not a variant.
    pub is_original: bool,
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
    pub fn samples(&self, with_variants: bool, seed: u64) -> Result<Vec<Sample>, Error> {
        let cases =
            |examples: &Vec<Example>| examples.iter().map(|example| example.susp.spans.len()).sum::<usize>() as f32;
        let most_cases = self.corpora.iter().map(cases).fold(0.0, f32::max);
        let mut examples = Vec::new();
        for (corpus, originals) in self.corpora.iter().enumerate() {
            let weight = (most_cases / cases(originals)).sqrt().min(MOST_WEIGHT);
            examples.extend(originals.iter().map(|example| (example.clone(), weight, true)));
            if with_variants {
                let variants = variants::of_corpus(&self.corpora, corpus, seed);
                examples.extend(variants.into_iter().map(|example| (example, VARIANT_WEIGHT, false)));
            }
        }
        // Many pairs share a text, which is then prepared once.
        let address = |text: &Arc<str>| text.as_ptr() as usize;
        let texts = examples.iter().flat_map(|(example, ..)| [&example.susp.text, &example.src.text]);
        let texts: BTreeMap<usize, &Arc<str>> = texts.map(|text| (address(text), text)).collect();
        let prepare =
            |(address, text): (usize, &Arc<str>)| Ok((address, Arc::new(PreparedText::new(Text::new(text.clone()))?)));
        let prepared: HashMap<usize, _> = texts.into_par_iter().map(prepare).collect::<Result<_, Error>>()?;
        let sample = |(example, weight, is_original): &(Example, f32, bool)| Sample {
            susp: prepared[&address(&example.susp.text)].clone(),
            src: prepared[&address(&example.src.text)].clone(),
            cases: example.cases(),
            fold: example.fold,
            weight: weight * if example.is_summary() { SUMMARY_WEIGHT } else { 1.0 },
            is_original: *is_original,
        };
        Ok(examples.iter().map(sample).collect())
    }
}

/// Truth that starts past the end of a text was made for another text.
pub fn truth_fits(entry: &Entry) -> bool {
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
    let has_cases = examples.iter().any(|example| !example.susp.spans.is_empty());
    if has_cases { Ok(examples) } else { Err(Error::NoCases(path.to_owned())) }
}

fn document(text: Arc<str>, spans: impl Iterator<Item = Span>) -> Document {
    let indexed = Text::new(text.clone());
    Document { spans: spans.map(|span| byte_span(&indexed, span)).collect(), text }
}

/// The bytes of a span of the truth. One that ends past its text is cut there.
pub fn byte_span(text: &Text, span: Span) -> ByteSpan {
    text.byte_span(CharSpan { offset: span.offset as usize, length: span.length as usize })
}
