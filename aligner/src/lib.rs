//! Text alignment: two texts in, reused passages out.
//!
//! A [`Setup`] names a method and checks its settings. Loading it gives an [`Aligner`], which prepares each text once
//! and aligns any two prepared texts. The only files that this crate reads are models.
//!
//! ```
//! use plagbench_aligner::{CharSpan, Setup};
//!
//! let settings = [("window".to_owned(), "10".to_owned())];
//! let aligner = Setup::new("pan-baseline", None, &settings, 1)?.load()?;
//! let essay = aligner.prepare("Voilà: barn owls hunt by ear".into())?;
//! let article = aligner.prepare("barn owls hunt by ear".into())?;
//! let passages = aligner.align(&essay, &article)?;
//! assert_eq!(passages[0].susp, CharSpan { offset: 7, length: 21 });
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod aligner;
mod language;
pub mod learned;
mod memory;
mod method;
mod method_spec;
mod pan_baseline;
mod parameter;
mod passage;
mod registry;
mod sanchez_perez;
mod setup;
mod text;
mod topic;

pub use aligner::{Aligner, PreparationKey, Prepared};
pub use language::{Language, differ_in_language};
pub use method::{Alignment, DetectedAlignment, ExplainedStep, ModelError, Refusal};
pub(crate) use method::{Method, PreparedDocument};
pub use method_spec::{MethodSpec, Preset};
pub use parameter::{Parameter, ParameterKind, Settings};
pub use passage::Passage;
pub use plagbench_text::{ByteSpan, CharSpan, Text};
pub use registry::{DEFAULT_METHOD, METHODS};
pub use setup::{Setup, SetupError};
