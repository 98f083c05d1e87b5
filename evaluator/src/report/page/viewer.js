// The side-by-side view: both texts of a pair, marked for one system at a time.

// Pixels of text left above a passage that is brought into view.
const LEAD = 48;

class Viewer {
  // `choose` is called with the place of a system that was clicked.
  constructor(data, choose) {
    Object.assign(this, { data, choose, hasTruth: data.comparison !== null });
    this.panes = [...byId("panes").querySelectorAll(".text")];
    this.panes.forEach((pane, side) => pane.addEventListener("click", ({ target }) => this.clicked(side, target)));
    byId("legend").hidden = !this.hasTruth;
  }

  async show(place, system) {
    const pair = this.data.pairs[place];
    const request = (this.latest = {});
    const isNew = pair !== this.pair;
    const texts = isNew ? await Promise.all(pair.documents.map((at) => codePointsOf(this.data.documents[at]))) : this.texts;
    if (request !== this.latest) return;

    Object.assign(this, { pair, texts, passages: passagesOf(pair, system, this.hasTruth) });
    if (isNew) fill(byId("maps"), this.data.systems.map((_, at) => this.mapButton(at)));
    [...byId("maps").children].forEach((button, at) => (button.ariaPressed = at === system));
    const buttons = this.passages.map((passage) => this.passageButton(passage));
    fill(byId("passages"), buttons.length > 0 ? buttons : [this.hasTruth ? "No case and no detection." : "No detection."]);
    this.panes.forEach((_, side) => this.drawText(side));
    byId("viewer").hidden = false;

    // With another system on the same pair, the reader keeps their place.
    if (isNew) {
      this.panes.forEach((pane) => pane.scrollTo(0, 0));
      const worst = this.passages.toSorted((a, b) => a.cover - b.cover)[0];
      if (worst) this.select(worst, [0, 1]);
    }
    Object.assign(byId("viewer").dataset, { pair: place, system });
  }

  mapButton(system) {
    const { plagdet, detections } = this.pair.results[system];
    const figure = this.hasTruth ? `plagdet ${plagdet.toFixed(2)}` : counted(detections.length, "detection");
    const name = isolated(this.data.systems[system].name);
    return html(
      "button",
      { click: () => this.choose(system) },
      html("span", { class: "caption" }, name, html("span", { class: "quiet" }, figure)),
      pairMap(this.pair, passagesOf(this.pair, system, this.hasTruth)),
    );
  }

  passageButton(passage) {
    const [susp, src] = passage.ranges.map((range) => range.map(number).join("–"));
    const share = `${Math.floor(100 * passage.cover)}% ${passage.stray === "miss" ? "found" : "right"}`;
    const kind = kindOf(passage);
    return html(
      "button",
      { title: `suspicious ${susp}, source ${src}`, click: () => this.select(passage, [0, 1]) },
      html("mark", { class: kind }, passage.name),
      " ",
      { hit: share, found: `${susp} ↔ ${src}` }[kind] ?? KIND_NAMES[kind],
    );
  }

  drawText(side) {
    const [pane, text] = [this.panes[side], this.texts[side]];
    pane.parentNode.querySelector(".name").textContent = this.data.documents[this.pair.documents[side]].name;
    pane.parentNode.querySelector(".length").textContent = counted(text.length, "character");
    const draw = ({ start, end, kinds }) => {
      const content = withLineBreaks(text.slice(start, end).join(""), text[end]);
      const title = kinds.map((kind) => KIND_NAMES[kind]).join(" and ");
      return kinds.length === 0 ? content : html("mark", { class: kinds.join(" "), title, "data-start": start }, content);
    };
    const place = pane.scrollTop;
    fill(pane, stretchesOf(this.passages, side, text.length).map(draw));
    pane.scrollTop = place;
  }

  clicked(side, target) {
    if (!target.matches("mark")) return;
    const here = this.passages.filter((passage) => holds(passage, side, Number(target.dataset.start)));
    this.clicks = target === this.lastClicked ? this.clicks + 1 : 0;
    this.lastClicked = target;
    this.select(here[this.clicks % here.length], [1 - side]);
  }

  // Highlights `passage` in both texts, and scrolls `sides` to it.
  select(passage, sides) {
    [...byId("passages").children].forEach((button, at) => (button.ariaPressed = this.passages[at] === passage));
    this.panes.forEach((pane, side) => {
      for (const mark of pane.querySelectorAll("mark")) {
        mark.classList.toggle("selected", holds(passage, side, Number(mark.dataset.start)));
      }
    });
    for (const side of sides) {
      const first = this.panes[side].querySelector(".selected");
      if (first) this.panes[side].scrollTop = first.offsetTop - LEAD;
    }
  }
}

// Browsers do not break a line at a CR that has no LF. `next` is the character after `text`.
function withLineBreaks(text, next) {
  const lines = text.split(/(?<=\r)(?!\n)/);
  const breaksAfter = (line, at) => line.endsWith("\r") && (at < lines.length - 1 || next !== "\n");
  return lines.map((line, at) => (breaksAfter(line, at) ? [line, html("br", {})] : line));
}
