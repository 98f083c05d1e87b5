//! What `--command` and `--stream` share: the command line, a private folder to run in, and the process itself.

mod identity;
mod modules;
mod process;
mod scratch;
mod secrets;
mod template;
mod working_folder;

pub use identity::Identity;
pub use modules::is_code;
pub(crate) use process::{OutputTail, Process};
pub(crate) use scratch::{CommandPaths, ScratchFolder};
pub(crate) use secrets::Secrets;
pub use template::{Template, TemplateError};
pub use working_folder::WITHHELD_VARIABLE;
