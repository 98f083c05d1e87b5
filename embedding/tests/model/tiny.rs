//! A tiny model with random weights, and what the textbook's formulas give for it.

use std::collections::BTreeMap;
use std::fs;

use plagbench_embedding::{Embedding, Error, Model, ModelFiles};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const WIDTH: usize = 30;
pub const INNER: usize = 40;
const HEADS: usize = 3;
const LAYERS: usize = 2;
pub const POSITIONS: usize = 37;
const WINDOW: usize = 8;
pub const VOCABULARY: [&str; 9] = ["[UNK]", "[CLS]", "[SEP]", "a", "b", "c", "d", "e", "f"];

pub type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

pub struct Tiny {
    pub folder: TempDir,
    pub tensors: Tensors,
}

impl Tiny {
    pub fn new(seed: u64) -> Self {
        let tiny = Self { folder: TempDir::new().unwrap(), tensors: random_tensors(seed) };
        fs::create_dir(tiny.folder.path().join("1_Pooling")).unwrap();
        let config = json!({
            "model_type": "bert", "hidden_act": "gelu", "vocab_size": VOCABULARY.len(), "hidden_size": WIDTH,
            "intermediate_size": INNER, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS,
            "max_position_embeddings": POSITIONS, "type_vocab_size": 2, "layer_norm_eps": 1e-12,
        });
        tiny.write("config.json", &config);
        tiny.write("modules.json", &modules(&["Transformer", "Pooling"]));
        tiny.write("sentence_bert_config.json", &json!({"max_seq_length": WINDOW, "do_lower_case": true}));
        tiny.write(
            "1_Pooling/config.json",
            &json!({"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true}),
        );
        tiny.write("tokenizer.json", &tokenizer());
        tiny.write_weights(Dtype::F32, |value| value.to_le_bytes().to_vec());
        tiny
    }

    pub fn write(&self, file: &str, value: &Value) {
        fs::write(self.folder.path().join(file), value.to_string()).unwrap();
    }

    pub fn edit(&self, file: &str, key: &str, value: Value) {
        let mut config: Value = serde_json::from_slice(&fs::read(self.folder.path().join(file)).unwrap()).unwrap();
        config[key] = value;
        self.write(file, &config);
    }

    pub fn write_weights(&self, dtype: Dtype, encode: fn(f32) -> Vec<u8>) {
        fs::write(self.folder.path().join("model.safetensors"), serialise(&self.tensors, dtype, encode)).unwrap();
    }

    pub fn files(&self) -> Result<ModelFiles, Error> {
        ModelFiles::find(self.folder.path().to_str().unwrap())
    }

    pub fn embed(&self, sentences: &[&str]) -> Vec<Embedding> {
        Model::load(&self.files().unwrap()).unwrap().embed(sentences).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<Vec<f64>> {
        let (shape, values) = &self.tensors[name];
        values.chunks(shape[shape.len() - 1]).map(|row| row.iter().copied().map(f64::from).collect()).collect()
    }

    /// The tokens' vectors by the textbook's formulas, in double precision.
    pub fn reference(&self, tokens: &[usize]) -> Vec<Vec<f64>> {
        let linear = |name: &str, input: &[f64]| {
            let products: Vec<f64> = self.rows(&format!("{name}.weight")).iter().map(|row| dot(row, input)).collect();
            plus(&products, &self.rows(&format!("{name}.bias"))[0])
        };
        let norm = |name: &str, input: Vec<f64>| {
            let centred = plus(&input, &[-input.iter().sum::<f64>() / WIDTH as f64; WIDTH]);
            let deviation = (dot(&centred, &centred) / WIDTH as f64).sqrt();
            let [weight, bias] =
                ["weight", "bias"].map(|part| self.rows(&format!("{name}.LayerNorm.{part}")).remove(0));
            (0..WIDTH).map(|k| centred[k] / deviation * weight[k] + bias[k]).collect::<Vec<f64>>()
        };
        let table = |name: &str, row: usize| self.rows(&format!("embeddings.{name}_embeddings.weight")).remove(row);
        let input = |(position, &token): (usize, &usize)| {
            norm(
                "embeddings",
                plus(&plus(&table("word", token), &table("position", position)), &table("token_type", 0)),
            )
        };
        let mut hidden: Vec<Vec<f64>> = tokens.iter().enumerate().map(input).collect();
        for layer in 0..LAYERS {
            let name = |part: &str| format!("encoder.layer.{layer}.{part}");
            let [queries, keys, values] = ["query", "key", "value"].map(|part| {
                hidden.iter().map(|row| linear(&name(&format!("attention.self.{part}")), row)).collect::<Vec<_>>()
            });
            for (row, query) in hidden.iter_mut().zip(&queries) {
                let attend = |k: usize| {
                    let size = WIDTH / HEADS;
                    let head = k / size * size..(k / size + 1) * size;
                    let score = |key: &Vec<f64>| dot(&query[head.clone()], &key[head.clone()]) / (size as f64).sqrt();
                    let weights: Vec<f64> = keys.iter().map(|key| score(key).exp()).collect();
                    dot(&weights, &values.iter().map(|value| value[k]).collect::<Vec<_>>())
                        / weights.iter().sum::<f64>()
                };
                let context: Vec<f64> = (0..WIDTH).map(attend).collect();
                *row = norm(&name("attention.output"), plus(row, &linear(&name("attention.output.dense"), &context)));
                let gelu = |x: f64| x / 2.0 * (1.0 + libm::erf(x / 2f64.sqrt()));
                let inner: Vec<f64> = linear(&name("intermediate.dense"), row).into_iter().map(gelu).collect();
                *row = norm(&name("output"), plus(row, &linear(&name("output.dense"), &inner)));
            }
        }
        hidden
    }
}

pub fn serialise(tensors: &Tensors, dtype: Dtype, encode: fn(f32) -> Vec<u8>) -> Vec<u8> {
    let encoded: Vec<Vec<u8>> =
        tensors.values().map(|(_, values)| values.iter().copied().flat_map(encode).collect()).collect();
    let views = tensors.iter().zip(&encoded);
    let views = views.map(|((name, (shape, _)), bytes)| (name, TensorView::new(dtype, shape.clone(), bytes).unwrap()));
    safetensors::serialize(views, None).unwrap()
}

fn random_tensors(seed: u64) -> Tensors {
    let mut shapes = Vec::new();
    for (name, rows) in [("word", VOCABULARY.len()), ("position", POSITIONS), ("token_type", 2)] {
        shapes.push((format!("embeddings.{name}_embeddings.weight"), vec![rows, WIDTH]));
    }
    let mut modules = vec![("embeddings.LayerNorm".to_owned(), vec![WIDTH])];
    for layer in 0..LAYERS {
        let parts = [
            ("attention.self.query", vec![WIDTH, WIDTH]),
            ("attention.self.key", vec![WIDTH, WIDTH]),
            ("attention.self.value", vec![WIDTH, WIDTH]),
            ("attention.output.dense", vec![WIDTH, WIDTH]),
            ("attention.output.LayerNorm", vec![WIDTH]),
            ("intermediate.dense", vec![INNER, WIDTH]),
            ("output.dense", vec![WIDTH, INNER]),
            ("output.LayerNorm", vec![WIDTH]),
        ];
        modules.extend(parts.map(|(part, shape)| (format!("encoder.layer.{layer}.{part}"), shape)));
    }
    for (name, shape) in modules {
        shapes.extend([(format!("{name}.bias"), vec![shape[0]]), (format!("{name}.weight"), shape)]);
    }
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let fill = |(name, shape): (String, Vec<usize>)| {
        let centre = if name.ends_with("LayerNorm.weight") { 1.0 } else { 0.0 };
        // Every type of float holds multiples of 1/32 exactly.
        let values =
            (0..shape.iter().product()).map(|_| centre + random.random_range(-12..=12) as f32 / 32.0).collect();
        (name, (shape, values))
    };
    shapes.into_iter().map(fill).collect()
}

pub fn modules(classes: &[&str]) -> Value {
    let module = |(index, class): (usize, &&str)| {
        let path = if index == 0 { String::new() } else { format!("{index}_{class}") };
        json!({"path": path, "type": format!("sentence_transformers.models.{class}")})
    };
    classes.iter().enumerate().map(module).collect()
}

fn tokenizer() -> Value {
    let vocabulary: BTreeMap<&str, usize> = VOCABULARY.into_iter().zip(0..).collect();
    json!({
        "version": "1.0", "added_tokens": [], "normalizer": null, "decoder": null, "padding": null,
        "truncation": {"direction": "Right", "max_length": 4, "strategy": "LongestFirst", "stride": 0},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
        "model": {
            "type": "WordPiece", "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100, "vocab": vocabulary,
        },
    })
}

pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn plus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}
