use plagbench_corpora::{CollectionOptions, Corpus, Error, Selection, Side, Subset};

use crate::support::*;

fn essays() -> Files {
    let files = Files::default().with("2024/a.txt", "Same.").with("a.txt", "Same.");
    files.with("empty.txt", "").with("my essay.md", "Déjà vu.")
}

fn select(files: &Files, suspicious: &str, sources: Option<&str>) -> Result<Subset, Error> {
    let folder = files.written();
    let sources = sources.map(|name| folder.path().join(name).into());
    Corpus::open_collections(folder.path().join(suspicious).into(), sources, &CollectionOptions::default())?
        .select_documents(&Selection::default())
}

#[test]
fn a_folder_its_zip_and_its_json_lines_are_the_same_collection() {
    let clutter =
        Files::default().with(".DS_Store", b"\xFF").with("__MACOSX/a.txt", b"\xFF").with("Thumbs.db", b"\xFF");
    let folder = essays().and(clutter).with("a.xml", "<document/>").with("runs/1/run.json", "{}").under("essays");
    let line = |(id, text): (&String, &Vec<u8>)| {
        format!("{}\n", serde_json::json!({"id": id, "text": str::from_utf8(text).unwrap()}))
    };
    let lines = String::from_iter(essays().0.iter().map(line));
    let files = folder.in_zip("e.zip").and(folder).with("e.jsonl", &lines).with("e.jsonl.gz", gzipped(&lines));

    let expected = select(&files, "essays", None).unwrap();
    assert_eq!(document_names(&expected), ["2024/a.txt a.txt empty.txt my essay.md"; 2]);
    assert!(expected.documents.as_ref().unwrap().is_one_collection && !expected.has_truth());
    for path in ["e.zip", "e.zip/essays", "e.jsonl", "e.jsonl.gz"] {
        assert_eq!(select(&files, path, None).unwrap(), expected, "{path}");
    }
    assert_eq!(select(&files, "essays", Some("essays/.")).unwrap(), expected);
}

#[test]
fn a_file_that_is_on_both_sides_is_one_document_and_its_copy_is_another() {
    let documents = select(&essays().under("e"), "e/2024/a.txt", Some("e")).unwrap().documents.unwrap();
    assert!(documents.is_one_document("a.txt", "2024/a.txt") && !documents.is_one_document("a.txt", "a.txt"));
}

#[test]
fn pan26_has_its_own_keys_and_both_sides_in_one_folder() {
    let sources =
        "{\"doc_id\": \"hep-ph/04\", \"default_text\": \"\\ufeff𝒜\"}\n{\"doc_id\": \"18.03\", \"default_text\": \"\"}";
    let files =
        Files::default().with("queries.jsonl", r#"{"qid": 1, "query": "Why?"}"#).with("qrels.txt", "1 0 18.03 1");
    let files = files.with("corpus.jsonl.gz", gzipped(sources)).under("d");
    let files = files.in_zip("d.zip").and(files);
    let expected = select(&files, "d/queries.jsonl", Some("d/corpus.jsonl.gz")).unwrap();
    assert_eq!(document_names(&expected), ["1", "18.03 hep-ph/04"]);
    assert_eq!(select(&files, "d", None).unwrap(), expected);
    assert_eq!(select(&files, "d.zip/d/queries.jsonl", Some("d.zip")).unwrap(), expected);

    let folder = files.written();
    let corpus = Corpus::open(&folder.path().join("d.zip"), None).unwrap();
    assert_eq!(corpus.select_documents(&Selection::default()).unwrap(), expected);
    assert_eq!(&*corpus.text(Side::Src, "hep-ph/04").unwrap(), "\u{FEFF}𝒜");
}

#[test]
fn every_file_that_is_not_text_is_named_once_in_one_error() {
    let twice = r#"{"id": "p", "text": ""}"#.repeat(2);
    let files = essays().with("b.rtf", "{\\rtf1").with("2024/c.txt", b"caf\xE9").with("d.jsonl", twice).under("e");
    assert_refused(
        select(&files, "e", None),
        &["3 files", "b.rtf", "pandoc", "--skip-unreadable", "c.txt", "--encoding", "`p` is used twice"],
    );
    assert_refused(select(&files, "e/d.jsonl", None), &["d.jsonl: line 1", "used twice"]);
    assert_refused(select(&Files::default().with("e/.keep", ""), "e", None), &["no documents"]);
}
