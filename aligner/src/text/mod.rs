//! Text handling that several methods share, beside that of the `text` crate.

mod best_stretch;
mod character_borders;
mod common_prefix;
mod region;
mod sentences;

use plagbench_text::Words;

pub(crate) use best_stretch::{best_stretch, densest_stretch};
pub(crate) use character_borders::refine_to_characters;
pub(crate) use common_prefix::common_prefix;
pub(crate) use region::Region;
pub(crate) use sentences::sentences;

use crate::Refusal;

pub(crate) fn words_within(text: &str, most: usize) -> Result<Words, Refusal> {
    Words::at_most(text, most)
        .ok_or_else(|| Refusal(format!("a text has more than {most} words, which is this method's limit")))
}
