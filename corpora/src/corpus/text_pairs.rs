//! A corpus whose pairs carry their own texts: the lines of a JSON Lines file, or values in memory.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::Corpus;
use super::catalog::Record;
use crate::feature::{Feature, Label};
use crate::json_lines::{Line, for_each_line};
use crate::passage_json::scalars;
use crate::tree::File;
use crate::{Case, Encoding, Error, ErrorKind, MAX_TEXT_BYTES, Pair, Side};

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
        pairs.into_iter().try_for_each(|pair| corpus.add_pair(pair)).map_err(|kind| kind.at(&corpus.root))?;
        corpus.with_pairs()
    }

    pub(super) fn of_json_lines(file: &File, encoding: Option<Encoding>) -> Result<Self, Error> {
        let mut corpus = Self::empty(&file.path, encoding);
        for_each_line(file, encoding, |line| corpus.add_pair(text_pair(line)?))?;
        corpus.with_pairs()
    }

    fn add_pair(&mut self, TextPair { id, susp, src, cases, category }: TextPair) -> Result<(), ErrorKind> {
        self.texts.add_text(Side::Susp, &id, &susp)?;
        self.texts.add_text(Side::Src, &id, &src)?;
        self.catalog.has_truth |= cases.is_some();
        let mut record = Record::default();
        record.categories.extend(category.clone().filter(|name| !name.is_empty()));
        for case in cases.iter().flatten() {
            let spans = [case.passage.susp, case.passage.src];
            if spans.iter().any(|span| span.offset.max(span.length) > MAX_TEXT_BYTES as u64) {
                return Err(ErrorKind::Invalid(format!("a case of `{id}` has a span that no text can have")));
            }
            record.add_case(case, category.as_deref());
        }
        let id: Arc<str> = id.into();
        let pair = Pair { susp: id.clone(), src: id };
        self.catalog.pairs.insert(pair, record);
        Ok(())
    }

    fn with_pairs(mut self) -> Result<Self, Error> {
        self.catalog.lists_pairs = true;
        if self.catalog.pairs.is_empty() { Err(ErrorKind::NoDocuments.at(self.root)) } else { Ok(self) }
    }
}

fn text_pair(mut line: Line) -> Result<TextPair, ErrorKind> {
    let (id, susp, src) = (line.name(&["id"])?, line.text(&["susp"])?, line.text(&["src"])?);
    let has_category = line.object.get("category").is_some_and(|name| !name.is_null());
    let category = has_category.then(|| line.name(&["category"])).transpose()?;
    let cases = line.take(&["cases"]).map(|list| {
        let features = Feature::all_of_json(Label::Plagiarism, &list)?;
        // The line's further keys are attributes of the document, as those of `about` are in XML.
        let of_document = || scalars(&line.object).map(|(key, value)| (key.to_owned(), value));
        let described = |Case { passage, attributes }: Case| Case {
            passage,
            attributes: Arc::new(of_document().chain(BTreeMap::clone(&attributes)).collect()),
        };
        features.iter().filter_map(|feature| feature.to_case().transpose()).map(|case| case.map(described)).collect()
    });
    Ok(TextPair { id, susp, src, cases: cases.transpose().map_err(ErrorKind::Invalid)?, category })
}
