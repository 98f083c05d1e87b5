//! A plot of one figure against another, with a line and markers for each system.

use super::axis::PlotAxis;
use super::canvas::{Canvas, LINE, PADDING, TextStyle};
use super::intervals::PlottedEstimate;

/// The edges of the plotting area, in pixels.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 430.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 276.0;

pub(super) struct Trace {
    /// The system's entry in the legend.
    pub label: String,
    /// The corners of its line, if it has one.
    pub points: Vec<[f64; 2]>,
    /// The points that get the system's marker: a place on the horizontal axis, and the estimate there.
    pub marked: Vec<(f64, PlottedEstimate)>,
}

/// Draws `traces` over two axes, which are labelled `across` and `up`.
pub(super) fn draw(title: &str, [across, up]: [&str; 2], traces: &[Trace]) -> String {
    let ends = |(x, estimate): &(f64, PlottedEstimate)| estimate.extent().map(|y| [*x, y]);
    let points =
        || traces.iter().flat_map(|trace| trace.points.iter().copied().chain(trace.marked.iter().flat_map(ends)));
    let x_axis = PlotAxis::fit(points().map(|point| point[0]), [LEFT, RIGHT]);
    let y_axis = PlotAxis::fit(points().map(|point| point[1]), [BOTTOM, TOP]);
    let pixel = |[x, y]: [f64; 2]| [x_axis.pixel(x), y_axis.pixel(y)];

    let mut canvas = Canvas::default();
    for (x, label) in x_axis.ticks() {
        canvas.grid_line([x, TOP], [x, BOTTOM]);
        canvas.text([x, BOTTOM + 10.0], TextStyle::Tick, &label);
    }
    for (y, label) in y_axis.ticks() {
        canvas.grid_line([LEFT, y], [RIGHT, y]);
        canvas.text([LEFT - 6.0, y], TextStyle::TickEnd, &label);
    }
    canvas.text([(LEFT + RIGHT) / 2.0, BOTTOM + 26.0], TextStyle::Middle, across);
    canvas.text([PADDING + 3.0, (TOP + BOTTOM) / 2.0], TextStyle::Upright, up);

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
        for &(x, PlottedEstimate { value, interval }) in marked {
            if let Some([[x, low], [_, high]]) = interval.map(|ends| ends.map(|end| pixel([x, end]))) {
                canvas.stroke("interval", system, &format!("M{x:.1},{low:.1}V{high:.1}"));
            }
            canvas.marker(pixel([x, value]), system, &format!("{label}: {across} {x:.4}, {up} {value:.4}"));
        }
        canvas.marker([PADDING + 12.0, y], system, label);
        y = LINE + canvas.wrapped_text([label_x, y], TextStyle::Start, label, RIGHT + PADDING - label_x);
    }
    canvas.finish(title, [RIGHT + 2.0 * PADDING, y])
}
