//! A plot of one figure: a labelled row for each system, with its value and its interval.

use super::axis::PlotAxis;
use super::canvas::{Canvas, LINE, PADDING, TextStyle, widest};

/// The length of the axis, in pixels.
const AXIS: f64 = 230.0;

/// The widest name that stands beside its row. A wider one would widen the plot, and so shrink all of it on a page.
const NAME_WIDTH: f64 = 130.0;

/// How far the ends of an interval reach above and below its line. They stand out beyond the marker, which therefore
/// cannot hide even the narrowest interval.
const WHISKER: f64 = 6.5;

/// The rows of every system under one heading.
pub(super) struct RowGroup {
    pub heading: String,
    /// One for each system, which is `None` where the system has no figure.
    pub estimates: Vec<Option<PlottedEstimate>>,
}

pub(super) struct PlottedEstimate {
    pub value: f64,
    pub interval: Option<[f64; 2]>,
}

impl PlottedEstimate {
    /// The values that an axis must hold to show it.
    pub fn extent(&self) -> [f64; 3] {
        let [low, high] = self.interval.unwrap_or([self.value; 2]);
        [low, self.value, high]
    }
}

/// Draws `blocks` on one axis, which is labelled `figure`.
pub(super) fn draw(title: &str, figure: &str, systems: &[String], blocks: &[RowGroup]) -> String {
    let name_width = widest(systems.iter().map(String::as_str));
    let names_are_above = name_width > NAME_WIDTH;
    let end = 2.0 * PADDING + name_width.min(NAME_WIDTH) + AXIS;
    let left = if names_are_above { 3.0 * PADDING } else { end - AXIS };
    let values = blocks.iter().flat_map(|block| &block.estimates).flatten().flat_map(PlottedEstimate::extent);
    let axis = PlotAxis::fit(values, [left, end]);
    let right = end + PADDING + widest(["00.000"]);

    let mut canvas = Canvas::default();
    let mut y = PADDING + LINE / 2.0;
    for block in blocks {
        // Bold letters are about a tenth wider.
        y = LINE + canvas.wrapped_text([PADDING, y], TextStyle::Heading, &block.heading, (right - PADDING) / 1.1);
        for (system, (name, estimate)) in systems.iter().zip(&block.estimates).enumerate() {
            y = canvas.wrapped_text([PADDING, y], TextStyle::Start, name, right - PADDING);
            if names_are_above {
                y += LINE - 3.0;
            }
            for (x, _) in axis.ticks() {
                canvas.grid_line([x, y - LINE / 2.0], [x, y + LINE / 2.0]);
            }
            let &Some(PlottedEstimate { value, interval }) = estimate else {
                y += LINE;
                continue;
            };
            if let Some([low, high]) = interval.map(|ends| ends.map(|end| axis.pixel(end))) {
                let (top, length) = (y - WHISKER, 2.0 * WHISKER);
                let path = format!("M{low:.1},{y:.1}H{high:.1}M{low:.1},{top:.1}v{length}M{high:.1},{top:.1}v{length}");
                canvas.stroke("interval", system, &path);
            }
            let ends = interval.map_or_else(String::new, |[low, high]| format!(" [{low:.4}, {high:.4}]"));
            canvas.marker([axis.pixel(value), y], system, &format!("{name}: {value:.4}{ends}"));
            canvas.text([right, y], TextStyle::End, &format!("{value:.3}"));
            y += LINE;
        }
    }
    for (x, label) in axis.ticks() {
        canvas.text([x, y - 2.0], TextStyle::Tick, &label);
    }
    canvas.text([(left + end) / 2.0, y + 13.0], TextStyle::Middle, figure);
    canvas.finish(&format!("{title}: {figure}"), [right + PADDING, y + LINE + PADDING])
}
