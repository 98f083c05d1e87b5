//! Chooses a method by name and checks its settings.

use std::collections::BTreeMap;

use crate::learned::{SEMANTIC, semantic_models};
use crate::{Aligner, METHODS, MethodSpec, ModelError, Parameter, ParameterKind, Settings};

/// Why a method cannot be set up as asked.
#[derive(Debug, thiserror::Error)]
pub enum SetupError {
    #[error("unknown method `{name}`; the methods are: {known}")]
    UnknownMethod { name: String, known: String },
    #[error("method `{method}` has no preset `{name}`; its presets are: {known}")]
    UnknownPreset { method: &'static str, name: String, known: String },
    #[error("method `{method}` has no parameter `{name}`; its parameters are: {known}")]
    UnknownParameter { method: &'static str, name: String, known: String },
    #[error("parameter `{name}` must be {kind}, not `{value}`")]
    BadValue { name: &'static str, kind: ParameterKind, value: String },
    #[error("method `{method}`: {reason}")]
    Contradiction { method: &'static str, reason: String },
    #[error("method `{method}` cannot use its model: {error}")]
    Model { method: &'static str, error: ModelError },
}

/// A method with checked settings and a seed. Making one is cheap, because no model is read.
#[derive(Clone, Debug)]
pub struct Setup {
    spec: &'static MethodSpec,
    settings: Settings,
    seed: u64,
}

impl Setup {
    /// Applies the defaults, then the preset, then `overrides` in order.
    pub fn new(
        method: &str,
        preset: Option<&str>,
        overrides: &[(String, String)],
        seed: u64,
    ) -> Result<Self, SetupError> {
        let spec = METHODS.iter().find(|spec| spec.name == method).ok_or_else(|| SetupError::UnknownMethod {
            name: method.to_owned(),
            known: list(METHODS.iter().map(|spec| spec.name)),
        })?;
        let defaults = spec.parameters.iter().map(|parameter| (parameter.name, parameter.default));
        let preset = preset.map_or(Ok(&[][..]), |name| preset_values(spec, name))?;
        let overrides = overrides.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut values = BTreeMap::new();
        for (name, text) in defaults.chain(preset.iter().copied()).chain(overrides) {
            values.insert(name.to_owned(), parse(spec, name, text)?);
        }
        let settings = Settings(values);
        (spec.check)(&settings).map_err(|reason| SetupError::Contradiction { method: spec.name, reason })?;
        Ok(Self { spec, settings, seed })
    }

    pub fn name(&self) -> &'static str {
        self.spec.name
    }

    pub fn revision(&self) -> u32 {
        self.spec.revision
    }

    /// The value of every parameter, which is what a worker needs to make the same setup.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The values that may be published: all except a model's path, for which [`Self::model_digest`] stands.
    pub fn shareable_settings(&self) -> BTreeMap<String, serde_json::Value> {
        let mut values = self.settings.values().clone();
        for Parameter { name, kind, .. } in self.spec.parameters {
            if matches!(kind, ParameterKind::Model { is_path } if is_path(self.settings.text(name))) {
                values.remove(*name);
            }
        }
        values
    }

    /// The digest of the method's model, if it has one. The model is hashed, but not loaded.
    pub fn model_digest(&self) -> Result<Option<String>, SetupError> {
        let digest = self.spec.model_digest.map(|digest| digest(&self.settings));
        digest.transpose().map_err(|error| SetupError::Model { method: self.name(), error })
    }

    /// The name or folder of the sentence model that the method uses, if it uses one.
    pub fn sentence_model(&self) -> Result<Option<String>, SetupError> {
        let models = (self.name() == SEMANTIC.name).then(|| semantic_models(&self.settings)).transpose();
        Ok(models.map_err(|error| SetupError::Model { method: self.name(), error })?.map(|(_, name)| name))
    }

    /// Makes the method ready to run, which loads its model.
    pub fn load(&self) -> Result<Aligner, SetupError> {
        let method = (self.spec.load)(&self.settings, self.seed);
        Ok(Aligner::new(
            self.spec.name,
            self.spec.max_text_mib,
            method.map_err(|error| SetupError::Model { method: self.name(), error })?,
        ))
    }
}

fn preset_values(spec: &MethodSpec, name: &str) -> Result<&'static [(&'static str, &'static str)], SetupError> {
    let preset = spec.presets.iter().find(|preset| preset.name == name);
    preset.map(|preset| preset.values).ok_or_else(|| SetupError::UnknownPreset {
        method: spec.name,
        name: name.to_owned(),
        known: list(spec.presets.iter().map(|preset| preset.name)),
    })
}

fn parse(spec: &MethodSpec, name: &str, text: &str) -> Result<serde_json::Value, SetupError> {
    let parameter = spec.parameters.iter().find(|parameter| parameter.name == name).ok_or_else(|| {
        SetupError::UnknownParameter {
            method: spec.name,
            name: name.to_owned(),
            known: list(spec.parameters.iter().map(|parameter| parameter.name)),
        }
    })?;
    parameter.kind.parse(text).ok_or_else(|| SetupError::BadValue {
        name: parameter.name,
        kind: parameter.kind,
        value: text.to_owned(),
    })
}

fn list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.collect();
    if names.is_empty() { "(none)".to_owned() } else { names.join(", ") }
}
