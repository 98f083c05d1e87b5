//! Runs someone's own detector once for each batch of pairs, on files as PAN and TIRA lay them out.

mod input;

use std::path::Path;
use std::time::{Duration, Instant};

use plagbench_corpora::ErrorKind;
use plagbench_corpora::detections::{self, Repair};
use plagbench_corpora::run::{self, Failure, Found};
use tokio::task::spawn_blocking;

use crate::Error;
use crate::outside::{CommandPaths, OutputTail, Process, ScratchFolder, Template};
use crate::pair::{OutsideSetting, PairTask, overdue};
use input::{InputText, TIRA_MIN_PAIRS};

/// Two unrelated texts. They show whether a detector writes a file for a pair in which it finds nothing.
const CLEAN_PROBE: [(&str, &str); 2] = [
    (
        "suspicious-document00000.txt",
        "Bread rises because yeast turns sugar into gas. A baker kneads the dough until it is smooth, then leaves it \
         somewhere warm. After an hour the loaf has doubled. It goes into a hot oven, where steam keeps its crust soft.\n",
    ),
    (
        "source-document00000.txt",
        "Most comets come from far beyond Neptune. Their orbits can take many thousands of years. Astronomers track \
         them with telescopes on several continents. Some break up when they pass close by Jupiter, as one did in 1992.\n",
    ),
];

/// One copy of the detector, and what it has shown of its habits.
pub(crate) struct CommandRunner {
    template: Template,
    settings: Vec<OutsideSetting>,
    /// Whether it refuses fewer than [`TIRA_MIN_PAIRS`] pairs, once that is known.
    needs_padding: Option<bool>,
    /// Whether it writes a file for a pair without detections, once that is known.
    writes_clean_pairs: Option<bool>,
}

/// What became of each pair of a batch.
type Outcomes = Vec<Result<Found, Failure>>;

impl CommandRunner {
    pub fn new(template: Template, settings: Vec<OutsideSetting>) -> Self {
        Self { template, settings, needs_padding: None, writes_clean_pairs: None }
    }

    /// Runs the detector on pairs that all have one setting. An error is this worker's fault, and no pair's.
    pub async fn run(&mut self, pairs: &[PairTask], timeout: Duration) -> Result<Outcomes, Error> {
        let Some(setting) = pairs.first().map(|pair| pair.setting) else { return Ok(Vec::new()) };
        let texts = |pair: &PairTask| [&pair.susp, &pair.src].map(|side| (side.name.clone(), side.text.clone()));
        let mut outcomes = self.run_padded(pairs.iter().map(texts).collect(), setting, timeout).await?;

        if outcomes.iter().flatten().any(is_written_clean) {
            self.writes_clean_pairs = Some(true);
        }
        if self.writes_clean_pairs.is_none() && outcomes.iter().flatten().any(is_missing) {
            let probe = vec![CLEAN_PROBE.map(|(name, text)| (name.into(), text.into()))];
            let probe = self.start(probe, true, setting, timeout).await?;
            self.writes_clean_pairs = Some(probe.iter().flatten().any(is_written_clean));
        }
        for outcome in &mut outcomes {
            if let Ok(found) = outcome
                && let Some(cause) = run::hidden_failure(&found.repairs, self.writes_clean_pairs == Some(true))
            {
                *outcome = Err(OutputTail(found.output.clone()).explain(Failure::conclusive(cause)));
            }
        }
        Ok(outcomes)
    }

    /// Padding makes a detector work on a pair up to three times, so it is tried only where a short batch gave no file.
    async fn run_padded(
        &mut self,
        batch: Vec<[InputText; 2]>,
        setting: usize,
        timeout: Duration,
    ) -> Result<Outcomes, Error> {
        let is_padded = self.needs_padding == Some(true);
        let started = Instant::now();
        let outcomes = self.start(batch.clone(), is_padded, setting, timeout).await?;
        if batch.len() >= TIRA_MIN_PAIRS || self.needs_padding.is_some() {
            return Ok(outcomes);
        }
        // A wrapper may turn the refusal into an exit status of 0, so only a file shows that the detector has worked.
        let has_file = |outcomes: &Outcomes| outcomes.iter().flatten().any(|found| !is_missing(found));
        let was_killed = outcomes.iter().any(|outcome| outcome.as_ref().is_err_and(|failure| !failure.conclusive));
        if has_file(&outcomes) {
            self.needs_padding = Some(false);
        } else if started.elapsed() < timeout && !was_killed {
            // The padded start is also the one whose error tells more: a refusal would hide the pair's own fault.
            let padded = self.start(batch, true, setting, timeout).await?;
            self.needs_padding = has_file(&padded).then_some(true);
            return Ok(padded);
        }
        Ok(outcomes)
    }

    /// Starts the detector once, in a scratch folder of its own.
    async fn start(
        &self,
        batch: Vec<[InputText; 2]>,
        is_padded: bool,
        setting: usize,
        timeout: Duration,
    ) -> Result<Outcomes, Error> {
        const NO_PANIC: &str = "reading and writing files does not panic";
        let prepare = move || {
            let scratch = ScratchFolder::new()?;
            let pairs = input::write(scratch.path(), &batch, if is_padded { TIRA_MIN_PAIRS } else { 0 })?;
            Ok((scratch, pairs))
        };
        let (scratch, pairs) = spawn_blocking(prepare).await.expect(NO_PANIC).map_err(Error::Scratch)?;

        let words = self.template.fill(scratch.path(), &self.settings[setting]);
        let started = Instant::now();
        let mut process = Process::start(&words, &scratch, |command| {
            command.envs(CommandPaths::TIRA_VARIABLES.map(|(name, place)| (name, place.within(scratch.path()))));
        })?;
        let ending = tokio::time::timeout(timeout, process.wait()).await;
        let seconds = started.elapsed().as_secs_f64() / pairs.len() as f64;
        let output = process.finish(&self.template.secrets()).await;
        if let Err(failure) = ending.unwrap_or_else(|_| Err(overdue(timeout))) {
            return Ok(vec![Err(output.explain(failure)); pairs.len()]);
        }

        let collect = move || {
            let files = detections::read_output(&CommandPaths::Out.within(scratch.path()), &pairs);
            files.into_iter().map(|file| outcome(file, scratch.path(), seconds, &output)).collect()
        };
        Ok(spawn_blocking(collect).await.expect(NO_PANIC))
    }
}

fn outcome(
    file: Result<detections::PairOutput, plagbench_corpora::Error>,
    scratch: &Path,
    seconds: f64,
    output: &OutputTail,
) -> Result<Found, Failure> {
    match file {
        Ok(file) => {
            let repairs = file.repairs.counts();
            match run::hidden_failure(&repairs, false) {
                Some(cause) => Err(output.explain(Failure::conclusive(cause))),
                None => Ok(Found { detections: file.detections, seconds, repairs, output: String::new() }),
            }
        }
        Err(error) if error.kind == ErrorKind::NotWritten => {
            let repairs = [(Repair::MissingFile, 1)].into();
            Ok(Found { detections: Vec::new(), seconds, repairs, output: output.0.clone() })
        }
        Err(mut error) => {
            // The scratch folder is gone by the time that anyone reads this.
            error.path = error.path.strip_prefix(scratch).unwrap_or(&error.path).to_owned();
            // The cause may quote the file.
            let cause = format_args!("{} cannot be read:\n{}", error.path.display(), error.kind);
            Err(output.explain(Failure::conclusive(cause)))
        }
    }
}

fn is_missing(found: &Found) -> bool {
    found.repairs.contains_key(&Repair::MissingFile)
}

fn is_written_clean(found: &Found) -> bool {
    run::is_written_clean(found.detections.len(), &found.repairs)
}
