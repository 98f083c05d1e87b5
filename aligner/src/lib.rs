//! Text alignment: two texts in, reused passages out. No files, no async.

mod aligner;
pub mod learned;
mod method;
mod pan_baseline;
mod parameter;
mod registry;
mod sanchez_perez;
mod span;
pub mod text;
mod topic;

pub use aligner::{Aligner, SetupError};
pub use method::{Alignment, Method, MethodSpec, Preset, Refusal, Stage};
pub use parameter::{Kind, Parameter, Settings};
pub use registry::{DEFAULT_METHOD, METHODS};
pub use span::{ByteSpan, CharSpan, Passage};
pub use topic::sampler;
