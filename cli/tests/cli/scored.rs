//! A small corpus, and run folders with known detections, for the commands that score.

use plagbench_corpora::detections::to_xml;
use plagbench_corpora::run::{Detector, FORMAT_VERSION, Manifest, PairRow, Search, Status};
use plagbench_corpora::{Annotation, Corpus, Detection, Pair, PairFilter, Selection, Span, Subset};

use crate::support::Desk;

pub const CASE: Annotation = Annotation { susp: Span { offset: 0, length: 10 }, src: Span { offset: 5, length: 10 } };

/// A desk with `corpus`: pairs 0 to 3 in `01-clean`, and 4 to 11, with a case each, in `02-copied`.
pub fn desk() -> Desk {
    let desk = Desk::new();
    for (category, numbers, cases) in [("01-clean", 0..4, &[][..]), ("02-copied", 4..12, &[CASE.into()])] {
        for pair in numbers.map(pair) {
            desk.write(&format!("corpus/susp/{}", pair.susp), "Some words that may have been copied.");
            desk.write(&format!("corpus/src/{}", pair.src), "Some words that may be a source.");
            let truth = to_xml(&pair, cases).replace("detected-plagiarism", "plagiarism");
            desk.write(&format!("corpus/{category}/{}", pair.xml_name()), truth);
        }
    }
    desk.write("corpus/pairs", (0..12).map(|n| format!("{}\n", pair(n))).collect::<String>());
    desk
}

pub fn pair(number: usize) -> Pair {
    Pair { susp: format!("s{number:02}.txt").into(), src: format!("t{number:02}.txt").into() }
}

pub fn selection(categories: &[&str], pairs: PairFilter, limit: Option<usize>) -> Selection {
    Selection {
        categories: categories.iter().map(|&name| name.to_owned()).collect(),
        pairs,
        limit,
        as_published: false,
    }
}

/// Writes a finished run that reports `found` on every selected pair that has a case.
pub fn write_run(desk: &Desk, name: &str, selection: Selection, shard: Option<&str>, found: &[Annotation]) {
    let subset = Corpus::open(&desk.path("corpus"), None).unwrap().select(&selection).unwrap();
    let manifest = Manifest { shard: shard.map(|shard| shard.parse().unwrap()), ..manifest(&subset) };
    let entries = manifest.shard.map_or(subset.entries.clone(), |shard| shard.narrow(subset).entries);
    let results = entries.into_iter().map(|entry| (entry.pair, if entry.cases.is_empty() { &[] } else { found }));
    write_folder(desk, name, &manifest, results);
}

/// Writes a finished run that searched, and reports [`CASE`] on each of its `candidates`.
pub fn write_search(desk: &Desk, name: &str, selection: Selection, candidates: impl IntoIterator<Item = Pair>) {
    let subset = Corpus::open(&desk.path("corpus"), None).unwrap().select_documents(&selection).unwrap();
    let manifest =
        Manifest { search: Some(Search { is_ranked: true, revision: 1, ..Search::default() }), ..manifest(&subset) };
    write_folder(desk, name, &manifest, candidates.into_iter().map(|pair| (pair, &[CASE][..])));
}

fn manifest(subset: &Subset) -> Manifest {
    Manifest {
        format_version: FORMAT_VERSION,
        program_version: env!("CARGO_PKG_VERSION").into(),
        corpus_digest: subset.digest.clone(),
        selection: subset.selection.clone(),
        shard: None,
        search: None,
        detector: Detector { method: "oracle".into(), seed: 1, ..Detector::default() },
        output_digest: None,
    }
}

fn write_folder<'a>(
    desk: &Desk,
    name: &str,
    manifest: &Manifest,
    results: impl Iterator<Item = (Pair, &'a [Annotation])>,
) {
    desk.write(&format!("{name}/run.json"), manifest.to_json());
    let rows = results.map(|(pair, found)| {
        let found = &Vec::from_iter(found.iter().copied().map(Detection::from));
        desk.write(&format!("{name}/detections/{}", pair.xml_name()), to_xml(&pair, found));
        let Pair { susp, src } = pair;
        PairRow {
            susp,
            src,
            status: Status::Done,
            detections: found.len(),
            seconds: 0.0,
            error: String::new(),
            repairs: [].into(),
            checksum: PairRow::checksum_of(found),
        }
    });
    desk.write(&format!("{name}/pairs.csv"), PairRow::to_csv(rows));
}
