// The clusters of a search: the passages that stand in the most documents come first.

// A table shows so many characters of a passage.
const OPENING_CHARS = 160;

// The address names an occurrence by its place, and a cluster by its first occurrence, since numbers may change.
const occurrenceKey = ({ document, is_source, range }) => [SIDES[+is_source], ...range, nameOf(document)].join("-");
const clusterKeys = ({ occurrences }) => ({ ...cleared(OPEN_KEYS), cluster: occurrenceKey(occurrences[0]) });

const dateOf = ({ document }) => (DATE_KEY ? metadataOf(document, DATE_KEY.key).trim() : "");

for (const { findings } of data.systems) {
  findings?.clusters.forEach((cluster, at) => {
    cluster.number = at + 1;
    // With `--order-by`, the search has sorted them. Otherwise those without a date come last.
    const order = (a, b) => (a === "") - (b === "") || (a > b) - (a < b);
    if (DATE_KEY && data.order_by === null) cluster.occurrences.sort((a, b) => order(dateOf(a), dateOf(b)));
  });
}

// The first words of each occurrence, on one line.
async function openingsOf(occurrences) {
  const isLong = ({ range: [start, end] }) => end - start > OPENING_CHARS;
  const cut = (own) => (isLong(own) ? { ...own, range: [own.range[0], own.range[0] + OPENING_CHARS] } : own);
  const excerpts = await excerptsOf(occurrences.map(cut));
  return excerpts.map((text, at) => oneLine(text) + (isLong(occurrences[at]) ? "…" : ""));
}

class ClusterList {
  constructor(filters) {
    Object.assign(this, { filters, filtersChanged: changeDetector(), pageChanged: changeDetector() });
    this.pager = new Pager(byId("clusters").querySelector(".pager"), "cluster-page", "cluster");
    const dates = DATE_KEY ? ["first", "last"].map((end) => leftColumn(`${end} ${DATE_KEY.name}`)) : [];
    this.columns = [leftColumn("cluster"), rightColumn("documents"), ...dates, leftColumn("passage")];
    offerExport(byId("cluster-table"), "clusters", async () => [
      this.columns.map(({ name }) => name),
      ...(await this.records(this.shown)),
    ]);
  }

  // The occurrences whose documents pass the filters.
  keptIn({ occurrences }) {
    const { hasName, hasMetadata } = this.filters;
    return occurrences.filter(({ document }) => hasMetadata(document) && hasName([nameOf(document)]));
  }

  async show(view, system) {
    const { state } = this.filters;
    if (this.filtersChanged(system, state)) {
      const kept = data.systems[system].findings.clusters.filter((cluster) => this.keptIn(cluster).length > 0);
      this.shown = await this.filters.withPhrase(kept, ({ occurrences }) => occurrences);
    }
    if (!this.pageChanged(system, state, view["cluster-page"])) return;
    this.onPage = this.pager.show(view, this.shown);
    const cells = ([name, size, ...rest], at) => {
      const click = () => go(clusterKeys(this.onPage[at]), { reveal: true });
      const passage = html("button", { click, class: "opening", dir: "auto" }, rest.pop());
      return [html("button", { click }, String(name)), number(size), ...rest, passage];
    };
    fillTable(byId("cluster-table"), this.columns, (await this.records(this.onPage)).map(cells));
  }

  async records(clusters) {
    const openings = await openingsOf(clusters.map(({ occurrences }) => occurrences[0]));
    return clusters.map(({ number, size, occurrences }, at) => {
      const dates = occurrences.map(dateOf).filter(Boolean);
      return [number, size, ...(DATE_KEY ? [dates[0] ?? "", dates.at(-1) ?? ""] : []), openings[at]];
    });
  }

  keysOfFirst() {
    return this.onPage[0] && clusterKeys(this.onPage[0]);
  }

  markOpen({ cluster }) {
    const isNamed = (occurrence) => occurrenceKey(occurrence) === cluster;
    markCurrentRow(byId("cluster-table"), (at) => this.onPage[at].occurrences.some(isNamed));
  }
}
