//! The flags that several subcommands share.

pub mod corpus;
pub mod detector;
pub mod format;
pub mod job;
pub mod method;
