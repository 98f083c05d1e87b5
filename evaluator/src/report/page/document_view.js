// One whole document of a search. Each reused part has the number and colour of its source, and leads to it.

// The style sheet has so many colours for sources. Further sources repeat them, and differ by their numbers.
const SOURCE_COLOURS = 6;

class DocumentView {
  constructor() {
    Object.assign(this, { node: byId("whole"), changed: changeDetector() });
    this.pane = new TextPane(this.node.querySelector(".text"), (offset) => this.open(this.passageAt(offset), offset));
    offer("paper", [
      ["", "by their numbers only"],
      ["names", "with their names"],
    ]);
  }

  // Gives the section, unless the address names no document of this report.
  async show(view, system) {
    const finding = findingNamed(system, view.whole);
    if (!finding) return sayUnknown(`document “${view.whole}”`);
    const [wasHidden, isNew] = [this.node.hidden, finding !== this.finding];
    if (isNew) this.text = await codePointsOf(finding.document);
    Object.assign(this, { finding, offset: readPlace(view.at)?.[1] });
    this.node.hidden = false;
    this.node.classList.toggle("anonymous", view.paper === "");
    if (this.changed(system, finding.document, verdicts.revision)) this.draw(system);
    if (isNew || wasHidden || this.offset !== undefined) {
      this.pane.node.scrollTo(0, 0);
      this.pane.point(this.offset, MARGIN_ABOVE);
    }
    return this.node;
  }

  draw(system) {
    const { document, percent, widely_shared_percent: widelyShared, sources } = this.finding;
    const ofSources = sources.map((source, rank) => {
      const pair = pairOf(this.finding, source);
      const found = passagesOf(pair, system, data.comparison !== null).filter(({ type }) => type === "detection");
      return found.map((passage) => ({ ...passage, pair, rank }));
    });
    this.passages = ofSources.flat();
    fill(this.node.querySelector("h2"), [isolated(nameOf(document))]);
    const shares = [`${percent} reused, from ${counted(sources.length, "source")}`, `${widelyShared} widely shared`];
    const caveat = data.systems[system].complete ? [] : ["the search is incomplete"];
    byId("whole-facts").textContent = [...shares, counted(this.text.length, "character"), ...caveat].join(" · ");
    fill(byId("whole-metadata"), metadataLine(document));
    const items = sources.map((source, rank) => this.sourceItem(source, ofSources[rank]));
    fill(byId("sources"), items);

    let before;
    const stretches = stretchesOf(this.passages, 0, this.text.length).map((stretch) => {
      const lead = this.passageAt(stretch.start, stretch.passages);
      // A source is also numbered where it shows again after a passage that lay over it.
      const numbered = new Set([...(lead && lead !== before ? [lead] : []), ...stretch.starting]);
      before = lead;
      return { ...stretch, node: this.element(stretch, lead, [...numbered]) };
    });
    this.pane.draw(this.text, stretches);
  }

  // Where passages overlap, the text shows that of the largest source that was not judged false.
  passageAt(offset, passages = this.passages.filter((passage) => holds(passage, 0, offset))) {
    return passages.toSorted((a, b) => (a.verdict === "false") - (b.verdict === "false") || a.rank - b.rank)[0];
  }

  sourceItem({ document, percent }, passages) {
    const [first] = passages;
    const judged = (verdict) => {
      const count = passages.filter((passage) => passage.verdict === verdict).length;
      return count > 0 ? `, ${number(count)} marked ${verdict}` : "";
    };
    const name = html("bdi", { class: "private" }, nameOf(document));
    return html(
      "li",
      { class: `source-${first.rank % SOURCE_COLOURS}` },
      html("span", { class: "number", "data-number": first.rank + 1 }),
      html(
        "button",
        { click: () => this.open(first) },
        html("span", { class: "unnamed" }, `Source ${first.rank + 1}`),
        name,
      ),
      html(
        "span",
        { class: "detail" },
        `${percent}, ${counted(passages.length, "passage")}`,
        ["right", "false"].map(judged),
      ),
      html("span", { class: "detail private" }, metadataLine(document)),
    );
  }

  element({ start, end, passages }, lead, numbered) {
    const content = withLineBreaks(this.text.slice(start, end).join(""), this.text[end]);
    if (!lead) return html("span", {}, content);
    const colour = ({ verdict, rank }) => (verdict === "false" ? "false" : `source-${rank % SOURCE_COLOURS}`);
    const label = (passage) => {
      const [title, click] = [passage.pair.names[1], () => this.open(passage, start)];
      const name = `Source ${passage.rank + 1}: ${title}`;
      return html("button", {
        class: `number ${colour(passage)}`,
        "data-number": passage.rank + 1,
        title,
        "aria-label": name,
        click,
      });
    };
    const title = [...new Set(passages.map(({ pair }) => pair.names[1]))].join(", ");
    return html("mark", { class: colour(lead), title }, numbered.sort((a, b) => a.rank - b.rank).map(label), content);
  }

  // Opens a passage beside its source. Back returns to this place in the document.
  open(passage, offset = passage.ranges[0][0]) {
    const at = placeKey([0, offset]);
    go({ ...documentKeys(this.finding.document), at }, { replace: true });
    go({ ...pairKeys(passage.pair), passage: passage.key, at }, { reveal: true });
  }

  // Goes to the start of the next passage, or with a `direction` of -1 of the previous one.
  step(direction) {
    const starts = this.passages.map(({ ranges }) => ranges[0][0]).sort((a, b) => direction * (a - b));
    const start = starts.find((own) => direction * (own - (this.offset ?? -1)) > 0);
    if (start === undefined) return;
    go({ ...documentKeys(this.finding.document), at: placeKey([0, start]) }, { replace: true });
  }
}
