//! For each suspicious sentence and paragraph, the place in the source that its rare terms vote for.

use super::index::Index;
use super::pair::{Pair, PerKind};
use super::ranges::{share, widen};

/// A term with more places in the source than this casts no vote. The limit keeps the time linear.
const MOST_PLACES: usize = 32;
/// A term of less weight than this casts no vote either.
const LEAST_WEIGHT: f32 = 0.2;
/// What a vote of each kind of term counts. A content bigram counts less because it often is a bigram too.
const VOTE_WEIGHTS: PerKind = [1.0, 1.0, 0.5];
const SHORTLIST: usize = 5;

/// The source sentence that one suspicious sentence points to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BestSource {
    pub sentence: usize,
    /// The weight of the terms that point there, each shared among its places.
    pub votes: f32,
    /// The same for the best sentence that is not near it.
    pub rival_votes: f32,
    /// The votes that the two suspicious sentences before this one, and the two after it, give to its surroundings.
    pub support: [f32; 2],
    /// The votes as a share of the most that any suspicious sentence gives to it.
    pub mutual: f32,
}

/// Sentences or paragraphs of the source and their votes, the best first. Unused entries have no votes.
pub(super) type Shortlist = [(usize, f32); SHORTLIST];

/// The best source of each suspicious sentence, and the shortlist of each suspicious paragraph.
pub(super) fn best_sources(pair: &Pair, index: &Index) -> (Vec<BestSource>, Vec<Shortlist>) {
    let Pair { susp, src, .. } = pair;
    let (mut votes, mut paragraph_votes) = (Votes::new(src.sentences.len()), Votes::new(src.paragraphs.len()));
    let mut maxima = vec![0.0f32; src.sentences.len()];
    // A long paragraph gets many votes by chance.
    let scale = |paragraph| 1.0 / (src.weight(src.paragraph_words(paragraph)) + 5.0).sqrt();
    let scales: Vec<f32> = (0..src.paragraphs.len()).map(scale).collect();
    let (mut shortlists, mut paragraph_shortlists) = (Vec::with_capacity(susp.sentences.len()), Vec::new());
    for paragraph in 0..susp.paragraphs.len() {
        for sentence in susp.paragraphs.get(paragraph) {
            for word in &susp.terms[susp.sentences.get(sentence)] {
                for ((number, weight), vote) in word.numbers.into_iter().zip(word.weights).zip(VOTE_WEIGHTS) {
                    if weight >= LEAST_WEIGHT {
                        votes.cast(pair, index.places(number), weight * vote);
                    }
                }
            }
            shortlists.push(votes.count(|src_sentence, votes| {
                maxima[src_sentence] = maxima[src_sentence].max(votes);
                paragraph_votes.add(src.paragraphs.of(src_sentence), votes);
                votes
            }));
        }
        paragraph_shortlists.push(paragraph_votes.count(|src_paragraph, votes| votes * scales[src_paragraph]));
    }
    ((0..shortlists.len()).map(|sentence| choose(&shortlists, sentence, &maxima)).collect(), paragraph_shortlists)
}

/// The neighbours' support can at most double a candidate's votes, so it settles close races only.
fn choose(shortlists: &[Shortlist], sentence: usize, maxima: &[f32]) -> BestSource {
    let neighbours = widen(sentence..sentence + 1, 2, shortlists.len());
    let describe = |&(src_sentence, votes): &(usize, f32)| {
        let support = |neighbour: usize| {
            most_votes(&shortlists[neighbour], |other| other.abs_diff(src_sentence) <= 1 + neighbour.abs_diff(sentence))
        };
        BestSource {
            sentence: src_sentence,
            votes,
            rival_votes: most_votes(&shortlists[sentence], |other| other.abs_diff(src_sentence) > 2),
            support: [neighbours.start..sentence, sentence + 1..neighbours.end].map(|side| side.map(support).sum()),
            mutual: share(votes, maxima[src_sentence]),
        }
    };
    let supported_votes = |best: &BestSource| best.votes + best.votes.min(0.3 * (best.support[0] + best.support[1]));
    let contenders = shortlists[sentence].iter().rev().filter(|(_, votes)| 2.0 * votes > shortlists[sentence][0].1);
    contenders.map(describe).max_by(|a, b| supported_votes(a).total_cmp(&supported_votes(b))).unwrap_or_default()
}

fn most_votes(shortlist: &Shortlist, qualifies: impl Fn(usize) -> bool) -> f32 {
    shortlist.iter().find(|&&(sentence, _)| qualifies(sentence)).map_or(0.0, |&(_, votes)| votes)
}

/// The votes for each sentence, or each paragraph, of the source.
struct Votes {
    totals: Vec<f32>,
    /// The first `voted_count` entries are the ones whose total is not zero. There is room for one more.
    voted: Vec<u32>,
    voted_count: usize,
}

impl Votes {
    fn new(len: usize) -> Self {
        Self { totals: vec![0.0; len], voted: vec![0; len + 1], voted_count: 0 }
    }

    #[inline]
    fn add(&mut self, entry: usize, weight: f32) {
        self.voted[self.voted_count] = entry as u32;
        self.voted_count += usize::from(self.totals[entry] == 0.0);
        self.totals[entry] += weight;
    }

    /// Votes once for each sentence that holds one of these source words.
    #[inline]
    fn cast(&mut self, pair: &Pair, places: &[u32], weight: f32) {
        if places.is_empty() || places.len() > MOST_PLACES {
            return;
        }
        let (weight, mut previous) = (weight / (places.len() as f32).sqrt(), usize::MAX);
        for sentence in places.iter().map(|&place| pair.src.sentences.of(place as usize)) {
            if std::mem::replace(&mut previous, sentence) != sentence {
                self.add(sentence, weight);
            }
        }
    }

    /// Ranks the entries by what `value` makes of their totals, and clears them.
    fn count(&mut self, mut value: impl FnMut(usize, f32) -> f32) -> Shortlist {
        let mut shortlist = Shortlist::default();
        for entry in self.voted[..std::mem::take(&mut self.voted_count)].iter().map(|&entry| entry as usize) {
            let votes = value(entry, std::mem::take(&mut self.totals[entry]));
            if votes > shortlist[SHORTLIST - 1].1 {
                let mut rank = SHORTLIST - 1;
                while rank > 0 && shortlist[rank - 1].1 < votes {
                    shortlist[rank] = shortlist[rank - 1];
                    rank -= 1;
                }
                shortlist[rank] = (entry, votes);
            }
        }
        shortlist
    }
}
