//! A user's own program that rewrites passages, such as a language model or a translator. It speaks JSON Lines.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::thread;

use serde::Deserialize;

/// A longer answer is taken for a program that has run away.
const MOST_LINE_BYTES: u64 = 256 << 20;

/// One passage to rewrite. Its line also has an `id`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RewriteRequest {
    pub text: String,
    /// What the user gave as the level. Its meaning is the program's.
    pub level: String,
    pub seed: u64,
}

#[derive(Deserialize)]
struct RewriteAnswer {
    id: String,
    text: Option<String>,
    error: Option<serde_json::Value>,
}

#[derive(Debug, thiserror::Error)]
pub enum RewriterError {
    #[error("cannot start the rewriter `{program}`: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("cannot read the rewriter's answers: {0}")]
    Read(#[from] io::Error),
    #[error(
        "the rewriter must answer with a line such as {{\"id\": \"1\", \"text\": \"...\"}} for each request, and print \
         all else to standard error; it printed `{line:.80}`: {cause}"
    )]
    NoAnswer { line: String, cause: String },
    #[error("the rewriter failed on the passage `{passage:.60}`: {cause:.400}")]
    Failed { passage: String, cause: String },
    #[error("the rewriter ended ({status}) after {answered} of {asked} answers")]
    Ended { status: ExitStatus, answered: usize, asked: usize },
}

/// A program and its arguments. It runs without a shell, and shares standard error with its caller.
#[derive(Clone, Debug)]
pub struct Rewriter {
    pub program: String,
    pub arguments: Vec<String>,
}

impl Rewriter {
    /// Starts the program once, and gives its text for each request. `on_answer` is called as the answers come.
    ///
    /// All requests are written without waiting, so the program may work in batches and answer in any order.
    pub fn rewrite(&self, requests: &[RewriteRequest], on_answer: impl FnMut()) -> Result<Vec<String>, RewriterError> {
        let started =
            Command::new(&self.program).args(&self.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.map_err(|cause| RewriterError::Start { program: self.program.clone(), cause })?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let lines = Vec::from_iter(requests.iter().enumerate().map(|(place, request)| request_line(place, request)));
        // The thread is not joined, since a program that stops reading would block it. Missing answers show such a stop.
        thread::spawn(move || {
            let mut input = BufWriter::new(input);
            lines.iter().try_for_each(|line| input.write_all(line.as_bytes())).and_then(|()| input.flush())
        });
        let texts = read_answers(BufReader::new(output), requests, on_answer).inspect_err(|_| drop(child.kill()));
        let (status, texts) = (child.wait()?, texts?);
        if texts.len() == requests.len() && status.success() {
            Ok(texts)
        } else {
            Err(RewriterError::Ended { status, answered: texts.len(), asked: requests.len() })
        }
    }
}

/// The line is ASCII, so that the program reads it rightly whatever its locale.
fn request_line(place: usize, request: &RewriteRequest) -> String {
    let RewriteRequest { text, level, seed } = request;
    let json = serde_json::json!({ "id": (place + 1).to_string(), "text": text, "level": level, "seed": seed });
    let escaped = |unit: u16| if unit < 0x80 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    json.to_string().encode_utf16().map(escaped).collect::<String>() + "\n"
}

/// The texts that came before the output ended, in the order of the requests.
fn read_answers(
    mut output: impl BufRead,
    requests: &[RewriteRequest],
    mut on_answer: impl FnMut(),
) -> Result<Vec<String>, RewriterError> {
    let mut texts = vec![None; requests.len()];
    loop {
        let mut line = String::new();
        if output.by_ref().take(MOST_LINE_BYTES).read_line(&mut line)? == 0 {
            return Ok(texts.into_iter().flatten().collect());
        }
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        let no_answer = |cause: String| RewriterError::NoAnswer { line: line.to_owned(), cause };
        let RewriteAnswer { id, text, error } =
            serde_json::from_str(line).map_err(|error| no_answer(error.to_string()))?;
        let place = id.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let place = place.filter(|&place| texts.get(place) == Some(&None));
        let place = place.ok_or_else(|| no_answer("no open request has this id".to_owned()))?;
        let failed = |cause: String| RewriterError::Failed { passage: requests[place].text.clone(), cause };
        texts[place] = match (error, text) {
            (Some(error), _) => return Err(failed(error.to_string())),
            (None, Some(text)) if !text.trim().is_empty() => Some(text),
            (None, _) => return Err(failed("its answer has no `text`, or a blank one".to_owned())),
        };
        on_answer();
    }
}
