//! Where a model's files come from: a folder, or the Hugging Face hub.

use std::path::{Path, PathBuf};

use crate::Error;

/// A model as the user named it.
pub(crate) struct Source<'a> {
    pub model: &'a str,
    place: Place<'a>,
}

enum Place<'a> {
    Folder(&'a Path),
    #[cfg(feature = "hub")]
    Hub(crate::hub::Repository),
}

impl<'a> Source<'a> {
    pub fn new(model: &'a str) -> Result<Self, Error> {
        let place = match hub_name(model) {
            #[cfg(feature = "hub")]
            Some((owner, name)) => Place::Hub(crate::hub::Repository::new(owner, name)?),
            #[cfg(not(feature = "hub"))]
            Some(_) => return Err(Error::NoHub { model: model.to_owned() }),
            None if Path::new(model).is_dir() => Place::Folder(Path::new(model)),
            None => return Err(Error::NotFound { model: model.to_owned() }),
        };
        Ok(Self { model, place })
    }

    /// The path of one of the model's files.
    pub fn get(&self, file: &str) -> Result<PathBuf, Error> {
        let path = match &self.place {
            Place::Folder(folder) => Some(folder.join(file)).filter(|path| path.is_file()),
            #[cfg(feature = "hub")]
            Place::Hub(repository) => repository.get(file)?,
        };
        path.ok_or_else(|| Error::MissingFile { model: self.model.to_owned(), file: file.to_owned() })
    }
}

/// Whether `model` is taken for a path, and not for a name on the hub.
pub fn is_path(model: &str) -> bool {
    hub_name(model).is_none()
}

/// The owner and the name. A folder goes before a hub name that is spelled the same, as in sentence-transformers.
fn hub_name(model: &str) -> Option<(&str, &str)> {
    let parts = model.split_once('/').filter(|(owner, name)| is_plain_name(owner) && is_plain_name(name));
    parts.filter(|_| !Path::new(model).is_dir())
}

/// Whether `name` can stand in a path or a URL as one component that leads nowhere else.
pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
}
