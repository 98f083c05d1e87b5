//! Recognises the documents that are not plain text, so that their markup is never aligned as if it were.

use std::fmt;
use std::path::Path;

/// A kind of file that is not plain text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Html,
    /// `.mht`.
    WebArchive,
    Xml,
    Rtf,
    Pdf,
    PostScript,
    /// `.docx`, `.odt` or `.epub`.
    ZippedDocument,
    /// `.doc`.
    OldWord,
    Image,
    Zip,
    Gzip,
    /// It decodes, but has control characters all through.
    Binary,
}

impl FileType {
    /// `None` for plain text. `content` is the decoded text or, where the file does not decode, its bytes.
    pub(crate) fn of(path: &Path, content: &[u8]) -> Option<Self> {
        let content = content.trim_ascii();
        let start = content[..content.len().min(1024)].to_ascii_lowercase();
        let starts = |signature: &[u8]| start.starts_with(signature);
        let named = |extensions: &[&str]| {
            path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
        };
        // An essay may begin with a tag that it quotes, but it does not end with a closing one as well.
        let last_tag = || content.rsplit(|&byte| byte == b'<').next().unwrap_or_default();
        let is_tagged = starts(b"<") && content.ends_with(b">") && last_tag().starts_with(b"/");
        let is_html =
            || [&b"<html"[..], b"<!doctype html"].iter().any(|tag| start.windows(tag.len()).any(|at| at == *tag));
        Some(match () {
            _ if content.is_empty() => return None,
            _ if starts(b"%pdf-") => Self::Pdf,
            _ if starts(b"%!ps") => Self::PostScript,
            _ if starts(b"{\\rtf") => Self::Rtf,
            _ if starts(b"pk\x03\x04") && named(&["zip"]) => Self::Zip,
            _ if starts(b"pk\x03\x04") => Self::ZippedDocument,
            _ if starts(b"\xD0\xCF\x11\xE0") => Self::OldWord,
            _ if starts(b"\x1F\x8B") => Self::Gzip,
            _ if [&b"\x89png"[..], b"\xFF\xD8\xFF", b"ii*\0", b"mm\0*"].into_iter().any(starts) => Self::Image,
            _ if named(&["mht", "mhtml"]) => Self::WebArchive,
            _ if starts(b"<") && is_html() => Self::Html,
            _ if named(&["html", "htm", "xhtml"]) && content.contains(&b'<') => Self::Html,
            _ if starts(b"<?xml") || (is_tagged && named(&["xml"])) => Self::Xml,
            _ if is_tagged => Self::Html,
            _ if named(&["pdf"]) => Self::Pdf,
            _ if named(&["docx", "odt"]) => Self::ZippedDocument,
            _ => return None,
        })
    }

    /// A command that turns `FILE` into plain text.
    pub fn converter(self) -> &'static str {
        match self {
            Self::Html => "pandoc -f html -t plain FILE -o OUT.txt",
            Self::Xml => "xmllint --xpath 'string(/)' FILE > OUT.txt",
            Self::Rtf => "pandoc -f rtf -t plain FILE -o OUT.txt",
            Self::Pdf => "pdftotext FILE OUT.txt",
            Self::PostScript => "ps2ascii FILE OUT.txt",
            Self::ZippedDocument => "pandoc -t plain FILE -o OUT.txt",
            Self::Image => "tesseract FILE OUT",
            Self::WebArchive => "munpack -t FILE",
            Self::OldWord => "soffice --convert-to txt:Text FILE",
            Self::Zip => "unzip FILE",
            Self::Gzip => "gunzip FILE",
            Self::Binary => r"tr -d '\000-\010\016-\037' < FILE > OUT.txt",
        }
    }
}

impl fmt::Display for FileType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Html => "HTML",
            Self::WebArchive => "a web archive",
            Self::Image => "a picture",
            Self::Xml => "XML",
            Self::Rtf => "RTF",
            Self::Pdf => "a PDF",
            Self::PostScript => "PostScript",
            Self::ZippedDocument => "an office document or an EPUB",
            Self::OldWord => "a Word (.doc) file",
            Self::Zip => "a zip",
            Self::Gzip => "compressed with gzip",
            Self::Binary => "binary data",
        })
    }
}

/// Real texts have only a few control characters, or a few runs of them. Binary data shows in its first bytes.
pub(crate) fn is_binary(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(1024)];
    let runs = || start.windows(2).filter(|two| !is_control(two[0]) && is_control(two[1])).count();
    let controls = start.iter().filter(|&&byte| is_control(byte)).count();
    controls > 3 + start.len() / 5 || (controls > 0 && runs() > 1 + start.len() / 20)
}

pub(crate) fn is_control(byte: u8) -> bool {
    byte < b' ' && !(b'\t'..=b'\r').contains(&byte)
}
