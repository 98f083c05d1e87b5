//! Looks for everything that is wrong with a corpus, where a selection stops at the first obstacle.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::Corpus;
use super::catalog::Record;
use super::miscount::{self, Miscount};
use crate::{Annotation, Pair, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub pairs: usize,
    pub pairs_with_cases: usize,
    pub cases: usize,
    /// The cases that the truth calls word-for-word copies. Only these can be held against the texts.
    pub verbatim_cases: usize,
}

impl Counts {
    fn add(&mut self, record: &Record) {
        self.pairs += 1;
        self.pairs_with_cases += usize::from(!record.cases.is_empty());
        self.cases += record.cases.len();
        self.verbatim_cases += record.verbatim.len();
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    /// Every command refuses the pairs that it touches.
    UnusableFile,
    EmptySpan,
    PastTheEnd(Option<Miscount>),
    NotVerbatim(Option<Miscount>),
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, cause) = match self {
            Self::UnusableFile => ("files that are missing or cannot be used", &None),
            Self::EmptySpan => ("cases with an empty span", &None),
            Self::PastTheEnd(cause) => ("cases with a span past the end of its text", cause),
            Self::NotVerbatim(cause) => ("verbatim cases that do not line up with their source", cause),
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
    /// Where each kind of flaw occurs.
    pub flaws: BTreeMap<Flaw, BTreeSet<String>>,
}

impl Checkup {
    fn add(&mut self, flaw: Flaw, place: impl fmt::Display) {
        self.flaws.entry(flaw).or_default().insert(place.to_string());
    }
}

impl Corpus {
    pub fn check(&self) -> Checkup {
        let mut checkup = Checkup { has_truth: self.catalog.has_truth, ..Checkup::default() };
        let is_wanted = |record: &Record| self.category.as_ref().is_none_or(|only| record.categories.contains(only));
        let pairs = self.catalog.pairs.iter().filter(|(_, record)| is_wanted(record));
        for fault in self.catalog.faults.iter().cloned().chain(self.obstacles(pairs.clone().map(|(pair, _)| pair))) {
            checkup.add(Flaw::UnusableFile, fault);
        }
        for (pair, record) in pairs {
            checkup.all.add(record);
            for category in &record.categories {
                checkup.categories.entry(category.clone()).or_default().add(record);
            }
            self.check_texts(pair, record, &mut checkup);
        }
        checkup
    }

    fn check_texts(&self, pair: &Pair, record: &Record, checkup: &mut Checkup) {
        let read =
            |side| self.texts.text(side, pair.name(side)).map_err(|fault| checkup.add(Flaw::UnusableFile, fault));
        let [Ok(susp), Ok(src)] = [Side::Susp, Side::Src].map(read) else { return };
        let [susp_chars, src_chars] = [&susp, &src].map(|text| text.chars().count() as u64);
        for case in record.cases.keys() {
            let sides = [(&*susp, case.susp), (&*src, case.src)];
            let (fits, is_verbatim) = (case.fits(susp_chars, src_chars), record.verbatim.contains(case));
            let flaw = if case.susp.length == 0 || case.src.length == 0 {
                Flaw::EmptySpan
            } else if !fits && is_verbatim {
                Flaw::PastTheEnd(miscount::that_lines_up(sides))
            } else if !fits {
                Flaw::PastTheEnd(miscount::that_ends_the_text(sides[usize::from(case.susp.end() <= susp_chars)]))
            } else if is_verbatim && !miscount::lines_up(sides) {
                Flaw::NotVerbatim(miscount::that_lines_up(sides))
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
    }
}
