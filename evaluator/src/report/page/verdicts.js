// The reader's verdicts on passages, which are "right" or "false". The browser stores them, and they are saved as CSV.

const verdicts = {
  // Counts the changes, so that a view can tell when to draw itself again.
  revision: 0,
  // Holds the verdicts that the browser refused to store, until the page is closed.
  unstored: new Map(),

  // A passage of one collection is listed under both of its documents, and has the same key under each.
  key(documents, ranges) {
    const side = (document, at) => [data.documents[document].checksum, ...ranges[at]].join("-");
    return `plagbench verdict ${documents.map(side).sort().join(" ")}`;
  },

  get(key) {
    if (this.unstored.has(key)) return this.unstored.get(key);
    try {
      return ["right", "false"].find((verdict) => verdict === localStorage.getItem(key));
    } catch {
      return undefined;
    }
  },

  set(key, verdict) {
    try {
      if (verdict) localStorage.setItem(key, verdict);
      else localStorage.removeItem(key);
      this.unstored.delete(key);
    } catch {
      this.unstored.set(key, verdict);
    }
    byId("unstored").hidden = this.unstored.size === 0;
    this.changed();
  },

  changed() {
    this.revision += 1;
    go({}, { replace: true });
  },
};

// Another tab has changed a verdict.
addEventListener("storage", () => verdicts.changed());

// A row for each passage of a system, with the columns of `plagbench search --rows passages` and the verdict.
async function passageRecords(system) {
  const passages = data.pairs.flatMap((pair) => pair.results[system].detections.map((own) => ({ ...own, pair })));
  const sides = ({ pair, ranges }) => ranges.map((range, side) => ({ document: pair.documents[side], range }));
  const texts = await excerptsOf(passages.flatMap(sides));
  const own = "document source this_offset this_length source_offset source_length confidence cluster";
  const headings = [...own.split(" "), "this_text", "source_text"];
  for (let name of data.metadata_keys.flatMap((key) => [`document_${key}`, `source_${key}`])) {
    while (headings.includes(name)) name = `metadata_${name}`;
    headings.push(name);
  }
  const record = ({ pair, ranges, confidence, cluster }, at) => [
    verdicts.get(verdicts.key(pair.documents, ranges)),
    ...pair.names,
    ...ranges.flatMap(([start, end]) => [start, end - start]),
    confidence,
    cluster,
    ...texts.slice(2 * at, 2 * at + 2),
    ...data.metadata_keys.flatMap((_, key) => pair.documents.map((document) => metadataOf(document, key))),
  ];
  return [["verdict", ...headings], ...passages.map(record)];
}

const savePassages = async (system) => saveCsv("passages", await passageRecords(system));
