// The report's data, and its pairs and systems by name.

const data = JSON.parse(byId("data").textContent);
const nameOf = (document) => data.documents[document].name;
for (const pair of data.pairs) pair.names = pair.documents.map(nameOf);

let pairsByNames;
function pairNamed(...names) {
  pairsByNames ??= new Map(data.pairs.map((pair) => [JSON.stringify(pair.names), pair]));
  return pairsByNames.get(JSON.stringify(names));
}

const systemNamed = (name) => data.systems.findIndex((system) => system.name === name);

// The address names the two sides so.
const SIDES = ["susp", "src"];

// A document's value for the key with this index. It is empty where the document has none.
const metadataOf = (document, key) => data.documents[document].metadata?.[key] ?? "";

// Such as "series: Gazette · date: 1840-01-07".
function metadataLine(document) {
  const entries = data.metadata_keys.map((name, key) => [name, metadataOf(document, key)]);
  return joined(
    entries.filter(([, value]) => value).map(([name, value]) => [isolated(name), ": ", isolated(value)]),
    " · ",
  );
}
