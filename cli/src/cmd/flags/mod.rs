//! The flags that several subcommands share.

pub mod corpus;
pub mod format;
pub mod method;
