//! A corpus whose pairs carry their own texts: the lines of a JSON Lines file, or values in memory.
//!
//! A corpus for a search has a line for each document instead.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::Corpus;
use crate::feature::{FeatureName, PanFeature};
use crate::json_lines::{Line, for_each_line};
use crate::passage_json::scalars;
use crate::tree::TreeFile;
use crate::{Case, Encoding, Error, ErrorKind, MAX_TEXT_BYTES, Pair, Side, Span};

/// A pair with its texts. Both of its documents go by its id.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TextPair {
    pub id: String,
    pub susp: String,
    pub src: String,
    /// A corpus has truth if any of its pairs has a list, and its pairs without one are then clean.
    pub cases: Option<Vec<Case>>,
    pub category: Option<String>,
}

impl Corpus {
    /// Makes a corpus of values in memory. Errors call it `name`.
    ///
    /// ```
    /// use plagbench_corpora::{Annotation, Corpus, Selection, TextPair};
    ///
    /// let (susp, src) = ("I say: to be.".to_owned(), "to be".to_owned());
    /// let cases = Some(vec![Annotation::new(7, 5, 0, 5).into()]);
    /// let corpus = Corpus::of_pairs("mine", [TextPair { id: "p1".into(), susp, src, cases, category: None }])?;
    /// let entry = &corpus.select(&Selection::default())?.entries[0];
    /// assert_eq!((entry.pair.id().as_str(), entry.susp_chars, entry.cases.len()), ("p1", 13, 1));
    /// # Ok::<(), plagbench_corpora::Error>(())
    /// ```
    pub fn of_pairs(name: impl AsRef<Path>, pairs: impl IntoIterator<Item = TextPair>) -> Result<Self, Error> {
        let mut corpus = Self::empty(name.as_ref(), None);
        let add = |TextPair { id, susp, src, cases, category }| {
            let truth = LineTruth { categories: category.into_iter().collect(), cases, ..LineTruth::default() };
            corpus.add_pair(of_id(&id), [&susp, &src], truth)
        };
        pairs.into_iter().try_for_each(add).map_err(|kind| kind.at(&corpus.root))?;
        corpus.with_both_sides()
    }

    pub(super) fn of_json_lines(file: &TreeFile, encoding: Option<Encoding>) -> Result<Self, Error> {
        let (mut corpus, mut has_documents) = (Self::empty(&file.path, encoding), false);
        for_each_line(file, encoding, |line| {
            let is_document = line.object.contains_key("side") && !line.object.contains_key("susp");
            has_documents |= is_document;
            if is_document { corpus.add_document_line(line) } else { corpus.add_pair_line(line) }?;
            let is_mixed = has_documents && corpus.catalog.lists_pairs;
            if is_mixed {
                Err(invalid("a corpus has lines of pairs or lines with a `side`, and not both"))
            } else {
                Ok(())
            }
        })?;
        corpus.with_both_sides()
    }

    fn add_pair_line(&mut self, mut line: Line) -> Result<(), ErrorKind> {
        let (id, susp, src) = (line.name(&["id"])?, line.text(&["susp"])?, line.text(&["src"])?);
        let names = line.object.get("names").filter(|names| names.is_object());
        let pair = names.and_then(|names| Pair::deserialize(names).ok()).unwrap_or_else(|| of_id(&id));
        if pair.id() != id {
            return Err(invalid(format!("its `names` make the id `{}`, not `{id}`", pair.id())));
        }
        self.add_pair(pair, [&susp, &src], LineTruth::of(line)?)
    }

    fn add_pair(&mut self, pair: Pair, [susp, src]: [&str; 2], truth: LineTruth) -> Result<(), ErrorKind> {
        if self.catalog.pairs.contains_key(&pair) {
            return Err(invalid(format!("the id `{}` is used twice", pair.id())));
        }
        for (side, text) in [(Side::Susp, susp), (Side::Src, src)] {
            let name = pair.name(side);
            match self.texts.number(side, name) {
                Err(_) => self.texts.add_text(side, name, text)?,
                Ok(_) if *self.texts.text(side, name).map_err(|error| error.kind)? == *text => {}
                Ok(_) => return Err(invalid(format!("an earlier line has another text for `{name}`"))),
            }
        }
        self.catalog.lists_pairs = true;
        self.add_cases(pair, truth.cases.iter().flatten(), &truth)
    }

    /// Adds a document of a corpus for a search.
    fn add_document_line(&mut self, mut line: Line) -> Result<(), ErrorKind> {
        let (id, text) = (line.name(&["id"])?, line.text(&["text"])?);
        match &*line.text(&["side"])? {
            "src" => return self.texts.add_text(Side::Src, &id, &text),
            "susp" => self.texts.add_text(Side::Susp, &id, &text)?,
            other => return Err(invalid(format!("`side` must be `susp` or `src`, not `{other:.60}`"))),
        }
        let (susp, truth) = (Arc::<str>::from(id), LineTruth::of(line)?);
        for (case, source) in truth.cases.iter().flatten().zip(&truth.sources) {
            let src = source.as_deref().ok_or_else(|| invalid("a case has no `source_reference`"))?.into();
            self.add_cases(Pair { susp: susp.clone(), src }, [case], &truth)?;
        }
        self.catalog.has_truth |= truth.cases.is_some();
        self.catalog.annotated.insert(susp, truth.named_categories().collect());
        Ok(())
    }

    fn add_cases<'a>(
        &mut self,
        pair: Pair,
        cases: impl IntoIterator<Item = &'a Case>,
        truth: &LineTruth,
    ) -> Result<(), ErrorKind> {
        self.catalog.has_truth |= truth.cases.is_some();
        let record = self.catalog.pairs.entry(pair.clone()).or_default();
        record.categories.extend(truth.named_categories());
        record.altered.extend(&truth.altered);
        for case in cases {
            let spans = [case.passage.susp, case.passage.src];
            if spans.iter().any(|span| span.offset.max(span.length) > MAX_TEXT_BYTES as u64) {
                return Err(invalid(format!("a case of `{}` has a span that no text can have", pair.id())));
            }
            record.add_case(case, truth.categories.first().map(String::as_str));
        }
        Ok(())
    }

    fn with_both_sides(self) -> Result<Self, Error> {
        let is_empty = [Side::Susp, Side::Src].into_iter().any(|side| self.texts.names(side).next().is_none());
        if is_empty { Err(ErrorKind::NoDocuments.at(self.root)) } else { Ok(self) }
    }
}

/// What a line says of its pair or its suspicious document.
#[derive(Default)]
struct LineTruth {
    categories: Vec<String>,
    cases: Option<Vec<Case>>,
    /// The `source_reference` of each case of a line.
    sources: Vec<Option<String>>,
    altered: Vec<Span>,
}

impl LineTruth {
    /// The line's id and texts must have been taken.
    fn of(mut line: Line) -> Result<Self, ErrorKind> {
        let categories = match line.take(&["category"]) {
            Some(Value::Array(list)) => list,
            one => one.into_iter().collect(),
        };
        let category = |value: Value| {
            name_in(&value).ok_or_else(|| line.wrong(&["category"], Some(value), "a string or a number"))
        };
        let categories = categories.into_iter().map(category).collect::<Result<_, _>>()?;
        let list = line.take(&["cases"]);
        let cases = list.as_ref().map(|list| {
            let features = PanFeature::all_of_json(FeatureName::Plagiarism, list)?;
            // The line's further keys are attributes of the document, as those of `about` are in XML.
            let of_document = || scalars(&line.object).map(|(key, value)| (key.to_owned(), value));
            let described = |Case { passage, attributes }: Case| Case {
                passage,
                attributes: Arc::new(of_document().chain(BTreeMap::clone(&attributes)).collect()),
            };
            features
                .iter()
                .filter_map(|feature| feature.to_case().transpose())
                .map(|case| case.map(described))
                .collect()
        });
        let sources = list.iter().filter_map(Value::as_array).flatten().map(|case| name_in(&case["source_reference"]));
        let span = |passage: &Value| {
            Some(Span { offset: passage["this_offset"].as_u64()?, length: passage["this_length"].as_u64()? })
        };
        let is_possible = |span: &Span| span.offset.max(span.length) <= MAX_TEXT_BYTES as u64;
        let altered =
            line.object.get("altered").and_then(Value::as_array).into_iter().flatten().filter(|item| item.is_object());
        let altered = altered.map(|passage| span(passage).filter(is_possible)).collect::<Option<_>>();
        Ok(Self {
            categories,
            cases: cases.transpose().map_err(ErrorKind::Invalid)?,
            sources: sources.collect(),
            altered: altered.ok_or_else(|| invalid("an `altered` passage needs `this_offset` and `this_length`"))?,
        })
    }

    fn named_categories(&self) -> impl Iterator<Item = String> {
        self.categories.iter().filter(|name| !name.is_empty()).cloned()
    }
}

/// Tables and databases export names as numbers too.
fn name_in(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned).or_else(|| value.as_number().map(ToString::to_string))
}

/// The pair whose documents both go by `id`.
fn of_id(id: &str) -> Pair {
    let id: Arc<str> = id.into();
    Pair { susp: id.clone(), src: id }
}

fn invalid(cause: impl Into<String>) -> ErrorKind {
    ErrorKind::Invalid(cause.into())
}
