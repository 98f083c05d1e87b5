use plagbench_evaluator::{Findings, Format, System};
use serde_json::{Value, json};

use crate::support::{annotation, entry, subset};

/// Every document has 10,000 characters. The two sources of `susp2.txt` overlap by 500, and `susp3.txt` is clean.
fn findings() -> Findings {
    let pairs: [(usize, usize, &[[u64; 4]]); 5] = [
        (1, 1, &[[0, 3, 0, 3]]),
        (2, 1, &[[0, 1000, 0, 1000]]),
        (2, 2, &[[500, 2000, 0, 10], [2000, 1000, 50, 10]]),
        (2, 3, &[]),
        (3, 1, &[]),
    ];
    let entries = pairs.map(|(susp, src, _)| entry(susp, src, "", &[]));
    let detections = pairs.map(|(.., found)| found.iter().map(|&passage| annotation(passage).into()).collect());
    let subset = subset(entries.into());
    let mut findings = Findings::new(&subset, &System::new("", &subset, detections.into()), Default::default());
    findings.notes.clear();
    findings
}

#[test]
fn documents_come_by_their_reused_share_and_overlaps_count_once() {
    let expected = "\
document   reused  widely shared  source    from this source  passages
---------  ------  -------------  --------  ----------------  --------
susp2.txt   30.0%           0.0%  src2.txt             25.0%         2
                                  src1.txt             10.0%         1
susp1.txt   <0.1%           0.0%  src1.txt             <0.1%         1
";
    assert_eq!(findings().render(Format::Table), expected);
}

#[test]
fn csv_and_json_hold_the_exact_figures() {
    let expected = "\
document,chars,reused_chars,share,source,source_reused_chars,source_share,passages,widely_shared_chars,widely_shared_share,status
susp2.txt,10000,3000,0.3,src2.txt,2500,0.25,2,0,0.0,complete
susp2.txt,10000,3000,0.3,src1.txt,1000,0.1,1,0,0.0,complete
susp1.txt,10000,3,0.0003,src1.txt,3,0.0003,1,0,0.0,complete
";
    assert_eq!(findings().render(Format::Csv), expected);
    let printed: Value = serde_json::from_str(&findings().render(Format::Json)).unwrap();
    let sources = json!([{"name": "src1.txt", "reused_chars": 3, "share": 0.0003, "passages": 1}]);
    let last = json!({"name": "susp1.txt", "chars": 10_000, "reused_chars": 3, "share": 0.0003,
        "widely_shared_chars": 0, "widely_shared_share": 0.0, "sources": sources});
    assert_eq!(printed["documents"][1], last);
}
