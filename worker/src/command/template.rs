//! `--command`'s template: split into words once, so that nothing put into it can ever be a shell's to read.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use plagbench_corpora::run::Detector;

use crate::pair::Setting;

/// Each placeholder, and its place in the scratch folder.
const PLACES: [(&str, &str); 5] =
    [("{input}", INPUT), ("{pairs}", PAIRS), ("{src}", SRC), ("{susp}", SUSP), ("{out}", OUT)];
pub(super) const INPUT: &str = "input";
pub(super) const PAIRS: &str = "input/pairs";
pub(super) const SRC: &str = "input/src";
pub(super) const SUSP: &str = "input/susp";
pub(super) const OUT: &str = "out";

const SHELL_OPERATORS: [&str; 11] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1", "&>"];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("the command has a quote that is never closed")]
    Quote,
    #[error("the command needs {{out}}, and either {{input}} or all of {{pairs}} {{src}} {{susp}}; it lacks {0}")]
    Lacks(&'static str),
    #[error("the command has `{0}`, but runs without a shell: put such a line in a script")]
    Shell(String),
    #[error("the command's program `{0}` was not found, or may not be executed")]
    NoProgram(String),
}

#[derive(Clone, Debug)]
pub struct Template {
    /// Never empty.
    words: Vec<String>,
}

impl FromStr for Template {
    type Err = TemplateError;

    fn from_str(text: &str) -> Result<Self, TemplateError> {
        let words = shlex::split(text).ok_or(TemplateError::Quote)?;
        let has = |placeholder: &str| words.iter().any(|word| word.contains(placeholder));
        let needed: &[&'static str] =
            if has("{input}") { &["{out}"] } else { &["{pairs}", "{src}", "{susp}", "{out}"] };
        if let Some(lacking) = needed.iter().find(|placeholder| !has(placeholder)) {
            return Err(TemplateError::Lacks(lacking));
        }
        if let Some(operator) = words.iter().find(|word| SHELL_OPERATORS.contains(&word.as_str())) {
            return Err(TemplateError::Shell(operator.clone()));
        }
        Ok(Self { words })
    }
}

/// A detector's name, and the digests of the files that its command names.
pub struct Identity {
    pub name: String,
    pub files: BTreeMap<String, String>,
}

impl Template {
    pub fn command(line: &str) -> Result<Self, TemplateError> {
        line.parse()
    }

    pub fn stream(line: &str) -> Result<Self, TemplateError> {
        line.parse()
    }

    pub fn check(&self, parameters: &BTreeMap<String, String>) -> Result<(), TemplateError> {
        if parameters.is_empty() { Ok(()) } else { Err(TemplateError::Lacks("a place for its parameters")) }
    }

    pub fn identity(&self, _: &Setting) -> Identity {
        let digest = |word: &String| Some((word.clone(), Detector::digest_of(&std::fs::read_to_string(word).ok()?)));
        Identity { name: self.words[0].clone(), files: self.words.iter().filter_map(digest).collect() }
    }

    /// Checks that this machine has the program.
    pub fn find_program(&self, _: &Setting) -> Result<(), TemplateError> {
        let program = &self.words[0];
        let is_executable =
            |path: PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        let found = if program.contains('/') {
            is_executable(user_path(program))
        } else {
            std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
                .any(|folder| is_executable(folder.join(program)))
        };
        if found { Ok(()) } else { Err(TemplateError::NoProgram(program.clone())) }
    }

    /// The program and its arguments, for a run in `scratch` of a command that was typed in `home`.
    pub(super) fn fill(&self, scratch: &Path, home: &Path) -> Vec<OsString> {
        let fill =
            |(index, word): (usize, &String)| match PLACES.iter().any(|(placeholder, _)| word.contains(placeholder)) {
                true => substitute(word, scratch),
                // A bare program name is looked up on PATH, as a shell would.
                false if index == 0 && !word.contains('/') => word.into(),
                false => anchor(word, home),
            };
        self.words.iter().enumerate().map(fill).collect()
    }
}

/// One pass, so that a path that itself holds `{out}` stays as it is.
fn substitute(mut word: &str, scratch: &Path) -> OsString {
    let mut filled = OsString::new();
    let first = |word: &str| {
        PLACES.iter().filter_map(|&(placeholder, place)| Some((word.find(placeholder)?, placeholder, place))).min()
    };
    while let Some((at, placeholder, place)) = first(word) {
        filled.push(&word[..at]);
        filled.push(scratch.join(place));
        word = &word[at + placeholder.len()..];
    }
    filled.push(word);
    filled
}

/// Makes a word that names one of the user's files absolute, since the command runs in another folder.
///
/// A folder counts only when written with a slash: `train` or `run` is more often a subcommand.
fn anchor(word: &str, home: &Path) -> OsString {
    let value_at = if word.starts_with('-') { word.find('=').map_or(word.len(), |at| at + 1) } else { 0 };
    let (flag, value) = word.split_at(value_at);
    let path = home.join(user_path(value));
    if !(path.is_file() || (value.contains('/') && path.exists())) {
        return word.into();
    }
    let mut anchored = OsString::from(flag);
    anchored.push(path);
    anchored
}

/// The quotes around a template keep the user's shell from expanding `~`.
fn user_path(word: &str) -> PathBuf {
    word.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| word.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_and_the_users_files_become_absolute_and_all_else_stays() {
        let home = tempfile::tempdir().unwrap();
        std::fs::create_dir(home.path().join("train")).unwrap();
        for name in ["my det.py", "python3", "model.bin"] {
            std::fs::write(home.path().join(name), "").unwrap();
        }
        let template: Template =
            "python3 'my det.py' train train/ --model=model.bin -v $HOME -i {input} --to={out}/x".parse().unwrap();
        let filled = template.fill(Path::new("/s {out}"), home.path());
        let filled: Vec<String> =
            filled.iter().map(|word| word.to_str().unwrap().replace(home.path().to_str().unwrap(), "HOME")).collect();
        assert_eq!(
            filled,
            [
                "python3",
                "HOME/my det.py",
                "train",
                "HOME/train/",
                "--model=HOME/model.bin",
                "-v",
                "$HOME",
                "-i",
                "/s {out}/input",
                "--to=/s {out}/out/x"
            ]
        );
    }

    #[test]
    fn a_template_that_cannot_work_says_why() {
        for (text, error) in [
            ("det 'open {input} {out}", TemplateError::Quote),
            ("", TemplateError::Lacks("{pairs}")),
            ("det {input}", TemplateError::Lacks("{out}")),
            ("det {pairs} {source} {susp} {out}", TemplateError::Lacks("{src}")),
            ("det {input} {out} > log", TemplateError::Shell(">".to_owned())),
        ] {
            assert_eq!(text.parse::<Template>().unwrap_err(), error);
        }
    }
}
