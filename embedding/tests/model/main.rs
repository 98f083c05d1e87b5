//! Tests on a tiny model with random weights, which each test writes for itself.

mod tiny;
mod vectors;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use plagbench_embedding::{CachedModel, Embedding, Error, Model, ModelFiles};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use safetensors::Dtype;
use serde_json::json;

use crate::tiny::{INNER, POSITIONS, Tiny, VOCABULARY, WIDTH, dot, modules, plus, serialise};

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
