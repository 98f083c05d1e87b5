//! The text of a PDF, from Poppler's `pdftotext`. No crate puts columns and right-to-left scripts in order as it does.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use unicode_normalization::UnicodeNormalization;

use super::builder::TextBuilder;
use crate::{ErrorKind, MAX_TEXT_BYTES};

const TIME_LIMIT: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_millis(2);

pub(super) fn text(bytes: &[u8]) -> Result<String, ErrorKind> {
    let raw =
        convert(bytes).map_err(|cause| ErrorKind::unreadable(format_args!("pdftotext cannot run: {cause}")))??;
    let mut text = TextBuilder::default();
    for line in raw.split(['\n', '\u{C}']) {
        text.push_collapsed(&as_typed(line));
        text.end_line();
    }
    text.finish().and_then(|text| if text.contains(char::is_alphabetic) { Ok(text) } else { Err(ErrorKind::NoText) })
}

/// The outer error is the system's, and the inner one the document's.
fn convert(bytes: &[u8]) -> io::Result<Result<String, ErrorKind>> {
    let (mut input, output, messages) = (tempfile::NamedTempFile::new()?, tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(bytes)?;
    let mut command = Command::new("pdftotext");
    command.args(["-enc", "UTF-8", "-eol", "unix"]).arg(input.path()).arg("-");
    let mut child = match command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(messages.try_clone()?).spawn()
    {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Err(ErrorKind::NoPdfReader)),
        spawned => spawned?,
    };
    let started = Instant::now();
    let status: ExitStatus = loop {
        if let Some(status) = child.try_wait()? {
            break status;
        }
        let fault = if output.metadata()?.len() + messages.metadata()?.len() > 2 * MAX_TEXT_BYTES as u64 {
            ErrorKind::TextTooLarge
        } else if started.elapsed() > TIME_LIMIT {
            ErrorKind::Damaged(format!("pdftotext did not finish in {} seconds", TIME_LIMIT.as_secs()))
        } else {
            std::thread::sleep(POLL_INTERVAL);
            continue;
        };
        child.kill().and_then(|()| child.wait())?;
        return Ok(Err(fault));
    };
    let messages = read_back(messages)?;
    Ok(match messages.lines().next_back() {
        _ if status.success() => Ok(read_back(output)?),
        // The status 3 says that the document forbids copying its text.
        _ if status.code() == Some(3) || messages.contains("Incorrect password") => Err(ErrorKind::Locked),
        last => Err(ErrorKind::Damaged(last.map_or_else(|| status.to_string(), |line| format!("{line:.200}")))),
    })
}

fn read_back(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    io::copy(&mut file, &mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Drops the marks of direction that `pdftotext` adds, and turns ligatures and Arabic presentation forms into letters.
fn as_typed(line: &str) -> String {
    let mut typed = Vec::with_capacity(line.len());
    for c in line.chars() {
        match (c, &mut typed[..]) {
            // In a line from right to left, a punctuation mark and its space come as a run from left to right.
            ('\u{202C}', [.., '\u{202A}', space @ ' ', mark]) if !mark.is_alphanumeric() => std::mem::swap(space, mark),
            // The ligature of lam and alef comes reversed. That shows after an alef, since no word has two in a row.
            ('ل', [.., 'ا', alef @ ('ا' | 'أ' | 'إ' | 'آ')]) => {
                let alef = std::mem::replace(alef, 'ل');
                typed.push(alef);
            }
            ('\u{FB00}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}', _) => typed.extend(c.nfkc()),
            _ => typed.push(c),
        }
    }
    typed.into_iter().filter(|c| !('\u{202A}'..='\u{202E}').contains(c)).collect()
}

#[cfg(test)]
mod tests {
    use super::as_typed;

    #[test]
    fn a_line_is_given_as_it_was_typed() {
        assert_eq!(as_typed("di\u{FB03}cult ."), "difficult .");
        assert_eq!(as_typed("\u{202B}الشتاء األخير\u{202A} ،\u{202C}سأل\u{202C}"), "الشتاء الأخير، سأل");
    }
}
