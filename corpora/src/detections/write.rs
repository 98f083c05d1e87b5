//! Writes PAN's detection XML.

use quick_xml::escape::escape;

use crate::{Annotation, Detection, Pair};

/// The content of the file [`Pair::xml_name`].
pub fn to_xml(pair: &Pair, detections: &[Detection]) -> String {
    let (susp_name, src_name) = (escape(&*pair.susp), escape(&*pair.src));
    let feature = |Detection { passage: Annotation { susp, src }, confidence }: &Detection| {
        let confidence = confidence.map(|confidence| format!(" confidence=\"{confidence}\"")).unwrap_or_default();
        format!(
            "  <feature name=\"detected-plagiarism\" this_offset=\"{}\" this_length=\"{}\" \
             source_reference=\"{src_name}\" source_offset=\"{}\" source_length=\"{}\"{confidence}/>\n",
            susp.offset, susp.length, src.offset, src.length
        )
    };
    let features: String = detections.iter().map(feature).collect();
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<document reference=\"{susp_name}\">\n{features}</document>\n")
}
