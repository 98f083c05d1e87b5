//! The lines of JSON that a stream detector reads and writes.

use std::collections::BTreeMap;
use std::io::{self, Write};

use plagbench_corpora::detections::{self, PairOutput};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{Formatter, Serializer};

use crate::outside::Secrets;
use crate::pair::{OutsideSetting, PairTask};

/// How many characters of a bad line its message quotes.
const QUOTED_CHARS: usize = 200;

#[derive(Serialize)]
struct PairRequest<'a> {
    id: &'a str,
    susp: &'a str,
    src: &'a str,
    parameters: &'a BTreeMap<String, String>,
    seed: u64,
}

pub(super) fn request(id: &str, pair: &PairTask, OutsideSetting { parameters, seed }: &OutsideSetting) -> Vec<u8> {
    let request = PairRequest { id, susp: &pair.susp.text, src: &pair.src.text, parameters, seed: *seed };
    let mut line = Vec::with_capacity(request.susp.len() + request.src.len());
    request.serialize(&mut Serializer::with_formatter(&mut line, Ascii)).expect("strings and numbers serialize");
    line.push(b'\n');
    line
}

/// Escapes all but ASCII, so that neither a detector's locale nor its idea of a line break can shift the offsets.
struct Ascii;

impl Formatter for Ascii {
    fn write_string_fragment<W: ?Sized + Write>(&mut self, writer: &mut W, mut fragment: &str) -> io::Result<()> {
        while let Some(at) = fragment.bytes().position(|byte| !byte.is_ascii()) {
            writer.write_all(&fragment.as_bytes()[..at])?;
            let mut rest = fragment[at..].chars();
            for unit in rest.next().expect("a character starts here").encode_utf16(&mut [0; 2]) {
                write!(writer, "\\u{unit:04x}")?;
            }
            fragment = rest.as_str();
        }
        writer.write_all(fragment.as_bytes())
    }
}

/// Why a line gives no detections.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(super) enum AnswerFault {
    /// The detector kept to the protocol, and can go on with the next pair.
    #[error("the detector reported an error:\n{0}")]
    Reported(String),
    #[error(
        "the detector printed a line that is no answer ({cause}); standard output is for answers only, so print all \
         else to standard error. The line begins:\n{line}"
    )]
    Stray { cause: String, line: String },
    #[error("the detector was asked about {asked:?}, but answered for another id:\n{answered}")]
    OtherId { answered: String, asked: String },
    #[error("the detector's answer has neither `detections` nor `error`")]
    Incomplete,
    #[error("the detector's answer cannot be read:\n{0}")]
    BadPassages(plagbench_corpora::ErrorKind),
}

pub(super) fn parse_answer(
    line: &[u8],
    id: &str,
    pair: &PairTask,
    secrets: &Secrets,
) -> Result<PairOutput, AnswerFault> {
    let stray = |cause: String| AnswerFault::Stray {
        cause,
        line: secrets.mask(&String::from_utf8_lossy(line)).trim().chars().take(QUOTED_CHARS).collect(),
    };
    let answer: Value = serde_json::from_slice(line).map_err(|error| stray(format!("it is not JSON: {error}")))?;
    match &answer["id"] {
        Value::Null => return Err(stray("it has no `id`".to_owned())),
        other if other != id => return Err(AnswerFault::OtherId { answered: other.to_string(), asked: id.into() }),
        _ => {}
    }
    let length = |text: &str| text.chars().count() as u64;
    match (&answer["error"], &answer["detections"]) {
        (Value::Null, Value::Null) => Err(AnswerFault::Incomplete),
        (Value::Null, passages) => detections::from_json(passages, length(&pair.susp.text), length(&pair.src.text))
            .map_err(AnswerFault::BadPassages),
        (Value::String(error), _) => Err(AnswerFault::Reported(secrets.mask(error))),
        (error, _) => Err(AnswerFault::Reported(secrets.mask(&error.to_string()))),
    }
}
