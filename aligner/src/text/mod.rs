//! Text handling that several methods share.

mod sentences;

pub use sentences::sentences;
