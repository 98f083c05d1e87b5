//! Cross-validated scores of the corpora, and of their variants by treatment.

use std::fs;
use std::path::Path;

use plagbench_aligner::learned::{self, Model};
use plagbench_aligner::{Alignment, ByteSpan};
use plagbench_corpora::{Annotation, Detection, Entry, Pair, Span, Subset, detections};
use plagbench_evaluator::{Format, System};
use serde_json::{Map, Value};

use crate::Result;
use crate::augment::variants;
use crate::dataset::Dataset;
use crate::example::Example;

/// Prints an object that holds, for each corpus and for `variants`, what `plagbench eval --format json` would print.
pub fn print(dataset: &Dataset, models: &[Model], threshold: f32, out: &Path) -> Result<()> {
    let detect = |example: &Example| {
        let found = learned::align(&example.susp.text, &example.src.text, threshold, &mut &models[example.fold]);
        annotations(example, &found)
    };
    let mut report = Map::new();
    for part in &dataset.parts {
        let found: Vec<_> = part.examples.iter().map(detect).collect();
        let folder = out.join(&part.name);
        fs::create_dir_all(&folder)?;
        for (entry, found) in part.subset.entries.iter().zip(&found) {
            fs::write(folder.join(entry.pair.xml_name()), detections::to_xml(&entry.pair, found))?;
        }
        report.insert(part.name.clone(), evaluate(&part.subset, &found)?);
    }
    let mut subset = Subset { entries: Vec::new(), ..dataset.parts[0].subset.clone() };
    let mut found = Vec::new();
    for (number, (treatment, variant)) in
        dataset.training_parts().flat_map(|part| variants(dataset, part)).step_by(3).enumerate()
    {
        found.push(detect(&variant));
        subset.entries.push(Entry {
            pair: Pair { susp: format!("{number:06}"), src: format!("{number:06}") },
            categories: vec![format!("{treatment:?}").to_lowercase()],
            cases: annotations(&variant, &variant.cases()).iter().map(|case| case.passage.into()).collect(),
            altered: Vec::new(),
            susp_chars: variant.susp.text.chars().count() as u64,
            src_chars: variant.src.text.chars().count() as u64,
        });
    }
    report.insert("variants".to_owned(), evaluate(&subset, &found)?);
    println!("{}", Value::Object(report));
    Ok(())
}

fn evaluate(subset: &Subset, found: &[Vec<Detection>]) -> Result<Value> {
    let evaluation = System::new("", subset, found.to_vec()).evaluate(subset)?;
    Ok(serde_json::from_str(&evaluation.render(Format::Json))?)
}

fn annotations(example: &Example, alignments: &[Alignment]) -> Vec<Detection> {
    let span = |text: &str, bytes: ByteSpan| {
        let [offset, length] = [&text[..bytes.start], &text[bytes.range()]].map(|part| part.chars().count() as u64);
        Span { offset, length }
    };
    let annotation = |found: &Alignment| Annotation {
        susp: span(&example.susp.text, found.susp),
        src: span(&example.src.text, found.src),
    };
    alignments.iter().map(|found| annotation(found).into()).collect()
}
