//! The corpora as examples, each in a fold.

use std::path::Path;

use plagbench_aligner::ByteSpan;
use plagbench_corpora::{Corpus, Entry, Selection, Side, Span, Subset};

use crate::example::{Document, Example};
use crate::{Result, folds};

pub struct Dataset {
    pub parts: Vec<Part>,
}

/// One corpus.
pub struct Part {
    pub name: String,
    pub subset: Subset,
    /// One for each of the subset's entries.
    pub examples: Vec<Example>,
    pub trains: bool,
}

impl Dataset {
    pub fn load(specs: &[String], fold_count: usize) -> Result<Self> {
        let originals = specs.iter().filter(|spec| !spec.contains('='));
        let mut parts = originals.map(|spec| Part::load(spec, true)).collect::<Result<Vec<_>>>()?;
        folds::assign(&mut parts, fold_count);
        for (original, spec) in specs.iter().filter_map(|spec| spec.split_once('=')) {
            let original = parts.iter().find(|part| part.name == original).ok_or("a copy's original is not given")?;
            let mut copy = Part::load(spec, false)?;
            for (entry, example) in copy.subset.entries.iter().zip(&mut copy.examples) {
                let at = original.subset.entries.binary_search_by_key(&&entry.pair, |entry| &entry.pair);
                example.fold = original.examples[at.map_err(|_| format!("{} has no original", entry.pair))?].fold;
            }
            parts.push(copy);
        }
        Ok(Self { parts })
    }

    pub fn training_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.trains)
    }
}

impl Part {
    fn load(spec: &str, trains: bool) -> Result<Self> {
        let path = Path::new(spec);
        let corpus = Corpus::open(path, None)?;
        let subset = corpus.select(&Selection::default())?;
        let example = |entry: &Entry| -> Result<Example> {
            let susp = document(
                corpus.text(Side::Susp, &entry.pair.susp)?.to_string(),
                entry.cases.iter().map(|case| case.passage.susp),
            );
            let src = document(
                corpus.text(Side::Src, &entry.pair.src)?.to_string(),
                entry.cases.iter().map(|case| case.passage.src),
            );
            Ok(Example { susp, src, ..Example::default() })
        };
        let examples = subset.entries.iter().map(example).collect::<Result<_>>()?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self { name, subset, examples, trains })
    }
}

fn document(text: String, spans: impl Iterator<Item = Span>) -> Document {
    let byte = |chars: u64| text.char_indices().nth(chars as usize).map_or(text.len(), |(byte, _)| byte);
    let spans = spans.map(|span| ByteSpan::new(byte(span.offset), byte(span.end()))).collect();
    Document { text, spans }
}
