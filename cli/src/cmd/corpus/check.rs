//! `plagbench corpus check`.

use std::path::Path;
use std::process::ExitCode;

use plagbench_corpora::{Checkup, Corpus, Counts, Encoding, Flaw, category_label};
use plagbench_evaluator::{Cell, Format, Table, printable};

use crate::cmd::flags::corpus as corpus_flags;
use crate::cmd::output;

pub fn run(corpus: &Path, encoding: Option<Encoding>) -> anyhow::Result<ExitCode> {
    let corpus = Corpus::open(corpus, encoding)?;
    corpus_flags::log_notes(corpus.notes());
    let checkup = corpus.check();
    // The list may be long, so the summary comes last, where it stays in view.
    output::print(&(list_flaws(&checkup) + &summary(&checkup).render(Format::Table)))?;
    Ok(if checkup.flaws.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn list_flaws(checkup: &Checkup) -> String {
    let mut out = String::new();
    for (flaw, places) in &checkup.flaws {
        out += &format!("{flaw}:\n");
        out.extend(places.iter().map(|place| format!("  {}\n", printable(place))));
        out.push('\n');
    }
    out
}

fn summary(checkup: &Checkup) -> Table {
    let mut table = Table::new(["category", "pairs", "with cases", "cases", "verbatim"]);
    let categories = checkup.categories.iter().map(|(name, counts)| (category_label(name), counts));
    for (name, &Counts { pairs, pairs_with_cases, cases, verbatim_cases }) in
        categories.chain([("all".to_owned(), &checkup.all)])
    {
        let of_truth = [pairs_with_cases, cases, verbatim_cases];
        let of_truth = of_truth.map(|count| if checkup.has_truth { count.into() } else { Cell::Empty });
        table.row([name.into(), pairs.into()].into_iter().chain(of_truth));
    }
    if let Some((suspicious, sources)) = checkup.documents {
        table.note(format!(
            "No pairs are listed, so a run searches {sources} sources for {suspicious} suspicious documents."
        ));
    }
    for (flaw, places) in &checkup.flaws {
        table.note(format!("{flaw}: {}", places.len()));
    }
    table.note(if checkup.flaws.contains_key(&Flaw::Shifted) {
        "Until its truth fits its texts again, the corpus can be run and scored only with --as-published."
    } else if checkup.flaws.contains_key(&Flaw::UnusableFile) {
        "The corpus cannot be run as a whole until those files are put right."
    } else if !checkup.flaws.is_empty() {
        "The corpus runs, and these cases are scored as they stand."
    } else if !checkup.has_truth {
        "No flaws found. There is no truth, so the corpus runs but cannot be scored."
    } else {
        "No flaws found."
    });
    table
}
