//! Which text may be a source of which.

use serde::{Deserialize, Serialize};

/// What a search knows of one text before it reads it. Texts are numbered by their places in the list of roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextRole {
    /// Whether its sources are looked for.
    pub is_document: bool,
    pub is_source: bool,
    /// A document's sources have a lower order than it has.
    pub order: u32,
    /// A document's sources are of another group than it is.
    pub group: u32,
    /// Whether another text of its side has the same bytes and a lower number.
    pub is_copy: bool,
    pub chars: u32,
    pub bytes: u32,
}

impl TextRole {
    /// The role of the text with this `number` where any source may be a source of any document.
    pub fn of_two_collections(number: u32, text: &str, is_document: bool) -> Self {
        let (chars, bytes) = (text.chars().count() as u32, text.len() as u32);
        Self {
            is_document,
            is_source: !is_document,
            order: is_document.into(),
            group: number,
            is_copy: false,
            chars,
            bytes,
        }
    }

    pub(crate) fn may_use(self, source: Self) -> bool {
        self.is_document && source.is_source && source.order < self.order && source.group != self.group
    }
}
