//! Reads the truth files of a corpus.

use std::collections::BTreeSet;

use super::layout::{Layout, Listed, is_truth_folder};
use crate::names::Directory;
use crate::xml::{self, Document, Label, RawSpan};
use crate::{Annotation, Error, ErrorKind, MAX_TEXT_BYTES, Pair, Span, tree};

/// What one truth file says.
pub(super) struct Truth {
    /// The pair that the file is named after.
    pub pair: Option<Pair>,
    pub susp: String,
    /// As published, also where a span is empty or ends past its text: the official scores count them so.
    pub cases: Vec<(Pair, Annotation)>,
    /// Cases that no text alignment can find: they have no source, or no character on either side.
    pub unusable: usize,
}

/// Each truth file with its content. Folders of detections inside the corpus are passed over, with a note.
pub(super) fn read_all<'a>(layout: &'a Layout, notes: &mut Vec<String>) -> Vec<(&'a Listed, Result<Truth, Error>)> {
    let parsed: Vec<_> = layout.xml_files.iter().map(|listed| (listed, listed.file.read(xml::parse))).collect();
    let folders_with = |label| -> BTreeSet<&str> {
        let holders = parsed.iter().filter(|(_, read)| matches!(read, Ok(Some(document)) if document.has(label)));
        holders.map(|(listed, _)| tree::split(&listed.name).0).collect()
    };
    let with_cases = folders_with(Label::Plagiarism);
    let mut outputs = &folders_with(Label::Detected) - &with_cases;
    // The official scorer takes `detected-plagiarism` for truth too, and so do we where there is no other.
    if with_cases.is_empty() {
        let has_pairs = |folder: &str| layout.pairs_files.iter().any(|pairs| tree::split(&pairs.name).0 == folder);
        outputs.retain(|&folder| !folder.split('/').any(is_truth_folder) && (folder.is_empty() || !has_pairs(folder)));
    }
    notes.extend(
        outputs.iter().map(|folder| format!("the XML in `./{folder}` is detections, and is not taken for truth")),
    );

    let truth_files = parsed.into_iter().filter(|(listed, _)| !outputs.contains(tree::split(&listed.name).0));
    let interpreted = truth_files.filter_map(|(listed, read)| {
        let truth = read.and_then(|document| {
            let truth = interpret(&listed.name, document, &layout.directory);
            truth.map_err(|cause| ErrorKind::BadAnnotation(cause).at(&listed.file.path))
        });
        Some((listed, truth.transpose()?))
    });
    interpreted.collect()
}

/// `None` for XML that is about something else.
fn interpret(name: &str, document: Option<Document>, directory: &Directory) -> Result<Option<Truth>, String> {
    let document = document.ok_or("the truth file is empty")?;
    let pair = directory.pair_of_file(name);
    let by_name = || pair.as_ref().map(|pair| &*pair.susp).or(directory.susp_of_file(name)).map(str::to_owned);
    let susp = match document.reference.map(|susp| directory.susp.spell(&susp)).or_else(by_name) {
        Some(susp) => susp,
        None if document.features.is_empty() => return Ok(None),
        None => return Err("the root element has no `reference` to a suspicious document".to_owned()),
    };
    let mut cases = Vec::new();
    for feature in &document.features {
        let Some(src_span) = feature.src else { continue };
        let src = feature.source_reference.as_ref().map(|src| directory.src.spell(src));
        let src = src.or_else(|| Some(pair.as_ref()?.src.clone())).ok_or("a case has no `source_reference`")?;
        let case = Annotation { susp: span(feature.susp)?, src: span(src_span)? };
        if case.susp.length + case.src.length > 0 {
            cases.push((Pair { susp: susp.clone(), src }, case));
        }
    }
    Ok(Some(Truth { pair, susp, unusable: document.features.len() - cases.len(), cases }))
}

fn span(RawSpan { offset, length }: RawSpan) -> Result<Span, String> {
    if [offset, length].iter().all(|number| (0..=MAX_TEXT_BYTES as i64).contains(number)) {
        Ok(Span { offset: offset as u64, length: length as u64 })
    } else {
        Err(format!("a case has offset {offset} and length {length}, which no text can have"))
    }
}
