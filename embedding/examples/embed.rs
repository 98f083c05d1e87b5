//! Embeds sentences on one core, for `scripts/bench_embedding.py`. Usage: `embed MODEL`.
//!
//! It says `ready` once the model is loaded. Then each line of input is a JSON list of sentences, and is answered by a
//! line with the list of their embeddings.

use plagbench_embedding::{Model, ModelFiles};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let model = Model::load(&ModelFiles::find(&std::env::args().nth(1).ok_or("usage: embed MODEL")?)?)?;
    println!("ready");
    for line in std::io::stdin().lines() {
        let embeddings = model.embed(&serde_json::from_str::<Vec<String>>(&line?)?)?;
        println!("{}", serde_json::to_string(&embeddings.iter().map(|vector| &vector[..]).collect::<Vec<_>>())?);
    }
    Ok(())
}
