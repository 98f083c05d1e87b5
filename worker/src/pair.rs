//! What a detector is given: pairs of documents, and the settings to run them with.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use plagbench_corpora::run::Failure;
use plagbench_proto as proto;

#[derive(Debug)]
pub(crate) struct NamedText {
    /// A number that stands for this text throughout the run.
    pub id: u32,
    pub name: Arc<str>,
    pub text: Arc<str>,
}

impl From<proto::Document> for NamedText {
    fn from(proto::Document { id, name, text }: proto::Document) -> Self {
        Self { id, name: name.into(), text: text.into() }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PairTask {
    /// The place of its [`OutsideSetting`] among the run's.
    pub setting: usize,
    pub susp: Arc<NamedText>,
    pub src: Arc<NamedText>,
}

/// The parameters and the seed of an outside detector.
#[derive(Clone, Debug)]
pub struct OutsideSetting {
    pub parameters: BTreeMap<String, String>,
    pub seed: u64,
}

/// The failure of work that took longer than `timeout`.
pub(crate) fn overdue(timeout: Duration) -> Failure {
    Failure::conclusive(format_args!("it ran past the time limit of {} s", timeout.as_secs_f64()))
}
