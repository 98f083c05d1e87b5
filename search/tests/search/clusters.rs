use plagbench_search::{DocumentSpan, cluster};

use crate::support::span;

/// A detection of `length` code points, from an offset in one document to an offset in another.
fn detection(
    (document, start): (u32, usize),
    (source, source_start): (u32, usize),
    length: usize,
) -> [DocumentSpan; 2] {
    [(document, start), (source, source_start)]
        .map(|(document, start)| DocumentSpan { document, span: span(start, start + length) })
}

/// Each cluster's occurrences as the document, the start and the end.
fn clusters(detections: &[[DocumentSpan; 2]]) -> Vec<Vec<[u32; 3]>> {
    let plain =
        |members: &Vec<DocumentSpan>| members.iter().map(|it| [it.document, it.span.start, it.span.end]).collect();
    let found = Vec::from_iter(cluster(detections).occurrences.iter().map(plain));
    let reversed = Vec::from_iter(detections.iter().rev().copied());
    assert_eq!(Vec::from_iter(cluster(&reversed).occurrences.iter().map(plain)), found);
    found
}

#[test]
fn copies_of_copies_are_one_cluster_though_some_are_cut_short() {
    let detections =
        [detection((1, 50), (0, 0), 1000), detection((2, 0), (1, 450), 600), detection((3, 9), (2, 0), 600)];
    assert_eq!(clusters(&detections), [[[0, 0, 1000], [1, 50, 1050], [2, 0, 600], [3, 9, 609]]]);
}

#[test]
fn items_that_stand_side_by_side_in_two_documents_stay_apart() {
    let mut detections = vec![detection((0, 0), (1, 0), 1100)];
    detections.extend([0, 1].map(|both| detection((both, 0), (2, 0), 500)));
    detections.extend([0, 1].map(|both| detection((both, 500), (3, 0), 600)));
    let expected = [[[0, 0, 500], [1, 0, 500], [2, 0, 500]], [[0, 500, 1100], [1, 500, 1100], [3, 0, 600]]];
    assert_eq!(clusters(&detections), expected);
}

#[test]
fn a_licence_within_two_duplicates_is_a_cluster_of_its_own_and_leaves_theirs_whole() {
    let mut detections = Vec::from_iter((2..6).map(|other| detection((0, 4000), (other, 0), 300)));
    detections.push(detection((0, 0), (1, 0), 9000));
    let found = cluster(&detections);
    assert_eq!((found.size(0), &found.of_detections[..]), (5, &[0, 0, 0, 0, 1][..]));
    assert_eq!(clusters(&detections)[1], [[0, 0, 9000], [1, 0, 9000]]);
}

#[test]
fn a_detection_over_two_items_in_another_order_does_not_join_their_clusters() {
    let mut detections = vec![detection((0, 0), (1, 0), 1000)];
    for (other, [in_first, in_second]) in [(2, [0, 500]), (3, [500, 0])] {
        detections.extend([detection((0, in_first), (other, 0), 500), detection((1, in_second), (other, 0), 500)]);
    }
    let expected = [[[0, 0, 500], [1, 500, 1000], [2, 0, 500]], [[0, 500, 1000], [1, 0, 500], [3, 0, 500]]];
    assert_eq!(clusters(&detections), expected);
}
