//! Runs someone's own detector as a process that stays up, and answers a line of JSON for each pair.

mod protocol;

use std::future::pending;
use std::process::Stdio;
use std::time::{Duration, Instant};

use plagbench_corpora::run::{Failure, Found};
use plagbench_corpora::{MAX_TEXT_BYTES, Pair};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::time::{sleep, timeout};

use crate::Error;
use crate::outside::{Process, ScratchFolder, Secrets, Template};
use crate::pair::{OutsideSetting, PairTask, overdue};
use protocol::AnswerFault;

/// How long a detector has to end by itself, once its input or its output has closed.
const TIME_TO_END: Duration = Duration::from_secs(2);

/// One copy of the detector. It is started for the first pair, and again after it has failed.
pub(crate) struct StreamRunner {
    template: Template,
    secrets: Secrets,
    settings: Vec<OutsideSetting>,
    running: Option<StartedDetector>,
}

impl StreamRunner {
    pub fn new(template: Template, settings: Vec<OutsideSetting>) -> Self {
        Self { secrets: template.secrets(), template, settings, running: None }
    }

    /// The time limit is for each pair. An error is this worker's fault, and no pair's.
    pub async fn run(&mut self, pairs: &[PairTask], limit: Duration) -> Result<Vec<Result<Found, Failure>>, Error> {
        let mut outcomes = Vec::with_capacity(pairs.len());
        for pair in pairs {
            outcomes.push(self.run_pair(pair, limit).await?);
        }
        Ok(outcomes)
    }

    async fn run_pair(&mut self, pair: &PairTask, limit: Duration) -> Result<Result<Found, Failure>, Error> {
        let setting = &self.settings[pair.setting];
        let mut running = self.running.take().map_or_else(|| StartedDetector::start(&self.template, setting), Ok)?;
        let id = Pair { susp: pair.susp.name.clone(), src: pair.src.name.clone() }.id();
        let request = protocol::request(&id, pair, setting);
        let started = Instant::now();
        let line = timeout(limit, running.exchange(&request)).await;
        let seconds = started.elapsed().as_secs_f64();
        let failure = match line.map(|line| line.map(|line| protocol::parse_answer(&line, &id, pair, &self.secrets))) {
            Ok(Ok(Ok(answer))) => {
                self.running = Some(running);
                let repairs = answer.repairs.counts();
                return Ok(Ok(Found { detections: answer.detections, seconds, repairs, output: String::new() }));
            }
            Ok(Ok(Err(fault @ AnswerFault::Reported(_)))) => {
                self.running = Some(running);
                return Ok(Err(Failure::conclusive(fault)));
            }
            Ok(Ok(Err(fault))) => Failure::conclusive(fault),
            Ok(Err(failure)) => failure,
            Err(_) => {
                let mut failure = overdue(limit);
                failure.error += "; an answer counts once its line is ended and flushed";
                failure
            }
        };
        Ok(Err(running.process.finish(&self.secrets).await.explain(failure)))
    }
}

impl Drop for StreamRunner {
    fn drop(&mut self) {
        if let Some(running) = self.running.take() {
            running.dismiss();
        }
    }
}

struct StartedDetector {
    process: Process,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
    _scratch: ScratchFolder,
}

impl StartedDetector {
    fn start(template: &Template, setting: &OutsideSetting) -> Result<Self, Error> {
        let scratch = ScratchFolder::new().map_err(Error::Scratch)?;
        let mut process = Process::start(&template.fill(scratch.path(), setting), &scratch, |command| {
            // Python would otherwise hold back an answer that is printed into a pipe.
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).env("PYTHONUNBUFFERED", "1");
        })?;
        let requests = process.child.stdin.take().expect("standard input is piped");
        let answers = BufReader::new(process.child.stdout.take().expect("standard output is piped"));
        Ok(Self { process, requests, answers, _scratch: scratch })
    }

    /// Sends a request, and returns the next line that is not blank.
    async fn exchange(&mut self, request: &[u8]) -> Result<Vec<u8>, Failure> {
        // Sending and receiving go on together, since a detector may fill the pipe with output before it reads.
        let send = async {
            let _ = self.requests.write_all(request).await;
            pending().await
        };
        // A child of the detector may hold the pipe open after the detector itself has ended.
        let ended = async {
            let _ = self.process.wait().await;
            sleep(Duration::from_millis(200)).await;
            None
        };
        let line = tokio::select! {
            line = send => line,
            line = next_line(&mut self.answers) => line,
            line = ended => line,
        };
        match line {
            Some(line) => Ok(line),
            None => Err(match timeout(TIME_TO_END, self.process.wait()).await {
                Ok(Ok(())) => {
                    Failure::conclusive("the detector ended without an answer; it must read until its input closes")
                }
                Ok(Err(failure)) => failure,
                Err(_) => Failure::conclusive("the detector closed its standard output without an answer"),
            }),
        }
    }

    /// Closes the detector's input and lets it end by itself, so that it can save a cache or a log.
    fn dismiss(mut self) {
        drop(self.requests);
        let deadline = Instant::now() + TIME_TO_END;
        while matches!(self.process.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

/// Gives `None` at the end of the output. A line without end is cut off, and so is no answer.
async fn next_line(answers: &mut BufReader<ChildStdout>) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        if (&mut *answers).take(MAX_TEXT_BYTES as u64).read_until(b'\n', &mut line).await.ok()? == 0 {
            return None;
        }
    }
    Some(line)
}
