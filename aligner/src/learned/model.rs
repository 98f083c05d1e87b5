//! The model file, and the choice of the forests that have not seen a pair's source.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::forest::{Forest, Node, Scoring};
use super::pipeline::features_of;
use super::prepared_pair::PreparedPair;
use super::scorer::{FeatureTable, ModelStage, Scorer};

/// The first line of a model file. The rest is a [`ModelFile`] in the postcard encoding.
const HEADER: &[u8] = b"plagbench learned model, format 3\n";
/// How the first line starts in every format.
const KIND: &[u8] = b"plagbench learned model";
/// The most folds of a model.
pub const MAX_FOLDS: u8 = 20;
/// A model with ten folds takes about a tenth of this.
const MAX_FILE_MIB: u64 = 64;

/// Why a model file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ModelFileError {
    #[error("cannot read {}: {error}", path.display())]
    Unreadable { path: PathBuf, error: std::io::Error },
    #[error("the file is not a model that `plagbench train` wrote")]
    NotAModel,
    #[error("the model is of another version of plagbench; train it again")]
    OtherVersion,
    #[error("the model was trained for `--method learned`; train it with `--method semantic`")]
    NoSentenceModel,
    #[error("the model file is cut short or damaged")]
    Damaged,
    #[error("the model was trained on other features than this version computes, from `{0}` on; train it again")]
    OtherFeatures(String),
}

/// A model as it is stored. It holds no words, only trees and digests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModelFile {
    /// The names of each stage's features.
    features: Vec<Vec<String>>,
    /// The sentence model that it was trained with, if it is for `semantic`.
    pub sentence_model: Option<String>,
    /// The fold of each source that was trained on, by [`super::PreparedText::digest`].
    pub folds: BTreeMap<u64, u8>,
    /// For each fold, the forest of each stage that was trained without it. Last come those trained on all folds.
    pub forests: Vec<Vec<Vec<Node>>>,
    /// The same for texts in two languages. There are none without a sentence model.
    pub forests_across_languages: Vec<Vec<Vec<Node>>>,
}

impl ModelFile {
    /// A model for the features of this version.
    pub fn new(folds: BTreeMap<u64, u8>, forests: Vec<Vec<Vec<Node>>>) -> Self {
        Self { features: feature_names(), sentence_model: None, folds, forests, forests_across_languages: Vec::new() }
    }

    /// Whether a file is a model of any version.
    pub fn is_at(path: &Path) -> bool {
        read(path).is_ok()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, HEADER.to_vec()).expect("a vector takes any number of bytes")
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, ModelFileError> {
        let body = bytes.strip_prefix(HEADER).ok_or(ModelFileError::OtherVersion)?;
        match postcard::take_from_bytes(body) {
            Ok((file, [])) => Ok(file),
            _ => Err(ModelFileError::Damaged),
        }
    }
}

fn feature_names() -> Vec<Vec<String>> {
    ModelStage::ALL.map(|stage| features_of(stage).into_iter().map(|feature| feature.name).collect()).into()
}

/// Reads no more of a file than a model can take, since a wrong path may name a huge one.
pub(super) fn read(path: &Path) -> Result<Vec<u8>, ModelFileError> {
    let mut bytes = Vec::new();
    let outcome = File::open(path).and_then(|file| file.take(MAX_FILE_MIB << 20).read_to_end(&mut bytes));
    outcome.map_err(|error| ModelFileError::Unreadable { path: path.to_owned(), error })?;
    if bytes.starts_with(KIND) { Ok(bytes) } else { Err(ModelFileError::NotAModel) }
}

/// The forests of successive stages, from the first on.
pub struct Forests {
    stages: Vec<Forest>,
    /// See [`Scorer::reads_vectors`].
    pub read_vectors: bool,
}

impl Forests {
    /// Gives `None` where the nodes of a stage are no forest.
    pub fn new(stages: &[Vec<Node>], read_vectors: bool) -> Option<Self> {
        Some(Self { stages: stages.iter().map(|nodes| Forest::new(nodes)).collect::<Option<_>>()?, read_vectors })
    }
}

impl Scorer for &Forests {
    fn scores(&mut self, table: &FeatureTable) -> Vec<f32> {
        self.stages[table.stage as usize]
            .scores(table.rows(), if table.border.is_some() { Scoring::BestOfRows } else { Scoring::Independent })
    }

    fn reads_vectors(&self) -> bool {
        self.read_vectors
    }
}

/// A model that is ready to score.
pub struct ForestModel {
    folds: BTreeMap<u64, u8>,
    in_one_language: Vec<Forests>,
    across_languages: Vec<Forests>,
}

impl ForestModel {
    pub fn new(file: ModelFile) -> Result<Self, ModelFileError> {
        let ModelFile { features, folds, forests, forests_across_languages, .. } = file;
        let expected = feature_names();
        if features != expected {
            let mut stored = features.iter().flatten();
            let differing = expected.iter().flatten().find(|&name| stored.next() != Some(name));
            return Err(ModelFileError::OtherFeatures(differing.or(stored.next()).cloned().unwrap_or_default()));
        }
        let fold_count = forests.len().checked_sub(1).ok_or(ModelFileError::Damaged)?;
        let is_whole = fold_count <= usize::from(MAX_FOLDS)
            && [0, forests.len()].contains(&forests_across_languages.len())
            && forests.iter().chain(&forests_across_languages).all(|stages| stages.len() == ModelStage::ALL.len())
            && folds.values().all(|&fold| usize::from(fold) < fold_count);
        let load = |all: &[Vec<Vec<Node>>], read_vectors| {
            let loaded = is_whole.then(|| all.iter().map(|stages| Forests::new(stages, read_vectors)).collect());
            loaded.flatten().ok_or(ModelFileError::Damaged)
        };
        Ok(Self {
            in_one_language: load(&forests, false)?,
            across_languages: load(&forests_across_languages, true)?,
            folds,
        })
    }

    /// The forests that were trained on the most data without this source, for two languages if there may be a translation.
    pub fn forests_for(&self, texts: &PreparedPair) -> &Forests {
        let fold = self.folds.get(&texts.src.digest()).map_or(self.in_one_language.len() - 1, |&fold| fold.into());
        let across = self.across_languages.get(fold).filter(|_| texts.may_hold_translation());
        across.unwrap_or(&self.in_one_language[fold])
    }
}
