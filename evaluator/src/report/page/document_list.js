// The documents by the share of their text that is reused, each with its sources.

class DocumentList {
  constructor(data) {
    Object.assign(this, { data, changed: changeDetector() });
    for (const { name, sources } of data.systems.flatMap(({ findings }) => findings)) {
      for (const source of sources) source.pair = pairNamed(name, source.name);
    }
    this.pager = new Pager(byId("documents").querySelector(".pager"), "document-page", "document");
    byId("documents").hidden = false;
  }

  show(view, { system }) {
    if (!this.changed(system, view.document, view["document-page"])) return;
    const hasName = nameFilter(view.document);
    const { findings: found, complete } = this.data.systems[system];
    const named = found.filter(({ sources }) => sources.some(({ pair }) => hasName([...pair.names, pair.file])));
    this.onPage = this.pager.show(view, named);
    if (found.length === 0)
      this.pager.label.textContent = complete ? "no reused text was found" : "nothing found so far";
    const columns = [leftColumn("document"), leftColumn("reused"), rightColumn("characters"), leftColumn("sources")];
    fillTable(
      byId("document-table"),
      columns,
      this.onPage.map((finding) => this.cells(finding)),
    );
  }

  cells({ name, chars, share, percent, sources }) {
    const open = (source) => () => go(pairKeys(source.pair), { reveal: true });
    const source = (own) => {
      const details = html("span", { class: "quiet" }, ` ${own.percent}, ${counted(own.passages, "passage")}`);
      return html("li", {}, html("button", { click: open(own) }, isolated(own.name)), details);
    };
    const bar = html("span", { class: "share", style: `--share: ${100 * share}%` });
    return [
      html("button", { click: open(sources[0]) }, isolated(name)),
      [bar, percent],
      number(chars),
      html("ul", {}, sources.map(source)),
    ];
  }

  firstPair() {
    return this.onPage[0]?.sources[0].pair;
  }

  markOpen(pair) {
    const sources = this.onPage.flatMap((finding) => finding.sources);
    byId("document-table")
      .querySelectorAll("li")
      .forEach((item, at) => (item.ariaCurrent = sources[at].pair === pair));
  }
}
