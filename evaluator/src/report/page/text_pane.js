// One text with its marks. It converts between offsets in the text and heights on the screen.

// The pixels of text that are left above a place that is brought into view.
const MARGIN_ABOVE = 48;

class TextPane {
  // `clicked` is called with a place in a mark: the first offset that the mark has on the line that was clicked.
  constructor(card, clicked) {
    Object.assign(this, { card, node: card.querySelector(".text") });
    this.node.addEventListener("click", ({ target, clientY }) => {
      const stretch = this.stretches.find(({ node, kinds }) => node === target && kinds.length > 0);
      // Dragging over words to copy them also ends in a click.
      if (stretch && getSelection().isCollapsed) clicked(this.offsetAt(stretch, clientY));
    });
  }

  // `text` is an array of code points. The pane stays scrolled as it was.
  draw(name, facts, text, passages, side) {
    this.card.querySelector(".name").textContent = name;
    this.card.querySelector(".length").textContent = facts.join(" · ");
    const element = ({ start, end, kinds, starting }) => {
      const content = withLineBreaks(text.slice(start, end).join(""), text[end]);
      if (kinds.length === 0) return html("span", {}, content);
      const title = kinds.map((kind) => KINDS[kind].name).join(" and ");
      // On paper, where nothing can be clicked, these names tie a passage to its counterpart.
      const names = starting.map((passage) => passage.name).join(", ") || undefined;
      return html("mark", { class: kinds.join(" "), title, "data-names": names }, content);
    };
    const stretches = stretchesOf(passages, side, text.length).map((stretch) => ({
      ...stretch,
      node: element(stretch),
    }));
    const scrolled = this.node.scrollTop;
    Object.assign(this, { text, side, stretches });
    fill(
      this.node,
      stretches.map(({ node }) => node),
    );
    this.node.scrollTop = scrolled;
  }

  select(passage) {
    for (const { node, start } of this.stretches) {
      node.classList.toggle("selected", passage !== undefined && holds(passage, this.side, start));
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
    for (const child of stretch.node.childNodes) {
      if (units < child.textContent.length) {
        const range = new Range();
        range.setStart(child, units);
        // A few characters are taken, because a control character has no rectangle.
        range.setEnd(child, Math.min(units + 4, child.length));
        const rectangles = [...range.getClientRects()];
        return rectangles.find(({ width }) => width > 0) ?? rectangles[0] ?? stretch.node.getBoundingClientRect();
      }
      units -= child.textContent.length;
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
