//! `plagbench eval QRELS RUN`, which scores a ranking in place of detections.

use std::path::Path;
use std::process::ExitCode;

use anyhow::bail;
use plagbench_corpora::trec::{Qrels, Run, is_plain_file};
use plagbench_evaluator::{Format, Narrowing, RelevanceScores};

use super::Args;
use crate::cmd::flags::corpus::log_notes;
use crate::cmd::output::{self, Usage};

/// Whether the arguments are meant as qrels and a TREC run. One of them that reads as such is enough, so that a fault
/// in the other is reported in its own terms.
pub fn is_meant(Args { corpus, detections, selection, .. }: &Args) -> bool {
    let has_qrels = |path: &Path| Qrels::read(path, selection.encoding()).is_ok();
    match (is_plain_file(corpus), is_plain_file(detections)) {
        (true, true) => true,
        (true, false) => has_qrels(corpus),
        (false, true) => has_qrels(corpus) || Run::read(detections, selection.encoding()).is_ok(),
        (false, false) => false,
    }
}

pub fn run(args: &Args, digits: usize) -> anyhow::Result<ExitCode> {
    if args.selection.narrowing() != Narrowing::default() || !args.by.by.is_empty() || args.rows.is_some() {
        bail!(Usage(
            "--category, --pairs, --limit, --as-published, --by and --rows are for detections, not for a TREC run"
                .to_owned()
        ));
    }
    if args.detections.is_dir() {
        let folder = args.detections.display();
        bail!("{folder}: a folder, where qrels need a TREC run, such as `plagbench search --format trec` prints");
    }
    let (encoding, format) = (args.selection.encoding(), args.output.format);
    let scores = RelevanceScores::new(&Qrels::read(&args.corpus, encoding)?, &Run::read(&args.detections, encoding)?)?;
    output::print(&scores.render_with(format, digits))?;
    if format != Format::Table {
        log_notes(&scores.notes);
    }
    Ok(ExitCode::SUCCESS)
}
