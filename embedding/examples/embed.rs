//! Embeds sentences on one core, for `scripts/bench_embedding.py`. Usage: `embed MODEL [--token-vectors]`.
//!
//! It says `ready` once the model is loaded. Then each line of input is a JSON list of one text's sentences, and is
//! answered by a line with the list of their vectors.

use plagbench_embedding::{CachedModel, Model, ModelFiles, Vectors};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> Outcome<()> {
    match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [model] => {
            let model = Model::load(&ModelFiles::find(model)?)?;
            serve(|sentences| Ok(Vectors::new(model.width(), model.embed(sentences)?)))
        }
        [model, flag] if flag == "--token-vectors" => {
            let model = CachedModel::shared(&ModelFiles::find(model)?)?;
            serve(|sentences| Ok(model.by_token_vectors(sentences)?))
        }
        _ => Err("usage: embed MODEL [--token-vectors]".into()),
    }
}

fn serve(embed: impl Fn(&[String]) -> Outcome<Vectors>) -> Outcome<()> {
    println!("ready");
    for line in std::io::stdin().lines() {
        let vectors = embed(&serde_json::from_str::<Vec<String>>(&line?)?)?;
        println!("{}", serde_json::to_string(&(0..vectors.len()).map(|index| vectors.row(index)).collect::<Vec<_>>())?);
    }
    Ok(())
}
