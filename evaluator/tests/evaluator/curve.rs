use plagbench_corpora::{Detection, Entry};
use plagbench_evaluator::{CharacterLevel, Curve, Measure, System};
use proptest::prelude::*;

use crate::model::{CHARS, annotations, seeded};
use crate::support::{annotation, entry, evaluate, subset};

/// Few confidences, so that they repeat, as the passages do. Some detections have none.
fn detections() -> impl Strategy<Value = Vec<Detection>> {
    let confidences = prop::collection::vec(prop::option::weighted(0.9, (-2..4).prop_map(f64::from)), 6);
    (annotations(), annotations(), confidences).prop_map(|(some, more, confidences)| {
        let passages = some.iter().chain(&some[..some.len().min(1)]).chain(&more);
        passages.zip(confidences).map(|(&passage, confidence)| Detection { passage, confidence }).collect()
    })
}

fn figures(level: CharacterLevel) -> [f64; 4] {
    [level.plagdet, level.precision, level.recall, level.granularity]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_point_is_the_evaluation_of_the_detections_at_or_above_its_threshold(
        pairs in prop::collection::vec((annotations(), detections()), 1..5),
    ) {
        let (truth, found): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
        let entries = truth.into_iter().enumerate().map(|(n, cases)| Entry {
            cases: cases.into_iter().map(Into::into).collect(),
            susp_chars: CHARS[0],
            src_chars: CHARS[1],
            ..entry(n, n, "c", &[])
        });
        let subset = subset(entries.collect());
        let mut confidences = Vec::from_iter(found.iter().flatten().filter_map(|one| one.confidence));
        confidences.sort_by(|a, b| b.total_cmp(a));
        confidences.dedup();

        for measure in Measure::ALL {
            let curve = Curve::new(&subset, &System::new("system", &subset, found.clone()), measure);
            let points = curve.map_or(Vec::new(), |curve| curve.points);
            prop_assert_eq!(&Vec::from_iter(points.iter().map(|point| point.threshold)), &confidences);
            for point in points {
                let mut kept = found.clone();
                kept.iter_mut().for_each(|kept| kept.retain(|one| one.confidence.is_none_or(|c| c >= point.threshold)));
                let all = evaluate(&subset, &kept).all;
                prop_assert_eq!((point.detections, point.false_alarms), (all.counts.detections, all.counts.false_alarms));
                let expected = if measure == Measure::Macro { all.r#macro } else { all.normalized.unwrap() };
                for (ours, expected) in figures(point.scores).into_iter().zip(figures(expected)) {
                    prop_assert!((ours - expected).abs() < 1e-12, "{ours} is not {expected} at {point:?}");
                }
            }
        }
    }
}

#[test]
fn the_best_point_has_the_highest_plagdet() {
    let cases = [[0, 10, 0, 10], [20, 10, 20, 10]];
    let subset = subset(vec![entry(0, 0, "c", &cases)]);
    let found = [(cases[0], 0.9), (cases[1], 0.6), ([50, 5, 50, 5], 0.2)];
    let found =
        found.map(|(passage, confidence)| Detection { passage: annotation(passage), confidence: Some(confidence) });
    let Curve { points, best } =
        Curve::new(&subset, &System::new("system", &subset, vec![found.into()]), Measure::Macro).unwrap();
    assert_eq!((points[best].threshold, points[best].scores.plagdet), (0.6, 1.0));
}
