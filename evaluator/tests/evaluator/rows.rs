use std::sync::Arc;

use plagbench_corpora::Detection;
use plagbench_corpora::run::Status;
use plagbench_evaluator::{Format, Rows, System};

use crate::support::{annotation, entry, subset};

/// A pair with a half-found and a missed case, a clean pair with a false alarm, and a pair that failed.
fn render(rows: Rows, format: Format) -> String {
    let cases = [[0, 10, 0, 10], [20, 10, 20, 10]];
    let mut subset = subset(vec![entry(0, 0, "c", &cases), entry(1, 1, "d", &[]), entry(2, 2, "c", &cases[..1])]);
    subset.entries[0].cases[0].attributes =
        Arc::new([("llm".into(), "=m".into()), ("recall".into(), "x".into())].into());
    let found = |passage, confidence| vec![Detection { passage: annotation(passage), confidence: Some(confidence) }];
    let system = System {
        statuses: vec![Status::Done, Status::Done, Status::Failed],
        seconds: vec![0.5, 0.25, 0.0],
        ..System::new("system", &subset, vec![found([0, 5, 0, 5], 0.123_456), found([0, 5, 0, 5], -1.0), vec![]])
    };
    rows.table(&subset, &system, format).unwrap().render(format)
}

#[test]
fn a_case_has_its_recall_and_its_attributes_under_columns_of_their_own() {
    let expected = "\
susp,src,category,status,this_offset,this_length,source_offset,source_length,recall,detections,llm,attribute_recall
susp0.txt,src0.txt,c,done,0,10,0,10,0.5,1,'=m,x
susp0.txt,src0.txt,c,done,20,10,20,10,0.0,0,,
susp2.txt,src2.txt,c,failed,0,10,0,10,0.0,0,,
";
    assert_eq!(render(Rows::Cases, Format::Csv), expected);
}

#[test]
fn a_clean_pair_has_the_official_score_for_programs_and_none_for_people() {
    let expected = "\
susp,src,category,status,cases,detections,missed_cases,false_detections,plagdet,precision,recall,granularity,seconds
susp0.txt,src0.txt,c,done,2,1,1,0,0.4,1.0,0.25,1.0,0.5
susp1.txt,src1.txt,d,done,0,1,0,1,0.0,0.0,0.0,1.0,0.25
susp2.txt,src2.txt,c,failed,1,0,1,0,0.0,0.0,0.0,1.0,
";
    assert_eq!(render(Rows::Pairs, Format::Csv), expected);
    assert!(render(Rows::Pairs, Format::Markdown).contains("| d | done | 0 | 1 | 0 | 1 |  |  |  |  | 0.2500 |"));
}

#[test]
fn a_threshold_keeps_every_digit_and_the_best_is_labelled_as_read_off_the_corpus() {
    let csv = render(Rows::Thresholds, Format::Csv);
    let rows =
        Vec::from_iter(csv.lines().map(|line| Vec::from_iter(line.split(','))).map(|row| [row[0], row[3], row[7]]));
    assert_eq!(
        rows,
        [["threshold", "precision", "best_on_this_corpus"], ["0.123456", "1.0", "yes"], ["-1.0", "0.5", ""]]
    );
    let table = render(Rows::Thresholds, Format::Table);
    assert!(table.contains("0.123456 ") && table.contains("read off the scored corpus"), "{table}");
}
