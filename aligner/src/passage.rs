//! What a method reports, in the code points that PAN counts.

use serde::ser::SerializeMap;

use crate::{CharSpan, DetectedAlignment, Text};

/// A passage of the suspicious text and the passage of the source that it reuses.
///
/// It is serialised under the names of PAN's XML, such as `this_offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Passage {
    pub susp: CharSpan,
    pub src: CharSpan,
    /// How sure the method is, from 0 to 1, if it can tell.
    pub confidence: Option<f64>,
}

impl Passage {
    /// Converts a detection, or a bare alignment, from bytes to code points.
    pub(crate) fn new(susp: &Text, src: &Text, detection: impl Into<DetectedAlignment>) -> Self {
        let DetectedAlignment { alignment, confidence } = detection.into();
        Self { susp: susp.char_span(alignment.susp), src: src.char_span(alignment.src), confidence }
    }
}

impl serde::Serialize for Passage {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("this_offset", &self.susp.offset)?;
        map.serialize_entry("this_length", &self.susp.length)?;
        map.serialize_entry("source_offset", &self.src.offset)?;
        map.serialize_entry("source_length", &self.src.length)?;
        if let Some(confidence) = &self.confidence {
            map.serialize_entry("confidence", confidence)?;
        }
        map.end()
    }
}

/// Turns a method's output into sorted, distinct, non-empty passages. Of equal ones, the most confident is kept.
pub(crate) fn to_passages(
    susp: &Text,
    src: &Text,
    found: impl IntoIterator<Item = impl Into<DetectedAlignment>>,
) -> Vec<Passage> {
    let mut found: Vec<DetectedAlignment> = found.into_iter().map(Into::into).collect();
    found.retain(|DetectedAlignment { alignment, .. }| !alignment.susp.is_empty() && !alignment.src.is_empty());
    let confidence = |detection: &DetectedAlignment| detection.confidence.unwrap_or(0.0);
    found.sort_by(|a, b| a.alignment.cmp(&b.alignment).then(confidence(b).total_cmp(&confidence(a))));
    found.dedup_by_key(|detection| detection.alignment);
    found.into_iter().map(|detection| Passage::new(susp, src, detection)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Alignment, ByteSpan};

    #[test]
    fn passages_count_code_points_and_come_sorted_without_repeats_or_empty_sides() {
        let detection = |[a, b, c, d]: [usize; 4], confidence| DetectedAlignment {
            alignment: Alignment { susp: ByteSpan::new(a, b), src: ByteSpan::new(c, d) },
            confidence,
        };
        let found = [
            detection([6, 8, 0, 2], Some(0.5)),
            detection([2, 6, 2, 3], None),
            detection([6, 8, 0, 2], Some(0.75)),
            detection([0, 2, 3, 3], None),
        ];
        assert_eq!(
            serde_json::json!(to_passages(&Text::new("é𝒜ab"), &Text::new("жz"), found)),
            serde_json::json!([
                {"this_offset": 1, "this_length": 1, "source_offset": 1, "source_length": 1},
                {"this_offset": 2, "this_length": 2, "source_offset": 0, "source_length": 1, "confidence": 0.75},
            ])
        );
    }
}
