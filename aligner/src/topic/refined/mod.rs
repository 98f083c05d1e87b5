//! The `topic-refined` method: the paper's pipeline, then its future work. `docs/methods.md` describes it.
//!
//! The pipeline says where the texts treat one subject. Chains of shared words say whether that is reuse, and where.

mod borders;
mod candidate;
mod chain;
mod explain;
mod extent;
mod joins;
mod kinds;
mod parameters;
mod search;
#[cfg(test)]
mod tests;
mod texts;

use candidate::RefinedCandidate;
use chain::WordChain;
use texts::{NumberedTexts, content_stem};

use super::TopicMethod;
use super::parameters::PRESETS;
use super::windows::{Sentences, Windows};
use crate::text::words_within;
use crate::{
    Alignment, ByteSpan, DetectedAlignment, ExplainedStep, Method, MethodSpec, PreparedDocument, Refusal, Settings,
    Text,
};
use plagbench_text::Words;

pub(crate) const SPEC: MethodSpec = MethodSpec {
    name: "topic-refined",
    about: "`topic`, with its alignments checked against the words, overlaps resolved and borders moved",
    parameters: &parameters::PARAMETERS,
    presets: PRESETS,
    max_text_mib: 16,
    revision: 2,
    check: TopicMethod::check,
    model_digest: None,
    load: |settings, seed| Ok(Box::new(Refined::new(settings, seed))),
};

/// The most words in one text. The search for chains keeps several links for each word, which this holds within 4 GB.
const MAX_WORDS: usize = 1_000_000;

struct RefinedText {
    words: Words,
    sentences: Sentences,
}

struct Refined {
    topic: TopicMethod,
    min_words: usize,
    min_evidence: f64,
    min_evidence_unaligned: f64,
}

impl Refined {
    fn new(settings: &Settings, seed: u64) -> Self {
        Self {
            topic: TopicMethod::new(settings, seed),
            min_words: settings.count("min_words"),
            min_evidence: settings.real("min_evidence"),
            min_evidence_unaligned: settings.real("min_evidence_unaligned"),
        }
    }

    fn candidates(&self, raw: [&str; 2], texts: &NumberedTexts, by_topics: &[Alignment]) -> Vec<RefinedCandidate> {
        let overlap = |a: ByteSpan, b: ByteSpan| a.start < b.end && b.start < a.end;
        let mut taken = 0;
        let judge = |chain: WordChain| {
            let mut alignment = borders::to_bytes(raw, texts, &chain, extent::source_words(texts, &chain));
            // Chains share no word, but a border may have moved into the neighbour's.
            alignment.susp = ByteSpan::new(alignment.susp.start.max(taken), alignment.susp.end.max(taken));
            taken = alignment.susp.end;
            let aligned_by_topics =
                by_topics.iter().any(|other| overlap(other.susp, alignment.susp) && overlap(other.src, alignment.src));
            let needed = if aligned_by_topics { self.min_evidence } else { self.min_evidence_unaligned };
            let (words, evidence) = (chain.susp.len(), chain.evidence);
            let kept = words >= self.min_words && f64::from(evidence) >= needed;
            RefinedCandidate { alignment, kind: chain.kind, words, evidence, aligned_by_topics, kept }
        };
        joins::join(&texts.susp, &search::chains(texts)).into_iter().map(judge).collect()
    }
}

impl Method for Refined {
    type Prepared = RefinedText;

    fn prepare(&self, text: &Text) -> Result<RefinedText, Refusal> {
        let words = words_within(text, MAX_WORDS)?;
        // Folded stems let the topics see through inflection and look-alike letters.
        let sentences = Sentences::of_words(text, |span| {
            let [start, end] =
                [span.start, span.end].map(|byte| words.partition_point(|word| (word.start as usize) < byte));
            (start..end).filter_map(|word| content_stem(words.spelling(word))).map(str::to_owned)
        });
        Ok(RefinedText { words, sentences })
    }

    fn size_in_bytes(prepared: &RefinedText) -> usize {
        prepared.words.size_in_bytes() + prepared.sentences.size_in_bytes()
    }

    fn preparation_key(&self) -> String {
        String::new()
    }

    fn align(
        &self,
        susp: &PreparedDocument<RefinedText>,
        src: &PreparedDocument<RefinedText>,
        mut stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<DetectedAlignment>, Refusal> {
        let windows = Windows::new(&susp.prepared.sentences, &src.prepared.sentences, self.topic.extension.window);
        let by_topics = self.topic.align_windows(&windows, stages.as_deref_mut())?;
        let texts = NumberedTexts::new(&susp.prepared.words, &src.prepared.words);
        let candidates = self.candidates([&susp.text, &src.text], &texts, &by_topics);
        if let Some(stages) = stages {
            stages.push(explain::candidates(&susp.text, &src.text, &candidates));
        }
        Ok(candidates.iter().filter(|candidate| candidate.kept).map(|candidate| candidate.alignment.into()).collect())
    }
}
