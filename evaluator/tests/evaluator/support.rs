use plagbench_corpora::{Annotation, Detection, Digest, Entry, Pair, Selection, Span, Subset};
use plagbench_evaluator::{Evaluation, System};

/// Offset and length in the suspicious document, then in the source.
pub fn annotation([offset, length, src_offset, src_length]: [u64; 4]) -> Annotation {
    Annotation { susp: Span { offset, length }, src: Span { offset: src_offset, length: src_length } }
}

pub fn entry(susp: usize, src: usize, category: &str, cases: &[[u64; 4]]) -> Entry {
    Entry {
        pair: Pair { susp: format!("susp{susp}.txt").into(), src: format!("src{src}.txt").into() },
        categories: vec![category.to_owned()],
        cases: cases.iter().copied().map(|case| annotation(case).into()).collect(),
        altered: Vec::new(),
        susp_chars: 10_000,
        src_chars: 10_000 + src as u64,
    }
}

pub fn subset(entries: Vec<Entry>) -> Subset {
    Subset {
        unlisted: Default::default(),
        documents: None,
        notes: Vec::new(),
        selection: Selection::default(),
        digest: Digest { texts: "a".repeat(64), truth: Some("b".repeat(64)) },
        entries,
    }
}

pub fn evaluate(subset: &Subset, detections: &[Vec<Detection>]) -> Evaluation {
    System::new("system", subset, detections.to_vec()).evaluate(subset).unwrap()
}

/// The truth for the entries that `finds` picks by place, and nothing for the others.
pub fn finding(subset: &Subset, finds: impl Fn(usize) -> bool) -> Vec<Vec<Detection>> {
    let found = |(place, entry): (usize, &Entry)| {
        if finds(place) { entry.cases.iter().map(|case| case.passage.into()).collect() } else { Vec::new() }
    };
    subset.entries.iter().enumerate().map(found).collect()
}
