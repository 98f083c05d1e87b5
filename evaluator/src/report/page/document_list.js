// The documents by the share of their text that is reused, each with its sources.

// A row names so many sources. The view of the whole document has them all.
const LISTED_SOURCES = 5;

const pairOf = (finding, source) => pairNamed(nameOf(finding.document), nameOf(source.document));

const findingNamed = (system, name) =>
  data.systems[system].findings?.documents.find(({ document }) => nameOf(document) === name);

class DocumentList {
  constructor(filters) {
    Object.assign(this, { filters, filtersChanged: changeDetector(), pageChanged: changeDetector() });
    this.pager = new Pager(byId("documents").querySelector(".pager"), "document-page", "document");
    offerExport(byId("document-table"), "documents", () => this.records());
  }

  async show(view, system) {
    const { findings, complete } = data.systems[system];
    const { state, hasName, hasMetadata } = this.filters;
    if (this.filtersChanged(system, state)) {
      const pairs = (finding) => finding.sources.map((source) => pairOf(finding, source));
      const isKept = (finding) =>
        hasMetadata(finding.document) && pairs(finding).some(({ names, file }) => hasName([...names, file]));
      const reused = (finding) => {
        const ranges = pairs(finding).flatMap(({ results }) => results[system].detections.map((own) => own.ranges[0]));
        return mergedRanges(ranges).map((range) => ({ document: finding.document, range }));
      };
      this.shown = await this.filters.withPhrase(findings.documents.filter(isKept), reused);
    }
    if (!this.pageChanged(system, state, view["document-page"])) return;
    this.onPage = this.pager.show(view, this.shown);
    if (findings.documents.length === 0)
      this.pager.label.textContent = complete ? "no reused text was found" : "nothing found so far";
    const columns = [leftColumn("document"), leftColumn("reused"), rightColumn("widely shared")];
    columns.push(rightColumn("characters"), leftColumn("sources"));
    const rows = this.onPage.map((finding) => this.cells(finding));
    fillTable(byId("document-table"), columns, rows);
  }

  cells(finding) {
    const { document, chars, share, percent, widely_shared_percent: widelyShared, sources } = finding;
    const opening = (keys, content) => html("button", { click: () => go(keys, { reveal: true }) }, content);
    const source = (own) => {
      const details = html("span", { class: "quiet" }, ` ${own.percent}, ${counted(own.passages, "passage")}`);
      return html("li", {}, opening(pairKeys(pairOf(finding, own)), isolated(nameOf(own.document))), details);
    };
    const unlisted = sources.length - LISTED_SOURCES;
    const more = unlisted > 0 ? html("li", {}, opening(documentKeys(document), `and ${number(unlisted)} more`)) : [];
    const metadata = html("span", { class: "detail", "data-part": "metadata" }, metadataLine(document));
    return [
      [opening(documentKeys(document), isolated(nameOf(document))), metadata],
      [html("span", { class: "share", style: `--share: ${100 * share}%` }), percent],
      widelyShared,
      number(chars),
      html("ul", {}, sources.slice(0, LISTED_SOURCES).map(source), more),
    ];
  }

  // A record for each document and source.
  records() {
    const headings = ["document", "reused", "widely shared", "characters", "source", "from this source", "passages"];
    const records = ({ document, percent, widely_shared_percent: widelyShared, chars, sources }) =>
      sources.map((source) => [
        ...[nameOf(document), percent, widelyShared, chars, nameOf(source.document), source.percent, source.passages],
        ...METADATA.map(({ key }) => metadataOf(document, key)),
      ]);
    return [[...headings, ...data.metadata_keys], ...this.shown.flatMap(records)];
  }

  keysOfFirst() {
    return this.onPage[0] && documentKeys(this.onPage[0].document);
  }

  markOpen({ whole, susp }) {
    markCurrentRow(byId("document-table"), (at) => nameOf(this.onPage[at].document) === (whole ?? susp));
  }
}
