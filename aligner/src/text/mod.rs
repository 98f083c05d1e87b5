//! Text handling that several methods share.

mod sentences;
mod stop_words;

pub use sentences::sentences;
pub use stop_words::is_stop_word;
