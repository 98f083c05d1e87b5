//! The text that a browser shows of an HTML page.

use html5gum::{Token, Tokenizer, naive_next_state};

use super::builder::TextBuilder;
use crate::{Encoding, ErrorKind};

const BLOCKS: &str = "address article aside blockquote br caption center dd details div dl dt fieldset figcaption \
                      figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol option p pre section \
                      summary table td th tr ul";
/// `rt` and `rp` are the reading above a Chinese character.
const SKIPPED: &str = "del iframe noembed noscript rp rt script style template title";
/// The `meta` element is looked for in this much of a page.
const HEAD_BYTES: usize = 16 << 10;

pub(super) fn text(html: &str) -> Result<String, ErrorKind> {
    let is_among = |names: &str, name: &[u8]| names.split(' ').any(|own| own.as_bytes() == name);
    let (mut tokens, mut text) = (Tokenizer::new(html), TextBuilder::default());
    let (mut skipped, mut is_preformatted) = (Vec::new(), false);
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::String(piece) if skipped.is_empty() && is_preformatted => {
                text.push_exact(&String::from_utf8_lossy(&piece));
            }
            Token::String(piece) if skipped.is_empty() => text.push_collapsed(&String::from_utf8_lossy(&piece)),
            Token::StartTag(tag) => {
                if is_among(BLOCKS, &tag.name) && skipped.is_empty() {
                    text.end_line();
                }
                // In XHTML, `<script/>` has no content.
                if !tag.self_closing {
                    naive_next_state(&tag.name).into_iter().for_each(|state| tokens.set_state(state));
                    is_preformatted |= *tag.name == b"pre";
                    skipped.extend(Some(tag.name).filter(|name| is_among(SKIPPED, name)));
                }
            }
            Token::EndTag(tag) => {
                // The end tags of a reading may be left out.
                while *tag.name == b"ruby" && skipped.pop_if(|name| is_among("rp rt", name)).is_some() {}
                skipped.pop_if(|name| *name == tag.name);
                is_preformatted &= *tag.name != b"pre";
                if is_among(BLOCKS, &tag.name) && skipped.is_empty() {
                    text.end_line();
                }
            }
            _ => {}
        }
    }
    text.finish()
}

/// The encoding that a `meta` element names.
pub(super) fn declared_encoding(bytes: &[u8]) -> Option<Encoding> {
    Tokenizer::new(&bytes[..bytes.len().min(HEAD_BYTES)]).flatten().find_map(|token| {
        let Token::StartTag(tag) = token else { return None };
        let value = |key: &[u8]| Some(String::from_utf8_lossy(tag.attributes.get(key)?).to_lowercase());
        let label = value(b"charset").or_else(|| Some(value(b"content")?.split_once("charset=")?.1.to_owned()))?;
        label.parse().ok().filter(|encoding: &Encoding| *tag.name == b"meta" && !encoding.is_unicode())
    })
}

/// What `&NAME;` stands for. An entity that HTML lacks stays as it is written.
pub(super) fn entity(name: &str) -> String {
    let written = format!("&{name};");
    let pieces = Tokenizer::new(&written).flatten().filter_map(|token| match token {
        Token::String(piece) => Some(String::from_utf8_lossy(&piece).into_owned()),
        _ => None,
    });
    pieces.collect()
}
