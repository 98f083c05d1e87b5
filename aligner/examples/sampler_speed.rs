//! Our half of `scripts/bench_sampler.py`, which times this process from outside.
//!
//! `sampler_speed SUSP SRC` prints the pair's windows and this processor's instruction sets, as JSON.
//! `sampler_speed SUSP SRC SET TOPICS SWEEPS RUNS` samples from those windows and prints a hash of the last states.

use std::collections::HashMap;
use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};

use plagbench_aligner::Setup;
use plagbench_aligner::sampler::{Documents, InstructionSet, Lda};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [susp, src, job @ ..] = &arguments[..] else { return Err("expected two text files".into()) };
    let windows = windows(&std::fs::read_to_string(susp)?, &std::fs::read_to_string(src)?)?;
    let sets = InstructionSet::available();
    let [name, topics, sweeps, runs] = job else {
        let names: Vec<&str> = sets.iter().map(|set| set.name).collect();
        println!("{}", serde_json::json!({"windows": windows, "instruction_sets": names}));
        return Ok(());
    };
    let set = sets.into_iter().find(|set| set.name == name).ok_or("this processor lacks that instruction set")?;
    let (topics, sweeps, runs) = (topics.parse()?, sweeps.parse()?, runs.parse()?);
    let mut hasher = DefaultHasher::new();
    Lda { topics, alpha: 0.1, beta: 0.1, sweeps, runs, seed: 0 }.sample(&documents(&windows), set).hash(&mut hasher);
    println!("{:016x}", hasher.finish());
    Ok(())
}

fn windows(susp: &str, src: &str) -> Result<Vec<Vec<String>>, Box<dyn Error>> {
    let quickest = ["sweeps", "topics"].map(|name| (name.to_owned(), "1".to_owned()));
    let (_, stages) = Setup::new("topic", None, &quickest, 0)?.load()?.explain_texts(susp, src)?;
    let stage = stages.into_iter().find(|stage| stage.name == "windows").ok_or("no stage is named `windows`")?;
    Ok(serde_json::from_value(stage.data)?)
}

fn documents(windows: &[Vec<String>]) -> Documents {
    let mut numbers = HashMap::new();
    let mut number = |word| {
        let next = numbers.len() as u32;
        *numbers.entry(word).or_insert(next)
    };
    let mut documents = Documents::default();
    for window in windows {
        documents.push(&window.iter().map(&mut number).collect::<Vec<_>>());
    }
    documents
}
