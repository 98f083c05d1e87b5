//! The `topic` method: Le, Pham, Nguyen, Nguyen and Nguyen, *Semantic Text Alignment based on Topic Modeling*.
//!
//! One file per stage of the paper. `docs/topic.md` says how we read it where it is unclear.

mod clusters;
mod explain;
mod extension;
mod itemsets;
mod parameters;
pub(crate) mod refined;
mod sampler;
#[cfg(test)]
mod tests;
mod windows;

use clusters::TopicClusters;
use extension::{Extension, WindowRange};
use itemsets::{closed_itemsets, highest_support};
use parameters::{PARAMETERS, PRESETS};
use sampler::{Kernel, Lda};
use windows::{Sentences, Windows};

use crate::{
    Alignment, ByteSpan, DetectedAlignment, ExplainedStep, Method, MethodSpec, PreparedDocument, Refusal, Settings,
    Text,
};

pub(crate) const SPEC: MethodSpec = MethodSpec {
    name: "topic",
    about: "Le et al.'s alignment by topic modelling, as published",
    parameters: &PARAMETERS,
    presets: PRESETS,
    max_text_mib: 16,
    revision: 0,
    check: TopicMethod::check,
    model_digest: None,
    load: |settings, seed| Ok(Box::new(TopicMethod::new(settings, seed))),
};

/// The most windows in both texts together, since finding the itemsets compares every window with every other.
const MAX_WINDOWS: usize = 200_000;
const MAX_SAMPLER_MB: u64 = 900;

pub(crate) struct TopicMethod {
    lda: Lda,
    extension: Extension,
}

impl TopicMethod {
    pub fn check(settings: &Settings) -> Result<(), String> {
        let (runs, minsup) = (settings.count("runs"), settings.count("minsup"));
        if minsup > runs {
            return Err(format!("`minsup` is {minsup} but `runs` is {runs}, so no itemset can be frequent"));
        }
        Ok(())
    }

    pub fn new(settings: &Settings, seed: u64) -> Self {
        let (runs, minsup) = (settings.count("runs"), settings.count("minsup"));
        let lda = Lda {
            topics: settings.count("topics"),
            alpha: settings.real("alpha"),
            beta: settings.real("beta"),
            sweeps: settings.count("sweeps"),
            runs,
            seed,
        };
        let extension = Extension {
            window: settings.count("window"),
            minsup,
            max_gap_same_meaning: settings.count("max_gap_same_meaning"),
            max_gap_differ_meaning: settings.count("max_gap_differ_meaning"),
        };
        Self { lda, extension }
    }

    fn check_size(&self, windows: &Windows) -> Result<(), Refusal> {
        let count = windows.spans.len();
        if count > MAX_WINDOWS {
            return Err(Refusal(format!("the two texts have {count} windows, and the limit is {MAX_WINDOWS}")));
        }
        let tokens = windows.bags().map(<[u32]>::len).sum();
        let megabytes = self.lda.bytes_needed(count, windows.vocabulary.len(), tokens).div_ceil(1_000_000);
        if megabytes > MAX_SAMPLER_MB {
            let advice = "lower `window`, `topics` or `runs`";
            return Err(Refusal(format!("LDA would need {megabytes} MB, and the limit is {MAX_SAMPLER_MB}; {advice}")));
        }
        Ok(())
    }

    /// Every stage after the preprocessing.
    fn align_windows(
        &self,
        windows: &Windows,
        stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<Alignment>, Refusal> {
        let minsup = self.extension.minsup;
        self.check_size(windows)?;
        let documents = windows.documents();
        let clusters =
            TopicClusters::new(&documents, windows.first_src, &self.lda.sample(&documents, Kernel::fastest()));
        let heaviest = closed_itemsets(&clusters, highest_support(&clusters).max(minsup));
        let merges = self.extension.extend(&clusters, &heaviest)?;
        if let Some(stages) = stages {
            stages.extend([
                explain::windows(windows),
                explain::clusters(&clusters),
                explain::itemsets(&clusters, minsup),
                explain::merges(&merges),
            ]);
        }
        let span =
            |passage: WindowRange| ByteSpan::new(windows.spans[passage.first].start, windows.spans[passage.last].end);
        let pairs = merges.iter().map(|merge| merge.differ_meaning);
        Ok(pairs.map(|pair| Alignment { susp: span(pair.susp), src: span(pair.src) }).collect())
    }
}

impl Method for TopicMethod {
    type Prepared = Sentences;

    fn prepare(&self, text: &Text) -> Result<Sentences, Refusal> {
        Ok(Sentences::new(text))
    }

    fn size_in_bytes(sentences: &Sentences) -> usize {
        sentences.size_in_bytes()
    }

    fn preparation_key(&self) -> String {
        String::new()
    }

    fn align(
        &self,
        susp: &PreparedDocument<Sentences>,
        src: &PreparedDocument<Sentences>,
        stages: Option<&mut Vec<ExplainedStep>>,
    ) -> Result<Vec<DetectedAlignment>, Refusal> {
        let windows = Windows::new(&susp.prepared, &src.prepared, self.extension.window);
        Ok(self.align_windows(&windows, stages)?.into_iter().map(DetectedAlignment::from).collect())
    }
}
