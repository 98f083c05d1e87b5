//! Works out what one detection file claims about which pairs, and mends it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Repair, Repairs};
use crate::names::Directory;
use crate::xml::{Document, Label, RawSpan};
use crate::{Annotation, ErrorKind, Pair, Span};

/// A detection as written.
pub(super) struct Claim {
    susp: RawSpan,
    src: RawSpan,
    label: Label,
    has_exact_names: bool,
}

#[derive(Default)]
pub(super) struct Claims {
    /// The pair that the file is named after, with or without detections, and every pair that it has detections for.
    pub by_pair: BTreeMap<Pair, Vec<Claim>>,
    /// Set where the file is not named after a pair, and so speaks for all pairs of this suspicious document.
    pub whole_document: Option<String>,
    /// Detections for a suspicious document that does not exist.
    pub unknown: usize,
    pub is_empty_file: bool,
    other_features: usize,
}

impl Claims {
    /// References count, as in the official scorer. The file's `name` fills in those that are absent.
    pub fn of(name: &str, document: Option<&Document>, directory: &Directory) -> Result<Self, ErrorKind> {
        let bad = |cause: String| ErrorKind::BadAnnotation(cause);
        let named = directory.pair_of_file(name);
        let reference = document.and_then(|document| document.reference.as_deref());
        let susp = match reference {
            Some(reference) => directory.susp.find(reference),
            None => named.as_ref().map(|pair| &*pair.susp).or(directory.susp_of_file(name)),
        };
        let mut claims = Self {
            by_pair: named.iter().map(|pair| (pair.clone(), Vec::new())).collect(),
            whole_document: susp.filter(|_| named.is_none()).map(str::to_owned),
            is_empty_file: document.is_none(),
            other_features: document.map_or(0, |document| document.unread_features),
            ..Self::default()
        };
        let Some(document) = document.filter(|document| !document.features.is_empty()) else { return Ok(claims) };
        if document.has(Label::Detected) && document.has(Label::Plagiarism) {
            return Err(bad("has both `detected-plagiarism` and `plagiarism` features; keep only detections".into()));
        }
        let susp = match (susp, reference) {
            (Some(susp), _) => susp,
            (None, None) => return Err(bad("the root element has no `reference` to a suspicious document".into())),
            (None, Some(unknown)) if named.is_some() || directory.susp_of_file(name).is_some() => {
                return Err(bad(format!("refers to `{unknown}`, which is no suspicious document of the corpus")));
            }
            (None, Some(_)) => return Ok(Self { unknown: document.features.len(), ..claims }),
        };
        for feature in &document.features {
            let needs = |what: &str| bad(format!("a detection has no {what}, which text alignment needs"));
            let src_span = feature.src.ok_or_else(|| needs("`source_offset` and `source_length`"))?;
            let written = feature.source_reference.as_deref();
            let src = match (written, &named) {
                (Some(unknown), Some(_)) if directory.src.find(unknown).is_none() => {
                    return Err(bad(format!("refers to `{unknown}`, which is no source document of the corpus")));
                }
                (Some(written), _) => directory.src.spell(written),
                (None, Some(pair)) => pair.src.clone(),
                (None, None) => return Err(needs("`source_reference`")),
            };
            let has_exact_names = reference == Some(susp) && written == Some(&src);
            let claim = Claim { susp: feature.susp, src: src_span, label: feature.label, has_exact_names };
            claims.by_pair.entry(Pair { susp: susp.to_owned(), src }).or_default().push(claim);
        }
        Ok(claims)
    }

    /// Counts what concerns the file as a whole.
    pub fn tally(&self, file: &str, repairs: &mut Repairs) {
        repairs.add(Repair::EmptyFile, usize::from(self.is_empty_file), file);
        repairs.add(Repair::OtherFeature, self.other_features, file);
    }
}

/// Adds to `kept` what the claims mark within texts of these `lengths`, suspicious and source.
pub(super) fn mend(
    claims: &[Claim],
    lengths: (u64, u64),
    kept: &mut BTreeSet<Annotation>,
    file: &str,
    repairs: &mut Repairs,
) {
    for claim in claims {
        let mut count_if = |needed: bool, repair| repairs.add(repair, usize::from(needed), file);
        count_if(!claim.has_exact_names, Repair::MendedName);
        count_if(claim.label != Label::Detected, Repair::MendedFeatureName);
        match (clip(claim.susp, lengths.0), clip(claim.src, lengths.1)) {
            (Some(susp), Some(src)) => {
                let is_whole = susp.length as i64 == claim.susp.length && src.length as i64 == claim.src.length;
                count_if(!is_whole, Repair::ClippedSpan);
                count_if(!kept.insert(Annotation { susp, src }), Repair::Duplicate);
            }
            _ if claim.susp.length <= 0 || claim.src.length <= 0 => count_if(true, Repair::EmptySpan),
            _ => count_if(true, Repair::OutsideText),
        }
    }
}

fn clip(span: RawSpan, chars: u64) -> Option<Span> {
    let inside = |position: i64| position.clamp(0, chars as i64) as u64;
    let (start, end) = (inside(span.offset), inside(span.offset.saturating_add(span.length)));
    (start < end).then(|| Span { offset: start, length: end - start })
}
