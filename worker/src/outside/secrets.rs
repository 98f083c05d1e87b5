//! Keeps a command's arguments out of what is stored of its output. An error message may repeat them, as Python's
//! `CalledProcessError` does, and any of them may be a key.

use std::cmp::Reverse;

/// Shorter arguments are numbers and words such as `cuda`, whose masking would garble every message.
const MIN_CHARS: usize = 6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    /// Takes the values in `arguments`, which leaves out the names of flags and variables.
    pub(super) fn new<'a>(arguments: impl Iterator<Item = &'a str>) -> Self {
        let value = |argument: &'a str| match argument.split_once('=') {
            // A key in Base64 ends with `=` itself.
            Some((_, value)) if !value.trim_matches('=').is_empty() => value,
            _ if argument.starts_with("--") => "",
            _ if argument.starts_with('-') => argument.get(2..).unwrap_or_default(),
            _ => argument,
        };
        let mut values = Vec::from_iter(arguments.map(value).filter(|value| value.chars().count() >= MIN_CHARS));
        // A value that is part of another must not leave the rest of that one in the open.
        values.sort_by_key(|value| Reverse(value.len()));
        Self(values.into_iter().map(str::to_owned).collect())
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }
}
