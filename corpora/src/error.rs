//! What can be wrong with a corpus or a set of detections.

use std::fmt;
use std::path::PathBuf;

use crate::limits::{MAX_EXPANDED_BYTES, MAX_FILES, MAX_INNER_ZIP_BYTES};
use crate::run::FORMAT_VERSION;
use crate::{FileType, Pair, Side};

/// A fault, and the file or folder that has it. The path may lead through a zip.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}: {kind}", path.display())]
pub struct Error {
    pub path: PathBuf,
    pub kind: ErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ErrorKind {
    #[error("no such file or folder")]
    NotFound,
    #[error("{0}")]
    Unreadable(String),
    #[error("neither a folder nor a readable zip ({0})")]
    NotAZip(String),
    #[error("larger than the limit of {} MiB", limit >> 20)]
    TooLarge { limit: u64 },
    #[error("expands to more than the limit of {} GiB", MAX_EXPANDED_BYTES >> 30)]
    ExpandsTooFar,
    #[error("the zips inside it exceed the limit of {} GiB; unzip it first", MAX_INNER_ZIP_BYTES >> 30)]
    InnerZipsTooLarge,
    #[error("holds more than the limit of {MAX_FILES} files")]
    TooManyFiles,
    #[error("a symbolic link that is not followed, since it may lead out of its folder; put the file itself there")]
    Link,
    #[error(
        "is not UTF-8 text; if it is text in another encoding, name that with `--encoding`, such as windows-1252, \
         macintosh or utf-16le"
    )]
    NeedsEncoding,
    #[error("is {0}, not plain text; convert it with `{converter}`", converter = .0.converter())]
    NotPlainText(FileType),
    #[error("cannot be decoded: {0}; save it as UTF-8 text")]
    Undecodable(String),
    #[error("malformed XML in line {line}: {cause}")]
    MalformedXml { line: usize, cause: String },
    #[error("{0}")]
    BadAnnotation(String),
    #[error("line {line} {cause}")]
    BadPairsLine { line: usize, cause: String },

    #[error("no such file or folder, and no corpus of that name; the names are: {0}")]
    UnknownCorpus(String),
    #[error("not downloaded yet; run `plagbench corpus fetch {0}`")]
    NotFetched(&'static str),
    #[error("plagbench cannot download this corpus; get `{0}` from PAN and give its path in place of the name")]
    ByHand(&'static str),
    #[error("there is no cache folder for this user; set PLAGBENCH_CACHE to one")]
    NoCache,
    #[error(
        "no corpus here: found no folders `susp` and `src`, or `suspicious-documents` and `source-documents`, \
         side by side with texts in them"
    )]
    NoCorpus,
    #[error("holds several corpora; name one:{}", lines(.0))]
    SeveralCorpora(Vec<PathBuf>),
    #[error("no pairs: list them in a file `pairs`, each line a suspicious document and a source")]
    NoPairs,
    #[error("the {side} document `{name}` is missing")]
    MissingText { side: Side, name: String },
    #[error("changed while the corpus was in use; restore it to resume, or start afresh")]
    Changed,
    #[error("has the same name as {}, so a pair cannot tell them apart", .0.display())]
    SameName(PathBuf),
    #[error(
        "the truth file `{file}` is missing, though even clean pairs have one; restore it, or take the pair `{0}` out \
         of `pairs`", file = .0.xml_name()
    )]
    MissingTruth(Pair),
    #[error("the pairs `{0}` and `{1}` would share the detection file `{file}`; rename a document", file = .0.xml_name())]
    SameXmlName(Pair, Pair),
    #[error("the name of the detection file for `{0}` would be longer than file systems allow; rename a document")]
    LongXmlName(Pair),
    #[error("gives other cases for `{pair}` than {}; move the one that is not the truth out of the corpus", other.display())]
    TwoTruths { pair: Box<Pair>, other: PathBuf },
    #[error("no category `{name}`; the categories are: {known}")]
    UnknownCategory { name: String, known: String },
    #[error("has no truth, so the pairs with cases are not known")]
    NoTruth,
    #[error("no pair is left by the selection {0}")]
    EmptySelection(String),

    #[error("has format version {0}, but this plagbench reads up to {FORMAT_VERSION}: use a newer plagbench")]
    TooNew(u32),
    #[error("holds no detection XML")]
    NoDetections,
    #[error("holds the detections of several systems; name one:{}", lines(.0))]
    SeveralSystems(Vec<PathBuf>),
    #[error("these detections do not fit the corpus: {0}")]
    Mismatch(String),
    #[error(
        "is not as the run wrote it; repeat the run's command to restore it, or copy the XML out of the run folder to \
         score it as it is"
    )]
    Edited,
    #[error("the detector did not write this file")]
    NotWritten,
}

impl ErrorKind {
    pub(crate) fn at(self, path: impl Into<PathBuf>) -> Error {
        Error { path: path.into(), kind: self }
    }

    pub(crate) fn unreadable(cause: impl fmt::Display) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

fn lines(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| format!("\n  {}", path.display())).collect()
}
