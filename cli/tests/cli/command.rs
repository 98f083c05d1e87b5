use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::rig::{Background, finish, is_gone, rig, signal, until};
use crate::support::Desk;

#[test]
fn a_detector_runs_in_batches_and_is_scored() {
    let desk = rig(&[""; 10]);
    let scores = finish(desk.with_detector("run corpus --out a --workers 2 --format json")).expect(0, &[]).json();
    assert_eq!(scores["all"]["macro"]["plagdet"], 1.0);
    assert_eq!(desk.lines("started", 10).len(), 10);
}

#[test]
fn a_crash_a_hang_or_bad_xml_fails_only_its_own_pair() {
    let desk = rig(&["", "CRASH", "", "GARBLE", "HANG", "", "", "", "", ""]);
    let outcome = finish(desk.with_detector("run corpus --out a --workers 1 --timeout 3")).expect(
        1,
        &[
            "set aside s1.txt r1.txt",
            "the detector's own words",
            "s3.txt r3.txt: out/s3-r3.xml",
            "out of ink",
            "time limit",
        ],
    );
    assert_eq!(
        desk.statuses("a"),
        ["done", "failed", "done", "failed", "failed", "done", "done", "done", "done", "done"]
    );
    assert!(outcome.stdout.contains("INCOMPLETE") && desk.read("a/scores.csv").contains("incomplete"));
    assert!(desk.run("eval corpus a").expect(1, &[]).stdout.contains("INCOMPLETE"));
    assert!(desk.lines("sleepers", 1).iter().all(|pid| is_gone(pid)));
}

#[test]
fn a_detector_that_writes_nothing_usable_gets_no_score_even_in_a_shard() {
    for (order, words) in
        [("MUTE", ["no selected pair has an XML", "lost for words"]), ("RENAME", ["none of", "named"])]
    {
        for shard in ["", "--shard 1/2"] {
            let desk = rig(&[order, order]);
            let line = format!("run corpus --out a {shard}");
            assert_eq!(finish(desk.with_detector(&line)).expect(1, &words).stdout, "");
            assert!(desk.run("eval corpus a").expect(1, &[]).stdout.contains("INCOMPLETE"));
            desk.write("detector.sh", desk.read("detector.sh").replace(order, "NEVER"));
            finish(desk.with_detector(&line)).expect(0, &[]);
        }
    }
}

#[test]
fn what_was_mended_stays_with_the_run() {
    let desk = rig(&["", "MUTE", "RENAME"]);
    let notes = finish(desk.with_detector("run corpus --out a --format json")).expect(0, &[]).json()["notes"].clone();
    assert!(notes[0].as_str().unwrap().contains("s1-r1.xml") && notes[1].as_str().unwrap().contains("s2-r2.xml"));
    assert_eq!(desk.run("eval corpus a --format json").expect(0, &[]).json()["notes"], notes);
    assert!(desk.read("a.detector.log").contains("lost for words"));
}

/// Runs `script` as a TIRA-style detector before the rig's own. `$home` is the folder in which the run is started.
fn with_prelude(desk: &Desk, line: &str, script: &str) -> Command {
    let detect = r#"sh "$home/detector.sh" "$inputDataset/pairs" "$1/src" "$1/susp" "$TIRA_OUTPUT_DIR""#;
    desk.write("prelude.sh", format!("home=$(dirname \"$0\")\n{script}\n{detect}"));
    let mut command = desk.command(line);
    command.args(["--command", "sh prelude.sh $inputDataset $outputDir", "--format", "json"]);
    command
}

#[track_caller]
fn assert_perfect(command: Command) {
    assert_eq!(finish(command).expect(0, &[]).json()["all"]["macro"]["plagdet"], 1.0);
}

#[test]
fn the_scratch_folder_is_private_holds_no_truth_and_is_removed() {
    let desk = rig(&[""]);
    desk.write("settings.xml", "");
    desk.write("corpus_truth/notes", "");
    std::os::unix::fs::symlink("corpus", desk.path("link")).unwrap();
    let look = r#"{ echo "$PLAGBENCH_SCRATCH"; stat -c %a "$1/.."; find -L . "$1" -type f | sed 's|.*/||' | sort; } > "$home/seen""#;
    assert_perfect(with_prelude(&desk, "run corpus --out a", look));
    let seen = desk.lines("seen", 1);
    assert_eq!(seen[1..], ["700", "detector.sh", "pairs", "prelude.sh", "r0.txt", "s0.txt", "settings.xml"]);
    assert!(!Path::new(&seen[0]).exists());
}

#[test]
fn parallel_copies_find_the_start_folders_files_and_keep_their_own_apart() {
    let desk = rig(&["", ""]);
    desk.write("conf/settings.xml", "good");
    desk.write("left-over", "by hand");
    // Each copy reads its files back only after both have written theirs.
    let script = r#"
        [ "$(cat conf/settings.xml)" = good ] || exit 1
        echo $$ | tee new conf/new left-over >> "$home/copies"
        until [ "$(wc -l < "$home/copies")" -ge 2 ]; do sleep 0.02; done
        [ "$(sort -u new conf/new left-over)" = $$ ] || exit 1"#;
    assert_perfect(with_prelude(&desk, "run corpus --out a --workers 2 --batch 1", script));
    assert_eq!((desk.lines("copies", 2).len(), desk.read("left-over")), (2, "by hand".to_owned()));
    assert!(!desk.path("new").exists() && !desk.path("conf/new").exists());
}

#[test]
fn a_detector_that_refuses_fewer_than_three_pairs_gets_padded_batches() {
    for status in [0, 1] {
        let desk = rig(&[""; 4]);
        let script = format!(r#"wc -l < "$1/pairs" | tee -a "$home/sizes" | grep -qx 3 || exit {status}"#);
        assert_perfect(with_prelude(&desk, "run corpus --out a --workers 1 --batch 2", &script));
        assert_eq!(desk.lines("sizes", 1), ["2", "3", "3"]);
    }
}

/// Ends the detector early with `reaction` where the batch is the clean probe, which has no `Hello`.
fn on_clean_probe(reaction: &str) -> String {
    format!(
        r#"echo >> "$home/starts"; grep -qr Hello "$1/susp" || {{ read -r susp src < "$1/pairs"; {reaction}; exit; }}"#
    )
}

#[test]
fn a_missing_file_is_a_failure_if_the_detector_writes_files_for_clean_pairs() {
    let desk = rig(&["", "MUTE", ""]);
    let script = on_clean_probe(r#"echo "<document reference='$susp'/>" > "$2/${susp%.txt}-${src%.txt}.xml""#);
    finish(with_prelude(&desk, "run corpus --out a --workers 1", &script))
        .expect(1, &["no XML file", "lost for words"]);
    assert_eq!(desk.statuses("a"), ["done", "failed", "done"]);
}

#[test]
fn a_detector_that_writes_files_only_for_hits_is_not_started_again_for_clean_pairs() {
    let desk = rig(&["", "MUTE", "MUTE", "", "MUTE", "MUTE", "", "MUTE"]);
    let command = with_prelude(&desk, "run corpus --out a --workers 1 --batch 4", &on_clean_probe("true"));
    assert_eq!(finish(command).expect(0, &[]).json()["all"]["macro"]["recall"], 3.0 / 8.0);
    assert_eq!(desk.lines("starts", 1).len(), 3, "two batches and the clean probe");
}

#[test]
fn an_empty_file_is_a_failure() {
    let desk = rig(&["", "MUTE", ""]);
    let script = r#"! grep -q s1 "$1/pairs" || : > "$2/s1-r1.xml""#;
    finish(with_prelude(&desk, "run corpus --out a --workers 1", script)).expect(1, &["s1.txt r1.txt", "is empty"]);
    assert_eq!(desk.statuses("a"), ["done", "failed", "done"]);
}

#[test]
fn no_child_outlives_the_run_however_that_ends() {
    // `timeout` puts its child into a process group of its own.
    let script = r#"
        sleep 600 > /dev/null 2>&1 & echo $! >> "$home/children"
        timeout 600 sh -c 'echo $$ >> "$0"; exec sleep 600' "$home/children" > /dev/null 2>&1 &
        timeout 600 sh -c 'cd /; echo $$ >> "$0"; exec sleep 600' "$home/children" &
        echo "$PLAGBENCH_SCRATCH" > "$home/scratch"
        until [ "$(wc -l < "$home/children")" -ge 3 ]; do sleep 0.02; done
        echo $PPID >> "$home/worker""#;
    for victim in ["none", "coordinator", "worker"] {
        let desk = rig(&[if victim == "none" { "" } else { "GATE" }]);
        let run = Background::start(with_prelude(&desk, "run corpus --out a", script));
        let worker = desk.lines("worker", 1).remove(0);
        let (children, scratch) = (desk.lines("children", 3), desk.lines("scratch", 1).remove(0));
        match victim {
            "coordinator" => run.signal("KILL"),
            "worker" => assert!(signal("KILL", &worker)),
            _ => drop(run.finish().expect(0, &[])),
        }
        until(victim, || children.iter().all(|pid| is_gone(pid)) && !Path::new(&scratch).exists());
    }
}

#[test]
fn a_commands_parameters_are_tuned_and_signed() {
    let desk = rig(&[""; 4]);
    desk.write("length.sh", r#"sed "s/_length='5'/_length='$1'/g" detector.sh > own.sh; shift; sh own.sh "$@""#);
    let with_length = |line: &str| {
        let mut command = desk.command(line);
        command.args(["--format", "json", "--command", "sh length.sh {n} {pairs} {src} {susp} {out}"]);
        finish(command)
    };
    let ranking = with_length("tune corpus --out grid --grid n=1,5,10").expect(0, &[]).json();
    let rows = ranking["rows"].as_array().unwrap().iter().map(|row| [&row["precision"], &row["recall"]]);
    assert_eq!(json!(rows.collect::<Vec<_>>()), json!([[1.0, 1.0], [0.5, 1.0], [1.0, 0.2]]));
    assert_eq!(ranking["best"], "--set n=5 --seed 1");
    assert!(with_length("run corpus --out a --set n=5").expect(0, &[]).stdout.contains("n=5"));
    with_length("run corpus --out b").expect(2, &["no parameter `n`"]);
    with_length("run corpus --out b --set n=5 --set m=1").expect(2, &["no {m}"]);
}

#[test]
fn file_names_stay_text() {
    let desk = rig(&[""]);
    let name = "=$(touch x);`id`";
    fs::rename(desk.path("corpus/susp/s0.txt"), desk.path(&format!("corpus/susp/{name}.txt"))).unwrap();
    fs::remove_file(desk.path("corpus/pairs")).unwrap();
    desk.write("corpus/01-all/s0-r0.xml", desk.read("corpus/01-all/s0-r0.xml").replace("s0", name));
    let scores = finish(desk.with_detector("run corpus --out a --format json")).expect(0, &[]).json();
    assert_eq!(scores["all"]["macro"]["plagdet"], 1.0);
    assert!(desk.read("a/pairs.csv").contains(&format!("\n'{name}.txt,")));
    assert!(desk.path(&format!("a/detections/{name}-r0.xml")).exists());
}

#[test]
fn a_program_that_is_not_there_is_named_at_once() {
    let desk = rig(&[""]);
    let mut command = desk.command("run corpus --out a");
    command.args(["--command", "./no-such-detector {input} {out}"]);
    finish(command).expect(2, &["no-such-detector", "not found"]);
}

#[test]
fn texts_above_the_default_message_size_of_grpc_arrive() {
    let desk = rig(&[""]);
    desk.write("corpus/src/r0.txt", "Hello there. ".repeat(400_000));
    let scores = finish(desk.with_detector("run corpus --out a --format json")).expect(0, &[]).json();
    assert_eq!(scores["all"]["macro"]["plagdet"], 1.0);
}

#[test]
fn a_secret_that_the_detector_repeats_is_not_stored() {
    for (flag, script) in [
        ("--command", r#"echo "failed: $*"; exit 1"#),
        ("--stream", r#"echo "failed: $*" >&2; echo "failed: $*""#),
        ("--stream", r#"while read -r _; do echo "{\"id\": \"s0-r0\", \"error\": \"failed: $*\"}"; done"#),
    ] {
        let desk = rig(&[""]);
        desk.write("echo.sh", script);
        let mut command = desk.command("run corpus --out a");
        command.args([flag, "sh echo.sh --api-key=SECRET"]);
        finish(command).expect(1, &["failed: --api-key=***"]);
        desk.assert_nowhere("a", "SECRET");
    }
}

#[test]
fn what_a_failing_detector_prints_is_on_the_terminal_and_in_a_private_file_and_not_in_the_run_folder() {
    for (flag, script) in [
        ("--command", r#"echo "bad key $KEY"; exit 1"#),
        ("--command", r#"echo "bad key $KEY""#),
        ("--stream", r#"echo "bad key $KEY" >&2"#),
        ("--stream", r#"echo "bad key $KEY"; cat > /dev/null"#),
        ("--stream", r#"while read -r line; do echo "${line%%,*}, \"error\": \"bad key $KEY\"}"; done"#),
    ] {
        // With so many pairs the run gives up, and repeats the last error for the rest.
        let desk = rig(&[""; 20]);
        desk.write("echo.sh", script);
        let mut command = desk.command("run corpus --out a --workers 1");
        command.args([flag, "sh echo.sh"]).env("KEY", "SECRET");
        finish(command).expect(1, &["bad key SECRET"]);
        desk.assert_nowhere("a", "SECRET");
        assert!(desk.read("a.detector.log").contains("bad key SECRET"), "{script}");
        assert_eq!(desk.path("a.detector.log").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}
