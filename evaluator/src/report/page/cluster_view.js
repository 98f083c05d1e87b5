// One cluster: its occurrences in order of date, of which any two are set side by side.

class ClusterView {
  constructor(list) {
    Object.assign(this, { list, node: byId("cluster"), pageChanged: changeDetector(), pairChanged: changeDetector() });
    this.pager = new Pager(this.node.querySelector(".pager"), "occurrence-page", "occurrence");
    offerExport(byId("occurrence-table"), "occurrences", () => this.records());
  }

  // Gives the two chosen occurrences as a pair for the viewer, unless the address names no cluster of this report.
  async show(view, system) {
    const named = (key, { occurrences }) => occurrences.find((occurrence) => occurrenceKey(occurrence) === key);
    const cluster = data.systems[system].findings.clusters.find((own) => named(view.cluster, own));
    if (!cluster) return sayUnknown(`cluster “${view.cluster}”`);
    Object.assign(this, { cluster, shown: this.list.keptIn(cluster) });

    const [askedLeft, askedRight] = [view.left, view.right].map((key) => named(key, cluster));
    if (view.left && !askedLeft) sayUnknown(`occurrence “${view.left}”`);
    if (view.right && !askedRight) sayUnknown(`occurrence “${view.right}”`);
    const choices = [...this.shown, ...cluster.occurrences];
    const left = askedLeft ?? choices.find((own) => own !== askedRight) ?? askedRight;
    const right = askedRight ?? choices.find((own) => own !== left) ?? left;
    this.keys = { cluster: view.cluster, left: occurrenceKey(left), right: occurrenceKey(right) };
    if (this.pairChanged(system, this.keys)) this.pair = this.pairOf([left, right], system);

    if (this.pageChanged(system, cluster.number, this.list.filters.state, view["occurrence-page"]))
      await this.draw(view);
    for (const radio of this.node.querySelectorAll("[type=radio]")) {
      radio.checked = radio.value === this.keys[radio.dataset.side];
    }
    this.node.hidden = false;
    return this.pair;
  }

  async draw(view) {
    const { cluster, shown } = this;
    const [count, all] = [shown.length, cluster.occurrences.length];
    this.node.querySelector("h2").textContent = `Cluster ${cluster.number}`;
    fill(byId("cluster-facts"), [
      `${count < all ? `${number(count)} of ` : ""}${counted(all, "occurrence")} in ${counted(cluster.size, "document")}`,
      DATE_KEY ? [", in order of ", isolated(DATE_KEY.name)] : [],
    ]);
    const onPage = this.pager.show(view, shown);
    const openings = await openingsOf(onPage);
    const row = (occurrence, at) => {
      const [value, name] = [occurrenceKey(occurrence), nameOf(occurrence.document)];
      const radio = (side) => {
        const click = () => go({ ...this.keys, ...cleared(PLACE_KEYS), [side]: value }, { replace: true });
        return html("input", {
          type: "radio",
          value,
          "data-side": side,
          "aria-label": `${name} on the ${side}`,
          click,
        });
      };
      return [
        ...["left", "right"].map(radio),
        isolated(name),
        ...METADATA.map(({ key }) => isolated(metadataOf(occurrence.document, key))),
        html("span", { class: "opening", dir: "auto" }, openings[at]),
      ];
    };
    const columns = ["left", "right", "document", ...data.metadata_keys, "passage"].map(leftColumn);
    fillTable(byId("occurrence-table"), columns, onPage.map(row));
  }

  // The search may never have aligned these two. If it did, a verdict on them is one on the passage that it found.
  pairOf(occurrences, system) {
    const [documents, ranges] = ["document", "range"].map((key) => occurrences.map((own) => own[key]));
    const foundIn = (sides) => {
      const pair = pairNamed(...sides.map((side) => nameOf(documents[side])));
      const overlaps = ([start, end], at) => start < ranges[sides[at]][1] && ranges[sides[at]][0] < end;
      const isThisPair = pair?.documents.every((document, at) => document === documents[sides[at]]);
      const found = isThisPair ? pair.results[system].detections : [];
      return found
        .filter((own) => own.cluster === this.cluster.number && own.ranges.every(overlaps))
        .map((own) => ({ ...own, ranges: sides.map((side) => own.ranges[side]) }));
    };
    const found = [foundIn([0, 1]), foundIn([1, 0])].find(({ length }) => length > 0);
    const detections = found?.map((own) => ({ ...own, cases: [] })) ?? [{ ranges, cases: [], isInferred: true }];
    return {
      documents,
      names: documents.map(nameOf),
      cases: [],
      results: data.systems.map(() => ({ detections })),
      isOfCluster: true,
    };
  }

  async records() {
    const texts = await excerptsOf(this.shown);
    const record = ({ document, range }, at) => [
      ...[nameOf(document), ...range, texts[at]],
      ...METADATA.map(({ key }) => metadataOf(document, key)),
    ];
    return [["id", "begin", "end", "text", ...data.metadata_keys], ...this.shown.map(record)];
  }
}
