//! The punctuation marks that end a sentence.

/// Whether `c` ends sentences in any script.
pub fn is_sentence_end(c: char) -> bool {
    is_common_sentence_end(c) || matches!(c, '॥' | '։' | '።' | '។' | '။')
}

/// The marks of the most widely used scripts. The published methods split sentences at these alone.
pub(super) fn is_common_sentence_end(c: char) -> bool {
    matches!(c, '.' | '?' | '!' | '؟' | '۔' | '।') || is_ideographic_sentence_end(c)
}

/// Scripts that use these marks put no space after them.
pub(super) fn is_ideographic_sentence_end(c: char) -> bool {
    matches!(c, '。' | '？' | '！')
}
