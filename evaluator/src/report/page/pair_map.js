// A pair at a glance: the suspicious text as a bar above, the source below, and a ribbon for each passage.

const MAP = { width: 1000, height: 52, bar: 8, narrowest: 2 };

function pairMap(pair, passages) {
  const x = (side, offset) => (MAP.width * Math.min(offset, pair.chars[side])) / Math.max(pair.chars[side], 1);
  const [top, middle, bottom] = [MAP.bar, MAP.height / 2, MAP.height - MAP.bar];
  const ribbon = (passage) => {
    const [[a, b], [c, d]] = passage.ranges.map((range, side) => range.map((offset) => x(side, offset)));
    const down = `C${a},${middle} ${c},${middle} ${c},${bottom}`;
    const up = `C${d},${middle} ${b},${middle} ${b},${top}`;
    return svg("path", { class: kindOf(passage), d: `M${a},${top} ${down} H${d} ${up} Z` });
  };
  const bar = (y, side) => {
    const mark = ({ start, end, kinds }) => {
      const width = Math.max(x(side, end) - x(side, start), MAP.narrowest);
      return svg("rect", { class: kinds.join(" "), x: x(side, start), y, width, height: MAP.bar });
    };
    const marked = stretchesOf(passages, side, pair.chars[side]).filter(({ kinds }) => kinds.length > 0);
    return [svg("rect", { y, width: MAP.width, height: MAP.bar }), marked.map(mark)];
  };
  // A case that was hit is drawn by its detections.
  const drawn = passages.filter((passage) => passage.stray !== "miss" || passage.matches.length === 0);
  const frame = { viewBox: `0 0 ${MAP.width} ${MAP.height}`, preserveAspectRatio: "none", "aria-hidden": true };
  return svg("svg", frame, drawn.map(ribbon), [0, bottom].map(bar));
}
