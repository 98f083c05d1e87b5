//! The last forest: it joins accepted matches that are pieces of one passage, whose writer shuffled it, left something
//! out or put something in.

use std::ops::Range;

use super::bag::Bag;
use super::evidence::Evidence;
use super::features::features;
use super::pair::{Pair, WeightedText};
use super::ranges::{between, overlap, ratio, share, step};
use super::scorer::{ModelStage, Scorer, score_each};
use super::select::Judged;
use super::verdict::diagonal_weight;
use crate::text::words::Match;

/// Two pieces are joined from these log odds. A passage in pieces costs more than two neighbours taken for one.
const JOINED: f32 = -1.0;
/// Joined pieces are judged again with their neighbours, for at most this many rounds.
const ROUNDS: usize = 6;
/// The words that may lie between two pieces in the suspicious text and in the source, beside twice their own length.
const WIDEST_GAPS: [usize; 2] = [100, 1500];

features! {
    struct JoinFeatures {
        shorter: Piece,
        longer: Piece,
        susp_gap: Gap,
        src_gap: Gap,
        /// The source words from the first piece's end to the second's start, which is negative if they are swapped.
        src_step: f32,
        /// The share of the shorter source passage that the other one holds too.
        src_overlap: f32,
        /// The difference between the two gaps, as a share of the pieces' words.
        gap_difference: f32,
        /// The source's words for each suspicious word, once joined.
        length_ratio: f32,
        /// The Dice coefficient once joined, and by how much that beats the pieces' own.
        dice: f32 = Rising,
        dice_gain: f32 = Rising,
        /// The mean probability of reuse in the suspicious gap, and the share of its votes for the joined source.
        gap_reuse: f32 = Rising,
        gap_votes: f32 = Rising,
        /// Whether a piece that points elsewhere lies between the two.
        passes_over: bool,
        /// How many of the four borders lie at a splice once joined, and how many of those that joining removes.
        outer_splices: usize = Rising,
        inner_splices: usize = Falling,
        /// How many of the four nearest other pieces lie close to these in both texts.
        close_pieces: usize = Rising,
    }
}

features! {
    struct Piece {
        words: usize,
        confidence: f32,
        length_ratio: f32,
        dice: f32,
        copied: f32,
        /// The share of its shared stems that keep their place, which is low in shuffled text.
        diagonal: f32,
        /// The share of its votes that go to the other piece's source.
        crossed_votes: f32 = Rising,
    }
}

features! {
    /// What lies between two pieces in one text.
    struct Gap {
        words: usize = Falling,
        /// The words as a share of both pieces', and of the shorter one's.
        of_both: f32 = Falling,
        of_shorter: f32 = Falling,
        /// The weight that joining adds to the shared stems, as a share of the gap's weight.
        explained: f32 = Rising,
        /// The share of the gap's stems that the two pieces hold in the same text.
        cohesion: f32,
        /// The weaker of the cues at the gap's two ends.
        stop: usize,
        line_breaks: usize,
        /// The blank lines inside the two pieces.
        blank_lines_inside: usize,
    }
}

/// `pieces` are in the order of the suspicious text.
pub(super) fn join(
    evidence: &Evidence,
    mut pieces: Vec<Judged>,
    bag: &mut Bag,
    scorer: &mut dyn Scorer,
) -> Vec<Judged> {
    for _ in 0..ROUNDS {
        let neighbours = (0..pieces.len()).flat_map(|first| [[first, first + 1], [first, first + 2]]);
        let couples: Vec<[usize; 2]> = neighbours.filter(|&couple| may_join(&pieces, couple)).collect();
        let scores = score_each(ModelStage::Join, &couples, scorer, |&couple, table| {
            table.push(
                &describe(evidence, &pieces, couple, bag),
                &couple.map(|at| evidence.pair.bytes(&pieces[at].found)),
            );
        });
        let mut successors = vec![None; pieces.len()];
        for (&[first, second], score) in couples.iter().zip(scores) {
            if score > JOINED || is_continued(evidence, &pieces[first].found, &pieces[second].found) {
                successors[first].get_or_insert(second);
            }
        }
        let (mut joined, mut at) = (Vec::new(), 0);
        while let Some(mut passage) = pieces.get(at).cloned() {
            while let Some(next) = successors[at] {
                (passage, at) = (passage.merged(&pieces[next]), next);
            }
            joined.push(passage);
            at += 1;
        }
        if std::mem::replace(&mut pieces, joined).len() == pieces.len() {
            break;
        }
    }
    pieces
}

/// Whether a copy, or a passage that is too long to be one paragraph, goes straight on in both texts.
fn is_continued(evidence: &Evidence, first: &Match, second: &Match) -> bool {
    const LONG: usize = 400;
    let slack = 5 + first.susp.len().min(second.susp.len()) / 10;
    let is_copy = |found| evidence.copies.share_of(found) > 0.8;
    second.susp.start - first.susp.end <= slack
        && second.src.start.abs_diff(first.src.end) <= slack
        && (first.susp.len().max(second.susp.len()) >= LONG || (is_copy(first) && is_copy(second)))
}

fn may_join(pieces: &[Judged], [first, second]: [usize; 2]) -> bool {
    let Some([a, passed @ .., b]) = pieces.get(first..=second) else { return false };
    let (a, b) = (&a.found, &b.found);
    let words = a.susp.len() + b.susp.len();
    passed.iter().all(|piece| 2 * piece.found.susp.len() < words)
        && between(&a.susp, &b.susp).len() <= WIDEST_GAPS[0] + 2 * words
        && between(&a.src, &b.src).len() <= WIDEST_GAPS[1] + 2 * words
}

fn describe(evidence: &Evidence, pieces: &[Judged], [first, second]: [usize; 2], bag: &mut Bag) -> JoinFeatures {
    let Pair { susp, src, .. } = evidence.pair;
    let (a, b, whole) = (&pieces[first].found, &pieces[second].found, pieces[first].merged(&pieces[second]).found);
    let [shared_a, shared_b, shared] =
        [a, b, &whole].map(|found| bag.shared_stems(&susp.terms[found.susp.clone()], &src.terms[found.src.clone()]));
    let weight = |found: &Match| susp.weight(found.susp.clone()) + src.weight(found.src.clone());
    let piece = |Judged { found, confidence }: &Judged, shared: f32, other: &Match| Piece {
        words: found.susp.len(),
        confidence: *confidence,
        length_ratio: ratio(found.src.len(), found.susp.len()),
        dice: share(2.0 * shared, weight(found)),
        copied: evidence.copies.share_of(found),
        diagonal: share(diagonal_weight(evidence, found), shared),
        crossed_votes: evidence.votes_for(susp.sentences.covering(&found.susp), &other.src),
    };
    let mut both = [piece(&pieces[first], shared_a, b), piece(&pieces[second], shared_b, a)];
    both.sort_by_key(|piece| piece.words);
    let susp_gap = gap(susp, [&a.susp, &b.susp], shared - shared_a - shared_b, bag);
    let src_gap = gap(src, [&a.src, &b.src], shared - shared_a - shared_b, bag);
    let gap_sentences = if susp_gap.words > 0 { susp.sentences.covering(&between(&a.susp, &b.susp)) } else { 0..0 };
    let others = pieces[first.saturating_sub(2)..first].iter().chain(pieces[second + 1..].iter().take(2));
    let is_close = |other: &&Judged| {
        between(&other.found.susp, &whole.susp).len().max(between(&other.found.src, &whole.src).len()) <= 100
    };
    let dice = share(2.0 * shared, weight(&whole));
    let splices = |found: &Match| {
        let cuts = [(susp, found.susp.start), (susp, found.susp.end), (src, found.src.start), (src, found.src.end)];
        cuts.into_iter().filter(|(text, cut)| text.is_splice(*cut)).count()
    };
    JoinFeatures {
        shorter: both[0],
        longer: both[1],
        susp_gap,
        src_gap,
        src_step: step(a.src.end, b.src.start),
        src_overlap: ratio(overlap(&a.src, &b.src), a.src.len().min(b.src.len())),
        gap_difference: ratio(susp_gap.words.abs_diff(src_gap.words), a.susp.len() + b.susp.len()),
        length_ratio: ratio(whole.src.len(), whole.susp.len()),
        dice,
        dice_gain: dice - share(2.0 * (shared_a + shared_b), weight(a) + weight(b)),
        gap_reuse: evidence.mean(gap_sentences.clone(), |sentence| sentence.reuse),
        gap_votes: evidence.votes_for(gap_sentences, &whole.src),
        outer_splices: splices(&whole),
        inner_splices: (splices(a) + splices(b)).saturating_sub(splices(&whole)),
        passes_over: second > first + 1,
        close_pieces: others.filter(is_close).count(),
    }
}

fn gap(text: &WeightedText, pieces: [&Range<usize>; 2], added_weight: f32, bag: &mut Bag) -> Gap {
    let ([a, b], words) = (pieces, between(pieces[0], pieces[1]));
    let (start, end, weight) = (text.cues(words.start), text.cues(words.end), text.weight(words.clone()));
    let in_pieces = pieces.map(|piece| bag.shared_stems(&text.terms[words.clone()], &text.terms[piece.clone()]));
    let inside = pieces.into_iter().flat_map(|piece| &text.words[piece.start + 1..piece.end]);
    Gap {
        words: words.len(),
        of_both: ratio(words.len(), a.len() + b.len()),
        of_shorter: ratio(words.len(), a.len().min(b.len())),
        explained: (added_weight + 1.0) / (weight + 2.0),
        cohesion: share(in_pieces[0] + in_pieces[1], weight),
        stop: start.stop.min(end.stop),
        line_breaks: start.line_breaks.min(end.line_breaks),
        blank_lines_inside: inside.filter(|word| word.gap.has_blank_line()).count(),
    }
}
