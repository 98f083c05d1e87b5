//! What is recorded for a task. The JSON form is part of the run folder's format.

use plagbench_corpora::run::{Found, Status, own_words};
use serde::{Deserialize, Serialize, Serializer};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// A pair's result, which is kept when the run is resumed.
    Done(Found),
    /// The result of a retrieval task, which is stored as it is.
    #[serde(skip)]
    Retrieved(Vec<u8>),
    /// The task gave no result, and is tried again when the run is resumed.
    SetAside(#[serde(serialize_with = "without_quotation")] String),
}

fn without_quotation<S: Serializer>(error: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(own_words(error))
}

impl Outcome {
    pub fn status(outcome: Option<&Self>) -> Status {
        match outcome {
            Some(Self::Done(_) | Self::Retrieved(_)) => Status::Done,
            Some(Self::SetAside(_)) => Status::Failed,
            None => Status::Pending,
        }
    }

    pub fn error(&self) -> Option<&str> {
        if let Self::SetAside(error) = self { Some(error) } else { None }
    }

    pub fn found(&self) -> Option<&Found> {
        if let Self::Done(found) = self { Some(found) } else { None }
    }
}
