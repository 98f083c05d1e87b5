//! Word overlap between segments: the cosine of their stems and bigrams, weighted by rarity within the pair.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// A bigram's weight, as a share of that of a stem which is as rare.
const BIGRAM_WEIGHT: f32 = 0.6;

/// This many segments are added to the count, so that the terms of very short texts still weigh something.
const UNSEEN_SEGMENTS: usize = 20;

/// A segment's terms with their weights, as a vector of length 1.
type Terms = Vec<(usize, f32)>;

pub(super) struct Overlap {
    susp: Vec<Terms>,
    /// For each term, the source segments that hold it, in order, with its weight in each.
    postings: Vec<Vec<(usize, f32)>>,
    /// The overlap of the two whole texts. It is near 0 if their languages differ.
    pub of_texts: f32,
}

impl Overlap {
    /// Each text is given as its segments' stems.
    pub fn new(susp: &[Vec<u64>], src: &[Vec<u64>]) -> Self {
        let mut numbers = FxHashMap::default();
        let (mut frequencies, mut kind_weights) = (Vec::<usize>::new(), Vec::new());
        let mut number = |stems: &Vec<u64>| {
            let singles = stems.iter().map(|&stem| (stem, None));
            let keys = singles.chain(stems.windows(2).map(|pair| (pair[0], Some(pair[1]))));
            let mut terms: Vec<usize> = keys
                .map(|key| {
                    *numbers.entry(key).or_insert_with(|| {
                        kind_weights.push(if key.1.is_some() { BIGRAM_WEIGHT } else { 1.0 });
                        kind_weights.len() - 1
                    })
                })
                .collect();
            terms.sort_unstable();
            terms.dedup();
            frequencies.resize(kind_weights.len(), 0);
            terms.iter().for_each(|&term| frequencies[term] += 1);
            terms
        };
        let numbered = [susp, src].map(|text| text.iter().map(&mut number).collect::<Vec<_>>());
        let segments = (susp.len() + src.len() + UNSEEN_SEGMENTS) as f32;
        let weight = |term: usize| kind_weights[term] * libm::logf(segments / frequencies[term] as f32);
        let vector = |terms: Vec<usize>| -> Terms {
            let length = terms.iter().map(|&term| weight(term) * weight(term)).sum::<f32>().sqrt();
            terms.into_iter().map(|term| (term, weight(term) / length)).collect()
        };
        let [susp, src] = numbered.map(|text| text.into_iter().map(vector).collect::<Vec<_>>());
        let mut postings = vec![Vec::new(); frequencies.len()];
        for (segment, terms) in src.iter().enumerate() {
            terms.iter().for_each(|&(term, weight)| postings[term].push((segment, weight)));
        }
        Self { of_texts: of_texts([&susp, &src], postings.len()), susp, postings }
    }

    /// The overlap of a suspicious segment with each of some source segments.
    pub fn row(&self, segment: usize, sources: &Range<usize>) -> Vec<f32> {
        let mut row = vec![0.0; sources.len()];
        for &(term, weight) in &self.susp[segment] {
            let postings = &self.postings[term];
            let postings = &postings[postings.partition_point(|&(source, _)| source < sources.start)..];
            for (source, other) in postings.iter().take_while(|&&(source, _)| source < sources.end) {
                row[source - sources.start] += weight * other;
            }
        }
        row
    }
}

fn of_texts(texts: [&[Terms]; 2], term_count: usize) -> f32 {
    let [susp, src] = texts.map(|text| {
        let mut total = vec![0.0; term_count];
        text.iter().flatten().for_each(|&(term, weight)| total[term] += weight);
        total
    });
    super::cosine(&susp, &src)
}
