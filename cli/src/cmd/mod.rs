//! The subcommands. Each has its `Args` and a `run`.

pub mod completions;
