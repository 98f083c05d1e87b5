use encoding_rs::{Encoding, ISO_2022_JP, MACINTOSH, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252, WINDOWS_1256};
use plagbench_corpora::{Corpus, Error, Selection, read_text_file};

use crate::support::*;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn legacy(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

fn read_as(name: &str, bytes: impl AsRef<[u8]>, label: Option<&str>) -> Result<String, Error> {
    let folder = Files::default().with(name, bytes).written();
    read_text_file(&folder.path().join(name), label.map(|label| label.parse().unwrap()))
}

fn decoded(bytes: impl AsRef<[u8]>) -> Result<String, Error> {
    read_as("essay.txt", bytes, None)
}

#[test]
fn the_given_encoding_is_only_for_files_that_are_not_utf8_and_have_no_mark() {
    let forms = |text: &str| {
        let marked = format!("\u{FEFF}{text}");
        let [little, big] = [u16::to_le_bytes, u16::to_be_bytes].map(|order| utf16(&marked, order));
        [legacy(text, UTF_8), legacy(&marked, UTF_8), little, big, legacy(text, MACINTOSH)]
    };
    for turn in 0..5 {
        let saved = |(index, (name, content)): (usize, (String, Vec<u8>))| {
            (name, forms(str::from_utf8(&content).unwrap())[(turn + index) % 5].clone())
        };
        let folder = Files(pan13().0.into_iter().enumerate().map(saved).collect()).written();
        assert_clean(Corpus::open(folder.path(), "macintosh".parse().ok()).unwrap().select(&Selection::default()));
    }
}

#[test]
fn no_encoding_is_guessed() {
    let (arabic, russian, japanese) =
        ("ذهب الطالب إلى المكتبة", "Студент пошёл в библиотеку", "学生は図書館へ行きました。");
    for (text, bytes, label) in [
        ("a café", legacy("a café", MACINTOSH), "mac_roman"),
        ("a café", legacy("a café", WINDOWS_1252), "latin-1"),
        (arabic, legacy(arabic, WINDOWS_1256), "cp1256"),
        (russian, legacy(russian, WINDOWS_1251), "Windows-1251"),
        (japanese, legacy(japanese, SHIFT_JIS), "shift-jis"),
        (japanese, legacy(japanese, ISO_2022_JP), "iso-2022-jp"),
        ("plain words", utf16("plain words", u16::to_le_bytes), "utf-16-le"),
        (russian, utf16(russian, u16::to_be_bytes), "utf-16be"),
    ] {
        assert_refused(decoded(&bytes), &["essay.txt", "--encoding"]);
        assert_eq!(read_as("essay.txt", &bytes, Some(label)).unwrap(), text);
    }
}

#[test]
fn files_of_other_types_are_refused_with_a_command_that_converts_them() {
    for (name, bytes, command) in [
        ("a.txt", &b"<?xml version='1.0'?><article/>"[..], "xmllint"),
        ("a.txt", br"{\rtf1\ansi \'d1\'f2}", "pandoc -f rtf"),
        ("a.jpg", b"\xFF\xD8\xFF\xE0\0\x10JFIF\0\x01\x01\0\0\x01", "tesseract"),
        ("a.epub", &pan13().zipped(), "pandoc -t plain"),
        ("a.doc", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", "soffice"),
    ] {
        assert_refused(read_as(name, bytes, None), &[name, command]);
        assert_refused(read_as(name, bytes, Some("windows-1252")), &[name, command]);
    }
    for prose in ["<b> is the tag for bold.", "Pages begin with <html> and end with </html>", "<<Go>>", "a < b"] {
        assert_eq!(decoded(prose).unwrap(), prose);
    }
}

#[test]
fn markup_in_a_corpus_is_refused_unless_a_truth_counts_in_that_txt_file() {
    let page = "<html><p>A page.</p></html>";
    assert_eq!(pan13().with("src/y.txt", page).read().unwrap().entries[1].src_chars, 27);
    assert_refused(pan13().without("-no-").with("src/y.txt", page).read(), &["y.txt", "HTML"]);
    let debris = "\u{1}\u{2}a".repeat(9);
    assert_refused(decoded(&debris), &["binary data"]);
    assert_eq!(pan13().without("-no-").with("src/y.txt", debris).read().unwrap().entries[1].src_chars, 27);
    assert_refused(pan13().with("src/y.txt", "%PDF-1.4").read(), &["y.txt", "PDF"]);
}

#[test]
fn a_byte_order_mark_is_no_character_but_cr_and_nul_are() {
    assert_eq!(decoded("\u{FEFF}a\r\n𝒜\0\r").unwrap(), "a\r\n𝒜\0\r");
    assert_eq!(decoded("").unwrap(), "");
    let crlf = pan13().with("susp/b.txt", format!("\u{FEFF}{}", SUSP.replace('\n', "\r\n")));
    assert_eq!(crlf.read().unwrap().entries[1].susp_chars, 53 + 4);
}

#[test]
fn xml_is_read_in_its_declared_encoding() {
    for (label, encoding, name) in [("ISO-8859-1", WINDOWS_1252, "é"), ("windows-1256", WINDOWS_1256, "ب")] {
        let body = document("a.txt", &feature("plagiarism", &format!("{name}.txt"), [16, 27, 5, 27]));
        let xml = format!("<?xml version='1.0' encoding='{label}'?>{body}");
        let files = texts().renamed("src/x", &format!("src/{name}")).with("truth/a.xml", legacy(&xml, encoding));
        assert_eq!(outline(files.read()), [format!("a.txt {name}.txt [] 1")]);
    }
    let declared = |label| format!("<?xml version=\"1.0\" encoding=\"{label}\"?>\n{}", truth([16, 27, 5, 27]));
    assert_clean(pan13().with(TRUTH, utf16(&format!("\u{FEFF}{}", declared("UTF-16")), u16::to_le_bytes)).read());
    assert_clean(pan13().with(TRUTH, declared("utf-16")).read());
    assert_refused(pan13().with(TRUTH, declared("klingon")).read(), &["a-x.xml", "klingon"]);
}

#[test]
fn an_undecodable_file_is_named() {
    for (bytes, cause) in [
        (&b"D\xC3\xA9j\xC3\xA0 vu, voil\xC3"[..], "not UTF-8"),
        (b"\xEF\xBB\xBFcaf\xE9", "not text in UTF-8"),
        (b"\xFF\xFEa\0b", "not text in UTF-16LE"),
        (b"\xFF\xFE\0\0a\0\0\0", "UTF-32"),
    ] {
        assert_refused(decoded(bytes), &["essay.txt", cause]);
        assert_refused(pan13().with("src/y.txt", bytes).read(), &["y.txt", cause]);
    }
}
