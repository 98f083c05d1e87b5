//! The folder that one start of a detector has to itself. Other users of the machine cannot read it.

use std::fs::Permissions;
use std::io::{self, PipeWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

/// Where a command finds its input and leaves its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CommandPaths {
    Input,
    Pairs,
    Src,
    Susp,
    Out,
}

impl CommandPaths {
    /// The variables by which TIRA names the input and output folders.
    pub const TIRA_VARIABLES: [(&str, Self); 4] = [
        ("inputDataset", Self::Input),
        ("outputDir", Self::Out),
        ("TIRA_INPUT_DATASET", Self::Input),
        ("TIRA_OUTPUT_DIR", Self::Out),
    ];

    /// The place that the placeholder `{name}` stands for.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "input" => Self::Input,
            "pairs" => Self::Pairs,
            "src" => Self::Src,
            "susp" => Self::Susp,
            "out" => Self::Out,
            _ => return None,
        })
    }

    pub fn within(self, scratch: &Path) -> PathBuf {
        scratch.join(match self {
            Self::Input => "input",
            Self::Pairs => "input/pairs",
            Self::Src => "input/src",
            Self::Susp => "input/susp",
            Self::Out => "out",
        })
    }
}

/// The folder is removed when this is dropped, or else when the worker is killed.
pub(crate) struct ScratchFolder {
    folder: TempDir,
    remover: Remover,
    working_folder: PathBuf,
}

impl ScratchFolder {
    /// Makes the folder, and in it a working folder that shows the files of the current one.
    pub fn new() -> io::Result<Self> {
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("plagbench-").permissions(private).tempdir()?;
        let remover = Remover::start(folder.path())?;
        let working_folder = super::working_folder::create(&folder.path().join("work"))?;
        Ok(Self { folder, remover, working_folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    /// If the worker is killed, the folder stays until this handle is closed too.
    pub fn hold(&self) -> io::Result<PipeWriter> {
        self.remover.input.try_clone()
    }
}

/// A shell that removes the folder if its input closes without a line, as it does when the worker is killed.
struct Remover {
    shell: Child,
    input: PipeWriter,
}

impl Remover {
    fn start(folder: &Path) -> io::Result<Self> {
        const SCRIPT: &str = r#"trap '' HUP INT TERM; read -r _ || rm -rf -- "$1""#;
        let (reader, input) = io::pipe()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "plagbench-remover"]).arg(folder).process_group(0);
        Ok(Self { shell: command.stdin(reader).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?, input })
    }
}

impl Drop for Remover {
    fn drop(&mut self) {
        let _ = self.input.write_all(b"\n");
        let _ = self.shell.wait();
    }
}
