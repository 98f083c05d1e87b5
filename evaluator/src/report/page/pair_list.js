// The list of pairs, with each system's figures on each.

// Words stand in for a system's figures on a pair that has no result or no case.
function inWords({ status, detections }, pair, hasTruth) {
  if (status) return status;
  if (!hasTruth) return counted(detections.length, "detection");
  if (pair.cases.length > 0) return undefined;
  return detections.length > 0 ? counted(detections.length, "false alarm") : "no false alarm";
}

// Two decimals would round a small error away, and show a pair with an error as perfect.
const twoDecimals = (figure) => (figure < 1 ? Math.min(figure, 0.99) : figure).toFixed(2);

class PairList {
  constructor(data) {
    Object.assign(this, { data, hasTruth: data.comparison !== null, shown: [] });
    Object.assign(this, { orderChanged: changeDetector(), pageChanged: changeDetector() });
    this.pager = new Pager(byId("pairs").querySelector(".pager"), "page", "pair");
    this.defineColumns();
    offerPairFilters(data);
    offerExport(byId("pair-table"), "pairs", () => this.records());
    byId("pairs").hidden = false;
    if (!this.hasTruth) return;
    byId("pairs-heading").textContent = "Worst pairs";
    byId("pair-caption").textContent =
      `Each pair is scored alone: ${plagdetName(data)}, with its precision P, recall R and granularity G. ` +
      "A click on a score opens that system at its first error.";
  }

  // The `shared` columns come first, then each system's `own`. A column's `key` names it in the address.
  defineColumns() {
    const { systems, pairs } = this.data;
    const text = (name, value) => ({ key: name, name, value, show: isolated, class: `left ${name}` });
    this.shared = [text("suspicious", (pair) => pair.names[0]), text("source", (pair) => pair.names[1])];
    if (pairs.some((pair) => pair.categories.length > 0)) {
      this.shared.push(text("category", (pair) => pair.categories.join(", ")));
    }
    if (this.hasTruth)
      this.shared.push({ key: "cases", name: "cases", value: (pair) => pair.cases.length, show: number });
    if (this.hasTruth && systems.length > 1) {
      const mean = (pair) => sum(pair.results.map((result) => result.plagdet)) / systems.length;
      const signed = (value) => (value === 0 ? "0" : `${value > 0 ? "+" : "−"}${Math.abs(value).toFixed(3)}`);
      this.shared.push({ key: "mean", name: "mean", value: mean, show: twoDecimals });
      this.shared.push({
        key: "difference",
        name: "difference",
        value: (pair) => difference(pair, this.chosen),
        show: signed,
      });
    }
    this.own = systems.map(({ name: system }, at) => {
      const column = (figure, name, kind, value = (pair) => pair.results[at][figure]) => ({
        key: `${figure} of ${system}`,
        name,
        value,
        class: kind,
        system,
      });
      if (!this.hasTruth)
        return [column("detections", "detections", "group", (pair) => pair.results[at].detections.length)];
      const minor = ["precision", "recall", "granularity"].map((figure) =>
        column(figure, figure[0].toUpperCase(), "minor"),
      );
      return [column("plagdet", plagdetName(this.data), "group"), ...minor];
    });
  }

  // `chosen` has the indices of the `system` that the filters judge, and of the one that it is set `against`.
  show(view, chosen) {
    const order = [chosen, ...["search", "category", "cases", "show", "sort", "order"].map((key) => view[key])];
    this.chosen = chosen;
    this.chooseSorting(view);
    if (this.orderChanged(order)) {
      const keyed = this.data.pairs
        .filter(pairFilter(view, chosen, this.data.attributes))
        .map((pair) => ({ pair, value: this.sortedBy.value(pair) }));
      const direction = this.descending ? -1 : 1;
      keyed.sort(
        (a, b) => direction * ((a.value > b.value) - (a.value < b.value)) || b.pair.wrong_chars - a.pair.wrong_chars,
      );
      this.shown = keyed.map(({ pair }) => pair);
    }
    if (this.pageChanged(order, view.page)) {
      this.onPage = this.pager.show(view, this.shown);
      fill(byId("pair-table"), [
        this.head(),
        html(
          "tbody",
          {},
          this.onPage.map((pair) => this.row(pair)),
        ),
      ]);
    }
  }

  chooseSorting(view) {
    const named = (key) => [...this.shared, ...this.own.flat()].find((column) => column.key === key);
    const [filter, asked] = [chosenFilter(view), named(view.sort)];
    if (view.sort && !asked) sayUnknown(`column “${view.sort}”`);
    this.sortedBy = asked ?? named(filter.sort) ?? this.own[this.chosen.system][0];
    this.descending = asked ? view.order === "descending" : (filter.descending ?? !this.hasTruth);
  }

  // Every pair that the filters keep. Where the table has words in place of a system's figures, so have the records.
  records() {
    const value = (column, pair) => {
      const own = column.value(pair);
      return typeof own === "number" ? Number(own.toFixed(6)) : own;
    };
    const record = (pair) => [
      ...this.shared.map((column) => value(column, pair)),
      ...this.own.flatMap((columns, system) => {
        const result = pair.results[system];
        const words = this.hasTruth ? inWords(result, pair, true) : result.status;
        return columns.map((column, at) => (words ? [words][at] : value(column, pair)));
      }),
    ];
    const heading = ({ key }) => (this.hasTruth ? key.replace(/^plagdet/, plagdetName(this.data)) : key);
    return [[...this.shared, ...this.own.flat()].map(heading), ...this.shown.map(record)];
  }

  keysOfFirst() {
    return this.onPage[0] && pairKeys(this.onPage[0]);
  }

  markOpen(pair) {
    markCurrentRow(byId("pair-table"), (at) => this.onPage[at] === pair);
  }

  // The keys that open the pair `step` rows after `pair` and turn to its page, if the list has such a row.
  keysOfNeighbour(pair, step, marks) {
    const at = this.shown.indexOf(pair) + step;
    return this.shown[at] && { ...pairKeys(this.shown[at], marks), page: String(Math.floor(at / PAGE_ROWS) + 1) };
  }

  head() {
    const sortable = (column, rowspan) => {
      const isSorted = column === this.sortedBy;
      const click = () => {
        go({ sort: column.key, order: isSorted && !this.descending ? "descending" : "", page: "" });
        byId("pair-table").querySelector("th[aria-sort] button").focus();
      };
      const sort = isSorted ? (this.descending ? "descending" : "ascending") : undefined;
      const button = html("button", { click, "data-system": column.system }, column.name);
      return html("th", { class: column.class, rowspan, "aria-sort": sort }, button);
    };
    const system = ({ name }, at) =>
      html("th", { class: "group system", colspan: this.own[at].length }, isolated(name));
    return html(
      "thead",
      {},
      html(
        "tr",
        {},
        this.shared.map((column) => sortable(column, 2)),
        this.data.systems.map(system),
      ),
      html(
        "tr",
        {},
        this.own.flat().map((column) => sortable(column, 1)),
      ),
    );
  }

  // The buttons in a row let the keyboard reach it. Their clicks are handled by the row.
  row(pair) {
    const shared = this.shared.map((column, at) => {
      const content = column.show(column.value(pair));
      return html(
        "td",
        { class: column.class, "data-label": column.name },
        at === 0 ? html("button", {}, content) : content,
      );
    });
    const own = this.own.map(([first, ...rest], at) => {
      const [result, named] = [pair.results[at], { "data-system": first.system, "data-label": first.system }];
      const words = inWords(result, pair, this.hasTruth);
      const button = html(
        "button",
        { class: isUnfinished(result) ? "unfinished" : undefined },
        words ?? twoDecimals(result.plagdet),
      );
      if (words) return html("td", { ...named, class: "group words", colspan: rest.length + 1 }, button);
      const minor = rest.map((column) => html("td", { ...named, class: "minor" }, twoDecimals(column.value(pair))));
      return [html("td", { ...named, class: "group" }, button), minor];
    });
    const click = ({ target }) => go(pairKeys(pair, target.closest("td")?.dataset.system), { reveal: true });
    return html("tr", { click }, shared, own);
  }
}
