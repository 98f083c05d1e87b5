use std::process::Command;

use serde_json::{Value, json};

use crate::rig::{finish, is_gone, rig};
use crate::support::Desk;

/// Finds the first `n` characters of each pair, or five, and does what the suspicious text tells it to.
const DETECTOR: &str = r#"
home=$(dirname "$0")
echo $$ >> "$home/starts"
while read -r line; do
    printf '%s\n' "$line" >> "$home/requests"
    id=${line#*'"id":"'}; id=${id%%'"'*}
    case $line in *'"n":"'*) n=${line#*'"n":"'}; n=${n%%'"'*};; *) n=5;; esac
    case $line in
        *CRASH*) echo "the detector's own words" >&2; sleep 600 & exit 3;;
        *HANG*) sleep 600;;
        *STRAY*) echo "Loading the model";;
        *MIXED*) id=other;;
        *GARBLE*) n='"many"';;
        *REFUSE*) echo "{\"id\": \"$id\", \"error\": \"too hard\"}"; continue;;
    esac
    echo "{\"id\": \"$id\", \"detections\": [{\"this_offset\": 0, \"this_length\": $n, \"source_offset\": 0," \
        "\"source_length\": $n, \"confidence\": 0.25}]}"
    echo
done
echo $$ >> "$home/ends"
"#;

fn streaming(desk: &Desk, line: &str) -> Command {
    desk.write("stream.sh", DETECTOR);
    let mut command = desk.command(line);
    command.args(["--stream", "sh stream.sh", "--format", "json"]);
    command
}

#[test]
fn a_stream_starts_once_for_a_whole_grid_and_may_end_by_itself() {
    let desk = rig(&[""; 6]);
    let ranking = finish(streaming(&desk, "tune corpus --out a --workers 1 --grid n=5,10,1")).expect(0, &[]).json();
    let rows = ranking["rows"].as_array().unwrap().iter().map(|row| format!("{:.3}", row["plagdet"].as_f64().unwrap()));
    assert_eq!(rows.collect::<Vec<_>>(), ["1.000", "0.667", "0.333"]);
    assert_eq!((desk.read("starts").lines().count(), desk.read("requests").lines().count()), (1, 18));
    assert_eq!(desk.read("ends"), desk.read("starts"));
}

#[test]
fn a_request_is_ascii_and_holds_the_texts_the_parameters_and_no_truth() {
    let (desk, susp) = (Desk::new(), "Voilà\r\n\u{2028}🦉 \"owls\"\0");
    let cases = json!([{"this_offset": 0, "this_length": 5, "source_offset": 0, "source_length": 5}]);
    desk.write("c.jsonl", json!({"id": "p1", "susp": susp, "src": "Voilà", "cases": cases}).to_string());
    let scores = finish(streaming(&desk, "run c.jsonl --out a --set n=5 --seed 7")).expect(0, &[]).json();
    assert_eq!(scores["all"]["macro"]["plagdet"], 1.0);
    assert!(desk.read("requests").is_ascii());
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read("requests")).unwrap(),
        json!({"id": "p1", "susp": susp, "src": "Voilà", "parameters": {"n": "5"}, "seed": 7})
    );
    assert!(desk.results("a").values().any(|xml| xml.contains(r#"confidence="0.25""#)));
}

#[test]
fn a_crash_a_hang_or_a_bad_line_fails_only_its_own_pair() {
    let desk = rig(&["", "CRASH", "", "HANG", "STRAY", "", "MIXED", "GARBLE", "REFUSE", ""]);
    let causes = [
        "the detector's own words",
        "time limit",
        "to standard error. The line begins:\nLoading the model",
        "answered for another id:\n\"other\"",
        "this_length",
        "too hard",
    ];
    finish(streaming(&desk, "run corpus --out a --workers 1 --timeout 3")).expect(1, &causes);
    assert_eq!(
        desk.statuses("a"),
        ["done", "failed", "done", "failed", "failed", "done", "failed", "failed", "failed", "done"]
    );
    assert!(desk.lines("starts", 1).iter().all(|pid| is_gone(pid)));
}
