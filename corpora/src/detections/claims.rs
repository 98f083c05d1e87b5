//! Works out what one XML file or JSON line claims about which pairs, and mends it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Repair, Repairs};
use crate::feature::{FeatureName, PanFeature, RawSpan};
use crate::names::Directory;
use crate::xml::AnnotationFile;
use crate::{Annotation, Detection, ErrorKind, Pair, Span};

/// A detection as it was written.
pub(super) struct Claim {
    susp: RawSpan,
    src: RawSpan,
    label: FeatureName,
    confidence: Option<f64>,
    has_bad_confidence: bool,
    has_exact_names: bool,
}

impl Claim {
    /// `None` for a feature without a source passage.
    fn of(feature: &PanFeature, has_exact_names: bool) -> Option<Self> {
        let confidence = feature.confidence.as_ref().and_then(|text| text.parse().ok());
        let confidence = confidence.filter(|number: &f64| number.is_finite());
        let has_bad_confidence = feature.confidence.is_some() && confidence.is_none();
        let (susp, src, label) = (feature.susp, feature.src?, feature.label);
        Some(Self { susp, src, label, confidence, has_bad_confidence, has_exact_names })
    }

    /// The passages of a JSON line name no documents, since the line's id says which pair they are about.
    pub fn all_of_json(features: &[PanFeature]) -> Vec<Self> {
        features.iter().filter_map(|feature| Self::of(feature, true)).collect()
    }
}

#[derive(Default)]
pub(super) struct Claims {
    /// The pair that the file is named after, with or without detections, and every pair that it has detections for.
    pub by_pair: BTreeMap<Pair, Vec<Claim>>,
    /// Set where the file is not named after a pair, and so speaks for all pairs of this suspicious document.
    pub whole_document: Option<Arc<str>>,
    /// How many detections are for a suspicious document or an id that does not exist.
    pub unknown: usize,
    pub is_empty_file: bool,
    other_features: usize,
}

impl Claims {
    pub fn of_json(id: &str, features: &[PanFeature], directory: &Directory) -> Self {
        match directory.pair_of_id(id) {
            Some(pair) => Self { by_pair: [(pair, Claim::all_of_json(features))].into(), ..Self::default() },
            None => Self { unknown: features.len(), ..Self::default() },
        }
    }

    /// References count, as in the official scorer. The pair that the file is `named` after fills in absent ones.
    pub fn of_xml(
        name: &str,
        named: Option<Pair>,
        document: Option<&AnnotationFile>,
        directory: &Directory,
    ) -> Result<Self, ErrorKind> {
        let bad = ErrorKind::Invalid;
        let reference = document.and_then(|document| document.reference.as_deref());
        let susp = match reference {
            Some(reference) => directory.susp.find(reference),
            None => named.as_ref().map(|pair| &pair.susp).or(directory.susp_of_file(name)),
        };
        let mut claims = Self {
            by_pair: named.iter().map(|pair| (pair.clone(), Vec::new())).collect(),
            whole_document: susp.filter(|_| named.is_none()).cloned(),
            is_empty_file: document.is_none(),
            other_features: document.map_or(0, |document| document.unread_features),
            ..Self::default()
        };
        let Some(document) = document.filter(|document| !document.features.is_empty()) else { return Ok(claims) };
        if document.has(FeatureName::Detected) && document.has(FeatureName::Plagiarism) {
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
            let written = feature.source_reference.as_deref();
            let src = match (written, &named) {
                (Some(unknown), Some(_)) if directory.src.find(unknown).is_none() => {
                    return Err(bad(format!("refers to `{unknown}`, which is no source document of the corpus")));
                }
                (Some(written), _) => directory.src.spell(written),
                (None, Some(pair)) => pair.src.clone(),
                (None, None) => return Err(needs("`source_reference`")),
            };
            let claim = Claim::of(feature, reference == Some(susp) && written == Some(&src));
            let claim = claim.ok_or_else(|| needs("`source_offset` and `source_length`"))?;
            claims.by_pair.entry(Pair { susp: susp.clone(), src }).or_default().push(claim);
        }
        Ok(claims)
    }

    /// Counts what concerns the file as a whole.
    pub fn tally(&self, file: &str, repairs: &mut Repairs) {
        repairs.add(Repair::EmptyFile, usize::from(self.is_empty_file), file);
        repairs.add(Repair::OtherFeature, self.other_features, file);
    }
}

/// One pair's usable detections, each with the highest confidence that it was given.
#[derive(Clone, Default)]
pub(super) struct Mended(BTreeMap<Annotation, Option<f64>>);

impl Mended {
    /// Adds what the claims mark within texts of these `lengths`, suspicious and source.
    pub fn add(&mut self, claims: &[Claim], lengths: (u64, u64), file: &str, repairs: &mut Repairs) {
        for claim in claims {
            let mut count_if = |needed: bool, repair| repairs.add(repair, usize::from(needed), file);
            count_if(!claim.has_exact_names, Repair::MendedName);
            count_if(claim.label != FeatureName::Detected, Repair::MendedFeatureName);
            count_if(claim.has_bad_confidence, Repair::BadConfidence);
            match (clip(claim.susp, lengths.0), clip(claim.src, lengths.1)) {
                (Some(susp), Some(src)) => {
                    let is_whole = susp.length as i64 == claim.susp.length && src.length as i64 == claim.src.length;
                    let passage = Annotation { susp, src };
                    count_if(!is_whole, Repair::ClippedSpan);
                    count_if(self.0.contains_key(&passage), Repair::Duplicate);
                    let highest = self.0.entry(passage).or_default();
                    if claim.confidence > *highest {
                        *highest = claim.confidence;
                    }
                }
                _ if claim.susp.length <= 0 || claim.src.length <= 0 => count_if(true, Repair::EmptySpan),
                _ => count_if(true, Repair::OutsideText),
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has_same_passages(&self, other: &Self) -> bool {
        self.0.keys().eq(other.0.keys())
    }

    pub fn into_detections(self) -> Vec<Detection> {
        self.0.into_iter().map(|(passage, confidence)| Detection { passage, confidence }).collect()
    }
}

fn clip(span: RawSpan, chars: u64) -> Option<Span> {
    let inside = |position: i64| (position.max(0) as u64).min(chars);
    let (start, end) = (inside(span.offset), inside(span.offset.saturating_add(span.length)));
    (start < end).then(|| Span { offset: start, length: end - start })
}
