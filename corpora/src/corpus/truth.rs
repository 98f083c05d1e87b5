//! Reads the truth files of a corpus.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::layout::{FolderLayout, Listed, is_truth_folder};
use crate::feature::FeatureName;
use crate::file_name;
use crate::names::Directory;
use crate::xml::{self, AnnotationFile};
use crate::{Case, Error, ErrorKind, Pair, Span};

/// What one truth file says.
pub(super) struct Truth {
    /// The pair that the file is named after.
    pub pair: Option<Pair>,
    pub susp: Arc<str>,
    /// As published, also where a span is empty or ends past its text: the official scores count them so.
    pub cases: Vec<(Pair, Case)>,
    pub altered: Vec<Span>,
    /// How many cases no text alignment can find, since they have no source, or no character on either side.
    pub unusable: usize,
}

/// Each truth file with its content. Folders of detections inside the corpus are passed over, with a note.
pub(super) fn read_all<'a>(
    layout: &'a FolderLayout,
    directory: &Directory,
    notes: &mut Vec<String>,
) -> Vec<(&'a Listed, Result<Truth, Error>)> {
    let parsed: Vec<_> = layout
        .xml_files
        .iter()
        .map(|listed| (listed, listed.file.read(|bytes| xml::parse(&bytes, layout.encoding))))
        .collect();
    let readable = parsed.iter().filter_map(|(listed, read)| Some((&*listed.name, read.as_ref().ok()?.as_ref()?)));
    let outputs = detection_folders(layout, &Vec::from_iter(readable));
    notes.extend(
        outputs.iter().map(|folder| format!("the XML in `./{folder}` is detections, and is not taken for truth")),
    );

    let truth_files = parsed.into_iter().filter(|(listed, _)| !outputs.contains(file_name::split(&listed.name).0));
    let interpreted = truth_files.filter_map(|(listed, read)| {
        let truth = read.and_then(|document| {
            let truth = interpret(&listed.name, document, directory);
            truth.map_err(|cause| ErrorKind::Invalid(cause).at(&listed.file.path))
        });
        Some((listed, truth.transpose()?))
    });
    interpreted.collect()
}

fn detection_folders<'a>(layout: &FolderLayout, files: &[(&'a str, &AnnotationFile)]) -> BTreeSet<&'a str> {
    let with =
        |label| files.iter().filter(move |(_, document)| document.has(label)).map(|(name, _)| file_name::split(name));
    let (with_cases, names_with_cases): (BTreeSet<&str>, BTreeSet<&str>) = with(FeatureName::Plagiarism).unzip();
    let mut outputs: BTreeSet<&str> = with(FeatureName::Detected).map(|(folder, _)| folder).collect();
    let is_for_truth = |folder: &str| {
        let has_pairs = layout.pairs_files.iter().any(|pairs| file_name::split(&pairs.name).0 == folder);
        folder.split('/').any(is_truth_folder) || (has_pairs && !folder.is_empty())
    };
    // The official scorer takes `detected-plagiarism` for truth too, and so do we where there is no other.
    outputs.retain(|folder| !with_cases.is_empty() || !is_for_truth(folder));
    // A detector that found nothing shows only by calling a pair clean that has cases.
    let denying =
        files.iter().map(|(name, _)| file_name::split(name)).filter(|(_, name)| names_with_cases.contains(name));
    let denying: BTreeSet<&str> = denying.map(|(folder, _)| folder).collect();
    outputs.extend(denying.into_iter().filter(|folder| !is_for_truth(folder)));
    &outputs - &with_cases
}

/// `None` for XML that is about something else.
fn interpret(name: &str, document: Option<AnnotationFile>, directory: &Directory) -> Result<Option<Truth>, String> {
    let document = document.ok_or("the truth file is empty")?;
    // Such a feature may be a case, or a fair quotation, and a guess either way would change the scores.
    if let Some(unknown) = &document.unknown_name {
        return Err(format!(
            "a feature named `{unknown}` marks a source passage; name it `plagiarism` if it is a case, or else remove it"
        ));
    }
    let pair = directory.pair_of_file(name);
    let by_name = || pair.as_ref().map(|pair| &pair.susp).or(directory.susp_of_file(name)).cloned();
    let susp = match document.reference.map(|susp| directory.susp.spell(&susp)).or_else(by_name) {
        Some(susp) => susp,
        None if document.features.is_empty() => return Ok(None),
        None => return Err("the root element has no `reference` to a suspicious document".to_owned()),
    };
    let mut cases = Vec::new();
    for feature in &document.features {
        let Some(case) = feature.to_case()?.filter(|case| !case.passage.is_empty()) else { continue };
        let src = feature.source_reference.as_ref().map(|src| directory.src.spell(src));
        let src = src.or_else(|| Some(pair.as_ref()?.src.clone())).ok_or("a case has no `source_reference`")?;
        cases.push((Pair { susp: susp.clone(), src }, case));
    }
    let altered = document.altered.iter().map(|span| span.of_truth()).collect::<Result<_, _>>()?;
    let unusable = document.features.len() - cases.len();
    Ok(Some(Truth { pair, susp, cases, altered, unusable }))
}
