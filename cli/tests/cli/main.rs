//! The binary, driven as users drive it.

mod access;
mod align;
mod analysis;
mod bench;
mod command;
mod compare;
mod completions;
mod corpus;
mod eval;
mod faults;
mod identity;
mod made;
mod merge;
mod report;
mod retrieval;
mod rig;
mod run;
mod scored;
mod search;
mod stored;
mod stream;
mod support;
mod train;
mod trec;
mod tune;
