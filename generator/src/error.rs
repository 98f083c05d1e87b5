//! Why a corpus cannot be made.

use crate::RewriterError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(Box<plagbench_corpora::Error>),
    #[error(transparent)]
    Rewriter(#[from] RewriterError),
    #[error(
        "too little text: a corpus of size {size} needs {needed} sections, and the texts ({texts}) give {found}, \
         besides {repeated} that repeat others. A section has at least 3 sentences and about 70 words. A text of 180 words \
         gives two, and a longer one two for every 900 words"
    )]
    TooLittleText { size: usize, needed: usize, texts: usize, found: usize, repeated: usize },
    #[error(
        "the levels make {combinations} combinations, and a corpus with a case for each needs a size of {least} or more"
    )]
    TooManyLevels { combinations: usize, least: usize },
    #[error("the corpus's cases have the attribute `{0}` already, which a second level would make untrue")]
    AttributeTaken(&'static str),
}

impl From<plagbench_corpora::Error> for Error {
    fn from(cause: plagbench_corpora::Error) -> Self {
        Self::Read(Box::new(cause))
    }
}
