//! Runs someone's own detector on a batch of pairs, in a scratch folder that holds their texts and no truth.

mod process;
mod template;

use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, io};

use plagbench_corpora::detections::{self, Repair, RepairCounts};
use plagbench_corpora::run::{Failure, Found};
use plagbench_corpora::{Detection, ErrorKind, Pair};
use tempfile::TempDir;
use tokio::task::spawn_blocking;

use process::Ending;
pub use template::{Identity, Template, TemplateError};

/// The environment variable that lists what detectors are not shown.
pub const WITHHELD_VARIABLE: &str = "PLAGBENCH_WITHHELD";

use crate::Error;
use crate::pair::{Document, PairTask, Setting};

/// A pair under the names that the detector sees, with the lengths of its texts.
type Laid = (Pair, u64, u64);

type Outcome = Result<Found, Failure>;

pub(crate) struct Runner(Template);

impl Runner {
    pub fn new(line: &str, _: Vec<Setting>) -> Result<Self, Error> {
        Ok(Self(line.parse()?))
    }

    pub async fn run(&mut self, pairs: &[PairTask], timeout: Duration) -> Result<Vec<Outcome>, Error> {
        run(&self.0, pairs.to_vec(), timeout).await
    }
}

async fn run(template: &Template, tasks: Vec<PairTask>, timeout: Duration) -> Result<Vec<Outcome>, Error> {
    const NO_PANIC: &str = "reading and writing files does not panic";
    let (scratch, pairs) = spawn_blocking(|| lay_out(tasks)).await.expect(NO_PANIC).map_err(Error::Scratch)?;
    let words = template.fill(scratch.path(), &std::env::current_dir().unwrap_or_default());
    let started = Instant::now();
    let Ending { failure, output } = process::run(&words, scratch.path(), timeout).await?;
    if let Some(failure) = failure {
        return Ok(vec![Err(with_output(failure, &output)); pairs.len()]);
    }
    let seconds = started.elapsed().as_secs_f64() / pairs.len() as f64;
    let outcomes = spawn_blocking(move || collect(scratch.path(), &pairs, seconds, &output));
    Ok(outcomes.await.expect(NO_PANIC))
}

fn lay_out(tasks: Vec<PairTask>) -> io::Result<(TempDir, Vec<Laid>)> {
    let scratch = TempDir::with_prefix("plagbench-")?;
    for folder in [template::SUSP, template::SRC, template::OUT] {
        fs::create_dir_all(scratch.path().join(folder))?;
    }
    let write = |folder: &str, document: Document| -> io::Result<(String, u64)> {
        let Document { name, text, .. } = document;
        let name = one_word(&name);
        fs::write(scratch.path().join(folder).join(&name), &*text)?;
        Ok((name, text.chars().count() as u64))
    };
    let mut pairs = Vec::new();
    for task in tasks {
        let ((susp, susp_chars), (src, src_chars)) =
            (write(template::SUSP, task.susp)?, write(template::SRC, task.src)?);
        pairs.push((Pair { susp, src }, susp_chars, src_chars));
    }
    fs::write(
        scratch.path().join(template::PAIRS),
        pairs.iter().map(|(pair, ..)| format!("{pair}\n")).collect::<String>(),
    )?;
    Ok((scratch, pairs))
}

/// Escapes what would split a line of the `pairs` file, or lead out of the folder.
fn one_word(name: &str) -> String {
    let escape = |c: char| {
        if c.is_whitespace() || matches!(c, '/' | '%') { format!("%{:02X}", u32::from(c)) } else { c.to_string() }
    };
    name.chars().map(escape).collect()
}

fn collect(scratch: &Path, pairs: &[Laid], seconds: f64, output: &str) -> Vec<Outcome> {
    let done = |detections: Vec<Detection>, repairs: RepairCounts, output: &str| {
        Ok(Found { detections, seconds, repairs, output: output.to_owned() })
    };
    let outcome = |found: Result<detections::Found, plagbench_corpora::Error>| match found {
        Ok(found) => done(found.detections, found.repairs.counts(), ""),
        // No file is PAN's way to say "nothing found". In a batch it may also mean that the detector gave up early.
        Err(error) if error.kind == ErrorKind::NotWritten && pairs.len() == 1 => {
            done(Vec::new(), [(Repair::MissingFile, 1)].into(), output)
        }
        Err(mut error) => {
            // The scratch folder is gone by the time that anyone reads this.
            error.path = error.path.strip_prefix(scratch).unwrap_or(&error.path).to_owned();
            Err(with_output(Failure::conclusive(error), output))
        }
    };
    detections::read_output(&scratch.join(template::OUT), pairs).into_iter().map(outcome).collect()
}

fn with_output(mut failure: Failure, output: &str) -> Failure {
    if !output.is_empty() {
        failure.error += &format!("; its output ends:\n{output}");
    }
    failure
}
