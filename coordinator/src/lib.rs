//! Deals out one run's work to workers and records the results.
//!
//! A [`Plan`] says what to compute, a [`RunFolder`] remembers the [`Results`], the [`scheduler`] decides who works on
//! what, and [`serve`] takes the run through its [`Stage`]s over the network.

mod changes;
mod control_pairs;
mod credentials;
mod detector_log;
mod differences;
mod documents;
mod engine;
mod error;
mod event;
mod ids;
mod journal;
mod merge;
mod outcome;
mod plan;
mod recheck;
mod remaining_uses;
mod renewal;
mod results;
mod retrieval;
mod run_files;
mod run_folder;
pub mod scheduler;
mod scope;
mod sent_documents;
mod server;
mod session;
mod stages;
mod workload;

pub use changes::{Changes, TextDigests};
pub use credentials::{Listener, prepare_credentials};
pub use detector_log::detector_log;
pub use error::Error;
pub use event::{CoordinatorEvent, Peer};
pub use ids::{LeaseId, Stage, TaskId, WorkerId};
pub use merge::merge;
pub use outcome::Outcome;
pub use plan::{Detectors, Plan};
pub use results::Results;
pub use run_folder::RunFolder;
pub use scope::{Rules, SearchScope};
pub use server::serve;
pub use stages::{Edit, RunOptions};
