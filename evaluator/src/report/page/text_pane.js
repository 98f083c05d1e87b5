// One text with its marks. It converts between offsets in the text and heights on the screen.

// The pixels of text that are left above a place that is brought into view.
const MARGIN_ABOVE = 48;

class TextPane {
  // `clicked` is called with a place in a mark: the first offset that the mark has on the line that was clicked.
  constructor(node, clicked) {
    this.node = node;
    node.addEventListener("click", ({ target, clientY }) => {
      const mark = target.closest("mark, button");
      const stretch = this.stretches.find(({ node }) => node === mark);
      // Dragging over words to copy them also ends in a click.
      if (stretch && getSelection().isCollapsed) clicked(this.offsetAt(stretch, clientY));
    });
  }

  // `text` is an array of code points, and each of its `stretches` has a `node`. The pane stays scrolled as it was.
  draw(text, stretches) {
    const scrolled = this.node.scrollTop;
    Object.assign(this, { text, stretches });
    fill(
      this.node,
      stretches.map(({ node }) => node),
    );
    this.node.scrollTop = scrolled;
  }

  select(passage, side) {
    for (const { node, start } of this.stretches) {
      node.classList.toggle("selected", passage !== undefined && holds(passage, side, start));
    }
  }

  // Puts the pointer in the margin at `offset`, and gives its distance from the pane's visible top. With `distance`,
  // the pane is scrolled to make it that. Without an offset, the pointer is taken away.
  point(offset, distance) {
    const line = offset === undefined ? undefined : this.rectangleOf(offset);
    this.node.classList.toggle("pointed", line !== undefined);
    if (!line) return undefined;
    const top = line.top - this.node.getBoundingClientRect().top + this.node.scrollTop;
    this.node.style.setProperty("--pointer", `${top}px`);
    if (distance !== undefined) this.node.scrollTop = top - distance;
    return top - this.node.scrollTop;
  }

  rectangleOf(offset) {
    const stretch = this.stretches.findLast(({ start }) => start <= offset);
    if (!stretch) return undefined;
    // The browser counts UTF-16 units.
    let units = this.text.slice(stretch.start, Math.min(offset, stretch.end - 1)).join("").length;
    const walker = document.createTreeWalker(stretch.node, NodeFilter.SHOW_TEXT);
    for (let child = walker.nextNode(); child; child = walker.nextNode()) {
      if (units < child.length) {
        const range = new Range();
        range.setStart(child, units);
        // A few characters are taken, because a control character has no rectangle.
        range.setEnd(child, Math.min(units + 4, child.length));
        const rectangles = [...range.getClientRects()];
        return rectangles.find(({ width }) => width > 0) ?? rectangles[0] ?? stretch.node.getBoundingClientRect();
      }
      units -= child.length;
    }
  }

  offsetAt({ start, end }, clientY) {
    let [low, high] = [start, end - 1];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.rectangleOf(middle).bottom < clientY) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

// Browsers do not break a line at a CR that has no LF. `next` is the character after `text`.
function withLineBreaks(text, next) {
  const lines = text.split(/(?<=\r)(?!\n)/);
  const breaksAfter = (line, at) => line.endsWith("\r") && (at < lines.length - 1 || next !== "\n");
  return lines.map((line, at) => (breaksAfter(line, at) ? [line, html("br", {})] : line));
}
