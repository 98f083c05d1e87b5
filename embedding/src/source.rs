//! Where a model's files come from: a folder, or the Hugging Face hub.

use std::path::{Path, PathBuf};

use plagbench_download::hub::{HubSettings, Name, Repository};

use crate::Error;

/// The model that is used unless the user names another.
pub const DEFAULT_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// The default model's name stands for this commit, so that a change on the hub changes nobody's scores.
const DEFAULT_MODEL_COMMIT: &str = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42";

/// A model as the user named it.
pub(crate) struct NamedModel<'a> {
    pub model: &'a str,
    place: ModelLocation<'a>,
}

enum ModelLocation<'a> {
    Folder(&'a Path),
    Hub(Name<'a>, Box<Repository>),
}

impl<'a> NamedModel<'a> {
    pub fn new(model: &'a str) -> Result<Self, Error> {
        let place = match hub_name(model) {
            Some(name) => ModelLocation::Hub(name, Box::new(Repository::new(name, HubSettings::from_environment()))),
            None if Path::new(model).is_dir() => ModelLocation::Folder(Path::new(model)),
            None => return Err(Error::NotFound { model: model.to_owned() }),
        };
        Ok(Self { model, place })
    }

    /// The path of one of the model's files.
    pub fn get(&mut self, file: &str) -> Result<PathBuf, Error> {
        let path = match &mut self.place {
            ModelLocation::Folder(folder) => Some(folder.join(file)).filter(|path| path.is_file()),
            ModelLocation::Hub(name, repository) => {
                repository.get(file).map_err(|cause| cannot_download(*name, repository.cache(), &cause))?
            }
        };
        path.ok_or_else(|| Error::MissingFile { model: self.model.to_owned(), file: file.to_owned() })
    }
}

fn cannot_download(name: Name, cache: &Path, error: &plagbench_download::Error) -> Error {
    use plagbench_download::Error::{Gated, NoModel, NoRevision};

    let (model, cause) = (name.model.to_owned(), error.to_string());
    if matches!(error, Gated | NoModel | NoRevision(_)) {
        return Error::Refused { model, cause };
    }
    Error::Download { model, revision: name.revision.unwrap_or("main").to_owned(), cache: cache.to_owned(), cause }
}

/// Whether `model` is taken for a path, and not for a name on the hub.
pub fn is_path(model: &str) -> bool {
    hub_name(model).is_none()
}

/// A folder goes before a hub name that is spelled the same, as in sentence-transformers.
fn hub_name(model: &str) -> Option<Name<'_>> {
    let name = Name::parse(model).filter(|_| !Path::new(model).is_dir())?;
    let pinned = (name.model == DEFAULT_MODEL).then_some(DEFAULT_MODEL_COMMIT);
    Some(Name { revision: name.revision.or(pinned), ..name })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_model_is_pinned_unless_a_revision_is_named() {
        assert_eq!(hub_name(DEFAULT_MODEL).unwrap().revision, Some(DEFAULT_MODEL_COMMIT));
        assert_eq!(hub_name(&format!("{DEFAULT_MODEL}@main")).unwrap().revision, Some("main"));
        assert_eq!(hub_name("other/model").unwrap().revision, None);
    }
}
