// A pair at a glance: the suspicious text as a bar above, the source below, and a ribbon for each passage.

// `reach` is how many pixels a click may lie beside a passage and still go to it.
const MAP = { width: 1000, height: 52, bar: 8, narrowest: 2, reach: 4 };

class PairMap {
  // `clicked` is called with a side, an offset, and the passage there if there is one.
  constructor(chars, passages, clicked) {
    Object.assign(this, { chars, passages, clicked, outline: svg("path", { class: "outline" }) });
    // A case that was hit is drawn by its detections.
    const drawn = passages.filter((passage) => passage.type === "detection" || passage.matches.length === 0);
    this.ribbons = new Map(
      drawn.map((passage) => [svg("path", { class: kindOf(passage), d: this.ribbon(passage) }), passage]),
    );
    const frame = { viewBox: `0 0 ${MAP.width} ${MAP.height}`, preserveAspectRatio: "none", "aria-hidden": true };
    const bars = [0, 1].map((side) => this.bar(side));
    this.node = svg(
      "svg",
      { ...frame, click: (event) => this.click(event) },
      [...this.ribbons.keys()],
      bars,
      this.outline,
    );
  }

  x(side, offset) {
    const chars = this.chars[side];
    return (MAP.width * Math.min(offset, chars)) / Math.max(chars, 1);
  }

  ribbon({ ranges }) {
    const [top, middle, bottom] = [MAP.bar, MAP.height / 2, MAP.height - MAP.bar];
    const [[a, b], [c, d]] = ranges.map((range, side) => range.map((offset) => this.x(side, offset)));
    const down = `C${a},${middle} ${c},${middle} ${c},${bottom}`;
    const up = `C${d},${middle} ${b},${middle} ${b},${top}`;
    return `M${a},${top} ${down} H${d} ${up} Z`;
  }

  bar(side) {
    const [y, height] = [side * (MAP.height - MAP.bar), MAP.bar];
    const mark = ({ start, end, kinds }) => {
      const width = Math.max(this.x(side, end) - this.x(side, start), MAP.narrowest);
      return svg("rect", { class: kinds.join(" "), x: this.x(side, start), y, width, height });
    };
    const marked = stretchesOf(this.passages, side, this.chars[side]).filter(({ kinds }) => kinds.length > 0);
    return [svg("rect", { y, width: MAP.width, height }), marked.map(mark)];
  }

  select(passage) {
    this.outline.setAttribute("d", passage ? this.ribbon(passage) : "");
  }

  click({ target, clientX, clientY }) {
    const frame = this.node.getBoundingClientRect();
    const side = Number(clientY > frame.top + frame.height / 2);
    const charsPerPixel = this.chars[side] / frame.width;
    const offset = Math.round((clientX - frame.left) * charsPerPixel);
    const within = ({ ranges }) => clamp(offset, ranges[side][0], Math.max(ranges[side][1] - 1, ranges[side][0]));
    const distance = (passage) => Math.abs(within(passage) - offset);
    const near = this.passages.filter((passage) => distance(passage) <= MAP.reach * charsPerPixel);
    const passage = this.ribbons.get(target) ?? near.sort((a, b) => distance(a) - distance(b))[0];
    this.clicked(side, passage ? within(passage) : offset, passage);
  }
}
