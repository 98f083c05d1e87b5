//! Shows the candidates and how they were judged.

use serde_json::json;

use super::{Candidate, Classifier, Origin, PreparedText, rounded};
use crate::{Detection, Passage, Stage};

pub(super) fn stage(
    susp: &PreparedText,
    src: &PreparedText,
    candidates: &[Candidate],
    classifier: &Classifier,
) -> Stage {
    let mut candidates: Vec<&Candidate> = candidates.iter().collect();
    candidates.sort_by_key(|candidate| candidate.alignment);
    let (mut data, mut lines) = (Vec::new(), Vec::new());
    for candidate in candidates {
        let confidence = rounded(classifier.confidence(candidate));
        let detection = Detection { alignment: candidate.alignment, confidence: Some(confidence) };
        let passage = Passage::new(&susp.text, &src.text, detection);
        let [this, source] = [passage.susp, passage.src].map(|span| format!("{}+{}", span.offset, span.length));
        let origin = match candidate.origin {
            Origin::Words => "shared words",
            Origin::Embeddings => "embeddings",
        };
        lines.push(format!("{this} from {source}: proposed by {origin}, confidence {confidence:.2}"));
        let mut entry = json!(passage);
        entry["origin"] = json!(candidate.origin);
        data.push(entry);
    }
    Stage { name: "candidates", data: data.into(), lines }
}
