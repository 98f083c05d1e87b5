//! A detector's command line. It is split into words once, so that no shell ever reads what is put into it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{CommandPaths, Identity, Secrets, is_code, modules};
use crate::OutsideSetting;

const SEED: &str = "seed";
/// A larger file is a model or a compiled program, and is not read for the names of modules.
const MAX_SCRIPT_BYTES: u64 = 4 << 20;
const SHELL_OPERATORS: [&str; 11] = ["|", "||", "&", "&&", ";", "<", ">", ">>", "2>", "2>&1", "&>"];

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TemplateError {
    #[error("the command is empty")]
    Empty,
    #[error("the command has a quote that is never closed")]
    Quote,
    #[error("the command needs {{out}}, and either {{input}} or all of {{pairs}} {{src}} {{susp}}; it lacks {{{0}}}")]
    Lacks(&'static str),
    #[error("the command has `{0}`, but runs without a shell: put such a line in a script")]
    Shell(String),
    #[error("the command's program `{0}` was not found, or may not be executed")]
    NoProgram(String),
    #[error(
        "a stream detector is started once, and reads each pair with its parameters from standard input, so its \
         command takes no placeholder; for the braces themselves, write {{{{name}}}}"
    )]
    PlaceholderInStream,
    #[error("the command has {{{0}}}, but no parameter `{0}` is set; for the braces themselves, write {{{{{0}}}}}")]
    UnknownParameter(String),
    #[error("the parameter `{0}` is set, but the command has no {{{0}}}")]
    UnusedParameter(String),
    #[error("a parameter cannot be named `{0}`, since {{{0}}} has a meaning of its own")]
    ReservedName(String),
}

/// A part of a word.
#[derive(Clone, Debug, PartialEq, Eq)]
enum WordPart {
    Text(String),
    Place(CommandPaths),
    /// One of TIRA's variables, such as `$outputDir`.
    Variable(CommandPaths),
    Seed,
    Parameter(String),
}

/// A command line with placeholders.
///
/// ```
/// use plagbench_worker::{Template, TemplateError};
///
/// let template = Template::command("detect {input} {out} --n {n}")?;
/// assert_eq!(template.check(&[].into()), Err(TemplateError::UnknownParameter("n".to_owned())));
/// # Ok::<(), TemplateError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Template {
    /// There is at least one word.
    words: Vec<Vec<WordPart>>,
    is_stream: bool,
}

impl Template {
    /// The line of a detector that is started for each batch of pairs.
    pub fn command(line: &str) -> Result<Self, TemplateError> {
        let template = Self::parse(line, false)?;
        let has =
            |place| template.pieces().any(|piece| [WordPart::Place(place), WordPart::Variable(place)].contains(piece));
        // A program written for TIRA may take either folder from the environment, and so need not name it.
        if template.pieces().any(|piece| matches!(piece, WordPart::Place(place) if *place != CommandPaths::Out)) {
            let needed: &[&'static str] =
                if has(CommandPaths::Input) { &["out"] } else { &["pairs", "src", "susp", "out"] };
            if let Some(lacking) = needed.iter().find(|name| !CommandPaths::named(name).is_some_and(has)) {
                return Err(TemplateError::Lacks(lacking));
            }
        }
        Ok(template)
    }

    /// The line of a detector that stays up and speaks JSON Lines.
    pub fn stream(line: &str) -> Result<Self, TemplateError> {
        let template = Self::parse(line, true)?;
        if template.pieces().any(|piece| !matches!(piece, WordPart::Text(_))) {
            return Err(TemplateError::PlaceholderInStream);
        }
        Ok(template)
    }

    fn parse(line: &str, is_stream: bool) -> Result<Self, TemplateError> {
        let words = shlex::split(line).ok_or(TemplateError::Quote)?;
        if words.is_empty() {
            return Err(TemplateError::Empty);
        }
        if let Some(operator) = words.iter().find(|word| SHELL_OPERATORS.contains(&word.as_str())) {
            return Err(TemplateError::Shell(operator.clone()));
        }
        Ok(Self { words: words.iter().map(|word| split_word(word)).collect(), is_stream })
    }

    fn pieces(&self) -> impl Iterator<Item = &WordPart> {
        self.words.iter().flatten()
    }

    /// Checks that each `{name}` has a parameter, and that each parameter reaches the detector.
    pub fn check(&self, parameters: &BTreeMap<String, String>) -> Result<(), TemplateError> {
        for piece in self.pieces() {
            if let WordPart::Parameter(name) = piece
                && !parameters.contains_key(name)
            {
                return Err(TemplateError::UnknownParameter(name.clone()));
            }
        }
        for name in parameters.keys() {
            if name == SEED || (!self.is_stream && CommandPaths::named(name).is_some()) {
                return Err(TemplateError::ReservedName(name.clone()));
            }
            if !self.is_stream && !self.pieces().any(|piece| matches!(piece, WordPart::Parameter(used) if used == name))
            {
                return Err(TemplateError::UnusedParameter(name.clone()));
            }
        }
        Ok(())
    }

    /// Checks that this machine has the program.
    pub fn find_program(&self, setting: &OutsideSetting) -> Result<(), TemplateError> {
        let program = plain_text(&self.words[0], setting).unwrap_or_default();
        let is_executable =
            |path: PathBuf| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
        let found = if program.contains('/') {
            is_executable(expand_home(&program))
        } else {
            let folders = env::var_os("PATH").unwrap_or_default();
            env::split_paths(&folders).any(|folder| is_executable(folder.join(&program)))
        };
        if found { Ok(()) } else { Err(TemplateError::NoProgram(program)) }
    }

    /// Names the detector, and reads the files that its words and its parameters name in the current folder.
    pub fn identity(&self, setting: &OutsideSetting) -> Identity {
        self.identity_in(&env::current_dir().unwrap_or_default(), setting)
    }

    fn identity_in(&self, start: &Path, setting: &OutsideSetting) -> Identity {
        let words = self.words_and_their_parts(|piece| piece.value(setting).ok());
        let named = words.iter().chain(setting.parameters.values()).enumerate();
        let found: Vec<_> = named.filter_map(|(index, word)| find_path(index, word, start)).collect();
        let files = found.iter().filter(|(_, path)| path.is_file()).map(|(typed, path)| (*typed, path.as_path()));
        Identity::new(&words[0], &files.collect::<Vec<_>>())
    }

    /// The digests of the code that the scripts of `identity` can load from beside them, by paths as they were typed.
    pub fn modules(&self, identity: &Identity) -> BTreeMap<String, String> {
        let words = self.plain_words();
        let mut mentions = BTreeMap::<&Path, Vec<u8>>::new();
        for typed in identity.files.keys() {
            let code = fs::metadata(expand_home(typed)).is_ok_and(|file| file.len() < MAX_SCRIPT_BYTES);
            let code = code.then(|| fs::read(expand_home(typed)).ok()).flatten().unwrap_or_default();
            if is_code(typed.as_ref()) || code.starts_with(b"#!") {
                let folder = Path::new(typed).parent().unwrap_or(Path::new(""));
                mentions.entry(folder).or_default().extend(code.into_iter().chain([b' ']));
            }
        }
        // Python's `-m` names a module of the current folder.
        for pair in words.windows(2).filter(|pair| pair[0] == "-m") {
            mentions.entry(Path::new("")).or_default().extend(pair[1].bytes().chain([b' ']));
        }
        let beside = |(folder, mentions): (&Path, Vec<u8>)| {
            let found = modules::find(&Path::new(".").join(expand_home(&folder.to_string_lossy())), &mentions);
            Vec::from_iter(found.into_iter().map(|(name, digest)| (folder.join(name).display().to_string(), digest)))
        };
        mentions.into_iter().flat_map(beside).collect()
    }

    fn plain_words(&self) -> Vec<String> {
        self.words_and_their_parts(|piece| if let WordPart::Text(text) = piece { Some(text.clone()) } else { None })
    }

    /// The arguments that are neither placeholders nor the user's files.
    pub(crate) fn secrets(&self) -> Secrets {
        let start = env::current_dir().unwrap_or_default();
        let words = self.plain_words();
        Secrets::new(words[1..].iter().map(String::as_str).filter(|word| find_path(1, word, &start).is_none()))
    }

    /// Each word, and after it the words within it, in case that it is a script for `sh -c`. A piece without `text`
    /// stands as a space.
    fn words_and_their_parts(&self, text: impl Fn(&WordPart) -> Option<String>) -> Vec<String> {
        let with_parts = |word: &Vec<WordPart>| {
            let word: String = word.iter().map(|piece| text(piece).unwrap_or_else(|| " ".to_owned())).collect();
            let parts = shlex::split(&word).unwrap_or_default().into_iter();
            let parts =
                Vec::from_iter(parts.map(|part| part.trim_end_matches(';').to_owned()).filter(|part| *part != word));
            std::iter::once(word).chain(parts)
        };
        self.words.iter().flat_map(with_parts).collect()
    }

    /// The program and its arguments, for a start in `scratch`. The setting must have passed [`Self::check`].
    pub(crate) fn fill(&self, scratch: &Path, setting: &OutsideSetting) -> Vec<OsString> {
        self.fill_in(&env::current_dir().unwrap_or_default(), scratch, setting)
    }

    fn fill_in(&self, start: &Path, scratch: &Path, setting: &OutsideSetting) -> Vec<OsString> {
        let value =
            |piece: &WordPart| piece.value(setting).map_or_else(|place| place.within(scratch).into(), OsString::from);
        let fill = |(index, word): (usize, &Vec<WordPart>)| {
            let Some(text) = plain_text(word, setting) else {
                return word.iter().map(value).collect();
            };
            // The detector gets the user's own file and not its copy, so that a script finds what lies beside it.
            match find_path(index, &text, start) {
                Some((typed, path)) => {
                    [text[..text.len() - typed.len()].as_ref(), path.as_os_str()].into_iter().collect()
                }
                None => text.into(),
            }
        };
        self.words.iter().enumerate().map(fill).collect()
    }
}

impl WordPart {
    /// The piece's text or, where that depends on the scratch folder, its place there.
    fn value(&self, setting: &OutsideSetting) -> Result<String, CommandPaths> {
        match self {
            Self::Text(text) => Ok(text.clone()),
            Self::Seed => Ok(setting.seed.to_string()),
            Self::Parameter(name) => Ok(setting.parameters.get(name).cloned().unwrap_or_default()),
            Self::Place(place) | Self::Variable(place) => Err(*place),
        }
    }
}

/// The text of a word that names no place in the scratch folder.
fn plain_text(word: &[WordPart], setting: &OutsideSetting) -> Option<String> {
    word.iter().map(|piece| piece.value(setting).ok()).collect()
}

fn split_word(mut word: &str) -> Vec<WordPart> {
    let mut pieces = Vec::new();
    while let Some(first) = word.chars().next() {
        let (piece, rest) =
            placeholder(word).unwrap_or_else(|| (WordPart::Text(first.into()), &word[first.len_utf8()..]));
        pieces.push(piece);
        word = rest;
    }
    pieces
}

/// The placeholder with which `text` begins, and the text after it.
fn placeholder(text: &str) -> Option<(WordPart, &str)> {
    let enclosed = |open: &str, close: &str| {
        let inside =
            text.strip_prefix(open).filter(|inside| inside.starts_with(|c: char| c.is_alphabetic() || c == '_'))?;
        let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || (c == '-' && !close.is_empty());
        let (name, rest) = inside.split_at(inside.find(|c| !is_in_name(c)).unwrap_or(inside.len()));
        Some((name, rest.strip_prefix(close)?))
    };
    if let Some((name, rest)) = enclosed("${", "}").or_else(|| enclosed("$", "")) {
        let known = CommandPaths::TIRA_VARIABLES.iter().find(|&&(variable, _)| variable == name);
        // Any other variable is for a shell that the user starts, as in `sh -c`.
        let as_typed = || WordPart::Text(text[..text.len() - rest.len()].to_owned());
        return Some((known.map_or_else(as_typed, |&(_, place)| WordPart::Variable(place)), rest));
    }
    if let Some((name, rest)) = enclosed("{{", "}}") {
        return Some((WordPart::Text(format!("{{{name}}}")), rest));
    }
    let (name, rest) = enclosed("{", "}")?;
    let piece = match CommandPaths::named(name) {
        Some(place) => WordPart::Place(place),
        None if name == SEED => WordPart::Seed,
        None => WordPart::Parameter(name.to_owned()),
    };
    Some((piece, rest))
}

/// The user's file or folder that the word at `index` names, as it was typed and as an absolute path.
///
/// A folder or a program counts only when written with a slash: `train` is more often a subcommand, and a bare program
/// name is looked up on `PATH`.
fn find_path<'a>(index: usize, word: &'a str, start: &Path) -> Option<(&'a str, PathBuf)> {
    let typed = if word.starts_with('-') { word.split_once('=')?.1 } else { word };
    let path = start.join(expand_home(typed));
    let is_named = if typed.contains('/') { path.exists() } else { index > 0 && path.is_file() };
    is_named.then_some((typed, path))
}

/// The quotes around a template keep the user's shell from expanding `~`.
fn expand_home(word: &str) -> PathBuf {
    word.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest))).unwrap_or_else(|| word.into())
}

#[cfg(test)]
mod tests;
