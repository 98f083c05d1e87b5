//! Run, score and compare text-reuse detectors.

#[doc(hidden)]
pub mod cmd;
pub mod job;
