//! The plot of precision against recall: a curve for each system that gives confidences, and a point for any other.

use super::axis::Axis;
use super::canvas::{Canvas, LINE, PADDING, Text, widest};

/// The edges of the plotting area, in pixels.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 430.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 276.0;

pub(super) struct Trace {
    /// The system's entry in the legend.
    pub label: String,
    /// Recall and precision at each threshold.
    pub points: Vec<[f64; 2]>,
    /// The point that gets the system's marker.
    pub marked: [f64; 2],
}

/// `measure` names the variant of precision and recall.
pub(super) fn draw(measure: &str, traces: &[Trace]) -> String {
    let points = || traces.iter().flat_map(|trace| trace.points.iter().chain([&trace.marked]));
    let recall = Axis::fit(points().map(|point| point[0]), [LEFT, RIGHT]);
    let precision = Axis::fit(points().map(|point| point[1]), [BOTTOM, TOP]);
    let pixel = |[x, y]: [f64; 2]| [recall.pixel(x), precision.pixel(y)];

    let mut canvas = Canvas::default();
    for (x, label) in recall.ticks() {
        canvas.grid_line([x, TOP], [x, BOTTOM]);
        canvas.text([x, BOTTOM + 10.0], Text::Tick, &label);
    }
    for (y, label) in precision.ticks() {
        canvas.grid_line([LEFT, y], [RIGHT, y]);
        canvas.text([LEFT - 6.0, y], Text::TickEnd, &label);
    }
    canvas.text([(LEFT + RIGHT) / 2.0, BOTTOM + 26.0], Text::Middle, &format!("{measure} recall"));
    canvas.text([PADDING + 3.0, (TOP + BOTTOM) / 2.0], Text::Upright, &format!("{measure} precision"));

    let mut y = BOTTOM + 30.0 + LINE;
    let label_x = PADDING + 30.0;
    for (system, Trace { label, points, marked }) in traces.iter().enumerate() {
        if !points.is_empty() {
            // A run has a point for each detection, and most of those fall on the same pixel as the one before.
            let mut corners: Vec<[f64; 2]> = points.iter().map(|&point| pixel(point)).collect();
            corners.dedup_by_key(|corner| corner.map(|at| (2.0 * at).round()));
            let corners: Vec<String> = corners.iter().map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
            canvas.stroke("curve", system, &format!("M{}", corners.join(" ")));
            canvas.stroke("legend", system, &format!("M{PADDING},{y:.1}h24"));
        }
        canvas.marker(pixel(*marked), system, &format!("{label}: recall {:.4}, precision {:.4}", marked[0], marked[1]));
        canvas.marker([PADDING + 12.0, y], system, label);
        canvas.text([label_x, y], Text::Start, label);
        y += LINE;
    }
    let width = (RIGHT + PADDING).max(label_x + widest(traces.iter().map(|trace| trace.label.as_str()))) + PADDING;
    canvas.finish(&format!("{measure} precision against recall"), [width, y])
}
