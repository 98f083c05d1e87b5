//! What can be wrong with a corpus or a set of detections.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::limits::{MAX_DOCUMENT_BYTES, MAX_EXPANDED_BYTES, MAX_FILES, MAX_INNER_ZIP_BYTES, MAX_TEXT_BYTES};
use crate::{FileType, Pair, Shift, Side};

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
    #[error("neither a folder, a `.jsonl` file nor a readable zip ({0})")]
    NotAZip(String),
    #[error("larger than the limit of {} MiB", limit >> 20)]
    TooLarge { limit: u64 },
    #[error("expands to more than the limit of {} GiB", MAX_EXPANDED_BYTES >> 30)]
    ExpandsTooFar,
    #[error("the zips inside it exceed the limit of {} GiB; unzip it first", MAX_INNER_ZIP_BYTES >> 30)]
    InnerZipsTooLarge,
    #[error("holds more than the limit of {MAX_FILES} files or ids")]
    TooManyFiles,
    #[error("a symbolic link that is not followed, since it may lead out of its folder; put the file itself there")]
    Link,
    #[error(
        "is not UTF-8 text; if it is text in another encoding, name that with `--encoding`, such as windows-1252, \
         macintosh or utf-16le (in Python, with `encoding=`)"
    )]
    NeedsEncoding,
    #[error("is {0}, not plain text; convert it with `{converter}`", converter = .0.converter())]
    NotPlainText(FileType),
    #[error("is locked; save it again without a password")]
    Locked,
    #[error("is damaged ({0}); save it again")]
    Damaged(String),
    #[error("holds no text; if it is a scan, have its text recognised first, as `ocrmypdf FILE OUT.pdf` does")]
    NoText,
    #[error(
        "is a PDF, which is read with Poppler's `pdftotext`; install that (the package `poppler-utils` or `poppler`)"
    )]
    NoPdfReader,
    #[error("expands to more than the limit of {} MiB of text, or {} MiB of XML", MAX_TEXT_BYTES >> 20, MAX_DOCUMENT_BYTES >> 20)]
    TextTooLarge,
    #[error("{0}\nTo go on without what cannot be read, add `--skip-unreadable` (in Python, `skip_unreadable=True`).")]
    Skippable(Box<ErrorKind>),
    #[error("cannot be decoded: {0}; save it as UTF-8 text")]
    Undecodable(String),
    #[error("malformed XML in line {line}: {cause}")]
    MalformedXml { line: usize, cause: String },
    #[error("{0}")]
    Invalid(String),
    #[error("line {line}: {cause}")]
    BadLine { line: usize, cause: String },
    #[error("{count} files cannot be used:{list}", count = .0.len(), list = lines(.0.iter()))]
    Several(Vec<Error>),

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
         side by side with texts in them, and no single `.jsonl` file"
    )]
    NoCorpus,
    #[error("holds several corpora; name one:{}", lines(.0.iter().map(|path| path.display())))]
    SeveralCorpora(Vec<PathBuf>),
    #[error("no pairs: list them in a file `pairs`, each line a suspicious document and a source")]
    NoPairs,
    #[error("holds no documents")]
    NoDocuments,
    #[error("the {side} document `{name}` is missing")]
    MissingText { side: Side, name: String },
    #[error("changed while the corpus was in use; restore it to resume, or start afresh")]
    Changed,
    #[error("has the same name as {}, so a pair cannot tell them apart", .0.display())]
    SameName(PathBuf),
    #[error(
        "the truth file `{0}` is missing, though what is clean has one too; restore it, or take out what it is about"
    )]
    MissingTruth(String),
    #[error("the pairs `{0}` and `{1}` would share the id `{id}` and the detection file `{id}.xml`; rename a document", id = .0.id())]
    SameId(Pair, Pair),
    #[error("gives other cases for `{pair}` than {}; move the one that is not the truth out of the corpus", other.display())]
    TwoTruths { pair: Box<Pair>, other: PathBuf },
    #[error(
        "the truth has shifted against the texts, so no score would be right: {0}; restore the texts as they were annotated, or \
         score it as it is with `--as-published` (in Python, with `as_published=True`)"
    )]
    Shifted(Box<Shift>),
    #[error("no category `{name}`; the categories are: {known}")]
    UnknownCategory { name: String, known: String },
    #[error("has no truth, so the pairs with cases are not known")]
    NoTruth,
    #[error("no pair is left by the selection {0}")]
    EmptySelection(String),

    #[error("has format version {0}, which this plagbench cannot read: use a newer plagbench")]
    TooNew(u32),
    #[error("holds no detection XML and no line of JSON Lines")]
    NoDetections,
    #[error("holds the detections of several systems; name one:{}", lines(.0.iter().map(|path| path.display())))]
    SeveralSystems(Vec<PathBuf>),
    #[error("these detections do not fit the corpus: {0}")]
    Mismatch(String),
    #[error(
        "is not as the run wrote it; repeat the run's command to restore it, or copy the XML out of the run folder to \
         score it as it is"
    )]
    Edited,
    #[error(
        "is empty, as when a detector fails or its disk is full; write it again, or delete it if nothing was found"
    )]
    EmptyFile,
    #[error("the detector did not write this file")]
    NotWritten,
}

impl Error {
    /// One error that names all `faults`, if there are any, so that the user can put them right in one go.
    pub(crate) fn of_all(root: &Path, mut faults: Vec<Self>) -> Result<(), Self> {
        match faults.len() {
            0 => Ok(()),
            1 => Err(faults.remove(0)),
            _ => Err(ErrorKind::Several(faults).at(root)),
        }
    }
}

impl ErrorKind {
    pub(crate) fn at(self, path: impl Into<PathBuf>) -> Error {
        Error { path: path.into(), kind: self }
    }

    pub(crate) fn in_line(self, line: usize) -> Self {
        Self::BadLine { line, cause: self.to_string() }
    }

    pub(crate) fn unreadable(cause: impl fmt::Display) -> Self {
        Self::Unreadable(cause.to_string())
    }
}

fn lines(items: impl Iterator<Item = impl fmt::Display>) -> String {
    items.map(|item| format!("\n  {item}")).collect()
}
