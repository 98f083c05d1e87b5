//! Looks for everything that is wrong with a corpus, where a selection reports only what keeps it from being used.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::Corpus;
use super::catalog::PairRecord;
use super::shift::borders::borders_inside_words;
use super::shift::verbatim;
use crate::{Annotation, ErrorKind, Miscount, Pair, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub pairs: usize,
    pub pairs_with_cases: usize,
    pub cases: usize,
    /// The cases that the truth calls word-for-word copies.
    pub verbatim_cases: usize,
}

impl Counts {
    fn add(&mut self, record: &PairRecord) {
        self.pairs += 1;
        self.pairs_with_cases += usize::from(!record.cases.is_empty());
        self.cases += record.cases.len();
        self.verbatim_cases += record.verbatim.len();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// No selection that needs the file can be made.
    UnusableFile,
    /// No selection can be made at all.
    Shifted,
    EmptySpan,
    PastTheEnd(Option<Miscount>),
    NotVerbatim(Option<Miscount>),
    OutOfLine,
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, cause) = match self {
            Self::UnusableFile => ("files that are missing or cannot be used", &None),
            Self::Shifted => ("signs that the truth has shifted against the texts", &None),
            Self::EmptySpan => ("cases with an empty span", &None),
            Self::PastTheEnd(cause) => ("cases with a span past the end of its text", cause),
            Self::NotVerbatim(cause) => ("verbatim cases that do not line up with their source", cause),
            Self::OutOfLine => ("pairs whose cases begin and end inside words, unlike those of the other pairs", &None),
        };
        f.write_str(what)?;
        cause.map_or(Ok(()), |cause| write!(f, ", probably because {cause}"))
    }
}

#[derive(Debug, Default)]
pub struct Checkup {
    pub all: Counts,
    pub categories: BTreeMap<String, Counts>,
    pub has_truth: bool,
    /// For a corpus that lists no pairs: how many suspicious documents and sources a search has.
    pub documents: Option<(usize, usize)>,
    /// Where each kind of flaw occurs.
    pub flaws: BTreeMap<Flaw, BTreeSet<String>>,
}

impl Checkup {
    fn add(&mut self, flaw: Flaw, place: impl fmt::Display) {
        self.flaws.entry(flaw).or_default().insert(place.to_string());
    }
}

/// How many borders of a pair's cases lie inside words, on the side that has more of them.
struct CutWords<'a> {
    pair: &'a Pair,
    inside: usize,
    borders: usize,
}

impl Corpus {
    pub fn check(&self) -> Checkup {
        let mut checkup = Checkup { has_truth: self.catalog.has_truth, ..Checkup::default() };
        let is_wanted =
            |record: &PairRecord| self.category.as_ref().is_none_or(|only| record.categories.contains(only));
        let pairs = self.catalog.pairs.iter().filter(|(_, record)| is_wanted(record));
        for fault in self.catalog.faults.iter().cloned().chain(self.obstacles(pairs.clone().map(|(pair, _)| pair))) {
            checkup.add(Flaw::UnusableFile, fault);
        }
        if !self.lists_pairs() {
            self.check_documents(&mut checkup);
        } else if self.catalog.pairs.is_empty() && self.catalog.faults.is_empty() {
            checkup.add(Flaw::UnusableFile, ErrorKind::NoPairs.at(&self.root));
        }
        self.shift().into_iter().for_each(|shift| checkup.add(Flaw::Shifted, shift));
        let mut cut_words: BTreeMap<_, Vec<CutWords>> = BTreeMap::new();
        for (pair, record) in pairs {
            checkup.all.add(record);
            for category in &record.categories {
                checkup.categories.entry(category.clone()).or_default().add(record);
            }
            cut_words.entry(record.categories.first()).or_default().extend(self.check_cases(
                pair,
                record,
                &mut checkup,
            ));
        }
        cut_words.values().for_each(|category| name_outliers(category, &mut checkup));
        checkup
    }

    /// A search reads every document, also those that no case mentions.
    fn check_documents(&self, checkup: &mut Checkup) {
        let documents =
            [Side::Susp, Side::Src].into_iter().flat_map(|side| self.texts.names(side).map(move |name| (side, name)));
        let unreadable = documents.filter_map(|(side, name)| self.texts.fingerprint(side, name).err());
        for fault in unreadable.chain(self.lost_truth_files(self.texts.names(Side::Susp))) {
            checkup.add(Flaw::UnusableFile, fault);
        }
        checkup.documents = Some((self.texts.names(Side::Susp).count(), self.texts.names(Side::Src).count()));
    }

    /// `None` for a pair without cases, or with a text that cannot be read.
    fn check_cases<'a>(&self, pair: &'a Pair, record: &PairRecord, checkup: &mut Checkup) -> Option<CutWords<'a>> {
        let read =
            |side| self.texts.text(side, pair.name(side)).map_err(|fault| checkup.add(Flaw::UnusableFile, fault));
        let [Ok(susp), Ok(src)] = [Side::Susp, Side::Src].map(read) else { return None };
        let [susp_chars, src_chars] = [&susp, &src].map(|text| text.chars().count() as u64);
        let (mut in_susp, mut in_src) = (0, 0);
        for case in record.passages() {
            in_susp += borders_inside_words(&susp, case.susp);
            in_src += borders_inside_words(&src, case.src);
            let sides = [(&*susp, case.susp), (&*src, case.src)];
            let (fits, is_verbatim) = (case.fits(susp_chars, src_chars), record.verbatim.contains(&case));
            let flaw = if case.susp.length == 0 || case.src.length == 0 {
                Flaw::EmptySpan
            } else if !fits && is_verbatim {
                Flaw::PastTheEnd(verbatim::count_that_lines_up(sides))
            } else if !fits {
                Flaw::PastTheEnd(verbatim::count_that_ends_the_text(sides[usize::from(case.susp.end() <= susp_chars)]))
            } else if is_verbatim && !verbatim::lines_up(sides) {
                Flaw::NotVerbatim(verbatim::count_that_lines_up(sides))
            } else {
                continue;
            };
            let Annotation { susp, src } = case;
            let place = format!(
                "{} {}+{} of {susp_chars} characters, {} {}+{} of {src_chars}",
                pair.susp, susp.offset, susp.length, pair.src, src.offset, src.length
            );
            checkup.add(flaw, place);
        }
        (!record.cases.is_empty()).then(|| CutWords {
            pair,
            inside: in_susp.max(in_src),
            borders: 2 * record.cases.len(),
        })
    }
}

/// Where most pairs of a category cut no word, one that cuts words about as often as chance does is out of line.
fn name_outliers(category: &[CutWords], checkup: &mut Checkup) {
    if 3 * category.iter().filter(|cut| cut.inside == 0).count() >= 2 * category.len() {
        for CutWords { pair, inside, borders } in
            category.iter().filter(|cut| cut.inside >= 2 && 4 * cut.inside >= cut.borders)
        {
            checkup.add(Flaw::OutOfLine, format_args!("{pair}: {inside} of {borders} borders"));
        }
    }
}
