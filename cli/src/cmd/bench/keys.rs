//! The keys of a TOML table, with their lines. Those that are flags of `run` are read by the same parser as there.

use std::borrow::Cow;

use toml::de::{DeTable, DeValue};

use super::faults::LineFault;

/// A key and its value.
#[derive(Clone)]
pub struct KeyValue<'a> {
    pub name: Cow<'a, str>,
    pub line: usize,
    value: &'a DeValue<'a>,
    /// The byte at which each line of the file starts.
    line_starts: &'a [usize],
}

impl<'a> KeyValue<'a> {
    pub fn all_in(table: &'a DeTable<'a>, line_starts: &'a [usize]) -> Vec<Self> {
        let line = |byte: usize| line_starts.partition_point(|&start| start <= byte);
        let keys = table.iter().map(|(name, value)| (name.span().start, name.get_ref().clone(), value.get_ref()));
        let mut keys = Vec::from_iter(keys);
        keys.sort_by_key(|&(byte, ..)| byte);
        keys.into_iter().map(|(byte, name, value)| Self { name, line: line(byte), value, line_starts }).collect()
    }

    pub fn fault(&self, what: impl std::fmt::Display) -> LineFault {
        (self.line, format!("`{}` {what}", self.name))
    }

    pub fn renamed(&self, name: impl Into<Cow<'a, str>>) -> Self {
        Self { name: name.into(), ..self.clone() }
    }

    pub fn is_list(&self) -> bool {
        self.value.is_array()
    }

    /// The keys of its value, if that is a table.
    pub fn inner(&self) -> Option<Vec<Self>> {
        Some(Self::all_in(self.value.as_table()?, self.line_starts))
    }

    /// Its value as it would be typed after a flag.
    pub fn text(&self) -> Result<String, LineFault> {
        self.text_of(self.value)
    }

    /// Its one value, or each of its list.
    pub fn texts(&self) -> Result<Vec<String>, LineFault> {
        match self.value.as_array() {
            Some(list) if list.is_empty() => Err(self.fault("is an empty list")),
            Some(list) => list.iter().map(|item| self.text_of(item.get_ref())).collect(),
            None => Ok(vec![self.text()?]),
        }
    }

    fn text_of(&self, value: &DeValue) -> Result<String, LineFault> {
        match value {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(number) => Ok(number.to_string()),
            DeValue::Float(number) => Ok(number.to_string()),
            DeValue::Boolean(truth) => Ok(truth.to_string()),
            DeValue::Datetime(date) => Ok(date.to_string()),
            DeValue::Array(_) | DeValue::Table(_) => Err(self.fault("must be one string, number or boolean")),
        }
    }

    pub fn unknown<'b>(&self, known: impl IntoIterator<Item = &'b str>) -> LineFault {
        (self.line, format!("unknown key `{}`; the keys here are: {}", self.name, Vec::from_iter(known).join(", ")))
    }
}

/// Removes the key of this name.
pub fn take<'a>(keys: &mut Vec<KeyValue<'a>>, name: &str) -> Option<KeyValue<'a>> {
    keys.iter().position(|key| key.name == name).map(|at| keys.remove(at))
}

/// Reads `keys` as the flags of `T`, after the flags in `words`.
///
/// `owner` is the key that holds them, and `others` are the keys that it may have besides.
pub fn as_flags<T: clap::Args>(
    owner: &KeyValue,
    keys: &[KeyValue],
    others: &[&str],
    mut words: Vec<String>,
) -> Result<T, LineFault> {
    let command = T::augment_args(clap::Command::new("").no_binary_name(true).disable_help_flag(true));
    for key in keys {
        let long = key.name.replace('_', "-");
        let Some(flag) = command.get_arguments().find(|flag| flag.get_long() == Some(&long)) else {
            return Err(
                key.unknown(others.iter().copied().chain(command.get_arguments().filter_map(clap::Arg::get_long)))
            );
        };
        if flag.get_action().takes_values() {
            words.extend(key.texts()?.iter().map(|text| format!("--{long}={text}")));
        } else if key.value.as_bool().ok_or_else(|| key.fault("must be true or false"))? {
            words.push(format!("--{long}"));
        }
    }
    command.try_get_matches_from(words).and_then(|matches| T::from_arg_matches(&matches)).map_err(|error| {
        let error = error.to_string();
        let cause = error.trim_start_matches("error: ").split("\n\n").next().unwrap_or_default();
        let named = keys.iter().find(|key| cause.contains(&format!("'--{}", key.name.replace('_', "-"))));
        let cause = Vec::from_iter(cause.split_whitespace()).join(" ").replace("'--", "'").replace("argument", "key");
        (named.unwrap_or(owner).line, format!("in `{}`: {cause}", owner.name))
    })
}
