//! `scripts/test/documents.py` covers PDF, and files that LibreOffice wrote.

use plagbench_corpora::{CollectionOptions, Corpus, Error, Selection, Side, read_text_file};

use crate::support::*;

const ESSAY: &str = "A title\nBread & butter, café\tand co-op.\nThe end.\nA footnote.\n";

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<String, Error> {
    read_text_file(&Files::default().with(name, content).written().path().join(name), None)
}

fn word_file() -> Files {
    let body = r#"<w:document><w:body>
        <w:p><w:pPr><w:tabs><w:tab w:pos="9"/></w:tabs></w:pPr><w:r><w:t>A ti</w:t></w:r><w:ins><w:r><w:t>tle</w:t></w:r></w:ins></w:p>
        <w:p><w:r><w:t xml:space="preserve">Bread &amp; </w:t><w:footnoteReference w:id="2"/></w:r>
          <w:del><w:r><w:delText>jam</w:delText><w:tab/></w:r></w:del><w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom>
          <w:r><w:instrText>PAGEREF</w:instrText></w:r>
          <mc:AlternateContent><mc:Choice><w:t>butter</w:t></mc:Choice><mc:Fallback><w:t>butter</w:t></mc:Fallback></mc:AlternateContent>
          <w:r><w:t>, caf&#233;</w:t><w:tab/><w:t>and co</w:t><w:noBreakHyphen/><w:t>op.</w:t><w:br/><w:t>The end.</w:t></w:r></w:p>
        </w:body></w:document>"#;
    let notes = "<w:footnotes><w:footnote><w:p/></w:footnote><w:footnote><w:p><w:t>A footnote.</w:t></w:p></w:footnote></w:footnotes>";
    let files = Files::default().with("word/document.xml", body).with("word/footnotes.xml", notes);
    files.with("word/comments.xml", "<w:comments><w:p><w:t>See me.</w:t></w:p></w:comments>")
}

const OPEN_DOCUMENT: &str = r#"<office:document><office:meta><dc:title>Draft</dc:title></office:meta><office:body><office:text>
    <text:tracked-changes><text:deletion><text:p>jam</text:p></text:deletion></text:tracked-changes>
    <text:h>A <text:span>ti</text:span>tle</text:h>
    <text:p>Bread &amp;<text:note><text:note-citation>1</text:note-citation> <text:note-body><text:p>A footnote.</text:p></text:note-body>
      </text:note><text:s/>but&#173;ter,<office:annotation><text:p>See me.</text:p></office:annotation>
      café<text:tab/>and co-op.<text:line-break/>The end.</text:p></office:text></office:body></office:document>"#;

#[test]
fn word_and_open_document_give_their_text_with_footnotes_and_without_deletions_or_comments() {
    assert_eq!(read("a.docx", word_file().zipped()).unwrap(), ESSAY);
    assert_eq!(read("a", word_file().renamed("document", "document2").zipped()).unwrap(), ESSAY);
    let content = Files::default().with("content.xml", OPEN_DOCUMENT);
    assert_eq!(read("a.odt", content.zipped()).unwrap(), ESSAY);
    assert_eq!(read("a.fodt", OPEN_DOCUMENT).unwrap(), ESSAY);
}

#[test]
fn html_gives_what_a_browser_shows_in_the_encoding_that_it_declares() {
    let page = "<!DOCTYPE html><head><title>Draft</title><style>p {}</style><script src=a /><script>if (a<b) go('</p>')</script>
        <h1>A <b>ti</b>tle</h1><!-- See me. --><pre>Bread &amp; <del>jam</del>but&shy;ter, caf&eacute;\tand co-op.</pre>
        <p>The\n  <ruby>end<rt>owari</ruby>.<br><br><ol><li>A footnote.";
    assert_eq!(read("a.html", page).unwrap(), ESSAY);
    assert_eq!(read("a.txt", page).unwrap(), ESSAY);
    let meta = "<meta http-equiv=Content-Type content='text/html; charset=windows-1251'>";
    assert_eq!(read("a.htm", [meta.as_bytes(), b"<p>\xEC\xE8\xF0"].concat()).unwrap(), "мир\n");
    assert_refused(read("a.htm", b"<p>\xEC\xE8\xF0"), &["--encoding"]);
}

#[test]
fn tei_gives_one_reading_of_its_text() {
    let tei = r#"<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>Draft</title></teiHeader><text><body>
        <head>A <hi>ti</hi>tle</head>
        <p>Bread &amp;<note><p>A footnote.</p></note> but-
          <lb break="no"/> ter,<pb/><fw>12</fw>caf&eacute;<lb/><del>or</del>and <choice> <orig>co-op</orig> <reg>coop</reg> </choice>.</p>
        <lg><l>The <app><lem>end</lem><rdg>start</rdg></app>.</l></lg></body></text></TEI>"#;
    assert_eq!(read("a.xml", format!("<?xml version='1.0'?>\n{tei}")).unwrap(), ESSAY.replace('\t', " "));
    assert_eq!(read("a.tei", tei).unwrap(), ESSAY.replace('\t', " "));
}

#[test]
fn locked_damaged_and_oversized_files_are_named_together_or_skipped() {
    let whole = word_file().zipped();
    let stream = Vec::from_iter("EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes));
    let locked = Files::default().with("content.xml", b"\xFF").with("META-INF/manifest.xml", "<m:encryption-data/>");
    let long = format!("<w:t>{}</w:t>", "a".repeat(plagbench_corpora::MAX_TEXT_BYTES + 1));
    let files = Files::default().with("good.docx", &whole).with("cut.docx", &whole[..200]);
    let files =
        files.with("locked.docx", [&b"\xD0\xCF\x11\xE0"[..], &stream].concat()).with("locked.odt", locked.zipped());
    let files = files.with("long.docx", word_file().with("word/document.xml", long).zipped());
    let folder = files.with("cut.xml", "<?xml version='1.0'?><TEI><text><p>Half").written();
    let open = |skip_unreadable| {
        let options = CollectionOptions { skip_unreadable, ..CollectionOptions::default() };
        Corpus::open_collections(folder.path().into(), None, &options)
    };
    let faults = ["cut.docx: is damaged", "cut.xml: is damaged", "locked.docx: is locked", "locked.odt: is locked"];
    assert_refused(
        open(false).map(drop),
        &[&faults[..], &["5 files", "long.docx: expands", "--skip-unreadable"]].concat(),
    );
    let corpus = open(true).unwrap();
    assert_eq!((corpus.skipped().len(), &*corpus.text(Side::Susp, "good.docx").unwrap()), (5, ESSAY));
}

#[test]
fn an_original_that_cannot_be_read_gives_way_to_its_converted_text() {
    let folder = Files::default().with("a.doc", b"\xD0\xCF\x11\xE0").with("a.txt", "Converted.").written();
    let corpus = Corpus::open_collections(folder.path().into(), None, &CollectionOptions::default()).unwrap();
    assert_eq!(document_names(&corpus.select_documents(&Selection::default()).unwrap())[0], "a.txt");
    assert!(corpus.skipped()[0].path.ends_with("a.doc"));
}

#[test]
fn a_corpus_with_truth_stays_plain_text() {
    assert_refused(pan13().with("src/y.txt", word_file().zipped()).read(), &["y.txt", "not plain text"]);
}
