//! The binary, driven as users drive it.

mod access;
mod command;
mod completions;
mod faults;
mod merge;
mod rig;
mod run;
mod support;
mod tune;
