//! Text handling that several methods share.

mod common_prefix;
pub(crate) mod letters;
mod sentences;
mod stop_words;
pub(crate) mod words;

pub(crate) use common_prefix::common_prefix;
pub use sentences::sentences;
pub use stop_words::is_stop_word;
