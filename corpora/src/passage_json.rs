//! The one JSON form of a passage: `this_offset`, `this_length`, `source_offset` and `source_length`, as in PAN's XML.
//!
//! A detection adds `confidence`, and a case adds its attributes.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

use crate::{Annotation, Case, Span};

pub(crate) const PASSAGE_KEYS: [&str; 4] = ["this_offset", "this_length", "source_offset", "source_length"];

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a passage needs this_offset, this_length, source_offset and source_length")]
enum PassageJson {
    Keys {
        this_offset: u64,
        this_length: u64,
        source_offset: u64,
        source_length: u64,
    },
    /// The journals of format 1 hold this shape. It is only read.
    Spans {
        susp: Span,
        src: Span,
    },
}

impl Serialize for Annotation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { susp, src } = self;
        let (this_offset, this_length, source_offset, source_length) =
            (susp.offset, susp.length, src.offset, src.length);
        PassageJson::Keys { this_offset, this_length, source_offset, source_length }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Annotation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(match PassageJson::deserialize(deserializer)? {
            PassageJson::Keys { this_offset, this_length, source_offset, source_length } => {
                Self::new(this_offset, this_length, source_offset, source_length)
            }
            PassageJson::Spans { susp, src } => Self { susp, src },
        })
    }
}

impl Serialize for Case {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Keys<'a> {
            #[serde(flatten)]
            passage: Annotation,
            #[serde(flatten)]
            attributes: &'a BTreeMap<String, String>,
        }
        Keys { passage: self.passage, attributes: &self.attributes }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Case {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let object = Map::deserialize(deserializer)?;
        let passage = Annotation::deserialize(&object).map_err(D::Error::custom)?;
        let attributes = scalars(&object).filter(|(key, _)| !PASSAGE_KEYS.contains(key));
        Ok(Self { passage, attributes: Arc::new(attributes.map(|(key, value)| (key.to_owned(), value)).collect()) })
    }
}

/// The strings, numbers and booleans of an object, as the text that an XML attribute would hold.
pub(crate) fn scalars(object: &Map<String, Value>) -> impl Iterator<Item = (&str, String)> {
    object.iter().filter_map(|(key, value)| match value {
        Value::String(text) => Some((key.as_str(), text.clone())),
        Value::Number(_) | Value::Bool(_) => Some((key.as_str(), value.to_string())),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    })
}
