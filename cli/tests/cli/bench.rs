//! `plagbench bench`.

use std::fs;

use serde_json::{Value, json};

use crate::rig::{Background, TEMPLATE, finish, is_gone, rig, until};
use crate::support::Desk;

const QUICK: &str = "Base = \"pan-baseline\"";

fn experiment(desk: &Desk, corpora: &str, systems: &str) {
    desk.write("paper.toml", format!("[corpora]\n{corpora}\n[systems]\n{systems}\n"));
}

/// The rig's detector, which notes each pair that it starts.
fn ours(more: &str) -> String {
    format!("Ours = {{ command = '{TEMPLATE}', batch = 1, workers = 1{more} }}")
}

/// The time for a pair is all that differs between two runs.
fn without_times(mut comparison: Value) -> Value {
    comparison["systems"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|system| system["seconds_per_pair"] = Value::Null);
    comparison
}

fn run_folders(desk: &Desk) -> usize {
    desk.path("runs/paper/runs").read_dir().unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir()).count()
}

/// Asserts that the experiment's JSON for `corpus` is that of separate runs of `ours` and `QUICK`.
#[track_caller]
fn assert_as_if_separate(desk: &Desk, bench: &Value) {
    finish(desk.with_detector("run corpus --out ours")).expect(0, &[]);
    desk.run("run corpus --method pan-baseline --out base").expect(0, &[]);
    let separate = desk.run("compare corpus Ours=ours Base=base --format json").expect(0, &[]).json();
    assert_eq!(without_times(bench["corpora"]["x"].clone()), without_times(separate));
}

#[test]
fn every_cell_is_that_of_run_and_compare_with_paths_relative_to_the_file() {
    let desk = rig(&["", "", ""]);
    let corpora =
        "x = 'corpus'\npart = { path = 'sample', category = ['03-paraphrase', '02-no-obfuscation'], limit = 4 }";
    experiment(
        &desk,
        corpora,
        &format!("{}\nBase = {{ method = 'pan-baseline', set.window = {{ x = 50, part = 20 }} }}", ours("")),
    );
    fs::create_dir(desk.path("elsewhere")).unwrap();
    let mut command = desk.command("bench ../paper.toml --format json --out here");
    command.current_dir(desk.path("elsewhere"));
    let bench = finish(command).expect(0, &[]).json();
    assert_as_if_separate(&desk, &bench);

    let flags = "--category 03-paraphrase --category 02-no-obfuscation --limit 4 --format json";
    let part = desk.run(&format!("run sample --method pan-baseline --set window=20 --out part {flags}")).json();
    assert_eq!(bench["corpora"]["part"]["systems"][1]["evaluation"], part);
    assert_eq!(bench["mean"]["Base"]["plagdet"], part["all"]["macro"]["plagdet"].as_f64().unwrap() / 2.0);
    assert_eq!(desk.run("eval sample elsewhere/here/cells/part/Base --format json").json(), part);
    assert!(desk.read("elsewhere/here/table.tex").contains("(a) Ours & 1.0000"));
    assert!(desk.read("elsewhere/here/plots/plagdet.svg").contains(">mean</text>"));
}

#[test]
fn the_whole_file_is_checked_before_any_work_and_each_fault_has_its_line() {
    let desk = rig(&[""]);
    let good = ours("");
    for (corpora, systems, words) in [
        (
            "x = { path = 'corpus', pair = 'all' }",
            "Base.metod = 'topic'",
            &["line 2: unknown key `pair`", "line 5: unknown key `metod`", "limit"][..],
        ),
        (
            "x = 'corpus'\ny = 'gone.zip'",
            "Base = 'nope'",
            &["line 3: the corpus `y`", "gone.zip", "line 6", "unknown method `nope`"],
        ),
        ("x = { path = 'corpus', digest = '00000000-00000000' }", QUICK, &["line 2", "not 00000000-00000000"]),
        (
            "x = { path = 'corpus', pairs = 'some' }",
            "B.set.threshold = [1]",
            &["line 2", "with-cases", "line 5: `threshold` must be one"],
        ),
        ("x = 'corpus'", "B = { method = 'topic', stream = 'cat' }", &["line 5", "cannot be used with"]),
        (
            "x = 'corpus'",
            "B.preset = { y = 'alvi' }\nC.seeds = 5",
            &["line 5: `y` in `preset`", "line 6: `seeds` must be a list"],
        ),
        (
            "x = 'corpus'",
            "B.detections = 'gone'\nC.stream = 'no-such-program'",
            &["line 5", "gone does not exist", "line 6", "no-such-program"],
        ),
        ("x = 'corpus'", "[system]", &["line 5: unknown key `system`"]),
        ("x = corpus", QUICK, &["line 2"]),
    ] {
        experiment(&desk, corpora, &format!("{good}\n{systems}"));
        desk.run("bench paper.toml").expect(2, words);
    }
    experiment(&desk, "x = 'corpus'", &good);
    desk.run("bench paper.toml --by ocr").expect(2, &["`ocr`"]);
    desk.run("bench paper.toml --system Base").expect(2, &["no system `Base`"]);
    desk.run("bench paper.toml --out corpus").expect(1, &["holds other files"]);
    assert!(!desk.path("started").exists() && !desk.path("runs").exists());
}

#[test]
fn only_what_changed_is_redone_and_earlier_runs_are_kept() {
    let desk = rig(&["", ""]);
    let (ours, bench) = (ours(", nondeterministic = true"), || {
        finish(desk.command("bench paper.toml --format json")).expect(0, &[]).json()
    });
    experiment(&desk, "x = 'corpus'", &format!("{ours}\n{QUICK}"));
    let signature = bench()["corpora"]["x"]["systems"][0]["evaluation"]["signature"].to_string();
    let digest = &signature["\"corpus:".len()..signature.find('|').unwrap()];

    let pinned = format!("y = {{ path = 'corpus', digest = '{digest}' }}");
    experiment(
        &desk,
        &pinned,
        &format!("{}\n{QUICK}\nWide = {{ method = 'pan-baseline', set.window = 3 }}", ours.replace("Ours", "New")),
    );
    assert_eq!(bench()["mean"]["New"]["plagdet"], 1.0);
    assert_eq!((desk.lines("started", 2).len(), run_folders(&desk)), (2, 3));

    desk.write("detector.sh", desk.read("detector.sh").replace("this_offset='0'", "this_offset='9'"));
    assert_eq!(bench()["mean"]["New"]["plagdet"], 0.0);
    bench();
    assert_eq!((desk.lines("started", 4).len(), run_folders(&desk)), (4, 4));
}

#[test]
fn a_failure_costs_only_its_own_cells() {
    let desk = rig(&["", "CRASH"]);
    desk.run("run sample --method pan-baseline --limit 3 --out few").expect(0, &[]);
    desk.write("broken.jsonl", "{");
    let systems = "Dead.stream = 'false'\nPart.detections = { x = 'broken.jsonl', y = 'few' }";
    experiment(&desk, "x = 'corpus'\ny = 'sample'", &format!("{}\n{systems}\n{QUICK}", ours("")));
    let bench =
        finish(desk.command("bench paper.toml --format json")).expect(1, &["Dead failed on y", "broken.jsonl"]).json();
    let statuses = ["Ours", "Dead", "Part", "Base"]
        .map(|system| ["x", "y"].map(|corpus| &bench["cells"][corpus][system]["status"]));
    assert_eq!(statuses, [["incomplete", "complete"], ["failed"; 2], ["failed"; 2], ["complete"; 2]]);
    assert!(bench["mean"]["Ours"]["plagdet"].is_null() && bench["mean"]["Base"]["plagdet"].is_number());
    let table = desk.read("runs/paper/table.txt");
    assert!(table.contains("] INCOMPLETE") && table.contains("FAILED"), "{table}");
}

#[test]
fn a_system_may_be_existing_detections_or_several_seeds() {
    let desk = Desk::new();
    let topic = "--method topic --set sweeps=5 --set runs=2 --limit 4 --format json";
    let seeds = [3, 4].map(|seed| {
        desk.run(&format!("run sample {topic} --seed {seed} --out {seed}")).json()["all"]["macro"]["plagdet"]
            .as_f64()
            .unwrap()
    });
    let systems = "Topic = { method = 'topic', set = { sweeps = 5, runs = 2 }, seeds = [3, 4] }\nTheirs.detections = '4/detections'";
    experiment(&desk, "x = { path = 'sample', limit = 4 }", systems);
    let cells = &desk.run("bench paper.toml --format json").expect(0, &[]).json()["cells"]["x"];
    assert_ne!(seeds[0], seeds[1]);
    assert_eq!(cells["Topic"]["spread"], json!({"low": seeds[0].min(seeds[1]), "high": seeds[0].max(seeds[1])}));
    assert_eq!([&cells["Topic"]["plagdet"], &cells["Theirs"]["plagdet"]], [(seeds[0] + seeds[1]) / 2.0, seeds[1]]);
}

#[test]
fn an_experiment_that_is_stopped_or_killed_resumes() {
    for name in ["INT", "KILL"] {
        let desk = rig(&["", "", "GATE", ""]);
        experiment(&desk, "x = 'corpus'", &format!("{}\n{QUICK}", ours("")));
        let bench = Background::start(desk.command("bench paper.toml"));
        let worker = desk.lines("workers", 1).remove(0);
        desk.lines("runs/paper/cells/x/Ours/detections/s1-r1.xml", 1);
        bench.signal(name);
        assert_eq!((bench.finish().stdout.as_str(), run_folders(&desk)), ("", 1));
        until("the end of the worker", || is_gone(&worker));
        desk.write("open", "");
        assert_as_if_separate(
            &desk,
            &finish(desk.command("bench paper.toml --format json")).expect(0, &["2 of 4"]).json(),
        );
    }
}

#[test]
fn the_same_workers_serve_every_cell_also_after_the_coordinator_was_stopped() {
    let desk = rig(&["", "GATE", ""]);
    experiment(&desk, "first = 'sample'\nx = 'corpus'", &format!("{}\n{QUICK}", ours("")));
    let worker = Background::start(desk.command("worker --join-file join.json --threads 1"));
    let line = "bench paper.toml --join-file join.json --format json";
    let bench = Background::start(desk.command(line));
    desk.lines("workers", 1);
    bench.signal("TERM");
    bench.finish().expect(143, &["stopped"]);
    desk.write("open", "");
    let bench = finish(desk.command(line)).expect(0, &[]).json();
    worker.finish().expect(0, &["the run is over"]);
    assert_as_if_separate(&desk, &bench);
}

#[test]
fn a_detector_sees_no_corpus_of_the_experiment_and_no_run() {
    let desk = rig(&[""]);
    desk.run("corpus convert sample --to jsonl --out other.jsonl").expect(0, &[]);
    desk.write(
        "look.sh",
        format!(
            "find . > \"$(dirname \"$0\")/seen\"; exec {}",
            TEMPLATE.replace("{pairs} {src} {susp} {out}", "\"$@\"")
        ),
    );
    experiment(&desk, "x = 'corpus'\ny = 'other.jsonl'", &ours("").replace("detector.sh", "look.sh"));
    finish(desk.command("bench paper.toml --corpus x")).expect(0, &[]);
    let seen = desk.read("seen");
    assert!(
        seen.contains("paper.toml") && !["corpus", "other.jsonl", "runs/paper"].iter().any(|name| seen.contains(name)),
        "{seen}"
    );
}

#[test]
fn a_system_may_align_what_another_retriever_found() {
    let desk = Desk::new();
    desk.run("corpus convert sample --to pan --out pan").expect(0, &[]);
    desk.run("corpus make pan/src --search --out search.jsonl").expect(0, &[]);
    desk.run("corpus convert search.jsonl --to qrels --out qrels").expect(0, &[]);
    let system = "Given = { method = 'pan-baseline', candidates = 'found.trec' }";
    experiment(&desk, "x = 'search.jsonl'", system);
    for count in [1, 3] {
        let qrels = desk.read("qrels");
        desk.write("found.trec", qrels.lines().take(count).map(|line| format!("{line} 1 mine\n")).collect::<String>());
        let bench = desk.run("bench paper.toml --format json").expect(0, &[]).json();
        assert_eq!(bench["corpora"]["x"]["systems"][0]["evaluation"]["all"]["retrieval"]["retrieved"], count);
    }
    experiment(&desk, "x = 'sample'", system);
    desk.run("bench paper.toml").expect(2, &["line 4", "gives its pairs"]);
}

#[test]
fn a_system_that_the_workers_cannot_start_costs_only_its_own_cell() {
    let desk = Desk::new();
    experiment(&desk, "x = 'sample'", &format!("Absent.stream = 'no-such-program'\n{QUICK}"));
    let worker = Background::start(desk.command("worker --join-file join.json"));
    let bench = finish(desk.command("bench paper.toml --join-file join.json --lease 2 --format json"));
    let cells = &bench.expect(1, &["no worker can run it", "no-such-program"]).json()["cells"]["x"];
    assert_eq!([&cells["Absent"]["status"], &cells["Base"]["status"]], ["failed", "complete"]);
    worker.finish().expect(0, &[]);
}
