//! Text handling that several methods share.

mod best_stretch;
mod character_borders;
mod common_prefix;
mod sentence_ends;
mod sentences;
pub(crate) mod words;

pub(crate) use best_stretch::{best_stretch, densest_stretch};
pub(crate) use character_borders::refine_to_characters;
pub(crate) use common_prefix::common_prefix;
pub use plagbench_text::is_stop_word;
pub use sentence_ends::is_sentence_end;
pub use sentences::sentences;
