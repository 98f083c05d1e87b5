//! What a model's JSON files say about its network, its window and its pooling. Anything that we cannot compute as
//! sentence-transformers would is refused here, before the weights are downloaded.

use std::num::NonZeroUsize;

use plagbench_download::hub::is_plain_name;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::Error;
use crate::source::NamedModel;

/// Everything beside the weights and the tokenizer that decides an embedding.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct ModelConfig {
    pub network: Network,
    /// The most tokens in one pass through the network, the two special ones included.
    pub window: usize,
    pub lower_case: bool,
    pub pooling: Pooling,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dense: Vec<DenseShape>,
}

/// A layer after the pooling.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct DenseShape {
    pub folder: String,
    pub inputs: usize,
    pub outputs: usize,
    pub has_bias: bool,
    pub has_tanh: bool,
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
    /// The sum, divided by the root of the number of tokens.
    SumOverRoot,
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

impl ModelConfig {
    pub fn read(source: &mut NamedModel) -> Result<Self, Error> {
        let network = network(source)?;
        let folders = module_folders(source)?;
        let pooling = pooling(source, &folders[0])?;
        let mut dense: Vec<DenseShape> = Vec::new();
        for folder in &folders[1..] {
            dense.push(dense_shape(
                source,
                folder,
                dense.last().map_or(network.hidden_size.get(), |last| last.outputs),
            )?);
        }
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
        Ok(Self { network, window, lower_case: transformer.do_lower_case, pooling, dense })
    }
}

fn network(source: &mut NamedModel) -> Result<Network, Error> {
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

/// The folders of the pooling and of any dense layers. `Normalize` changes nothing, since every embedding is normalised.
fn module_folders(source: &mut NamedModel) -> Result<Vec<String>, Error> {
    let modules: Vec<Module> = read(source, "modules.json")?;
    let classes: Vec<&str> = modules.iter().filter_map(|module| module.class.rsplit('.').next()).collect();
    let used = classes.strip_suffix(&["Normalize"]).unwrap_or(&classes);
    if !matches!(used, ["Transformer", "Pooling", rest @ ..] if rest.iter().all(|&class| class == "Dense")) {
        return Err(unsupported(
            source,
            "the modules",
            classes.join(", "),
            "Transformer, Pooling, Dense and Normalize",
        ));
    }
    let folders: Vec<String> = modules[1..used.len()].iter().map(|module| module.path.clone()).collect();
    match folders.iter().find(|folder| !is_plain_name(folder)) {
        Some(folder) => Err(unsupported(source, "a module in", folder, "a folder within the model")),
        None => Ok(folders),
    }
}

fn dense_shape(source: &mut NamedModel, folder: &str, inputs: usize) -> Result<DenseShape, Error> {
    #[derive(Deserialize)]
    struct DenseConfig {
        out_features: NonZeroUsize,
        bias: bool,
        activation_function: String,
        #[serde(default)]
        use_residual: bool,
    }

    let dense: DenseConfig = read(source, &format!("{folder}/config.json"))?;
    if dense.use_residual {
        return Err(unsupported(source, "a dense layer with", "use_residual", "a plain layer"));
    }
    let has_tanh = match dense.activation_function.rsplit('.').next() {
        Some("Tanh") => true,
        Some("Identity") => false,
        _ => return Err(unsupported(source, "the dense activation", dense.activation_function, "Tanh and Identity")),
    };
    Ok(DenseShape {
        folder: folder.to_owned(),
        inputs,
        outputs: dense.out_features.get(),
        has_bias: dense.bias,
        has_tanh,
    })
}

fn pooling(source: &mut NamedModel, folder: &str) -> Result<Pooling, Error> {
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
        "mean" | "mean_tokens" => Ok(Pooling::Mean),
        "mean_sqrt_len_tokens" => Ok(Pooling::SumOverRoot),
        "max" | "max_tokens" => Ok(Pooling::Max),
        _ => Err(unsupported(source, "the pooling", modes, "one of cls, mean and max")),
    }
}

fn read<T: DeserializeOwned>(source: &mut NamedModel, file: &str) -> Result<T, Error> {
    let path = source.get(file)?;
    let bytes = std::fs::read(&path).map_err(|cause| Error::unreadable(&path, cause))?;
    serde_json::from_slice(&bytes).map_err(|cause| Error::unreadable(&path, cause))
}

fn unsupported(source: &NamedModel, what: &'static str, found: impl ToString, supported: &'static str) -> Error {
    Error::Unsupported { model: source.model.to_owned(), what, found: found.to_string(), supported }
}
