//! Run, score and compare text-reuse detectors. This is the library behind the `plagbench` command and the Python
//! package. All offsets count Unicode code points.
//!
//! | to | use |
//! | --- | --- |
//! | align two texts | [`align`], or [`Setup`] for another method |
//! | score passages that you have in memory | [`score`] |
//! | score and compare functions, runs and other detections on a corpus | [`Benchmark`] |
//! | run a built-in method or a program over a corpus, into a run folder | [`Run`] |
//! | find the text that your own documents share | [`Search`] |
//!
//! ```
//! use plagbench::{Annotation, Pair, PlainPair};
//!
//! let src = "Barn owls hunt by ear. One ear sits higher than the other, so the sound of a vole under the snow \
//!            reaches them at different times, and the owl can strike in complete darkness.";
//! let susp = format!("My essay is about birds. {src}");
//! let detections = plagbench::align(&susp, src)?;
//!
//! let length = src.chars().count() as u64;
//! let scores = plagbench::score([PlainPair {
//!     pair: Pair { susp: "essay".into(), src: "article".into() },
//!     chars: None,
//!     cases: vec![Annotation::new(25, length, 0, length)],
//!     detections: detections.iter().map(|detection| detection.passage).collect(),
//! }]);
//! assert!(scores.r#macro.plagdet > 0.9);
//! # Ok::<(), plagbench::Error>(())
//! ```

mod benchmark;
#[doc(hidden)]
pub mod cmd;
mod error;
pub mod job;
mod run;
mod search;

pub use benchmark::Benchmark;
pub use error::Error;
pub use job::{Program, WorkerProgram};
pub use plagbench_aligner::{Aligner, DEFAULT_METHOD, Setup};
pub use plagbench_corpora::{self as corpora, Annotation, Case, Detection, Pair, Span};
pub use plagbench_evaluator::{
    self as evaluator, Comparison, Evaluation, FindingRows, Findings, Format, Measure, Narrowing, PlainPair, Scores,
    System, SystemPath, score,
};
pub use run::Run;
pub use search::{Search, Searched};

/// The seed of a detector that is given none.
pub const DEFAULT_SEED: u64 = 1;

/// The passages of `susp` that reuse `src`, by the default method.
pub fn align(susp: &str, src: &str) -> Result<Vec<Detection>, Error> {
    align_with(&Setup::new(DEFAULT_METHOD, None, &[], DEFAULT_SEED)?.load()?, susp, src)
}

/// Like [`align`], with a method that [`Setup::load`] has loaded once for any number of pairs.
pub fn align_with(aligner: &Aligner, susp: &str, src: &str) -> Result<Vec<Detection>, Error> {
    Ok(aligner.align_texts(susp, src)?.into_iter().map(plagbench_worker::detection).collect())
}
