//! The Gibbs sweep over a batch: one body, compiled once per instruction set.

use std::cell::Cell;

use super::batch::{Batch, TopicState};
use super::lanes::{Floats, Ints, LANES, Lanes};

/// The sweep, compiled for an instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct Kernel {
    pub(super) sweep: fn(&mut Batch),
}

/// The default number of topics, for which the sweep is unrolled so that their state can stay in registers.
const UNROLLED_TOPICS: usize = 10;

/// Draws a new topic for every token, in order, in every lane.
#[inline(always)]
pub(super) fn sweep(v: impl Lanes, batch: &mut Batch) {
    let mut topics = std::mem::take(&mut batch.topics);
    match <[TopicState; UNROLLED_TOPICS]>::try_from(&topics[..]) {
        Ok(mut unrolled) => sweep_with(v, batch, &mut unrolled),
        Err(_) => sweep_with(v, batch, &mut topics),
    }
    batch.topics = topics;
}

/// No branch depends on a lane, so each count is changed by adding a mask. One pass over the topics both puts a token
/// back and takes the next one out.
#[inline(always)]
fn sweep_with(v: impl Lanes, batch: &mut Batch, topics: &mut [TopicState]) {
    let [alpha, beta, beta_sum] = [batch.alpha, batch.beta, batch.beta_sum].map(|prior| Floats([prior; LANES]));
    let by_word = Cell::from_mut(&mut batch.by_word[..]).as_slice_of_cells();
    let count = topics.len();
    let mut random = batch.random;
    for (range, by_topic) in batch.documents.ranges.iter().zip(batch.by_document.chunks_exact_mut(count)) {
        if range.is_empty() {
            continue;
        }
        // The other documents' counts stand still while this one is visited, which spares updating the totals.
        for k in 0..count {
            topics[k].in_document = by_topic[k];
            batch.totals[k] = v.sub(batch.totals[k], by_topic[k]);
            topics[k].elsewhere = v.float_add(v.to_floats(batch.totals[k]), beta_sum);
        }
        let mut no_token = Ints::default();
        let mut previous = (Draw::default(), &by_word[..count], &mut no_token);
        for (&word, assigned) in batch.documents.tokens[range.clone()].iter().zip(&mut batch.assigned[range.clone()]) {
            let (mut draw, previous_row, previous_assigned) = previous;
            let previous_row = &previous_row[..count];
            let row = &by_word[word as usize * count..][..count];
            let (old, mut sum) = (*assigned, Floats::default());
            for k in 0..count {
                let topic = &mut topics[k];
                let leaves = v.equal(old, topic.number);
                let enters = draw.enters(v, topic, &previous_row[k]);
                let in_document = v.add(v.add(topic.in_document, leaves), enters);
                topic.in_document = in_document;
                let of_word = v.add(row[k].get(), leaves);
                row[k].set(of_word);

                let (in_document, of_word) = (v.to_floats(in_document), v.to_floats(of_word));
                let numerator = v.float_mul(v.float_add(in_document, alpha), v.float_add(of_word, beta));
                sum = v.float_add(sum, v.float_div(numerator, v.float_add(in_document, topic.elsewhere)));
                topic.cumulative = sum;
            }
            *previous_assigned = draw.topic;
            previous = (Draw::at(v.float_mul(uniform(v, &mut random), sum)), row, assigned);
        }
        let (mut draw, row, assigned) = previous;
        for k in 0..count {
            by_topic[k] = v.add(topics[k].in_document, draw.enters(v, &topics[k], &row[k]));
            batch.totals[k] = v.add(batch.totals[k], by_topic[k]);
        }
        *assigned = draw.topic;
    }
    batch.random = random;
}

/// The search for the first topic whose cumulative weight reaches a threshold. The default enters no topic.
#[derive(Default)]
struct Draw {
    threshold: Floats,
    /// A mask of the lanes that have not found their topic yet.
    searching: Ints,
    /// How many topics were passed over.
    topic: Ints,
}

impl Draw {
    #[inline(always)]
    fn at(threshold: Floats) -> Self {
        Self { threshold, searching: Ints([-1; LANES]), topic: Ints::default() }
    }

    /// Takes the topics in order. Gives 1 in the lanes that draw this one, and adds it to the word's count.
    #[inline(always)]
    fn enters(&mut self, v: impl Lanes, topic: &TopicState, of_word: &Cell<Ints>) -> Ints {
        let passes = v.float_greater(self.threshold, topic.cumulative);
        let enters = v.sub(passes, self.searching);
        self.searching = passes;
        self.topic = v.sub(self.topic, passes);
        of_word.set(v.add(of_word.get(), enters));
        enters
    }
}

/// The top 24 bits of xoshiro128+ (Blackman and Vigna), as a number from 0 up to but not including 1.
#[inline(always)]
fn uniform(v: impl Lanes, state: &mut [Ints; 4]) -> Floats {
    let [a, b, c, d] = *state;
    let output = v.shift_right::<8>(v.add(a, d));
    let (c, d) = (v.xor(c, a), v.xor(d, b));
    let rotated = v.xor(v.shift_left::<11>(d), v.shift_right::<21>(d));
    *state = [v.xor(a, d), v.xor(b, c), v.xor(c, v.shift_left::<9>(b)), rotated];
    v.float_mul(v.to_floats(output), Floats([1.0 / (1 << 24) as f32; LANES]))
}
