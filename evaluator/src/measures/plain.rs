//! Scores for passages that come without a corpus.

use plagbench_corpora::{Annotation, Detection, Entry, Pair, Span};

use super::span_set::intersection;
use super::{Matching, Scores};

/// The cases and the detections of one pair.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlainPair {
    /// The micro measures count a character once for its document, so pairs that share one should name it alike.
    pub pair: Pair,
    /// The lengths of the suspicious text and of the source, in code points, if they are known.
    pub chars: Option<[u64; 2]>,
    pub cases: Vec<Annotation>,
    pub detections: Vec<Annotation>,
}

/// Every measure over `pairs`. The normalized ones need the lengths of all texts, and are otherwise absent.
///
/// As when detections are read from files, they are clipped to their texts, and left out if a side is empty.
///
/// ```
/// use plagbench_corpora::{Annotation, Pair};
/// use plagbench_evaluator::{PlainPair, score};
///
/// let scores = score([PlainPair {
///     pair: Pair { susp: "essay".into(), src: "article".into() },
///     chars: None,
///     cases: vec![Annotation::new(0, 100, 40, 100)],
///     detections: vec![Annotation::new(0, 50, 40, 50)],
/// }]);
/// assert_eq!((scores.r#macro.precision, scores.r#macro.recall), (1.0, 0.5));
/// assert_eq!(scores.normalized, None);
/// ```
pub fn score(pairs: impl IntoIterator<Item = PlainPair>) -> Scores {
    let (mut entries, mut found, mut knows_lengths) = (Vec::new(), Vec::new(), true);
    for PlainPair { pair, chars, cases, detections } in pairs {
        knows_lengths &= chars.is_some();
        let [susp_chars, src_chars] = chars.unwrap_or([u64::MAX; 2]);
        let clip = |span, length| Some(intersection(span, Span { offset: 0, length })).filter(|span| span.length > 0);
        let usable = |passage: Annotation| {
            Some(Detection::from(Annotation {
                susp: clip(passage.susp, susp_chars)?,
                src: clip(passage.src, src_chars)?,
            }))
        };
        found.push(Vec::from_iter(detections.into_iter().filter_map(usable)));
        let cases = cases.into_iter().map(Into::into).collect();
        entries.push(Entry { pair, categories: Vec::new(), cases, altered: Vec::new(), susp_chars, src_chars });
    }
    let pairs = Vec::from_iter(entries.iter().zip(&found).map(|(entry, found)| Matching::new(entry, found)));
    let scores = Scores::of(&Vec::from_iter(&pairs));
    Scores { normalized: scores.normalized.filter(|_| knows_lengths), ..scores }
}
