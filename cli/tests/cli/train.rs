//! `plagbench train` from end to end, on a small made-up corpus.

use plagbench_aligner::learned::{ModelFile, PreparedText};
use plagbench_aligner::{Setup, Text};
use serde_json::json;

use crate::support::{Desk, Outcome};

/// Sentences of ten made-up words, which are others for each seed.
fn prose(mut seed: u32, sentences: usize) -> Vec<String> {
    let mut word = |_| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (0..5).map(|at| char::from(b'a' + ((seed >> (7 + 5 * at)) % 26) as u8)).collect::<String>()
    };
    (0..sentences).map(|_| format!("The {}. ", (0..9).map(&mut word).collect::<Vec<_>>().join(" "))).collect()
}

/// A pair with one case, in which every third word is replaced, so that it is no near-copy and needs the forests.
fn pair(number: u32) -> serde_json::Value {
    let (source, own) = (prose(2 * number, 12), prose(2 * number + 1, 8));
    let original = source[4..8].concat();
    let reworded =
        original.trim_end().split(' ').enumerate().map(|(at, word)| if at % 10 % 3 == 2 { "so" } else { word });
    let passage = reworded.collect::<Vec<_>>().join(" ");
    let case = json!({
        "this_offset": own[..4].concat().len(), "this_length": passage.len(),
        "source_offset": source[..4].concat().len(), "source_length": original.trim_end().len(),
    });
    let susp = format!("{}{passage} {}", own[..4].concat(), own[4..].concat());
    json!({"id": format!("p{number}"), "susp": susp, "src": source.concat(), "cases": [case]})
}

fn write_corpus(desk: &Desk, pairs: u32) {
    desk.write("corpus.jsonl", Vec::from_iter((0..pairs).map(|number| pair(number).to_string())).join("\n"));
}

#[test]
fn a_trained_model_knows_its_sources_finds_new_cases_and_is_the_same_with_any_number_of_threads() {
    let desk = Desk::new();
    write_corpus(&desk, 10);
    desk.write(
        "clean.jsonl",
        json!({"id": "c", "susp": prose(90, 9).concat(), "src": pair(0)["src"], "cases": []}).to_string(),
    );
    let path = desk.path("my.model");
    let [bytes, again] = ["1", "3"].map(|threads| {
        let mut train = desk.command("train corpus.jsonl clean.jsonl --out my.model --folds 2");
        Outcome::from(train.env("RAYON_NUM_THREADS", threads).output().unwrap()).expect(0, &["--set model=my.model"]);
        std::fs::read(&path).unwrap()
    });
    assert!(bytes == again);

    let file = ModelFile::parse(&bytes).unwrap();
    let digest = |number| PreparedText::new(Text::new(pair(number)["src"].as_str().unwrap()), None).unwrap().digest();
    let in_first_fold = (0..10).filter(|&number| file.folds[&digest(number)] == 0).count();
    assert_eq!((file.forests.len(), file.folds.len(), in_first_fold), (3, 10, 5));
    desk.run("run sample --method semantic --set model=my.model").expect(1, &["trained for `--method learned`"]);

    let settings = [("model".to_owned(), path.to_str().unwrap().to_owned())];
    let aligner = Setup::new("learned", None, &settings, 0).unwrap().load().unwrap();
    let (new, other) = (pair(100), pair(101));
    let align =
        |src: &serde_json::Value| aligner.align_texts(new["susp"].as_str().unwrap(), src.as_str().unwrap()).unwrap();
    let [offset, length] = ["this_offset", "this_length"].map(|key| new["cases"][0][key].as_u64().unwrap() as usize);
    let [found] = align(&new["src"])[..] else { panic!("there is one case") };
    assert!(found.susp.offset.abs_diff(offset) + found.susp.length.abs_diff(length) < 10, "{found:?}");
    assert_eq!(align(&other["src"]), []);
}

#[test]
fn what_cannot_be_trained_is_refused_with_the_cause() {
    let desk = Desk::new();
    for (pairs, flags, code, cause) in [
        (1, "--out my.model --folds 2", 1, "2 folds need as many unrelated sources with cases, and the corpora have 1"),
        (4, "--out my.model --without colour", 1, "no feature's name starts with `colour`"),
        (4, "--out my.model --sentence-model other", 2, "--sentence-model needs --method semantic"),
        (4, "--out corpus.jsonl", 1, "corpus.jsonl exists and is not a model"),
    ] {
        write_corpus(&desk, pairs);
        desk.run(&format!("train corpus.jsonl {flags}")).expect(code, &[cause]);
    }
    assert!(!desk.path("my.model").exists());
}
