//! Token vectors, and the cosines of two sets of vectors.

use std::fs;

use plagbench_embedding::{CachedModel, PackedVectors, Vectors};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tempfile::TempDir;

use crate::tiny::Tiny;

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
    let all = PackedVectors::new(&vectors).cosines(&vectors, 0..70);
    for (index, found) in all.iter().enumerate() {
        assert!((found - vectors.cosine(index / 70, &vectors, index % 70)).abs() < 0.005);
    }
    assert!((all[0] - 1.0).abs() < 0.005 && all[3] == 0.0 && all[3 * 70] == 0.0);
    assert_eq!(
        PackedVectors::new(&Vectors::new(256, &rows[65..])).cosines(&vectors, 50..51),
        all[50 * 70 + 65..51 * 70]
    );
    assert!(PackedVectors::new(&Vectors::new(256, &rows[..0])).cosines(&vectors, 0..70).is_empty());
    assert!(PackedVectors::new(&vectors).cosines(&vectors, 0..0).is_empty());
}
