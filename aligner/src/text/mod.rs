//! Text handling that several methods share.

mod best_stretch;
mod character_borders;
mod common_prefix;
pub(crate) mod letters;
mod sentence_ends;
mod sentences;
mod stop_words;
pub(crate) mod words;

pub(crate) use best_stretch::{best_stretch, densest_stretch};
pub(crate) use character_borders::refine_to_characters;
pub(crate) use common_prefix::common_prefix;
pub use sentence_ends::is_sentence_end;
pub use sentences::sentences;
pub use stop_words::is_stop_word;
