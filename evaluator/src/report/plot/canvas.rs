//! Writing SVG. Every colour is an attribute, so the file needs no style sheet; the classes let the page recolour it.

use quick_xml::escape::escape;
use unicode_width::UnicodeWidthChar;

use crate::printable;

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [&str; 6] = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"];

/// A circle, a square, a triangle, a diamond and an inverted triangle. Their number has no factor in common with that
/// of the colours, so thirty systems all look different.
const MARKERS: [&str; 5] = [
    "m-3,0a3,3 0 1,0 6,0a3,3 0 1,0 -6,0",
    "m-2.6,-2.6h5.2v5.2h-5.2z",
    "m0,-3.6l3.4,6h-6.8z",
    "m0,-3.6l3.6,3.6l-3.6,3.6l-3.6,-3.6z",
    "m0,3.6l3.4,-6h-6.8z",
];

/// The space that is left around a plot, in pixels.
pub(super) const PADDING: f64 = 10.0;

/// The height of a line of text, in pixels.
pub(super) const LINE: f64 = 19.0;

/// The distance between the lines of one wrapped text, in pixels.
const WRAPPED_LINE: f64 = 13.0;

#[derive(Clone, Copy)]
pub(super) enum TextStyle {
    Heading,
    Start,
    End,
    Middle,
    Tick,
    TickEnd,
    Upright,
}

#[derive(Default)]
pub(super) struct Canvas {
    body: String,
}

impl Canvas {
    /// Writes `content` with its middle at the height `y`.
    pub fn text(&mut self, [x, y]: [f64; 2], style: TextStyle, content: &str) {
        const INK: &str = r##"class="ink" fill="#1b2330""##;
        const FAINT: &str = r##"class="faint" fill="#5a6575" font-size="10""##;
        let (paint, anchor) = match style {
            TextStyle::Heading | TextStyle::Start => (INK, "start"),
            TextStyle::End => (INK, "end"),
            TextStyle::Middle | TextStyle::Upright => (INK, "middle"),
            TextStyle::Tick => (FAINT, "middle"),
            TextStyle::TickEnd => (FAINT, "end"),
        };
        let more = match style {
            TextStyle::Heading => r#" font-weight="bold""#.to_owned(),
            TextStyle::Upright => format!(r#" transform="rotate(-90 {x:.1} {y:.1})""#),
            _ => String::new(),
        };
        let (baseline, content) = (y + 4.0, xml_text(content));
        self.add(format!(
            r#"<text x="{x:.1}" y="{baseline:.1}" {paint} text-anchor="{anchor}"{more}>{content}</text>"#
        ));
    }

    /// Writes `content` from the height `y` down, in lines of at most `width`. Gives the height of the last line.
    pub fn wrapped_text(&mut self, [x, y]: [f64; 2], style: TextStyle, content: &str, width: f64) -> f64 {
        let mut last = y - WRAPPED_LINE;
        for line in wrap(content, width) {
            last += WRAPPED_LINE;
            self.text([x, last], style, line);
        }
        last
    }

    pub fn grid_line(&mut self, [x1, y1]: [f64; 2], [x2, y2]: [f64; 2]) {
        self.add(format!(r##"<path class="grid" stroke="#dde1e7" d="M{x1:.1},{y1:.1}L{x2:.1},{y2:.1}"/>"##));
    }

    /// Strokes the SVG `path` in the colour of a system.
    pub fn stroke(&mut self, class: &str, system: usize, path: &str) {
        let colour = COLOURS[system % COLOURS.len()];
        self.add(format!(r#"<path class="{class}" fill="none" stroke="{colour}" stroke-width="1.5" d="{path}"/>"#));
    }

    /// Draws the marker of a system, with a `title` that a viewer shows on hovering.
    pub fn marker(&mut self, [x, y]: [f64; 2], system: usize, title: &str) {
        let (colour, shape, title) =
            (COLOURS[system % COLOURS.len()], MARKERS[system % MARKERS.len()], xml_text(title));
        self.add(format!(
            r#"<path class="marker" fill="{colour}" d="M{x:.1},{y:.1}{shape}"><title>{title}</title></path>"#
        ));
    }

    pub fn finish(self, title: &str, [width, height]: [f64; 2]) -> String {
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" \
             viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"11\">\n\
             <title>{}</title>\n\
             <rect class=\"paper\" fill=\"#fff\" width=\"{width:.0}\" height=\"{height:.0}\"/>\n{}</svg>\n",
            xml_text(title),
            self.body
        )
    }

    fn add(&mut self, element: String) {
        self.body.extend([&element, "\n"]);
    }
}

/// XML cannot hold control characters or U+FFFE and U+FFFF, even escaped.
fn xml_text(text: &str) -> String {
    escape(printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).into_owned()
}

/// Cuts `text` into lines of at most `width` pixels, after a space or a punctuation mark where a line has one.
fn wrap(mut text: &str, width: f64) -> Vec<&str> {
    let mut lines = Vec::new();
    loop {
        let ends = text.char_indices().map(|(at, c)| (at + c.len_utf8(), c));
        let fitting = Vec::from_iter(ends.take_while(|&(end, _)| widest([&text[..end]]) <= width));
        let Some(&(full, _)) = fitting.last().filter(|(end, _)| *end < text.len()) else {
            lines.push(text);
            return lines;
        };
        let after_word = fitting.iter().rfind(|(_, c)| c.is_whitespace() || c.is_ascii_punctuation());
        let (line, rest) = text.split_at(after_word.map_or(full, |&(end, _)| end));
        lines.push(line);
        text = rest;
    }
}

/// The width of the widest of `texts` in pixels. The reader's font is unknown, so this errs on the wide side.
pub(super) fn widest<'a>(texts: impl IntoIterator<Item = &'a str>) -> f64 {
    let width = |c: char| match c {
        'i' | 'j' | 'l' | 'f' | 'r' | 't' | ' ' | '-' | '.' | ',' => 4.0,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 10.5,
        'a'..='z' | '0'..='9' => 6.6,
        _ => 8.0 * c.width().unwrap_or(1) as f64,
    };
    texts.into_iter().map(|text| printable(text).chars().map(width).sum()).fold(0.0, f64::max)
}
