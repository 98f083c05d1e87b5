//! Deals out one run's pairs to workers and records the results.
//!
//! [`scheduler`] decides, [`Journal`] remembers, and [`serve`] connects both to the network.

mod credentials;
mod engine;
mod error;
mod ids;
mod journal;
mod merge;
mod outcome;
mod plan;
mod run_folder;
pub mod scheduler;
mod server;
mod session;

pub use credentials::{Listener, prepare_credentials};
pub use engine::Event;
pub use error::Error;
pub use ids::{LeaseId, TaskId, WorkerId};
pub use journal::Journal;
pub use merge::merge;
pub use outcome::{Found, Outcome};
pub use plan::{Detectors, Plan};
pub use run_folder::RunFolder;
pub use server::{Limits, serve};
pub use session::Peer;
