//! What a search of one's own documents shows: clusters, rows, metadata, and a collection that grows.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use super::{METHOD, text};
use crate::rig::{Background, until};
use crate::support::Desk;

fn search(desk: &Desk, flags: &str) -> Value {
    desk.run(&format!("search {flags} {METHOD} --format json")).expect(0, &[]).json()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// The document and the source of each row of passages.
fn pairs(desk: &Desk, flags: &str) -> BTreeSet<[String; 2]> {
    let rows = search(desk, &format!("{flags} --rows passages"));
    list(&rows["rows"])
        .iter()
        .map(|row| ["document", "source"].map(|side| row[side].as_str().unwrap().to_owned()))
        .collect()
}

/// Thirty essays that begin with one question. The first two share a further passage, and the next eleven another.
fn class() -> Desk {
    let desk = Desk::new();
    desk.write("question.txt", text(99, 60));
    for number in 0..30 {
        let copied = [(0..2, 98), (2..13, 97)].into_iter().find(|(essays, _)| essays.contains(&number));
        let copied = copied.map_or_else(String::new, |(_, seed)| text(seed, 200));
        desk.write(
            &format!("essays/{number:02}.txt"),
            format!("{}{}{copied}", text(99, 60), text(200 + 2 * number, 300)),
        );
    }
    desk
}

/// Pages that each hold one passage, with its line break and its accent.
fn pages(desk: &Desk, pages: &[(&str, &str, &str)]) {
    let page = |(number, (id, author, date)): (u64, &(&str, &str, &str))| {
        let text =
            format!("É {}{}\n{}{}", text(2 * number, 50), text(500, 30), text(502, 30), text(2 * number + 100, 50));
        format!("{}\n", json!({"id": id, "author": author, "date": date, "text": text}))
    };
    desk.write("pages.jsonl", String::from_iter((0..).zip(pages).map(page)));
}

#[test]
fn what_many_documents_share_is_one_cluster_and_does_not_bury_what_two_share() {
    let desk = class();
    let found = search(&desk, "essays --out a");
    let documents = list(&found["documents"]);
    let first = BTreeSet::from_iter(documents[..2].iter().map(|document| document["name"].as_str().unwrap()));
    assert_eq!((documents.len(), first), (30, ["00.txt", "01.txt"].into()));
    let shares = ["share", "widely_shared_share"].map(|key| documents[0][key].as_f64().unwrap());
    assert!((shares[0] - 260.0 / 560.0).abs() < 0.01 && (shares[1] - 60.0 / 560.0).abs() < 0.01, "{shares:?}");

    let rows = search(&desk, "essays --out a --rows clusters");
    let mut clusters = Vec::from_iter(list(&rows["rows"]).iter().map(|row| json!([row["cluster"], row["size"]])));
    assert_eq!(clusters.len(), 30 + 11 + 2);
    clusters.dedup();
    assert_eq!(json!(clusters), json!([[1, 30], [2, 11], [3, 2]]));

    desk.run("report a --out a.html").expect(0, &[]);
    let page = desk.read("a.html");
    let data: Value =
        serde_json::from_str(page.split("id=\"data\">").nth(1).unwrap().split("</script>").next().unwrap()).unwrap();
    let shown = &data["systems"][0]["findings"];
    assert_eq!((list(&shown["documents"]).len(), &shown["clusters"][1]["size"]), (30, &json!(11)));
    let sources = |documents: &[Value]| documents.iter().map(|it| list(&it["sources"]).len()).sum::<usize>();
    assert_eq!(sources(list(&shown["documents"])), sources(documents));
}

#[test]
fn excluded_text_is_no_finding() {
    let desk = class();
    let found = search(&desk, "essays --exclude-text question.txt --out a");
    assert_eq!(list(&found["documents"]).len(), 13);
    assert!(list(&found["documents"]).iter().all(|it| (it["share"].as_f64().unwrap() - 200.0 / 560.0).abs() < 0.01));
    assert_eq!(pairs(&desk, "essays --exclude-text question.txt --out a").len(), 2 + 11 * 10);
}

#[test]
fn every_source_is_listed_however_many_there_are_and_however_often_one_is_stored() {
    let desk = Desk::new();
    desk.write("thesis.txt", String::from_iter((0..120).map(|number| text(2 * number, 30))));
    for number in 0..120 {
        desk.write(&format!("sources/{number}.txt"), text(2 * number, 60));
        desk.write(&format!("sources/copy{number}.txt"), text(0, 60));
    }
    let found = search(&desk, "thesis.txt sources");
    assert_eq!(list(&found["documents"][0]["sources"]).len(), 240);
    assert!(found["documents"][0]["share"].as_f64().unwrap() > 0.98);
}

#[test]
fn rows_have_the_texts_and_the_metadata_in_every_format() {
    let desk = Desk::new();
    pages(&desk, &[("a", "Ann", "1840-05-01"), ("b", "=Bob", "1835")]);
    let row = &search(&desk, "pages.jsonl --out a --rows passages")["rows"][0];
    let columns = "document source this_offset this_length source_offset source_length confidence cluster this_text \
                   source_text document_author source_author document_date source_date";
    assert!(row.as_object().unwrap().keys().eq(columns.split(' ')), "{row}");
    let page: Value = serde_json::from_str(desk.read("pages.jsonl").lines().next().unwrap()).unwrap();
    let [offset, length] = ["this_offset", "this_length"].map(|key| row[key].as_u64().unwrap() as usize);
    let passage = String::from_iter(page["text"].as_str().unwrap().chars().skip(offset).take(length));
    assert!(passage.contains('\n') && row["this_text"] == passage && row["source_date"] == "1835", "{row}");
    for rows in ["documents", "passages", "clusters"] {
        for format in ["table", "csv", "json", "markdown", "latex"] {
            let line = format!("search pages.jsonl {METHOD} --out a --rows {rows} --format {format}");
            let printed = desk.run(&line).expect(0, &["1 of 1 pairs are done already"]).stdout;
            assert!(
                printed.contains("1840-05-01") && (rows == "documents" || printed.contains(&passage[..20])),
                "{printed}"
            );
            assert!(
                format != "csv" || (printed.contains("'=Bob") && (rows == "documents" || printed.contains(&passage)))
            );
        }
    }
}

#[test]
fn only_earlier_documents_of_other_groups_are_sources() {
    let desk = Desk::new();
    pages(&desk, &[("a", "Johnson", "1965-01-04"), ("b", "Jackson", "1835-12-07"), ("c", "Jackson", "1836")]);
    let named = |pairs: &[[&str; 2]]| BTreeSet::from_iter(pairs.iter().map(|pair| pair.map(str::to_owned)));
    assert_eq!(pairs(&desk, "pages.jsonl --order-by date"), named(&[["a", "b"], ["a", "c"], ["c", "b"]]));
    assert_eq!(
        pairs(&desk, "pages.jsonl --skip-same author"),
        named(&[["a", "b"], ["a", "c"], ["b", "a"], ["c", "a"]])
    );
    assert_eq!(pairs(&desk, "pages.jsonl --skip-same author --order-by date"), named(&[["a", "b"], ["a", "c"]]));
    let rows = search(&desk, "pages.jsonl --order-by date --rows clusters");
    assert!(list(&rows["rows"]).iter().map(|row| &row["id"]).eq(["b", "c", "a"]));

    desk.run("search pages.jsonl --skip-same auther --out a").expect(2, &["`auther`", "author, date"]);
    pages(&desk, &[("a", "Johnson", "1965-01-04"), ("b", "Jackson", "7 Dec 1835")]);
    desk.run("search pages.jsonl --order-by date --out a").expect(1, &["b has `7 Dec 1835`"]);
    assert!(!desk.path("a").exists());
}

#[test]
fn short_duplicates_are_found_but_no_document_is_its_own_source_and_a_blank_one_is_not_clean() {
    let desk = Desk::new();
    for (name, text) in
        [("a", "Bridge closed by flood"), ("b", "Bridge closed by flood.\n"), ("c", "Mayor quits"), ("scan", "\x0c")]
    {
        desk.write(&format!("news/{name}.txt"), text);
        desk.write(&format!("archive/{name}.txt"), text);
    }
    for collections in ["news", "news archive"] {
        let names = [["a.txt", "b.txt"], ["b.txt", "a.txt"]].map(|pair| pair.map(str::to_owned));
        assert_eq!(pairs(&desk, collections), names.into());
    }
    let table = desk.run("search news --out a").expect(0, &[]).stdout;
    assert!(table.contains("2 of 3 documents") && table.contains("hold no word: scan.txt"), "{table}");
    assert!(desk.read("a/findings.csv").contains("scan.txt,,,,,,,,,,not checked"));
    desk.run("search news --format trec").expect(0, &["scan.txt, which holds no word"]);
    for line in ["search news/a.txt", "search news/a.txt archive/a.txt"] {
        desk.run(line).expect(1, &["only one document, a.txt"]);
    }
}

#[test]
fn a_search_by_words_says_when_the_sources_are_in_another_language() {
    let desk = Desk::new();
    let written = |seed, frequent: &str| text(seed, 100).replace(' ', &format!(" {frequent} "));
    for (name, seed, frequent) in [("essay", 0, "of the"), ("english", 2, "of the"), ("german", 4, "von der")] {
        desk.write(&format!("{name}.txt"), written(seed, frequent));
    }
    let table = desk.run("search essay.txt german.txt").expect(0, &["another language"]).stdout;
    assert!(table.contains("--method semantic"), "{table}");
    assert!(!desk.run("search essay.txt english.txt").expect(0, &[]).stderr.contains("language"));
    for (folder, other) in [("mixed", "von der"), ("alike", "of the")] {
        desk.write(&format!("{folder}/a.txt"), written(0, "of the"));
        desk.write(&format!("{folder}/b.txt"), written(4, other));
        assert_eq!(desk.run(&format!("search {folder}")).expect(0, &[]).stdout.contains("language"), folder == "mixed");
    }
    desk.run("search mixed english.txt --out found").expect(0, &["1 of 2 documents", "another language"]);
    desk.run("report found --out found.html").expect(0, &[]);
    assert!(desk.read("found.html").contains("another language than the sources"));
}

#[test]
fn workers_shards_a_kill_and_growth_do_not_change_the_findings() {
    let desk = class();
    let metadata = (0..31).map(|number| format!("{number:02}.txt,{}\n", number % 7));
    desk.write("groups.csv", String::from_iter(["id,group\n".to_owned()].into_iter().chain(metadata)));
    desk.write("essays/30.txt", desk.read("essays/00.txt"));
    let line = |out: &str, flags: &str| {
        format!("search essays {METHOD} --metadata groups.csv --skip-same group --out {out} {flags}")
    };

    desk.write("essays/gone.txt", text(97, 200));
    desk.write("essays/05.txt", desk.read("essays/05.txt") + "A last word.");
    desk.run(&line("grown", "")).expect(0, &[]);
    fs::remove_file(desk.path("essays/gone.txt")).unwrap();
    desk.write("essays/05.txt", text(1000, 300));
    desk.write("essays/new.txt", text(98, 200));
    let changes = "1 added (new.txt), 1 changed (05.txt), 1 removed (gone.txt)";
    desk.run(&line("grown", "")).expect(0, &[changes, "pairs are done already"]);

    desk.run(&line("one", "--workers 1 --threads 1")).expect(0, &[]);
    desk.run(&line("three", "--workers 3 --search-memory 1")).expect(0, &[]);
    (1..=3).for_each(|index| drop(desk.run(&line(&format!("s{index}"), &format!("--shard {index}/3"))).expect(0, &[])));
    desk.run("merge s1 s2 s3 --out merged").expect(0, &[]);
    // A coordinator without workers stays in its retrieval.
    let stalled = Background::start(desk.command(&line("killed", "--join-file join")));
    until("the start of the search", || desk.path("killed/run.json").exists());
    stalled.signal("KILL");
    stalled.finish();
    desk.run(&line("killed", "")).expect(0, &[]);
    let all = |run: &str| {
        (desk.results(run), desk.read(&format!("{run}/findings.csv")), desk.run(&line(run, "--rows clusters")).stdout)
    };
    let expected = all("one");
    assert!(expected.1.contains("new.txt") && !desk.path("one/search.partial").exists());
    for run in ["three", "merged", "killed", "grown"] {
        assert!(all(run) == expected, "{run}");
    }
}

#[test]
fn the_folder_of_a_search_of_other_documents_is_not_taken_over() {
    let desk = class();
    search(&desk, "essays --out a");
    let stored = desk.results("a");
    (0..2).for_each(|number| desk.write(&format!("others/{number:02}.txt"), text(700 + 2 * number, 50)));
    desk.run(&format!("search others {METHOD} --out a")).expect(1, &["holds another run"]);
    assert_eq!(desk.results("a"), stored);
}
