//! The subcommands. Each has its `Args` and a `run`.

pub mod align;
pub mod compare;
pub mod completions;
pub mod eval;
pub mod report;
