//! A method's parameters, and their values once checked.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::Value;

/// The values that a parameter accepts. Ranges include both ends.
#[derive(Clone, Copy, Debug)]
pub enum ParameterKind {
    Count {
        min: usize,
        max: usize,
    },
    Real {
        min: f64,
        max: f64,
    },
    Flag,
    Choice(&'static [&'static str]),
    /// A model's name or path. `is_path` tells a path on this machine from a name that means the same everywhere.
    Model {
        is_path: fn(&str) -> bool,
    },
}

impl ParameterKind {
    pub(crate) fn parse(self, text: &str) -> Option<Value> {
        match self {
            Self::Count { min, max } => text.parse().ok().filter(|n| (min..=max).contains(n)).map(Value::from),
            // Adding zero turns -0 into 0, so that equal settings have one spelling.
            Self::Real { min, max } => {
                text.parse().ok().filter(|x| (min..=max).contains(x)).map(|x: f64| Value::from(x + 0.0))
            }
            Self::Flag => text.to_lowercase().parse::<bool>().ok().map(Value::from),
            Self::Choice(words) => words.contains(&text).then(|| Value::from(text)),
            Self::Model { .. } => (!text.is_empty()).then(|| Value::from(text)),
        }
    }
}

impl fmt::Display for ParameterKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count { min, max } => write!(f, "a whole number from {min} to {max}"),
            Self::Real { min, max } => write!(f, "a number from {min} to {max}"),
            Self::Flag => write!(f, "true or false"),
            Self::Choice(words) => write!(f, "one of {}", words.join(", ")),
            Self::Model { .. } => write!(f, "the name or path of a model"),
        }
    }
}

/// Something that `--set` can change.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: &'static str,
    pub kind: ParameterKind,
    /// Written as a user would type it.
    pub default: &'static str,
    pub about: &'static str,
}

/// A checked value for every parameter of one method.
///
/// The getters panic on a name or kind that the method did not declare: that is a fault in the method.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings(pub(crate) BTreeMap<String, Value>);

impl Settings {
    pub fn values(&self) -> &BTreeMap<String, Value> {
        &self.0
    }

    pub fn count(&self, name: &str) -> usize {
        self.0[name].as_u64().expect("declared as a count") as usize
    }

    pub fn real(&self, name: &str) -> f64 {
        self.0[name].as_f64().expect("declared as a real")
    }

    pub fn flag(&self, name: &str) -> bool {
        self.0[name].as_bool().expect("declared as a flag")
    }

    pub fn text(&self, name: &str) -> &str {
        self.0[name].as_str().expect("declared as a choice or a model")
    }
}
