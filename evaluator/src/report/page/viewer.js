// The side-by-side view: both texts of a pair, marked for one system at a time.

// The address names a place in the texts as `susp-120` or `src-45`.
const SIDES = ["susp", "src"];
const placeKey = ([side, offset]) => `${SIDES[side]}-${offset}`;

function readPlace(key) {
  const [, side, offset] = /^(susp|src)-(\d+)$/.exec(key) ?? [];
  return side && [SIDES.indexOf(side), Number(offset)];
}

const STATUSES = {
  failed: "failed on this pair",
  pending: "was stopped before it came to this pair",
  "not retrieved": "did not retrieve the source of this pair",
};

class Viewer {
  constructor(data) {
    Object.assign(this, { data, hasTruth: data.comparison !== null, placeChanged: changeDetector() });
    this.panes = [...byId("panes").children].map(
      (card, side) => new TextPane(card, (offset) => this.clicked(side, offset)),
    );
    this.stepper = new Stepper(data, (passage, isAnError) => {
      this.move({ passage: passage.key, at: isAnError && placeKey(firstErrorIn(passage)) });
    });
  }

  // Moving within a pair leaves no entry in the history, so Back returns to the last pair.
  move(keys, scrolls = [0, 1]) {
    go({ ...pairKeys(this.pair, readAddress().marks), ...keys }, { replace: true, scrolls });
  }

  async show(view, pair, system, how) {
    const request = (this.latest = {});
    const isNewPair = pair !== this.pair;
    const texts = isNewPair
      ? await Promise.all(pair.documents.map((at) => codePointsOf(this.data.documents[at])))
      : this.texts;
    if (request !== this.latest) return;

    byId("viewer").hidden = false;
    if (isNewPair) this.drawMaps(pair, texts);
    if (isNewPair || system !== this.system) this.drawTexts(system);
    if (isNewPair) this.panes.forEach((pane) => pane.node.scrollTo(0, 0));
    const [passage, place] = this.targetOf(view);
    this.stepper.show(view, this.passages, passage, place?.[0] === 0 ? place[1] : 0);
    this.maps.forEach((map, at) => map.select(at === system ? passage : undefined));
    this.panes.forEach((pane) => pane.select(passage));
    if (this.placeChanged(pair.names, system, passage?.key, place) || how.reveal || how.scrolls) {
      this.scrollTo(passage, place, how.scrolls ?? [0, 1]);
    }
    Object.assign(this, { passage, place });

    if (how.reveal) byId("viewer").scrollIntoView();
    if (how.reveal || (how.fromHistory && isNewPair)) byId("viewer-heading").focus({ preventScroll: true });
    Object.assign(byId("viewer").dataset, { pair: pair.file, system: this.data.systems[system].name });
  }

  hide() {
    Object.assign(this, { latest: {}, pair: undefined, placeChanged: changeDetector() });
    byId("viewer").hidden = true;
  }

  // The passage to select and the place to show. If the address names neither, they are the first error.
  targetOf(view) {
    const [named, place] = [this.passages.find(({ key }) => key === view.passage), readPlace(view.at)];
    if (place) return [named ?? this.passages.find((passage) => holds(passage, ...place)), place];
    if (named) return [named, [0, named.ranges[0][0]]];
    const isWanted = errorFilter(view, this.data.attributes);
    const first = this.passages.find(isWanted) ?? this.passages.find(isError) ?? this.passages[0];
    return [first, first && firstErrorIn(first)];
  }

  // Both texts show the place at the same height.
  scrollTo(passage, [side, offset] = [0], scrolls) {
    const distance = this.panes[side].point(offset, scrolls.includes(side) ? MARGIN_ABOVE : undefined);
    const counterpart = passage && counterpartOf(passage, side, offset, this.texts);
    this.panes[1 - side].point(counterpart, scrolls.includes(1 - side) ? (distance ?? MARGIN_ABOVE) : undefined);
  }

  clicked(side, offset) {
    const here = this.passages.filter((passage) => holds(passage, side, offset));
    const at = placeKey([side, offset]);
    const passage = here[at === readAddress().at ? (here.indexOf(this.passage) + 1) % here.length : 0];
    this.move({ passage: passage.key, at }, [1 - side]);
  }

  drawMaps(pair, texts) {
    Object.assign(this, { pair, texts });
    this.maps = this.data.systems.map(({ name: marks }, system) => {
      const clicked = (side, offset, passage) =>
        this.move({ marks, passage: passage?.key, at: placeKey([side, offset]) });
      return new PairMap(pair, passagesOf(pair, system, this.hasTruth), clicked);
    });
    fill(
      byId("maps"),
      this.maps.map((map, system) => html("div", { class: "card" }, this.mapCaption(system), map.node)),
    );
  }

  mapCaption(system) {
    const [{ name: marks }, result] = [this.data.systems[system], this.pair.results[system]];
    const pieces = result.granularity > 1 ? `, granularity ${result.granularity.toFixed(2)}` : "";
    const score =
      inWords(result, this.pair, this.hasTruth) ?? `${plagdetName(this.data)} ${twoDecimals(result.plagdet)}${pieces}`;
    const keepPlace = () =>
      this.move({ marks, passage: this.passage?.key, at: this.place && placeKey(this.place) }, []);
    const toFirstError = { class: isUnfinished(result) ? "unfinished" : "quiet", click: () => this.move({ marks }) };
    return html(
      "p",
      {},
      html(
        "button",
        { class: "system", title: "Show its marks, and stay at this place", click: keepPlace },
        isolated(marks),
      ),
      html("button", { ...toFirstError, title: `Go to its first ${this.hasTruth ? "error" : "passage"}` }, score),
    );
  }

  drawTexts(system) {
    const [{ status, shares }, { name }] = [this.pair.results[system], this.data.systems[system]];
    Object.assign(this, { system, passages: this.maps[system].passages });
    byId("maps")
      .querySelectorAll(".system")
      .forEach((button, at) => (button.ariaPressed = at === system));

    const scored = this.hasTruth ? ", which is scored as having no detections" : "";
    fill(byId("status"), status ? [html("li", {}, isolated(name), ` ${STATUSES[status]}${scored}.`)] : []);
    const kinds = !this.hasTruth ? ["found"] : isUnfinished({ status }) ? ["case"] : ["hit", "miss", "alarm"];
    const explained = (kind) =>
      html("span", {}, html("mark", { class: kind }, KINDS[kind].name), ` ${KINDS[kind].meaning}`);
    fill(byId("legend"), kinds.map(explained));

    this.panes.forEach((pane, side) => {
      const text = this.texts[side];
      const length = text.length === 0 ? "empty" : counted(text.length, "character");
      const facts = shares && text.length > 0 ? [length, `${shares[side]} reused`] : [length];
      pane.draw(this.pair.names[side], facts, text, this.passages, side);
    });
  }
}
