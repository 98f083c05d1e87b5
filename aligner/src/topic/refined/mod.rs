//! The `topic-refined` method: the paper's pipeline, then its future work. `docs/methods.md` describes it.
//!
//! The pipeline says where the texts treat one subject. Trails of shared words say whether that is reuse, and where.

mod borders;
mod explain;
mod extent;
mod joins;
mod manners;
mod parameters;
#[cfg(test)]
mod tests;
mod texts;
mod trails;

use manners::Manner;
use texts::Texts;

use super::Topic;
use super::parameters::PRESETS;
use super::windows::{Sentences, Windows};
use crate::{Alignment, ByteSpan, Detection, Document, Method, MethodSpec, Refusal, Settings, Stage, Text};

pub(crate) const SPEC: MethodSpec = MethodSpec {
    name: "topic-refined",
    about: "`topic`, with its alignments checked against the words, overlaps resolved and borders moved",
    parameters: &parameters::PARAMETERS,
    presets: PRESETS,
    max_text_mib: 32,
    check: Topic::check,
    model_digest: None,
    load: |settings, seed| Ok(Box::new(Refined::new(settings, seed))),
};

/// In the suspicious text. The search for trails keeps several links for each word.
const MAX_WORDS: usize = 2_000_000;

struct Refined {
    topic: Topic,
    min_words: usize,
    min_evidence: f64,
    min_evidence_unaligned: f64,
}

/// A passage that shared words point to.
#[derive(serde::Serialize)]
struct Candidate {
    #[serde(skip)]
    alignment: Alignment,
    manner: Manner,
    words: usize,
    evidence: f32,
    /// Whether it overlaps one of the pipeline's alignments, in both texts.
    aligned_by_topics: bool,
    kept: bool,
}

impl Refined {
    fn new(settings: &Settings, seed: u64) -> Self {
        Self {
            topic: Topic::new(settings, seed),
            min_words: settings.count("min_words"),
            min_evidence: settings.real("min_evidence"),
            min_evidence_unaligned: settings.real("min_evidence_unaligned"),
        }
    }

    fn candidates(&self, raw: [&str; 2], texts: &Texts, by_topics: &[Alignment]) -> Vec<Candidate> {
        let overlap = |a: ByteSpan, b: ByteSpan| a.start < b.end && b.start < a.end;
        let mut taken = 0;
        let judge = |trail: trails::Trail| {
            let mut alignment = borders::to_letters(raw, texts, &trail, &extent::source_words(texts, &trail));
            // Trails share no word, but a border may have moved into the neighbour's.
            alignment.susp = ByteSpan::new(alignment.susp.start.max(taken), alignment.susp.end.max(taken));
            taken = alignment.susp.end;
            let aligned_by_topics =
                by_topics.iter().any(|other| overlap(other.susp, alignment.susp) && overlap(other.src, alignment.src));
            let needed = if aligned_by_topics { self.min_evidence } else { self.min_evidence_unaligned };
            let (words, evidence) = (trail.susp.len(), trail.evidence);
            let kept = words >= self.min_words && f64::from(evidence) >= needed;
            Candidate { alignment, manner: trail.manner, words, evidence, aligned_by_topics, kept }
        };
        joins::join(&texts.susp, &trails::trails(texts)).into_iter().map(judge).collect()
    }
}

impl Method for Refined {
    type Prepared = ();

    fn prepare(&self, _: &Text) -> Result<(), Refusal> {
        Ok(())
    }

    fn size_in_bytes(_: &()) -> usize {
        0
    }

    fn preparation_key(&self) -> String {
        String::new()
    }

    fn align(
        &self,
        susp: &Document<()>,
        src: &Document<()>,
        stages: Option<&mut Vec<Stage>>,
    ) -> Result<Vec<Detection>, Refusal> {
        Ok(self.find(&susp.text, &src.text, stages)?.into_iter().map(Detection::from).collect())
    }
}

impl Refined {
    fn find(&self, susp: &Text, src: &Text, mut stages: Option<&mut Vec<Stage>>) -> Result<Vec<Alignment>, Refusal> {
        let texts = Texts::new(susp, src);
        if texts.susp.len() > MAX_WORDS {
            let count = texts.susp.len();
            return Err(Refusal(format!("the suspicious text has {count} words, and the limit is {MAX_WORDS}")));
        }
        // Folded stems let the topics see through inflection and look-alike letters.
        let stems = |text, sentence| texts.content_stems(text, sentence).map(str::to_owned);
        let sentences = [(0, susp), (1, src)].map(|(side, text)| Sentences::of_words(text, |span| stems(side, span)));
        let windows = Windows::new(&sentences[0], &sentences[1], self.topic.extension.window);
        let by_topics = self.topic.align_windows(&windows, stages.as_deref_mut())?;
        let candidates = self.candidates([susp, src], &texts, &by_topics);
        if let Some(stages) = stages {
            stages.push(explain::candidates(susp, src, &candidates));
        }
        Ok(candidates.iter().filter(|candidate| candidate.kept).map(|candidate| candidate.alignment).collect())
    }
}
