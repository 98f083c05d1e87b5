use std::fs;
use std::path::Path;

use plagbench_corpora::export::{Contents, write_qrels};
use plagbench_corpora::{Corpus, Error, Selection, Subset};
use serde_json::{Value, json};

use crate::support::{Files, SRC, SUSP, TRUTH, document, pan13, texts};

fn open(path: &Path) -> Result<(Subset, Contents), Error> {
    let (corpus, all) = (Corpus::open(path, None)?, Selection::default());
    let subset = if corpus.is_search(&all) { corpus.select_documents(&all) } else { corpus.select(&all) }?;
    Ok((subset.clone(), Contents::of(&corpus, subset)?))
}

fn write(root: &Path, files: &Files) {
    for (name, content) in &files.0 {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), content).unwrap();
    }
}

fn of_lines(folder: &Path, lines: &[Value]) -> Result<Contents, Error> {
    fs::write(folder.join("own.jsonl"), lines.iter().map(|line| format!("{line}\n")).collect::<String>()).unwrap();
    Ok(open(&folder.join("own.jsonl"))?.1)
}

fn line(id: &str, more: Value) -> Value {
    let case = json!({ "this_offset": 16, "this_length": 27, "source_offset": 5, "source_length": 27 });
    let mut line = json!({ "id": id, "susp": SUSP, "src": SRC, "cases": [case] });
    line.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    line
}

#[test]
fn pan_to_json_lines_and_back_keeps_names_truth_attributes_and_so_the_digest() {
    let features = r#"<feature name="about" title="Q &amp; &quot;A&quot;&#10;2"/><feature name="altered" this_offset="0" this_length="4"/>
        <feature name="plagiarism" llm="x" this_offset="16" this_length="27" source_reference="x.txt" source_offset="5" source_length="27"/>"#;
    let truth = document("a.txt", features);
    let listed = (pan13().with(TRUTH, &truth).with("03-again/a-x.xml", &truth).with("03-again/pairs", "a.txt x.txt"))
        .with("01-no-plagiarism/pairs", "b.txt y.txt\na.txt y.txt")
        .with("src/y.txt", "\u{feff}\u{feff}It begins\r\nwith a mark.");
    let searched = texts().with("planted/a.xml", &truth).with("clean/b.xml", document("b.txt", ""));
    for files in [listed, searched, texts().with("pairs", "a.txt x.txt\nb.txt x.txt")] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        write(&path("first"), &files);
        let (subset, contents) = open(&path("first")).unwrap();
        contents.clone().write_json_lines(&path("second.jsonl")).unwrap();
        let (as_lines, read) = open(&path("second.jsonl")).unwrap();
        read.write_pan(&path("third")).unwrap();
        let (as_pan, read) = open(&path("third")).unwrap();
        assert_eq!(([&as_lines.digest, &as_pan.digest], read), ([&subset.digest; 2], contents));
    }
}

#[test]
fn ids_come_back_from_pan_and_those_that_are_no_file_names_are_numbered() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let plain =
        of_lines(folder.path(), &[line("p1~ocr=0.1", json!({})), line("p1~ocr=0.2", json!({"cases": []}))]).unwrap();
    plain.clone().write_pan(&path("plain")).unwrap();
    open(&path("plain")).unwrap().1.write_json_lines(&path("back.jsonl")).unwrap();
    assert_eq!(open(&path("back.jsonl")).unwrap().1, plain);

    of_lines(folder.path(), &[line("../up", json!({}))]).unwrap().write_pan(&path("odd")).unwrap();
    assert_eq!(
        fs::read_to_string(path("odd/pairs")).unwrap(),
        "suspicious-document00001.txt source-document00001.txt\n"
    );
}

#[test]
fn what_a_format_cannot_hold_is_an_error_and_no_file_of_the_users_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (more, words) in [
        (json!({"category": "../up"}), "cannot be the name of a folder"),
        (json!({"category": "truth"}), "cannot hold"),
        (json!({"two words": 1}), "`two words`"),
    ] {
        let error = of_lines(folder.path(), &[line("p", more)]).unwrap().write_pan(&path("pan")).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
    let (subset, contents) = open(&path("own.jsonl")).unwrap();
    let own = fs::read(path("own.jsonl")).unwrap();
    assert!(
        contents.clone().write_json_lines(&path("own.jsonl")).is_err()
            && contents.clone().write_pan(folder.path()).is_err()
    );
    assert!(write_qrels(&subset, &path("own.jsonl")).is_err());
    assert_eq!(fs::read(path("own.jsonl")).unwrap(), own);
    (0..2).for_each(|_| contents.clone().write_json_lines(&path("ours.jsonl")).unwrap());
}

#[test]
fn lines_that_contradict_each_other_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let named =
        |src: &str, text: &str| line(&format!("a-{src}"), json!({"names": {"susp": "a", "src": src}, "susp": text}));
    let document = |side: &str, cases: Value| json!({"id": side, "side": side, "text": SUSP, "cases": cases});
    for (lines, words) in [
        (vec![named("x", SUSP), named("y", "Other.")], "another text for `a`"),
        (vec![line("p", json!({"names": {"susp": "a", "src": "x"}}))], "make the id `a-x`"),
        (vec![named("x", SUSP), document("src", json!(null))], "not both"),
        (vec![document("susp", line("p", json!({}))["cases"].clone())], "no `source_reference`"),
        (vec![document("source", json!(null))], "`susp` or `src`"),
    ] {
        let error = of_lines(folder.path(), &lines).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
