//! What a model's JSON files say about its network, its window and its pooling. Anything that we cannot compute as
//! sentence-transformers would is refused here, before the weights are downloaded.

use std::num::NonZeroUsize;

use plagbench_download::hub::is_plain_name;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Error;
use crate::source::Source;

/// Everything beside the weights and the tokenizer that decides an embedding.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Config {
    pub network: Network,
    /// The most tokens in one pass through the network, the two special ones included.
    pub window: usize,
    pub lower_case: bool,
    pub pooling: Pooling,
}

/// The fields of `config.json` that give a BERT network's shape.
#[derive(Clone, Debug, Deserialize, serde::Serialize)]
pub(crate) struct Network {
    pub vocab_size: usize,
    pub hidden_size: NonZeroUsize,
    pub intermediate_size: NonZeroUsize,
    pub num_attention_heads: NonZeroUsize,
    pub num_hidden_layers: usize,
    pub max_position_embeddings: usize,
    pub type_vocab_size: NonZeroUsize,
    pub layer_norm_eps: f32,
}

/// How the vectors of a sentence's tokens become one.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) enum Pooling {
    First,
    Mean,
    Max,
}

#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

#[derive(Deserialize)]
struct Transformer {
    max_seq_length: Option<usize>,
    #[serde(default)]
    do_lower_case: bool,
}

impl Config {
    pub fn read(source: &mut Source) -> Result<Self, Error> {
        let network = network(source)?;
        let folder = pooling_folder(source)?;
        let pooling = pooling(source, &folder)?;
        let transformer: Transformer = read(source, "sentence_bert_config.json")?;
        let window = match transformer.max_seq_length {
            Some(window) => window,
            // Recent versions of sentence-transformers save the window here. A huge number means that there is none.
            None => read::<Value>(source, "tokenizer_config.json")?["model_max_length"]
                .as_u64()
                .map_or(usize::MAX, |window| window as usize),
        };
        let window = window.min(network.max_position_embeddings);
        if window < 3 {
            return Err(unsupported(source, "the window", window, "windows of 3 tokens or more"));
        }
        Ok(Self { network, window, lower_case: transformer.do_lower_case, pooling })
    }
}

fn network(source: &mut Source) -> Result<Network, Error> {
    let config: Value = read(source, "config.json")?;
    for (what, found, supported) in [
        ("the architecture", config["model_type"].as_str().unwrap_or("unknown"), "bert"),
        ("the activation", config["hidden_act"].as_str().unwrap_or("gelu"), "gelu"),
        ("the position embeddings", config["position_embedding_type"].as_str().unwrap_or("absolute"), "absolute"),
    ] {
        if found != supported {
            return Err(unsupported(source, what, found, supported));
        }
    }
    let network: Network = read(source, "config.json")?;
    if network.hidden_size.get() % network.num_attention_heads != 0 {
        let supported = "a number that divides the hidden size";
        return Err(unsupported(source, "the number of attention heads", network.num_attention_heads, supported));
    }
    Ok(network)
}

/// Checks the model's chain of modules. `Normalize` makes no difference, because every embedding is normalised.
fn pooling_folder(source: &mut Source) -> Result<String, Error> {
    let modules: Vec<Module> = read(source, "modules.json")?;
    let classes: Vec<&str> = modules.iter().filter_map(|module| module.class.rsplit('.').next()).collect();
    if !matches!(classes[..], ["Transformer", "Pooling"] | ["Transformer", "Pooling", "Normalize"]) {
        return Err(unsupported(source, "the modules", classes.join(", "), "Transformer, Pooling and Normalize"));
    }
    if !is_plain_name(&modules[1].path) {
        return Err(unsupported(source, "its pooling in", &modules[1].path, "a folder within the model"));
    }
    Ok(modules[1].path.clone())
}

fn pooling(source: &mut Source, folder: &str) -> Result<Pooling, Error> {
    let config: Map<String, Value> = read(source, &format!("{folder}/config.json"))?;
    let modes = match config.get("pooling_mode") {
        Some(mode) => mode.as_str().map_or_else(|| mode.to_string(), str::to_owned),
        // Most published models have a flag for each mode.
        None => {
            let chosen = config.iter().filter(|(_, flag)| flag.as_bool() == Some(true));
            chosen.filter_map(|(key, _)| key.strip_prefix("pooling_mode_")).collect::<Vec<_>>().join(", ")
        }
    };
    match modes.as_str() {
        "cls" | "cls_token" => Ok(Pooling::First),
        // Dividing by the root of the length gives the mean's direction.
        "mean" | "mean_tokens" | "mean_sqrt_len_tokens" => Ok(Pooling::Mean),
        "max" | "max_tokens" => Ok(Pooling::Max),
        _ => Err(unsupported(source, "the pooling", modes, "one of cls, mean and max")),
    }
}

fn read<T: DeserializeOwned>(source: &mut Source, file: &str) -> Result<T, Error> {
    let path = source.get(file)?;
    let bytes = std::fs::read(&path).map_err(|cause| Error::unreadable(&path, cause))?;
    serde_json::from_slice(&bytes).map_err(|cause| Error::unreadable(&path, cause))
}

fn unsupported(source: &Source, what: &'static str, found: impl ToString, supported: &'static str) -> Error {
    Error::Unsupported { model: source.model.to_owned(), what, found: found.to_string(), supported }
}
