// The list of pairs: filtered, sorted, and drawn a page at a time so that its length costs nothing.

const PAGE_ROWS = 10;

const sum = (values) => values.reduce((total, value) => total + value, 0);
const size = (ranges) => sum(ranges.map(([start, end]) => end - start));

// The characters that were missed or wrongly marked. Of pairs that score alike, the one with more is worse.
function wrongChars({ cases, results }) {
  const missed = (result) => sum(cases.map((ranges, at) => size(ranges) * (1 - result.case_covers[at])));
  const alarmed = (result) => sum(result.detections.map(({ ranges, cover }) => size(ranges) * (1 - cover)));
  return sum(results.map((result) => missed(result) + alarmed(result)));
}

class PairList {
  // `open` is called with the place of a pair that was clicked.
  constructor(data, open) {
    Object.assign(this, { data, open, page: 0, descending: false });
    this.rows = data.pairs.map((pair, place) => ({
      pair,
      place,
      names: pair.documents.map((at) => data.documents[at].name),
      wrong: wrongChars(pair),
    }));
    this.defineColumns();

    const categories = [...new Set(data.pairs.flatMap((pair) => pair.categories))].sort();
    for (const name of categories) byId("category").append(html("option", { value: name }, name));
    byId("category").hidden = categories.length < 2;
    byId("kind").hidden = !data.comparison;
    for (const id of ["search", "category", "kind"]) byId(id).addEventListener("input", () => this.arrange());
    byId("previous").addEventListener("click", () => this.turnTo(this.page - 1));
    byId("next").addEventListener("click", () => this.turnTo(this.page + 1));
    this.arrange();
  }

  // `shared` columns come first, then each system's `own`.
  defineColumns() {
    const { comparison, systems } = this.data;
    const text = (name, value) => ({ name, value, show: isolated, class: "left" });
    const count = (name, value) => ({ name, value, show: number });
    const score = (name, value) => ({ name, value, show: (figure) => figure.toFixed(2) });
    this.shared = [text("suspicious", (row) => row.names[0]), text("source", (row) => row.names[1])];
    if (this.rows.some((row) => row.pair.categories.length > 0)) {
      this.shared.push(text("category", (row) => row.pair.categories.join(", ")));
    }
    this.own = systems.map((_, system) => {
      const of = (figure) => (row) => row.pair.results[system][figure];
      const [first, ...rest] = comparison
        ? [score("plagdet", of("plagdet")), score("P", of("precision")), score("R", of("recall"))]
        : [count("detections", (row) => of("detections")(row).length)];
      return [{ ...first, class: "group" }, ...rest];
    });
    [this.sortedBy, this.descending] = [this.own[0][0], !comparison];
    if (comparison) this.shared.push(count("cases", (row) => row.pair.cases.length));
    if (comparison && systems.length > 1) {
      this.sortedBy = score("mean", (row) => sum(row.pair.results.map((result) => result.plagdet)) / systems.length);
      this.shared.push(this.sortedBy);
    }
  }

  sortBy(column) {
    this.descending = column === this.sortedBy && !this.descending;
    this.sortedBy = column;
    this.arrange();
    byId("pair-table").querySelector("th[aria-sort] button").focus();
  }

  arrange() {
    const words = byId("search").value.toLowerCase().split(/\s+/);
    const [category, kind] = [byId("category").value, byId("kind").value];
    const isShown = ({ pair, names }) =>
      words.every((word) => names.some((name) => name.toLowerCase().includes(word))) &&
      (category === "" || pair.categories.includes(category)) &&
      (kind === "" || (kind === "cases") === pair.cases.length > 0);
    const order = (a, b) => {
      const [first, second] = [this.sortedBy.value(a), this.sortedBy.value(b)];
      return (this.descending ? -1 : 1) * ((first > second) - (first < second)) || b.wrong - a.wrong;
    };
    this.shown = this.rows.filter(isShown).sort(order);
    this.turnTo(0);
  }

  turnTo(page) {
    this.page = page;
    const [first, total] = [page * PAGE_ROWS, this.shown.length];
    const last = Math.min(first + PAGE_ROWS, total);
    byId("page").textContent = total === 0 ? "no such pair" : `${number(first + 1)}–${number(last)} of ${number(total)}`;
    byId("previous").disabled = page === 0;
    byId("next").disabled = last === total;
    fill(byId("pair-table"), [this.head(), html("tbody", {}, this.shown.slice(first, last).map((row) => this.line(row)))]);
    this.markOpen(this.openPlace);
  }

  markOpen(place) {
    this.openPlace = place;
    for (const line of byId("pair-table").tBodies[0].rows) line.ariaCurrent = Number(line.dataset.place) === place;
  }

  head() {
    const sortable = (column, rowspan) => {
      const sort = column === this.sortedBy ? (this.descending ? "descending" : "ascending") : undefined;
      const button = html("button", { click: () => this.sortBy(column) }, column.name);
      return html("th", { class: column.class, rowspan, "aria-sort": sort }, button);
    };
    const system = ({ name }, at) => html("th", { class: "group", colspan: this.own[at].length }, isolated(name));
    return html(
      "thead",
      {},
      html("tr", {}, this.shared.map((column) => sortable(column, 2)), this.data.systems.map(system)),
      html("tr", {}, this.own.flat().map((column) => sortable(column, 1))),
    );
  }

  line(row) {
    const cell = (column, at) => {
      const content = column.show(column.value(row));
      // The button lets the keyboard reach the row.
      return html("td", { class: column.class }, at === 0 ? html("button", {}, content) : content);
    };
    const attributes = { "data-place": row.place, click: () => this.open(row.place) };
    return html("tr", attributes, [...this.shared, ...this.own.flat()].map(cell));
  }
}
