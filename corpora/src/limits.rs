//! The sizes past which input is refused. `docs/corpora.md` states them.

/// The largest text, `pairs` file or XML file, both as stored and as UTF-8. A long book takes a tenth of it.
pub const MAX_TEXT_BYTES: usize = 32 << 20;
/// The largest Word, OpenDocument, HTML, TEI or PDF file, and the largest XML in one. Pictures take most of the room.
pub(crate) const MAX_DOCUMENT_BYTES: u64 = 256 << 20;
/// The longest line of JSON Lines, which has room for two of the largest texts with their escapes.
pub(crate) const MAX_LINE_BYTES: u64 = 256 << 20;
/// What the files of one zip, or the lines of one JSON Lines file, may add up to.
pub(crate) const MAX_EXPANDED_BYTES: u64 = 32 << 30;
/// What the zips inside a zip may add up to. They are held in memory.
pub(crate) const MAX_INNER_ZIP_BYTES: u64 = 1 << 30;
/// The files of one corpus or one set of detections, or the ids of one side.
pub(crate) const MAX_FILES: usize = 2_000_000;
