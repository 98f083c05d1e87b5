//! Why a model cannot be found or used.

use std::path::{Path, PathBuf};

/// Why a model cannot be found or used.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the model `{model}` is neither a folder nor a Hugging Face name of the form OWNER/NAME")]
    NotFound { model: String },
    #[error("the model `{model}` is not a folder, and cannot be downloaded: {cause}")]
    Refused { model: String, cause: String },
    #[error(
        "the model `{model}` is not a folder, is not in {cache}, and cannot be downloaded: {cause}. To get it, use it \
         once on a machine that reaches huggingface.co and copy that cache here, or download it with \
         `hf download {model} --revision {revision} --local-dir FOLDER` and give FOLDER as the model"
    )]
    Download { model: String, revision: String, cache: PathBuf, cause: String },
    #[error(
        "the model `{model}` has no {file}: either its name is wrong, or it is not a sentence-transformers model with \
         safetensors weights"
    )]
    MissingFile { model: String, file: String },
    #[error("the model `{model}` has {what} `{found}`, but only {supported} can be used")]
    Unsupported { model: String, what: &'static str, found: String, supported: &'static str },
    #[error("cannot read the model's file {path}: {cause}")]
    Unreadable { path: PathBuf, cause: String },
    #[error("the model's tokenizer failed on a sentence: {cause}")]
    Tokenizer { cause: String },
}

impl Error {
    pub(crate) fn unreadable(path: &Path, cause: impl ToString) -> Self {
        Self::Unreadable { path: path.to_owned(), cause: cause.to_string() }
    }
}
