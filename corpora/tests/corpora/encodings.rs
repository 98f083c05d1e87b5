use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1256};
use plagbench_corpora::{Error, read_text_file};

use crate::support::*;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn legacy(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    encoding.encode(text).0.into_owned()
}

fn every_form(text: &str) -> [Vec<u8>; 7] {
    let marked = format!("\u{FEFF}{text}");
    [
        text.into(),
        marked.as_str().into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        legacy(text, WINDOWS_1252),
    ]
}

fn decoded(bytes: impl AsRef<[u8]>) -> Result<String, Error> {
    read_text_file(&Files::default().with("essay.txt", bytes).written().path().join("essay.txt"), None)
}

#[test]
fn every_file_may_have_an_encoding_of_its_own() {
    for turn in 0..7 {
        let saved = |(index, (name, content)): (usize, (String, Vec<u8>))| {
            (name, every_form(str::from_utf8(&content).unwrap())[(turn + index) % 7].clone())
        };
        assert_clean(Files(pan13().0.into_iter().enumerate().map(saved).collect()).read());
    }
}

#[test]
fn a_single_western_character_is_enough_for_windows_1252() {
    for text in
        ["It’s so.", "£5", "a ½ cup", "25°C", "Müller", "naïve", "São", "“Go”", "a—b", "x\u{a0}y", "Ærø", "è", "Ñu"]
    {
        assert_eq!(decoded(legacy(text, WINDOWS_1252)).unwrap(), text);
    }
}

#[test]
fn symbols_and_stray_controls_do_not_make_a_western_text_foreign() {
    for symbols in ["\u{a0}\u{a0}\u{a0}\u{a0}", "®®®", "• • •", "‘’", "§44", "\u{19}", "\u{a0}"] {
        let list = format!("One item. {symbols} Another item.\n").repeat(20);
        for text in [list.clone(), list + "A café."] {
            assert_eq!(decoded(legacy(&text, WINDOWS_1252)).unwrap(), text);
        }
    }
}

#[test]
fn other_languages_are_read_from_their_code_pages() {
    for (text, encoding) in [
        ("Student poszedł do biblioteki, żeby przeczytać książkę o dziejach miasta, a później wrócił.", WINDOWS_1250),
        ("Студент пошёл в библиотеку, чтобы прочитать книгу об истории города.", WINDOWS_1251),
        ("L’élève est allé à la bibliothèque, où il a déjà lu « l’histoire » de la cité.", WINDOWS_1252),
        ("Lo studente andò in città perché lì c’è più di un caffè.", WINDOWS_1252),
        ("Der Schüler las ein Buch über die Größe der Städte.", WINDOWS_1252),
        ("学生は町の歴史についての本を読むために図書館へ行きました。", SHIFT_JIS),
    ] {
        let text = format!("{text}\n").repeat(5);
        assert_eq!(decoded(legacy(&text, encoding)).unwrap(), text);
    }
}

#[test]
fn arabic_is_read_from_its_windows_code_page_and_from_utf16() {
    let text = "ذهب الطالب إلى المكتبة ليقرأ كتابا عن تاريخ المدينة، ثم عاد إلى بيته في المساء.";
    assert_eq!(decoded(legacy(text, WINDOWS_1256)).unwrap(), text);
    assert_eq!(decoded(utf16(text, u16::to_le_bytes)).unwrap(), text);
}

#[test]
fn a_byte_order_mark_is_no_character_but_cr_and_nul_are() {
    assert_eq!(decoded("\u{FEFF}a\r\n𝒜\0\r").unwrap(), "a\r\n𝒜\0\r");
    assert_eq!(decoded("").unwrap(), "");
    let crlf = pan13().with("susp/a.txt", format!("\u{FEFF}{}", SUSP.replace('\n', "\r\n")));
    assert_eq!(crlf.read().unwrap().entries[0].susp_chars, 53 + 4);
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
        (&b"D\xC3\xA9j\xC3\xA0 vu, voil\xC3"[..], "damaged at byte 15"),
        (b"\xEF\xBB\xBFcaf\xE9", "not valid UTF-8"),
        (b"\xFF\xFEa\0b", "not valid UTF-16LE"),
        (b"\xFF\xFE\0\0a\0\0\0", "UTF-32"),
        (b"\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\x01\x02\x08\x06\x1F\x15\xC4", "binary"),
    ] {
        assert_refused(decoded(bytes), &["essay.txt", cause]);
        assert_refused(pan13().with("src/y.txt", bytes).read(), &["y.txt", cause]);
    }
}
