//! Recognises markup, which is no part of what a text says: HTML and XML tags, LaTeX commands and subtitles' time tags.

/// Markup is looked for in at most this many bytes, which keeps the time linear.
const LONGEST: usize = 300;

/// The bytes of the markup that `text` starts with, if it does.
pub(crate) fn length(text: &str, starts_line: bool) -> Option<usize> {
    let text = &text[..text.floor_char_boundary(LONGEST)];
    match text.as_bytes().first()? {
        b'<' => tag(text),
        b'&' => entity(text),
        b'\\' => latex_command(text),
        b'[' => text[1..].split_once(']').filter(|(inside, _)| is_time(inside)).map(|(inside, _)| inside.len() + 2),
        b'0'..=b'9' if starts_line => cue_header(text),
        _ => None,
    }
}

/// A tag with spaces must have attributes, so that `a<b and c>d` stays text.
fn tag(text: &str) -> Option<usize> {
    let inside = &text[1..text.find('>')?];
    let body = inside.trim_matches('/').trim_end();
    let (name, attributes) = body.split_once(char::is_whitespace).unwrap_or((body, "="));
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, ':' | '-' | '.'));
    let has_attributes = attributes.split_whitespace().next().is_some_and(|first| first.contains('='));
    ((is_name && has_attributes && !inside.contains('<')) || is_time(inside)).then_some(inside.len() + 2)
}

/// Only the entities of spaces and punctuation are markup, since others may spell a whole text.
fn entity(text: &str) -> Option<usize> {
    const NAMES: [&str; 14] = [
        "nbsp", "amp", "lt", "gt", "quot", "apos", "ndash", "mdash", "hellip", "lsquo", "rsquo", "ldquo", "rdquo",
        "#39",
    ];
    text[1..].split_once(';').filter(|(name, _)| NAMES.contains(name)).map(|(name, _)| name.len() + 2)
}

/// A command's arguments go with it where they name a package, a file or a label. A Greek letter's name is a word.
fn latex_command(text: &str) -> Option<usize> {
    const NAMING: [&str; 12] = [
        "begin",
        "end",
        "documentclass",
        "usepackage",
        "include",
        "input",
        "label",
        "ref",
        "eqref",
        "cite",
        "bib",
        "url",
    ];
    const GREEK: &str =
        "alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau phi chi psi omega";
    let mut rest = text[1..].trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let name = &text[1..text.len() - rest.len()];
    if name.is_empty() || GREEK.split(' ').any(|letter| letter.eq_ignore_ascii_case(name.trim_start_matches("var"))) {
        return None;
    }
    while NAMING.iter().any(|naming| name.starts_with(naming))
        && let Some((_, closer)) = [('[', ']'), ('{', '}')].into_iter().find(|&(opener, _)| rest.starts_with(opener))
        && let Some((argument, after)) = rest.split_once(closer)
        && !argument.replace(", ", ",").contains(char::is_whitespace)
    {
        rest = after;
    }
    Some(text.len() - rest.len())
}

/// The line of a subtitle's times, in SubRip and WebVTT, with the number that may stand on the line before it.
fn cue_header(text: &str) -> Option<usize> {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let times = after_number.strip_prefix("\r\n").or(after_number.strip_prefix('\n')).unwrap_or(text);
    let rest = times.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ':' | '.' | ','));
    let is_cue = rest.starts_with(" --> ") && is_time(&times[..times.len() - rest.len()]);
    // The second time and the settings all hold a colon.
    let fields = rest.split_inclusive([' ', '\r', '\n']).skip(2).take_while(|field| field.contains(':'));
    let line = rest.find(['\r', '\n']).unwrap_or(rest.len());
    is_cue.then(|| text.len() - rest.len() + line.min(" --> ".len() + fields.map(str::len).sum::<usize>()))
}

/// A time such as `01:32.203` or `00:01:32`. A verse's number, such as `3:16`, is none.
fn is_time(text: &str) -> bool {
    let separators = text.matches([':', '.', ',']).count();
    text.contains(':') && separators >= 2 && text.bytes().filter(u8::is_ascii_digit).count() + separators == text.len()
}
