//! Tests on a tiny model with random weights, which each test writes for itself.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use plagbench_embedding::{CachedModel, Columns, Embedding, Error, Model, ModelFiles, Vectors, cosines};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tempfile::TempDir;

const WIDTH: usize = 30;
const INNER: usize = 40;
const HEADS: usize = 3;
const LAYERS: usize = 2;
const POSITIONS: usize = 37;
const WINDOW: usize = 8;
const VOCABULARY: [&str; 9] = ["[UNK]", "[CLS]", "[SEP]", "a", "b", "c", "d", "e", "f"];

type Tensors = BTreeMap<String, (Vec<usize>, Vec<f32>)>;

struct Tiny {
    folder: TempDir,
    tensors: Tensors,
}

impl Tiny {
    fn new(seed: u64) -> Self {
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

    fn write(&self, file: &str, value: &Value) {
        fs::write(self.folder.path().join(file), value.to_string()).unwrap();
    }

    fn edit(&self, file: &str, key: &str, value: Value) {
        let mut config: Value = serde_json::from_slice(&fs::read(self.folder.path().join(file)).unwrap()).unwrap();
        config[key] = value;
        self.write(file, &config);
    }

    fn write_weights(&self, dtype: Dtype, encode: fn(f32) -> Vec<u8>) {
        fs::write(self.folder.path().join("model.safetensors"), serialise(&self.tensors, dtype, encode)).unwrap();
    }

    fn files(&self) -> Result<ModelFiles, Error> {
        ModelFiles::find(self.folder.path().to_str().unwrap())
    }

    fn embed(&self, sentences: &[&str]) -> Vec<Embedding> {
        Model::load(&self.files().unwrap()).unwrap().embed(sentences).unwrap()
    }

    fn rows(&self, name: &str) -> Vec<Vec<f64>> {
        let (shape, values) = &self.tensors[name];
        values.chunks(shape[shape.len() - 1]).map(|row| row.iter().copied().map(f64::from).collect()).collect()
    }

    /// The tokens' vectors by the textbook's formulas, in double precision.
    fn reference(&self, tokens: &[usize]) -> Vec<Vec<f64>> {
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

fn serialise(tensors: &Tensors, dtype: Dtype, encode: fn(f32) -> Vec<u8>) -> Vec<u8> {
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

fn modules(classes: &[&str]) -> Value {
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

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn plus(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

fn assert_direction(found: &Embedding, expected: &[f64]) {
    let length = dot(expected, expected).sqrt();
    assert_eq!(found.len(), expected.len());
    // The tolerance is that of 8 bits.
    for (found, expected) in found.iter().zip(expected) {
        assert!((f64::from(*found) - expected / length).abs() < 0.01, "{found} is not {}", expected / length);
    }
}

#[test]
fn each_pooling_gives_what_the_formulas_give() {
    let tiny = Tiny::new(1);
    let rows = tiny.reference(&[1, 4, 3, 0, 8, 2]);
    let pool = |join: fn(f64, f64) -> f64| {
        (0..WIDTH).map(|k| rows.iter().map(|row| row[k]).reduce(join).unwrap()).collect::<Vec<f64>>()
    };
    for (config, expected) in [
        (json!({"pooling_mode_cls_token": false, "pooling_mode_mean_tokens": true}), pool(|a, b| a + b)),
        (json!({"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}), pool(|a, _| a)),
        (json!({"pooling_mode": "max"}), pool(f64::max)),
    ] {
        tiny.write("1_Pooling/config.json", &config);
        assert_direction(&tiny.embed(&["B a unknown f"])[0], &expected);
    }
}

#[test]
fn a_dense_module_follows_the_pooling_and_is_part_of_the_digest() {
    let tiny = Tiny::new(1);
    tiny.write("modules.json", &modules(&["Transformer", "Pooling", "Dense", "Normalize"]));
    fs::create_dir(tiny.folder.path().join("2_Dense")).unwrap();
    let config =
        json!({"out_features": INNER, "bias": true, "activation_function": "torch.nn.modules.activation.Tanh"});
    tiny.write("2_Dense/config.json", &config);
    let rows = tiny.reference(&[1, 4, 3, 2]);
    let mean: Vec<f64> = (0..WIDTH).map(|k| rows.iter().map(|row| row[k] / 4.0).sum()).collect();
    let digests = [0, 1].map(|layer| {
        let name = |part: &str| format!("encoder.layer.{layer}.intermediate.dense.{part}");
        let tensors = ["weight", "bias"].map(|part| (format!("linear.{part}"), tiny.tensors[&name(part)].clone()));
        let bytes = serialise(&tensors.into(), Dtype::F32, |value| value.to_le_bytes().to_vec());
        fs::write(tiny.folder.path().join("2_Dense/model.safetensors"), bytes).unwrap();
        let products: Vec<f64> = tiny.rows(&name("weight")).iter().map(|row| dot(row, &mean)).collect();
        let expected: Vec<f64> = plus(&products, &tiny.rows(&name("bias"))[0]).into_iter().map(f64::tanh).collect();
        assert_direction(&tiny.embed(&["b a"])[0], &expected);
        tiny.files().unwrap().digest().to_owned()
    });
    assert_ne!(digests[0], digests[1]);
    tiny.edit("2_Dense/config.json", "activation_function", json!("torch.nn.ReLU"));
    assert!(tiny.files().unwrap_err().to_string().contains("`torch.nn.ReLU`"));
}

#[test]
fn attention_over_more_tokens_than_a_vector_has_lanes_gives_what_the_formulas_give() {
    let tiny = Tiny::new(5);
    tiny.edit("sentence_bert_config.json", "max_seq_length", json!(POSITIONS));
    let tokens: Vec<usize> = (0..POSITIONS - 2).map(|position| 3 + position * position % 7 % 6).collect();
    let last = tiny.reference(&[&[1], &tokens[..], &[2]].concat()).into_iter().reduce(|sum, row| plus(&sum, &row));
    let sentence = tokens.iter().map(|&token| VOCABULARY[token]).collect::<Vec<_>>().join(" ");
    assert_direction(&tiny.embed(&[&sentence])[0], &last.unwrap());
}

#[test]
fn token_vectors_find_the_same_tokens_in_any_order() {
    let model = CachedModel::load(&Tiny::new(1).files().unwrap(), None).unwrap();
    let vectors = model.by_token_vectors(["a b", "c", "c b a", "d e f", " "]).unwrap();
    assert_eq!((vectors.len(), vectors.width()), (5, 256));
    assert!((vectors.joined([0..2, 2..3]).cosine(0, &vectors, 2) - 1.0).abs() < 1e-5);
    assert!(vectors.cosine(2, &vectors, 3) < 0.5);
    assert_eq!(vectors.row(4), [0.0; 256]);
    assert!(model.by_token_vectors([""; 0]).unwrap().is_empty());

    let share_of_a = |rest: &str| {
        let vectors = model.by_token_vectors(["a b", "a", rest]).unwrap();
        vectors.cosine(0, &vectors, 1)
    };
    assert!(
        share_of_a(&"a ".repeat(9)) < share_of_a(&"b ".repeat(9)) - 0.3,
        "a common token weighs as much as a rare one"
    );
}

#[test]
fn token_vectors_do_not_depend_on_what_the_cache_holds() {
    let (tiny, cache) = (Tiny::new(1), TempDir::new().unwrap());
    let files = tiny.files().unwrap();
    let load = || CachedModel::load(&files, Some(cache.path().to_owned())).unwrap();
    let text = ["a b c", "d e f"];
    let expected = CachedModel::load(&files, None).unwrap().by_token_vectors(text).unwrap();
    std::thread::scope(|scope| {
        for earlier in ["f", "a d", "c b e"] {
            let (model, expected) = (load(), &expected);
            scope.spawn(move || {
                model.by_token_vectors([earlier]).unwrap();
                assert_eq!(&model.by_token_vectors(text).unwrap(), expected);
            });
        }
    });
    let folder = cache.path().join("token-vectors").read_dir().unwrap().next().unwrap().unwrap().path();
    for file in ["vectors", "whitening"].map(|file| folder.join(file)) {
        let sound = fs::read(&file).unwrap();
        let mut damaged = sound[..sound.len() - 100].to_vec();
        damaged[1000] ^= 0x40;
        fs::write(&file, damaged).unwrap();
        assert_eq!(load().by_token_vectors(text).unwrap(), expected);
        assert_eq!(fs::read(&file).unwrap(), sound);
    }
    let unwritable = CachedModel::load(&files, Some(folder.join("vectors"))).unwrap();
    assert_eq!(unwritable.by_token_vectors(text).unwrap(), expected);

    // Without its weights a model can derive nothing, so these vectors come from the disk.
    let model = load();
    model.by_token_vectors([""]).unwrap();
    fs::write(tiny.folder.path().join("model.safetensors"), "").unwrap();
    assert_eq!(model.by_token_vectors(text).unwrap(), expected);
    assert!(model.by_token_vectors(["unknown"]).is_err());
}

#[test]
fn cosines_in_8_bits_are_close_and_depend_only_on_their_two_vectors() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut rows: Vec<Vec<f32>> = (0..70).map(|_| (0..256).map(|_| random.random_range(-1.0..1.0)).collect()).collect();
    rows[3].fill(0.0);
    let vectors = Vectors::new(256, &rows);
    let all = Columns::new(&vectors).cosines(&vectors, 0..70);
    for (index, found) in all.iter().enumerate() {
        assert!((found - vectors.cosine(index / 70, &vectors, index % 70)).abs() < 0.005);
    }
    assert!((all[0] - 1.0).abs() < 0.005 && all[3] == 0.0 && all[3 * 70] == 0.0);
    assert_eq!(Columns::new(&Vectors::new(256, &rows[65..])).cosines(&vectors, 50..51), all[50 * 70 + 65..51 * 70]);
    assert!(Columns::new(&Vectors::new(256, &rows[..0])).cosines(&vectors, 0..70).is_empty());
    assert!(Columns::new(&vectors).cosines(&vectors, 0..0).is_empty());
}

#[test]
fn a_sentence_past_the_window_is_the_mean_of_equal_parts() {
    let found = Tiny::new(1).embed(&["a b c d e f f a", "a b c d", "e f f a"]);
    assert_direction(&found[0], &found[1].iter().zip(&*found[2]).map(|(a, b)| f64::from(a + b)).collect::<Vec<_>>());
}

#[test]
fn half_precision_weights_are_read() {
    let tiny = Tiny::new(1);
    let expected = tiny.embed(&["a b c"]);
    tiny.write_weights(Dtype::F16, |value| rten_simd::f16::from_f32(value).to_bits().to_le_bytes().to_vec());
    assert_eq!(tiny.embed(&["a b c"]), expected);
    tiny.write_weights(Dtype::BF16, |value| value.to_le_bytes()[2..].to_vec());
    assert_eq!(tiny.embed(&["a b c"]), expected);
}

#[test]
fn batches_caches_and_threads_change_no_bit() {
    let tiny = Tiny::new(2);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut sentence = || {
        let length = random.random_range(0..12);
        (0..length).map(|_| VOCABULARY[random.random_range(3..9)]).collect::<Vec<_>>().join(" ")
    };
    let sentences: Vec<String> = (0..90).map(|_| sentence()).collect();
    let sentences: Vec<&str> = sentences.iter().map(String::as_str).collect();
    let model = Model::load(&tiny.files().unwrap()).unwrap();
    let alone: Vec<Embedding> = sentences.iter().flat_map(|sentence| model.embed(&[sentence]).unwrap()).collect();
    assert_eq!(model.embed(&sentences).unwrap(), alone);

    let cached = CachedModel::shared(&tiny.files().unwrap()).unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    let answers = pool.broadcast(|thread| cached.embed(&sentences[thread.index()..]).unwrap());
    for (skipped, answer) in answers.iter().enumerate() {
        assert_eq!(answer, &alone[skipped..]);
        let is_one_copy = answer.iter().zip(&answers[0][skipped..]).all(|(a, b)| Arc::ptr_eq(a, b));
        assert!(is_one_copy, "a sentence was embedded twice");
    }

    let all = cosines(&alone, &alone);
    assert_eq!(cosines(&alone[7..8], &alone[80..]), all[7 * 90 + 80..8 * 90]);
    assert!((all[0] - 1.0).abs() < 1e-6 && all[1] < 0.9999);
}

#[test]
fn the_digest_follows_the_contents_and_one_digest_is_loaded_once() {
    let (first, copy, other) = (Tiny::new(3), Tiny::new(3), Tiny::new(4));
    let digest = |tiny: &Tiny| tiny.files().unwrap().digest().to_owned();
    let shared = |tiny: &Tiny| CachedModel::shared(&tiny.files().unwrap()).unwrap();
    assert_eq!(digest(&first), digest(&copy));
    assert!(Arc::ptr_eq(&shared(&first), &shared(&copy)));
    assert_ne!(digest(&first), digest(&other));
    assert!(!Arc::ptr_eq(&shared(&first), &shared(&other)));
    copy.write("1_Pooling/config.json", &json!({"pooling_mode": "cls"}));
    assert_ne!(digest(&first), digest(&copy));
}

#[test]
fn a_model_that_we_would_compute_wrongly_is_refused_by_name() {
    type Damage = fn(&Tiny);
    let cases: [(Damage, &str); 9] = [
        (|tiny| tiny.edit("config.json", "model_type", json!("mpnet")), "the architecture `mpnet`"),
        (|tiny| tiny.edit("config.json", "hidden_act", json!("relu")), "the activation `relu`"),
        (|tiny| tiny.edit("config.json", "num_attention_heads", json!(7)), "attention heads `7`"),
        (|tiny| tiny.edit("config.json", "intermediate_size", json!(8)), "has the shape [40, 30]"),
        (|tiny| tiny.edit("config.json", "vocab_size", json!(8)), "more tokens than the network"),
        (|tiny| tiny.write("modules.json", &modules(&["Transformer", "Pooling", "LSTM"])), "Pooling, LSTM`"),
        (|tiny| tiny.edit("1_Pooling/config.json", "pooling_mode_cls_token", json!(true)), "`cls_token, mean_tokens`"),
        (|tiny| fs::remove_file(tiny.folder.path().join("model.safetensors")).unwrap(), "has no model.safetensors"),
        (|tiny| tiny.write("model.safetensors", &json!("cut short")), "model.safetensors: "),
    ];
    for (damage, expected) in cases {
        let tiny = Tiny::new(1);
        damage(&tiny);
        let error = tiny.files().and_then(|files| Model::load(&files)).err().expect(expected).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_missing_folder_is_not_looked_for_on_the_hub() {
    for model in ["", "no-such-folder", "./no/folder", "/no/folder", "no/such/folder", "../folder"] {
        assert!(!Path::new(model).exists());
        assert!(matches!(ModelFiles::find(model), Err(Error::NotFound { .. })), "{model}");
    }
}
