//! The crate's front door: a method chosen by name, set up, and run.

use std::collections::BTreeMap;

use crate::span::to_passages;
use crate::{Kind, METHODS, Method, MethodSpec, Passage, Refusal, Settings, Stage};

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
    BadValue { name: &'static str, kind: Kind, value: String },
    #[error("method `{method}`: {reason}")]
    Contradiction { method: &'static str, reason: String },
}

/// A method that is ready to run.
pub struct Aligner {
    spec: &'static MethodSpec,
    settings: Settings,
    method: Box<dyn Method>,
}

impl Aligner {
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
        let method =
            (spec.build)(&settings, seed).map_err(|reason| SetupError::Contradiction { method: spec.name, reason })?;
        Ok(Self { spec, settings, method })
    }

    pub fn name(&self) -> &'static str {
        self.spec.name
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The reused passages, sorted by their place in the suspicious text.
    pub fn align(&self, susp: &str, src: &str) -> Result<Vec<Passage>, Refusal> {
        Ok(to_passages(susp, src, self.method.align(susp, src, None)?))
    }

    /// The passages of [`Self::align`], and the steps that led to them.
    pub fn explain(&self, susp: &str, src: &str) -> Result<(Vec<Passage>, Vec<Stage>), Refusal> {
        let mut stages = Vec::new();
        let found = self.method.align(susp, src, Some(&mut stages))?;
        Ok((to_passages(susp, src, found), stages))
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
