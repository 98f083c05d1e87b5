use plagbench_corpora::{Collection, CollectionOptions, Corpus, Error, Selection, Side};
use serde_json::json;

use crate::support::*;

const FIRST: &str = "\"Déjà vu,\" she said;\n\tand left.";
const CSV: &str = "id,text,year\n007,\"\"\"Déjà vu,\"\" she said;\n\tand left.\",1835\nb,Plain.,\n";

/// A line for each document, with its name, its text and its metadata.
fn describe(corpus: &Corpus) -> Result<Vec<String>, Error> {
    let documents = corpus.select_documents(&Selection::default())?.documents.unwrap();
    let line = |name: &str| {
        let values = corpus.metadata(Side::Susp, name).unwrap();
        let cells = corpus.metadata_keys().iter().zip(values).map(|(key, value)| format!(" {key}={value}"));
        format!("{name}: {}{}", corpus.text(Side::Susp, name).unwrap(), String::from_iter(cells))
    };
    Ok(documents.suspicious.iter().map(|document| line(&document.name)).collect())
}

fn read_with(files: &Files, path: &str, mut options: CollectionOptions) -> Result<Vec<String>, Error> {
    let folder = files.written();
    options.metadata = options.metadata.map(|table| folder.path().join(table));
    describe(&Corpus::open_collections(folder.path().join(path).into(), None, &options)?)
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Result<Vec<String>, Error> {
    read_with(&Files::default().with(name, content), name, CollectionOptions::default())
}

fn expected() -> [String; 2] {
    [format!("007: {FIRST} year=1835"), "b: Plain. year=".to_owned()]
}

#[test]
fn a_table_gives_the_same_documents_as_pandas_and_spreadsheets_write_it() {
    let with = |delimiter| {
        let rows = ["id|text|year", "007|\"\"\"Déjà vu,\"\" she said;\n\tand left.\"|1835", "b|Plain.|"];
        rows.join("\r\n").replace('|', delimiter)
    };
    let utf16 = Vec::from_iter(format!("\u{FEFF}{}", with("\t")).encode_utf16().flat_map(u16::to_le_bytes));
    for (name, content) in [
        ("c.csv", CSV.into()),
        ("c.CSV.gz", gzipped(CSV)),
        ("c.csv", format!("\u{FEFF}sep=;\r\nEssays;;\r\n\r\n{}\r\n;;\r\n", with(";")).into()),
        ("c.csv", with(",").replace("\r\n", "\r").into()),
        ("c.tsv", with("\t").into()),
        ("c.txt", utf16),
        ("c.csv", CSV.replace("id,text", ",ID, Text ").replace("007", "0,007").replace("\nb", "\n1,b").into()),
        ("c.csv", CSV.replacen("id", "", 1).into()),
    ] {
        assert_eq!(read(name, &content).unwrap(), expected(), "{}", String::from_utf8_lossy(&content));
    }
    assert_eq!(read("c.csv", "text\nOne.\nTwo.").unwrap(), ["1: One.", "2: Two."]);
}

#[test]
fn quotation_marks_in_tsv_without_quoting_are_text() {
    let read = read("c.tsv", "id\ttext\na\t\"To be, he began\nb\t\"Or not,\" she said.\n");
    assert_eq!(read.unwrap(), ["a: \"To be, he began", "b: \"Or not,\" she said."]);
}

#[test]
fn json_gives_the_same_documents_in_each_shape_and_under_any_extension() {
    let rows = json!([{"id": "007", "text": FIRST, "year": 1835}, {"id": "b", "text": "Plain.", "year": null}]);
    let lines = format!("{}\n{}\n", rows[0], rows[1]);
    let columns = json!({"text": {"007": FIRST, "b": "Plain."}, "year": {"007": 1835, "b": null}});
    let split = json!({"columns": ["id", "text", "year"], "data": [["007", FIRST, 1835], ["b", "Plain.", null]]});
    for (name, content) in [
        ("c.json", rows.to_string()),
        ("c.json", format!("{rows:#}").replace("null", "NaN")),
        ("c.json", format!("{:#}\n{:#}", rows[0], rows[1])),
        ("c.json", columns.to_string()),
        ("c.json", split.to_string()),
        ("c.json", json!({"schema": {}, "data": rows}).to_string()),
        ("c.json", lines.clone()),
        ("c.txt", lines.replace("null", "NaN")),
        ("c", lines.replace("\"id\"", "\"query_id\"").replace("\"text\"", "\"query\"")),
    ] {
        assert_eq!(read(name, &content).unwrap(), expected(), "{content}");
    }
    let in_memory = Collection::InMemory { name: "mine".into(), documents: serde_json::from_value(rows).unwrap() };
    let corpus = Corpus::open_collections(in_memory, None, &CollectionOptions::default()).unwrap();
    assert_eq!(describe(&corpus).unwrap(), expected());

    let not_a_number = r#"{"id": 1, "text": "\\\" NaN \\", "score": -Infinity}"#;
    assert_eq!(read("c.jsonl", not_a_number).unwrap(), [r#"1: \" NaN \ score="#]);
}

#[test]
fn unclear_columns_are_named_with_the_flag_that_chooses() {
    let table = CSV.replace("id,text", "name,body");
    assert_refused(read("c.csv", &table), &["c.csv: line 2", "`name`, `body`, `year`", "--text-column"]);
    assert_refused(read("c.csv", CSV.replacen("id", "name", 1)), &["`name`, `text`, `year`", "--id-column"]);
    assert_refused(read("c.jl", r#"{"name": "a", "body": "b"}"#), &["`name`, `body`", "--text-column"]);

    let chosen = |text: &str| CollectionOptions {
        id_columns: vec!["name".into()],
        text_columns: vec![text.into()],
        ..CollectionOptions::default()
    };
    assert_eq!(read_with(&Files::default().with("c.csv", &table), "c.csv", chosen("body")).unwrap(), expected());
    assert_refused(read_with(&Files::default().with("c.csv", CSV), "c.csv", chosen("txet")), &["no column `txet`"]);
}

#[test]
fn a_row_that_would_be_misread_is_named() {
    for (row, cause) in [
        ("c,One, two.,1900\n", "4 cells"),
        ("c,One\ntwo.,1900\n", "2 cells"),
        ("c,\"Unclosed,1900\nd,Next.,1901\n", "quotation mark"),
        ("c,\"One,\" he said,1900\n", "quotation mark"),
        ("b,Again.,1900\n", "`b` is used twice"),
    ] {
        assert_refused(read("c.csv", format!("{CSV}{row}")), &["c.csv: line 5", cause]);
        assert_refused(read("c.csv", format!("{CSV}{row}").replace('\n', "\r\n")), &["c.csv: line 5", cause]);
    }
    assert_refused(read("c.csv", [CSV.as_bytes(), b"c,caf\xE9,1\n"].concat()), &["line 5", "--encoding"]);
    assert_refused(read("c.json", "[\n{\"id\": 1, \"text\": \"\"},\n{\"id\": 2"), &["malformed JSON", "line 3"]);
}

#[test]
fn a_metadata_table_describes_the_documents_that_it_names() {
    let files = Files::default().with("e/2024/a.txt", "A.").with("e/cafe\u{301}.txt", "B.").with("e/c.txt", "C.");
    let options = CollectionOptions { metadata: Some("e/about.csv".into()), ..CollectionOptions::default() };
    let with = |table| read_with(&files.clone().with("e/about.csv", table), "e", options.clone());
    let described = ["2024/a.txt: A. author=Ann", "c.txt: C. author=", "cafe\u{301}.txt: B. author=Bo"];
    assert_eq!(with("author;id\nAnn;a\nBo;café.txt\nCy;gone.txt\n").unwrap(), described);
    assert_refused(with("id,author\nx,Ann\n"), &["about.csv", "none of its ids", "2024/a.txt"]);
    assert_refused(with("id,author\na,Ann\na,Bo\n"), &["about.csv: line 3", "used twice"]);
    let twins = files.clone().with("e/2025/a.txt", "Another A.");
    let with_twins = |table| read_with(&twins.clone().with("e/about.csv", table), "e", options.clone());
    assert_refused(with_twins("id,author\na,Ann\n"), &["`a` may mean `e/2024/a.txt` or `e/2025/a.txt`"]);
    assert_eq!(
        with_twins("id,author\ne/2024/a.txt,Ann\n").unwrap()[..2],
        [described[0], "2025/a.txt: Another A. author="]
    );
    assert_refused(with("file,author\na,Ann\n"), &["about.csv", "no column `id`", "`file`, `author`"]);
}

#[test]
fn wordless_and_skipped_documents_are_listed() {
    let files = Files::default().with("a.txt", "字").with("scan.txt", "\u{C}1\n\u{C}").with("b.txt", b"caf\xE9");
    let files = files.with("rows.csv", "id,text\nempty,\n").with("half.csv", "id,text\nc,Read.\nd,Not,read.\n");
    let folder = files.written();
    let options = CollectionOptions { skip_unreadable: true, ..CollectionOptions::default() };
    let corpus = Corpus::open_collections(folder.path().into(), None, &options).unwrap();
    assert_eq!(document_names(&corpus.select_documents(&Selection::default()).unwrap())[0], "a.txt empty scan.txt");
    assert_eq!(corpus.wordless(Side::Susp), ["empty".into(), "scan.txt".into()]);
    let skipped = Vec::from_iter(corpus.skipped().iter().map(|fault| fault.path.file_name().unwrap()));
    assert_eq!(skipped, ["b.txt", "half.csv"]);
}
