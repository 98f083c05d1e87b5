//! The subcommands. Each has its `Args` and a `run`.

pub mod align;
pub mod compare;
pub mod completions;
pub mod coordinator;
pub mod corpus;
pub mod credentials;
pub mod eval;
pub mod merge;
pub mod methods;
pub mod report;
pub mod run;
pub mod tune;
pub mod worker;
