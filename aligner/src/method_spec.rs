//! A method's entry in the registry.

use crate::aligner::AnyMethod;
use crate::{ModelError, Parameter, Settings};

/// Named values for some of a method's parameters.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    pub values: &'static [(&'static str, &'static str)],
}

/// A method's entry in the registry.
#[derive(Clone, Copy, Debug)]
pub struct MethodSpec {
    pub name: &'static str,
    pub about: &'static str,
    pub parameters: &'static [Parameter],
    pub presets: &'static [Preset],
    /// The longest text that the method accepts, in MiB of UTF-8. Two such texts are aligned within 4 GB of memory.
    pub max_text_mib: usize,
    /// A release that changes the method's detections raises this, so that no run mixes the old ones with the new.
    pub revision: u32,
    /// Says which settings contradict each other. It must be cheap, and it reads no model.
    pub(crate) check: fn(&Settings) -> Result<(), String>,
    /// `None` for a method without a model.
    pub(crate) model_digest: Option<ModelDigest>,
    pub(crate) load: Load,
}

/// Hashes the model that the settings name, without loading it.
type ModelDigest = fn(&Settings) -> Result<String, ModelError>;

/// Builds a method from checked settings and a seed. A boxed [`Method`] coerces to the result.
type Load = fn(&Settings, u64) -> Result<Box<dyn AnyMethod>, ModelError>;
