//! A model on disk: found, checked and identified, but not loaded.

use std::path::PathBuf;

use plagbench_download::sha256_of;
use sha2::{Digest, Sha256};

use crate::Error;
use crate::config::ModelConfig;
use crate::source::NamedModel;

/// The files of a model that is of a supported kind.
#[derive(Clone, Debug)]
pub struct ModelFiles {
    pub(crate) config: ModelConfig,
    pub(crate) tokenizer: PathBuf,
    pub(crate) weights: PathBuf,
    /// The weights of each dense layer.
    pub(crate) dense: Vec<PathBuf>,
    digest: String,
}

impl ModelFiles {
    /// Finds a model by its folder or its Hugging Face name. What the hub's cache lacks is downloaded.
    pub fn find(model: &str) -> Result<Self, Error> {
        let mut source = NamedModel::new(model)?;
        let config = ModelConfig::read(&mut source)?;
        let (tokenizer, weights) = (source.get("tokenizer.json")?, source.get("model.safetensors")?);
        let dense = config.dense.iter().map(|dense| source.get(&format!("{}/model.safetensors", dense.folder)));
        let dense = dense.collect::<Result<Vec<_>, _>>()?;
        let mut digest = Sha256::new_with_prefix(serde_json::to_vec(&config).expect("the configuration is plain data"));
        for path in [&tokenizer, &weights].into_iter().chain(&dense) {
            let checksum = sha256_of(path).map_err(|cause| Error::unreadable(path, cause))?;
            digest.update(hex::decode(checksum).expect("a checksum is hexadecimal"));
        }
        Ok(Self { config, tokenizer, weights, dense, digest: hex::encode(digest.finalize()) })
    }

    /// A SHA-256 digest, in hexadecimal, of all that decides an embedding: weights, tokenizer, window and pooling.
    pub fn digest(&self) -> &str {
        &self.digest
    }
}
