//! What one match, or several together, says for reuse. It adds up, so joining two groups reads none of their words.

use super::chains::{Link, start_cost};
use super::features::features;
use super::pair::{CONTENT, WeightedPair};
use super::ranges::{ratio, share};
use crate::text::Region;

/// A run of equal words counts as verbatim from this length.
const VERBATIM_RUN: u16 = 4;
/// A near-copy is certain from this score, which takes about 40 words of prose.
const CERTAIN_SCORE: f32 = 170.0;
/// Honest papers on one subject cite the same works, so a list needs this many times the score.
const LIST_FACTOR: f32 = 8.0;
/// A shorter text may stand in another by chance.
const FEWEST_LETTERS_OF_TEXT: usize = 25;

/// A chain of shared words, a piece of one, or two sentences that mean the same.
pub(super) struct Match {
    pub links: Vec<Link>,
    pub evidence: Evidence,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    /// The least region that holds all links.
    pub region: Region,
    /// The source words of the first link and of the last.
    pub src_ends: [usize; 2],
    pub sums: EvidenceSums,
    pub peaks: EvidencePeaks,
}

/// Declares a struct of numbers that are combined field by field.
macro_rules! combined {
    ($combine:path, $(#[$about:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident $(= $trend:ident)?,)* }) => {
        features! { $(#[$about])* struct $name { $($(#[$doc])* $field: f32 $(= $trend)?,)* } }

        impl $name {
            fn combine(self, other: Self) -> Self {
                Self { $($field: $combine(self.$field, other.$field),)* }
            }
        }
    };
}

combined! {
    std::ops::Add::add,
    struct EvidenceSums {
        matches,
        links,
        /// The nats by which the chains beat chance, once the cost of starting them is paid.
        score,
        /// The links' surprise under a trigram model of the source, and under one of both texts.
        source_surprise,
        surprise,
        /// The weight of the linked words, of those that are names or numbers, and of those that occur nowhere else.
        weight,
        name_weight,
        unique_weight,
        function_words,
        /// The links whose words are spelt the same, and those in a verbatim run.
        same_spelling,
        verbatim,
        copied_letters,
        /// The steps from one link to the next that go back in the source.
        steps_back,
        /// The words that the matches span in each text.
        susp_words,
        src_words,
        /// The part of the score that comes from vectors.
        meaning,
        /// The links, or the words where vectors made the match, and the same times each match's probability.
        size,
        probable_size,
    }
}

combined! {
    f32::max,
    /// The most that any one match has.
    struct EvidencePeaks {
        score = Rising,
        /// The score of the whole chain that it is a piece of.
        chain_score = Rising,
        probability = Rising,
        /// The score as a share of that from which a near-copy is certain.
        certainty = Rising,
        run = Rising,
        /// The surprise of a run of equal words, under the two trigram models.
        run_source_surprise = Rising,
        run_surprise = Rising,
    }
}

features! {
    /// The evidence as the forests see it: in all, and as shares of a region.
    struct EvidenceFeatures {
        matches: f32,
        score: f32 = Rising,
        /// The surprises less the pair's search space.
        source_surprise: f32 = Rising,
        surprise: f32 = Rising,
        /// The score with the surprise that the suspicious text's own repetitions take away.
        discounted_score: f32 = Rising,
        meaning_score: f32 = Rising,
        unique_weight: f32 = Rising,
        copied_letters: f32 = Rising,
        peak: EvidencePeaks,
        probability: f32 = Rising,
        letters: usize,
        length_ratio: f32,
        score_per_word: f32 = Rising,
        surprise_per_link: f32 = Rising,
        /// The shares of each side's weight that are linked, and of the suspicious letters that are copied.
        susp_linked: f32 = Rising,
        src_linked: f32 = Rising,
        copied: f32 = Rising,
        /// Shares of the links.
        names: f32,
        function_words: f32,
        same_spelling: f32,
        verbatim: f32,
        steps_back: f32,
    }
}

impl Evidence {
    pub fn of_links(pair: &WeightedPair, links: &[Link], chain_score: f32) -> Self {
        let WeightedPair { susp, src, .. } = pair;
        let (mut sums, mut peaks) = (EvidenceSums::default(), EvidencePeaks::default());
        let (first, last) = (links[0], links[links.len() - 1]);
        let (mut src_words, mut previous, mut run_surprises) = (first.src as usize..0, first.src, [0.0; 2]);
        for link in links {
            let (word, place) = (link.susp as usize, link.src as usize);
            let (spelling, weight) = (susp.words.spelling(word), susp.terms[word].weight);
            let surprises = match link.run {
                0 => [link.gain.max(0.0); 2],
                run => [None, Some(word)].map(|word| pair.surprise(place, word, usize::from(run) - 1)),
            };
            run_surprises = std::array::from_fn(|k| surprises[k] + run_surprises[k] * f32::from(link.run > 1));
            let is_name = spelling.as_bytes()[0].is_ascii_digit() || susp.words[word].capital;
            let is_unique = susp.index.repetitions(word, 1) + src.index.repetitions(place, 1) == 0;
            sums.score += link.gain;
            sums.source_surprise += surprises[0];
            sums.surprise += surprises[1];
            sums.weight += weight;
            sums.name_weight += weight * f32::from(is_name);
            sums.unique_weight += weight * f32::from(is_unique);
            sums.function_words += f32::from(weight < CONTENT);
            sums.same_spelling += f32::from(spelling == src.words.spelling(place));
            sums.verbatim +=
                f32::from(if link.run == VERBATIM_RUN { link.run } else { (link.run > VERBATIM_RUN).into() });
            sums.copied_letters += spelling.len() as f32 * f32::from(link.is_copied);
            sums.steps_back += f32::from(link.src < std::mem::replace(&mut previous, link.src));
            peaks.run = peaks.run.max(link.run.into());
            peaks.run_source_surprise = peaks.run_source_surprise.max(run_surprises[0]);
            peaks.run_surprise = peaks.run_surprise.max(run_surprises[1]);
            src_words = src_words.start.min(place)..src_words.end.max(place + 1);
        }
        let region = Region { susp: first.susp as usize..last.susp as usize + 1, src: src_words };
        // A piece of a chain is scored as if it stood alone.
        let first_step = (pair.word_surprise(first.src as usize) - first.gain).max(0.0) * f32::from(first.run > 0);
        (sums.matches, sums.links, sums.score) =
            (1.0, links.len() as f32, (sums.score + first_step - start_cost(pair)).max(0.1));
        (sums.size, peaks.chain_score) = (sums.links, chain_score);
        (sums.susp_words, sums.src_words, peaks.score) =
            (region.susp.len() as f32, region.src.len() as f32, sums.score);
        // Most matches are far from certain, and their words need not be looked at.
        let is_list = sums.score > CERTAIN_SCORE / 8.0 && susp.word_shapes(&region.susp).is_list();
        peaks.certainty = sums.score / if is_list { LIST_FACTOR * CERTAIN_SCORE } else { CERTAIN_SCORE };
        Self { region, src_ends: [first.src as usize, last.src as usize], sums, peaks }
    }

    /// The evidence of two sentences that have this `score` by their vectors, beside that of their words.
    pub fn with_vectors(mut self, region: Region, score: f32) -> Self {
        let sums = &mut self.sums;
        (sums.matches, sums.meaning, sums.score) = (1.0, score, sums.score + score);
        (sums.susp_words, sums.src_words) = (region.susp.len() as f32, region.src.len() as f32);
        (sums.size, self.peaks.score) = (sums.susp_words / 2.0, sums.score);
        Self { src_ends: [region.src.start, region.src.end - 1], region, ..self }
    }

    /// Whether a match is so probable and so strong that no border may leave it out.
    pub fn is_sure(&self) -> bool {
        self.peaks.probability >= 0.95 && self.sums.score >= 35.0
    }

    /// Whether it is a copy in which this share of the longer side's words is unchanged.
    pub fn is_exact(&self, share: f32) -> bool {
        let words = self.region.susp.len().max(self.region.src.len());
        words >= usize::from(VERBATIM_RUN)
            && self.sums.steps_back == 0.0
            && self.sums.same_spelling >= share * words as f32
    }

    /// Whether a match is a copy beyond doubt: one that is long, or the whole of a text. No forest can overrule that,
    /// however unlike its training data the texts are.
    pub fn is_certain(&self, pair: &WeightedPair) -> bool {
        let is_near_copy = self.sums.copied_letters >= 0.8 * pair.susp.letter_count(&self.region.susp) as f32;
        (is_near_copy && self.peaks.certainty >= 1.0) || self.is_whole_text(pair)
    }

    /// Whether it is an exact copy of the whole of one text.
    pub fn is_whole_text(&self, pair: &WeightedPair) -> bool {
        let Region { susp, src } = &self.region;
        let is_whole = susp.len() == pair.susp.len() || src.len() == pair.src.len();
        is_whole && self.is_exact(1.0) && pair.susp.letter_count(susp) >= FEWEST_LETTERS_OF_TEXT
    }

    pub fn set_probability(&mut self, probability: f32) {
        (self.sums.probable_size, self.peaks.probability) = (probability * self.sums.size, probability);
    }

    /// The evidence of two groups together, of which `later` comes later in the suspicious text.
    pub fn joined(&self, later: &Self) -> Self {
        let mut sums = self.sums.combine(later.sums);
        sums.steps_back += f32::from(later.src_ends[0] < self.src_ends[1]);
        let src_ends = [self.src_ends[0], later.src_ends[1]];
        Self { region: self.region.hull(&later.region), src_ends, sums, peaks: self.peaks.combine(later.peaks) }
    }

    pub fn probability(&self) -> f32 {
        share(self.sums.probable_size, self.sums.size)
    }

    pub fn features(&self, pair: &WeightedPair, region: &Region) -> EvidenceFeatures {
        let (sums, letters) = (&self.sums, pair.susp.letter_count(&region.susp));
        EvidenceFeatures {
            matches: sums.matches,
            score: sums.score,
            source_surprise: sums.source_surprise - pair.search_space,
            surprise: sums.surprise - pair.search_space,
            discounted_score: sums.score - 0.8 * (sums.source_surprise - sums.surprise),
            meaning_score: sums.meaning,
            unique_weight: sums.unique_weight,
            copied_letters: sums.copied_letters,
            peak: self.peaks,
            probability: self.probability(),
            letters,
            length_ratio: ratio(pair.src.letter_count(&region.src), letters),
            score_per_word: sums.score / region.susp.len() as f32,
            surprise_per_link: share(sums.surprise, sums.links),
            susp_linked: share(sums.weight, pair.susp.weight(&region.susp)),
            src_linked: share(sums.weight, pair.src.weight(&region.src)),
            copied: sums.copied_letters / letters as f32,
            names: share(sums.name_weight, sums.weight),
            function_words: share(sums.function_words, sums.links),
            same_spelling: share(sums.same_spelling, sums.links),
            verbatim: share(sums.verbatim, sums.links),
            steps_back: share(sums.steps_back, sums.links),
        }
    }
}
