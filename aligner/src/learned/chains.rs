//! Explains the suspicious text by the source: it finds the chains of shared words that are less likely than chance.
//!
//! A shared word earns its surprise, less the cost of the step to it from the chain's last word. Starting a chain costs
//! about as much as naming a place in the source. Dynamic programming finds the chains with the highest total that do
//! not overlap in the suspicious text, as in Jing and McKeown's decomposition of summaries (1999). A source word may be
//! in any number of chains, so a passage that is quoted twice is found twice.

use std::sync::LazyLock;

use super::near_copies;
use super::pair::WeightedPair;
use super::terms::NO_TERM;

/// A chain can start at the shortest term that has at most this many places in the source. That keeps the time linear.
const MOST_PLACES: usize = 6;
/// A single word starts a chain only if it is this surprising.
const LEAST_SEED_SURPRISE: f32 = 5.5;
/// Starting a chain costs the logarithm of the number of pairs of words, less this, within these bounds in nats. That is
/// cheaper than chance would demand, since a weak chain can still be part of a passage.
const START_DISCOUNT: f32 = 4.2;
const START_COSTS: [f32; 2] = [7.0, 10.0];
/// A step skips at most this many suspicious words, and moves about twice as far in the source.
const REACH: usize = 16;
/// The costs of a step in nats: to the next word of both texts, to any other word, for each suspicious word that is
/// skipped, for the logarithm of the drift from the diagonal, for going back, and for entering another paragraph.
const NEXT_COST: f32 = 0.4;
const JUMP_COST: f32 = 2.4;
const SKIP_COST: f32 = 0.28;
const DRIFT_COST: f32 = 1.3;
const BACK_COST: f32 = 0.7;
const PARAGRAPH_COST: f32 = 5.0;
/// Two words that are only spelt alike earn at most this much.
const SIMILAR_SURPRISE: f32 = 5.0;
/// This many of a word's best links are continued, which bounds the work in repetitive text.
const BEAM: usize = 12;

/// A suspicious word and the source word that it is taken from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Link {
    pub susp: u32,
    pub src: u32,
    /// The length of the run of equal stems that ends here, which is 0 if the two words are only alike.
    pub run: u16,
    /// Whether the words lie in a near-copy.
    pub is_copied: bool,
    /// What the word earns, less the cost of the step to it.
    pub gain: f32,
}

/// A possible link, as the end of the best explanation of the text up to it.
struct ChainState {
    link: Link,
    total: f64,
    /// The state before it in that explanation.
    previous: u32,
    starts_chain: bool,
    /// The last earlier state whose source word lies in the same block of [`REACH`] words.
    neighbour: u32,
}

/// The chains, in the order of the suspicious text.
pub(super) fn chains(pair: &WeightedPair) -> Vec<Vec<Link>> {
    let copies = near_copies::find(&pair.susp.words, &pair.src.words);
    let mut search = ChainSearch::new(pair);
    let mut places = Vec::new();
    for (word, copy) in copies.into_iter().enumerate() {
        places.clear();
        search.propose(word, &mut places);
        places.extend(copy);
        search.advance(word, &mut places, copy);
    }
    let (mut chains, mut chain, mut at) = (Vec::new(), Vec::new(), search.best);
    while at != 0 {
        let state = &search.states[at as usize];
        chain.push(state.link);
        if state.starts_chain {
            chain.reverse();
            chains.push(std::mem::take(&mut chain));
        }
        at = state.previous;
    }
    chains.reverse();
    let mut taken = 0;
    for chain in &mut chains {
        tidy_ends(pair, chain, taken);
        taken = chain[chain.len() - 1].susp + 1;
    }
    chains
}

/// Makes a chain that starts or ends as a copy do so at the right word. Words before `taken` are in an earlier chain.
fn tidy_ends(WeightedPair { susp, src, .. }: &WeightedPair, chain: &mut Vec<Link>, taken: u32) {
    const COPY: usize = 6;
    let starts_sentence = |word: u32| susp.sentences.has_border(word as usize);
    // Sentences often start alike, so the first word of the next one is no part of the copy.
    chain.pop_if(|last| usize::from(last.run) > COPY && starts_sentence(last.susp) && !starts_sentence(last.susp + 1));
    // A common first word earns less than it takes from the surprise of the second, and so was left out.
    let first = chain[0];
    let starts_as_copy = first.is_copied || chain.get(COPY - 1).is_some_and(|link| usize::from(link.run) == COPY);
    if starts_as_copy && first.susp > taken && first.src > 0 && !starts_sentence(first.susp) {
        let before = Link { susp: first.susp - 1, src: first.src - 1, run: 1, ..first };
        if susp.terms[before.susp as usize].stem == src.terms[before.src as usize].stem {
            let run = chain.iter_mut().zip(1..=u16::MAX - 1).take_while(|(link, length)| link.run == *length);
            run.for_each(|(link, _)| link.run += 1);
            chain.insert(0, before);
            chain[1].gain = 0.0;
        }
    }
}

pub(super) fn start_cost(pair: &WeightedPair) -> f32 {
    (pair.search_space - START_DISCOUNT).clamp(START_COSTS[0], START_COSTS[1])
}

struct ChainSearch<'a> {
    pair: &'a WeightedPair<'a>,
    start_cost: f32,
    /// The first state stands for no link at all.
    states: Vec<ChainState>,
    /// The latest state in each block of the source.
    latest: Vec<u32>,
    /// The first state of the last word.
    row_start: usize,
    /// The state with the highest total, and the one that is best placed to go on.
    best: u32,
    leader: u32,
}

impl<'a> ChainSearch<'a> {
    fn new(pair: &'a WeightedPair) -> Self {
        let link = Link { susp: 0, src: 0, run: 0, is_copied: false, gain: 0.0 };
        Self {
            pair,
            start_cost: start_cost(pair),
            states: vec![ChainState { link, total: 0.0, previous: 0, starts_chain: true, neighbour: 0 }],
            latest: vec![0; pair.src.len() / REACH + 1],
            row_start: 1,
            best: 0,
            leader: 0,
        }
    }

    /// Lists the source words that `word` may be taken from: where a rare term starts, and where a chain goes on.
    #[inline]
    fn propose(&self, word: usize, places: &mut Vec<u32>) {
        let WeightedPair { susp, src, .. } = self.pair;
        let stem = susp.terms[word].stem;
        let expected = self.expected_place(word);
        if !self.pair.is_in_source(stem) {
            let is_similar = |&place: &usize| are_similar(susp.index.letter_bits[word], src.index.letter_bits[place]);
            let near = expected.map_or(0..0, |place| place.saturating_sub(4)..src.len().min(place + 5));
            return places.extend(near.filter(is_similar).map(|place| place as u32));
        }
        let all = src.index.places(stem);
        if all.len() <= MOST_PLACES && self.pair.word_surprise(all[0] as usize) >= LEAST_SEED_SURPRISE {
            return places.extend(all);
        }
        let mut seeds = src.index.places(susp.terms[word].bigram);
        if seeds.len() > MOST_PLACES {
            let third = susp.terms.get(word + 2).map_or(NO_TERM, |third| third.stem);
            seeds = src.index.places(src.index.longer_number(susp.terms[word].bigram, third));
        }
        places.extend(seeds.iter().take(MOST_PLACES));
        let following = self.states[self.row_start..].iter().map(|state| state.link.src + 1);
        places.extend(following.filter(|&next| src.terms.get(next as usize).is_some_and(|next| next.stem == stem)));
        if let Some(expected) = expected {
            let next = all.partition_point(|&place| (place as usize) < expected);
            let nearest = all[next.saturating_sub(1)..].iter().take(2);
            places.extend(nearest.filter(|&&place| expected.abs_diff(place as usize) < REACH));
        }
    }

    /// The source word on the leader's diagonal, unless the leader has fallen too far behind.
    #[inline]
    fn expected_place(&self, word: usize) -> Option<usize> {
        let Link { susp, src, .. } = self.states[self.leader as usize].link;
        let is_alive = self.prospect(self.leader, word) > self.states[self.best as usize].total - 4.0;
        (self.leader != 0 && is_alive).then(|| src as usize + (word - susp as usize))
    }

    /// What is left of a state's total when `word` is reached.
    #[inline]
    fn prospect(&self, state: u32, word: usize) -> f64 {
        let ChainState { link, total, .. } = &self.states[state as usize];
        total - f64::from(SKIP_COST * (word - link.susp as usize) as f32)
    }

    /// Adds a state for each place. `copy` is the place that a near-copy gives the word.
    #[inline]
    fn advance(&mut self, word: usize, places: &mut Vec<u32>, copy: Option<u32>) {
        self.row_start = self.states.len();
        if places.is_empty() {
            return;
        }
        places.sort_unstable();
        places.dedup();
        for &place in &*places {
            let state = self.best_way_to(word, place, copy == Some(place));
            self.states.push(state);
        }
        if places.len() > BEAM {
            self.states[self.row_start..].sort_by(|a, b| b.total.total_cmp(&a.total));
            self.states.truncate(self.row_start + BEAM);
        }
        for at in self.row_start..self.states.len() {
            let state = &mut self.states[at];
            state.neighbour = std::mem::replace(&mut self.latest[state.link.src as usize / REACH], at as u32);
            let total = state.total;
            // Where the source holds a passage twice, the later place wins the tie.
            if total >= self.states[self.best as usize].total {
                self.best = at as u32;
            }
            if self.leader == 0 || total >= self.prospect(self.leader, word) {
                self.leader = at as u32;
            }
        }
    }

    fn best_way_to(&self, word: usize, place: u32, is_copied: bool) -> ChainState {
        let WeightedPair { susp, src, .. } = self.pair;
        let is_equal = susp.terms[word].stem == src.terms[place as usize].stem;
        let surprise = match self.pair.word_surprise(place as usize) {
            surprise if is_equal => surprise - self.pair.repetition_discount(place as usize),
            // The word may be several whose spaces were lost, so it earns by its letters.
            _ if is_copied => susp.letter_count(&(word..word + 1)) as f32,
            surprise => surprise.min(SIMILAR_SURPRISE),
        };
        let link = Link { susp: word as u32, src: place, run: is_equal.into(), is_copied, gain: surprise };
        let total = self.states[self.best as usize].total + f64::from(surprise - self.start_cost);
        let mut best = ChainState { link, total, previous: self.best, starts_chain: true, neighbour: 0 };
        let block = place as usize / REACH;
        for &latest in &self.latest[block.saturating_sub(2)..self.latest.len().min(block + 2)] {
            let mut at = latest;
            while at != 0 && word - self.states[at as usize].link.susp as usize <= REACH {
                let state = &self.states[at as usize];
                // No step earns more than the most surprising word, so most states need not be tried.
                if self.prospect(at, word - 1) + f64::from(surprise + 1.0) > best.total {
                    let link = self.step(state.link, link);
                    let total = state.total + f64::from(link.gain);
                    if total > best.total {
                        best = ChainState { link, total, previous: at, starts_chain: false, neighbour: 0 };
                    }
                }
                at = state.neighbour;
            }
        }
        best
    }

    /// The link `to`, whose gain is its surprise, as it is when it follows `from`.
    #[inline]
    fn step(&self, from: Link, to: Link) -> Link {
        static DRIFT_COSTS: LazyLock<[f32; 5 * REACH]> =
            LazyLock::new(|| std::array::from_fn(|drift| DRIFT_COST * libm::logf(1.0 + drift as f32)));
        let (susp_step, src_step) = ((to.susp - from.susp) as i32, to.src as i32 - from.src as i32);
        if (susp_step, src_step) == (1, 1) && from.run > 0 && to.run > 0 {
            // Two short texts cannot show which words go together, so a run is never quite as surprising as it seems.
            let surprise = 0.8 * self.pair.surprise(to.src as usize, None, from.run.into());
            return Link { run: from.run.saturating_add(1), gain: surprise.max(1.0) - NEXT_COST, ..to };
        }
        let is_next = (susp_step, src_step) == (1, 1);
        // In a near-copy, lost and added spaces make the two texts count their words differently.
        let is_respaced = from.is_copied && to.is_copied && from.run.min(to.run) == 0;
        let cost = if is_next || (is_respaced && susp_step <= 2 && (0..8).contains(&src_step)) {
            NEXT_COST
        } else {
            let WeightedPair { susp, src, .. } = self.pair;
            let is_new_paragraph = susp.paragraph_of(from.susp as usize) != susp.paragraph_of(to.susp as usize)
                && src.paragraph_of(from.src as usize) != src.paragraph_of(to.src as usize);
            JUMP_COST
                + SKIP_COST * (susp_step - 1) as f32
                + DRIFT_COSTS[src_step.abs_diff(susp_step) as usize]
                + BACK_COST * f32::from(src_step < 0)
                + PARAGRAPH_COST * f32::from(is_new_paragraph)
                + to.gain * f32::from(src_step == 0)
        };
        Link { gain: to.gain - cost, ..to }
    }
}

/// Whether two words have half of their letter trigrams in common, and at least two.
#[inline]
fn are_similar(one: u64, other: u64) -> bool {
    let common = one & other;
    common & common.wrapping_sub(1) != 0 && 4 * common.count_ones() >= one.count_ones() + other.count_ones()
}
