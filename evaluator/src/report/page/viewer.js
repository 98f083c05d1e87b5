// The side-by-side view: both texts of a pair, marked for one system at a time.

const STATUSES = {
  failed: "failed on this pair",
  pending: "was stopped before it came to this pair",
  "not retrieved": "did not retrieve the source of this pair",
};

// The content of a stretch of `text`, in which the `differing` ranges are set apart.
function withDiffering(text, { start, end }, differing) {
  const piece = (from, to) => withLineBreaks(text.slice(from, to).join(""), text[to]);
  const content = [];
  let reached = start;
  for (let at = firstPassing(differing, (range) => range[1] > start); differing[at]?.[0] < end; at++) {
    const [from, to] = differing[at].map((offset) => clamp(offset, start, end));
    content.push(piece(reached, from), html("span", { class: "differs" }, piece(from, to)));
    reached = to;
  }
  return [content, piece(reached, end)];
}

class Viewer {
  constructor(data) {
    Object.assign(this, { data, placeChanged: changeDetector(), verdictsChanged: changeDetector() });
    this.panes = [...byId("panes").querySelectorAll(".text")].map(
      (node, side) => new TextPane(node, (offset) => this.clicked(side, offset)),
    );
    this.stepper = new Stepper(data, (passage, isAnError) => {
      this.move({ passage: passage.key, at: isAnError && placeKey(largestErrorIn(passage, this.texts).place) });
    });
    this.verdictButtons = byId("verdict").querySelectorAll("[value]");
    for (const button of this.verdictButtons) button.addEventListener("click", () => this.judge(button.value));
    byId("save-verdicts").addEventListener("click", () => savePassages(this.system));
    byId("to-whole").addEventListener("click", () => {
      const at = this.passage && placeKey([0, this.passage.ranges[0][0]]);
      go({ ...documentKeys(this.pair.documents[0]), at }, { reveal: true });
    });
  }

  // Moving within a pair leaves no entry in the history, so Back returns to the last pair.
  move(keys, scrolls = [0, 1]) {
    const open = this.pair.isOfCluster ? {} : pairKeys(this.pair);
    go({ ...open, ...cleared(PLACE_KEYS), marks: readAddress().marks, ...keys }, { replace: true, scrolls });
  }

  // `system` is the one whose marks are shown, and `chosen` has the two systems of the list.
  async show(view, pair, system, chosen, how) {
    const isNewPair = pair !== this.pair;
    if (isNewPair) this.texts = await Promise.all(pair.documents.map(codePointsOf));
    Object.assign(this, { pair, hasTruth: this.data.comparison !== null && !pair.isOfCluster });

    byId("viewer").hidden = false;
    const isNew = this.verdictsChanged(verdicts.revision) || isNewPair;
    if (isNew) this.drawMaps();
    if (isNew || system !== this.system) this.drawTexts(system);
    if (isNewPair) this.panes.forEach((pane) => pane.node.scrollTo(0, 0));
    const [passage, place] = this.targetOf(view, chosen);
    this.stepper.show(view, this.passages, passage, place?.[0] === 0 ? place[1] : 0);
    this.maps.forEach((map, at) => map.select(at === system ? passage : undefined));
    this.panes.forEach((pane, side) => pane.select(passage, side));
    if (this.placeChanged(pair.names, system, passage?.key, place) || isNewPair || how.reveal || how.scrolls) {
      this.scrollTo(passage, place, how.scrolls ?? [0, 1]);
    }
    Object.assign(this, { passage, place });
    for (const button of this.verdictButtons) {
      button.ariaPressed = button.value === passage?.verdict;
      enable(button, passage?.verdictKey !== undefined);
    }

    if (how.fromHistory && isNewPair) byId("viewer-heading").focus({ preventScroll: true });
    Object.assign(byId("viewer").dataset, { pair: pair.file ?? "", system: this.data.systems[system].name });
  }

  hide() {
    this.pair = undefined;
    byId("viewer").hidden = true;
  }

  // A second click on a verdict takes it back.
  judge(verdict) {
    const key = this.passage?.verdictKey;
    if (key) verdicts.set(key, verdict === this.passage.verdict ? undefined : verdict);
  }

  // The passage to select and the place to show. If the address names neither, they are what the list is about.
  targetOf(view, chosen) {
    const withKey = (wanted) => this.passages.find(({ key }) => key === wanted);
    const around = (place) => this.passages.find((passage) => holds(passage, ...place));
    const [named, place] = [withKey(view.passage), readPlace(view.at)];
    if (place) return [named ?? around(place), place];
    if (named) return [named, [0, named.ranges[0][0]]];
    if (!this.hasTruth) return [this.passages[0], this.passages[0] && [0, this.passages[0].ranges[0][0]]];

    const lost = this.lostPassage(chosenFilter(view).loser, chosen);
    if (lost) {
      const { place } = largestErrorIn(lost, this.texts);
      return [withKey(lost.key) ?? around(place), place];
    }
    const wanted = this.passages.filter(errorFilter(view, this.data.attributes));
    const isVisible = (passage) => isSplit(passage) || largestErrorIn(passage, this.texts).size > 0;
    const first = wanted.find(isVisible) ?? wanted[0] ?? this.passages.find(isError) ?? this.passages[0];
    return [first, first && largestErrorIn(first, this.texts).place];
  }

  // Where the list compares two systems and the marks are those of one of them, the passage that costs the loser most.
  lostPassage(loser, chosen) {
    if (!loser || !Object.values(chosen).includes(this.system)) return undefined;
    const winner = loser === "system" ? "against" : "system";
    return costliest(this.maps[chosen[loser]].passages, this.maps[chosen[winner]].passages);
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

  drawMaps() {
    const chars = this.texts.map(({ length }) => length);
    this.maps = this.data.systems.map(({ name: marks }, system) => {
      const clicked = (side, offset, passage) =>
        this.move({ marks, passage: passage?.key, at: placeKey([side, offset]) });
      return new PairMap(chars, passagesOf(this.pair, system, this.hasTruth), clicked);
    });
    fill(
      byId("maps"),
      this.maps.map((map, system) => html("div", { class: "card" }, this.mapCaption(system), map.node)),
    );
    byId("maps").hidden = this.pair.isOfCluster;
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
    const [{ status }, { name }] = [this.pair.results[system], this.data.systems[system]];
    Object.assign(this, { system, passages: this.maps[system].passages });
    byId("maps")
      .querySelectorAll(".system")
      .forEach((button, at) => (button.ariaPressed = at === system));

    const scored = this.hasTruth ? ", which is scored as having no detections" : "";
    fill(byId("status"), status ? [html("li", {}, isolated(name), ` ${STATUSES[status]}${scored}.`)] : []);
    const given = ["right", "false"].filter((verdict) => this.passages.some((own) => own.verdict === verdict));
    const kinds = !this.hasTruth ? ["found", ...given] : isUnfinished({ status }) ? ["case"] : ["hit", "miss", "alarm"];
    const explained = (kind) =>
      html("span", {}, html("mark", { class: kind }, KINDS[kind].name), ` ${KINDS[kind].meaning}`);
    const pale = html("mark", { class: kinds[0] }, html("span", { class: "differs" }, "pale"));
    fill(byId("legend"), [kinds.map(explained), html("span", {}, pale, " words differ")]);
    byId("verdict").hidden = this.data.comparison !== null;

    const finding = this.pair.isOfCluster ? undefined : findingNamed(system, this.pair.names[0]);
    byId("to-whole").hidden = !finding;
    differingRanges(this.passages, this.texts).forEach((differing, side) => {
      const text = this.texts[side];
      const element = (stretch) => {
        const { kinds, starting } = stretch;
        if (kinds.length === 0) return html("span", {}, withDiffering(text, stretch, []));
        const title = kinds.map((kind) => KINDS[kind].name).join(" and ");
        // On paper, where nothing can be clicked, these names tie a passage to its counterpart.
        const names = starting.map((passage) => passage.name).join(", ") || undefined;
        const content = withDiffering(text, stretch, differing);
        return html("mark", { class: kinds.join(" "), title, "data-names": names }, content);
      };
      const stretches = stretchesOf(this.passages, side, text.length).map((own) => ({ ...own, node: element(own) }));
      this.panes[side].draw(text, stretches);
      fill(byId("panes").querySelectorAll("h3")[side], this.heading(side, finding));
    });
  }

  // In a search, a document may have more sources than this one, so its `finding` gives the whole share.
  heading(side, finding) {
    const [{ length }, share] = [this.texts[side], this.pair.results[this.system].shares?.[side]];
    const facts = [length === 0 ? "empty" : counted(length, "character")];
    if (finding && side === 0) facts.push(`${finding.percent} reused`);
    const meaning = finding ? ["from this source", "shared with this document"][side] : "reused";
    if (share && length > 0) facts.push(`${share} ${meaning}`);
    return [
      this.pair.isOfCluster ? [] : ["Suspicious ", "Source "][side],
      html("bdi", { class: "name" }, this.pair.names[side]),
      " ",
      html("span", { class: "length quiet" }, facts.join(" · ")),
      html("span", { class: "detail" }, metadataLine(this.pair.documents[side])),
    ];
  }
}
