//! A detector as a user gives it, and from that its identity and what the workers are told to run.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use plagbench_aligner::Setup;
use plagbench_coordinator::Edit;
use plagbench_corpora::run::{Detector, as_typed};
use plagbench_proto as proto;
use plagbench_worker::{Template, is_code};

use super::Error;

#[derive(Clone, Debug)]
pub enum Program {
    Method {
        name: String,
        preset: Option<String>,
    },
    /// The command line of a program that is started for each batch of pairs.
    Command(String),
    /// The command line of a program that stays up and speaks JSON Lines.
    Stream(String),
}

/// Values for a detector's parameters, of which the later ones win, and its seed.
#[derive(Clone, Debug)]
pub struct Setting {
    pub values: Vec<(String, String)>,
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub struct DetectorSpec {
    pub program: Program,
    /// A run has one setting, and a grid may have many.
    pub settings: Vec<Setting>,
    /// What to call an outside detector, instead of the name of its script.
    pub name: Option<String>,
    /// Files that the command line names, but that are no part of the detector, such as its log.
    pub ignored_files: Vec<PathBuf>,
}

/// A detector that has been checked, with its files and its model hashed.
pub(super) struct Checked {
    /// There is one for each setting.
    pub identities: Vec<Detector>,
    pub message: proto::Detector,
    /// The modules beside each list of named files, which the settings of a grid mostly share.
    modules: BTreeMap<Vec<String>, BTreeMap<String, String>>,
}

impl DetectorSpec {
    pub fn new(program: Program, setting: Setting) -> Self {
        Self { program, settings: vec![setting], name: None, ignored_files: Vec::new() }
    }

    /// With `runs_here`, an outside detector's program must be on this machine.
    pub(super) fn check(&self, runs_here: bool) -> Result<Checked, Error> {
        let program = match &self.program {
            Program::Method { name, .. } => proto::detector::Program::Method(name.clone()),
            Program::Command(line) => proto::detector::Program::Command(line.clone()),
            Program::Stream(line) => proto::detector::Program::Stream(line.clone()),
        };
        let message = proto::Detector { program: Some(program), ..proto::Detector::default() };
        let mut checked = Checked { identities: Vec::new(), message, modules: BTreeMap::new() };
        for setting in &self.settings {
            match &self.program {
                Program::Method { name, preset } => {
                    checked.add_method(
                        &Setup::new(name, preset.as_deref(), &setting.values, setting.seed)?,
                        setting.seed,
                    )?;
                }
                Program::Command(line) => {
                    self.add_outside(&mut checked, ("command", line), &Template::command(line)?, setting, runs_here)?
                }
                Program::Stream(line) => {
                    self.add_outside(&mut checked, ("stream", line), &Template::stream(line)?, setting, runs_here)?
                }
            }
        }
        let mut seen = HashSet::new();
        if !checked.identities.iter().all(|identity| seen.insert(identity.to_string())) {
            return Err(Error::RepeatedSetting);
        }
        Ok(checked)
    }

    fn add_outside(
        &self,
        checked: &mut Checked,
        (kind, line): (&str, &str),
        template: &Template,
        setting: &Setting,
        runs_here: bool,
    ) -> Result<(), Error> {
        let setting = plagbench_worker::OutsideSetting {
            parameters: setting.values.iter().cloned().collect(),
            seed: setting.seed,
        };
        template.check(&setting.parameters)?;
        if runs_here {
            template.find_program(&setting)?;
        }
        let mut identity = template.identity(&setting);
        let named = Vec::from_iter(identity.files.keys().cloned());
        let modules = checked.modules.entry(named).or_insert_with(|| template.modules(&identity));
        identity.files.extend(modules.clone());
        let is_same =
            |a: &Path, b: &Path| a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b));
        identity.files.retain(|path, _| !self.ignored_files.iter().any(|ignored| is_same(ignored, Path::new(path))));
        // Folders are left out, because they tell of the user's machine. Files of one name share an entry.
        let mut files = BTreeMap::<String, String>::new();
        for (path, digest) in &identity.files {
            let name = path.rsplit('/').next().unwrap_or(path).to_owned();
            files
                .entry(name)
                .and_modify(|other| *other = Detector::digest_of(&format!("{other}{digest}")))
                .or_insert(digest.clone());
        }
        checked.identities.push(Detector {
            method: kind.to_owned(),
            name: Some(self.name.clone().unwrap_or(identity.name)),
            command_digest: Some(Detector::digest_of(line)),
            files,
            parameters: setting.parameters.iter().map(|(name, value)| (name.clone(), value.as_str().into())).collect(),
            seed: setting.seed,
            ..Detector::default()
        });
        checked.message.files.extend(identity.files);
        checked.message.settings.push(proto::Setting {
            parameters: setting.parameters,
            seed: setting.seed,
            model_digest: None,
        });
        Ok(())
    }
}

impl Checked {
    /// What the files show, which are `now` as they are at the end of a run.
    pub fn edit_since(&self, now: &Self) -> Edit {
        let is_changed =
            |(path, digest): &(&String, &String)| now.message.files.get(*path).is_some_and(|new| new != *digest);
        let changed = Vec::from_iter(self.message.files.iter().filter(is_changed).map(|(path, _)| path));
        let is_module = |path: &String| self.modules.values().any(|modules| modules.contains_key(path));
        match changed.iter().find(|path| is_code(path.as_ref()) || is_module(path)) {
            Some(path) => Edit::Certain(format!("{path} has changed")),
            None if changed.is_empty() => Edit::None,
            None => Edit::Possible,
        }
    }

    fn add_method(&mut self, setup: &Setup, seed: u64) -> Result<(), Error> {
        let identity = identity_of(setup, seed)?;
        let parameters =
            setup.settings().values().iter().map(|(name, value)| (name.clone(), as_typed(value))).collect();
        self.message.settings.push(proto::Setting { parameters, seed, model_digest: identity.model_digest.clone() });
        self.identities.push(identity);
        Ok(())
    }
}

/// A built-in method's identity. It spells out every parameter, so that a run records more than what was typed.
pub fn identity_of(setup: &Setup, seed: u64) -> Result<Detector, Error> {
    let (method, parameters) = (setup.name().to_owned(), setup.shareable_settings());
    Ok(Detector {
        method,
        model_digest: setup.model_digest()?,
        revision: setup.revision(),
        parameters,
        seed,
        ..Detector::default()
    })
}
