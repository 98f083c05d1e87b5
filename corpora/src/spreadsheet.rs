//! Keeps users' text from becoming a formula in a spreadsheet.

use std::borrow::Cow;

/// `text`, behind an apostrophe where a spreadsheet would evaluate it.
pub fn text_cell(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { Cow::Owned(format!("'{text}")) } else { Cow::Borrowed(text) }
}
