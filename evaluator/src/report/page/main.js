// Puts the page together, and draws its parts from the view that the address holds.

const data = JSON.parse(byId("data").textContent);
for (const pair of data.pairs) pair.names = pair.documents.map((at) => data.documents[at].name);

let pairsByNames;
function pairNamed(...names) {
  pairsByNames ??= new Map(data.pairs.map((pair) => [JSON.stringify(pair.names), pair]));
  return pairsByNames.get(JSON.stringify(names));
}

function showHeader() {
  const { title, summary, systems } = data;
  document.title = `${title} · plagbench`;
  byId("title").textContent = title;
  byId("summary").textContent = summary;
  const note = (name) => (text) => html("li", {}, name === undefined ? [] : [isolated(name), ": "], text);
  fill(byId("notes"), [data.notes.map(note()), systems.map(({ name, notes }) => notes.map(note(name)))]);
  fill(
    byId("signatures"),
    systems.map(({ name, signature }) => [html("dt", {}, isolated(name)), html("dd", {}, signature)]),
  );
}

const systemNamed = (name) => data.systems.findIndex((system) => system.name === name);

// The indices of the system that the lists are about, and of another to set it against.
function chosenSystems(view) {
  const [system, asked] = [systemNamed(view.system), systemNamed(view.against)];
  const against = asked === system ? Number(system === 0) : asked;
  document.querySelector("[name=against]").selectedIndex = against;
  return { system, against };
}

// If the address names no pair, the viewer shows the first one that is listed.
function openPair({ susp, src }) {
  if (susp === undefined)
    return pairList ? pairList.onPage[0] : documentList ? documentList.firstPair() : data.pairs[0];
  const pair = pairNamed(susp, src);
  if (!pair) sayUnknown(`pair “${susp} ${src}”`);
  return pair;
}

// The first system and the first pair may be others in a later report, so a bookmark has to name them.
function nameDefaults({ system, against }, pair) {
  const names = pair ? { susp: pair.names[0], src: pair.names[1] } : {};
  if (data.systems.length > 1) names.system = data.systems[system].name;
  if (data.systems.length > 1 && data.comparison) names.against = data.systems[against].name;
  writeAddress(names, true);
}

function offerNeighbours(view, pair) {
  for (const [id, step] of [
    ["previous-pair", -1],
    ["next-pair", 1],
  ]) {
    const keys = pairList.keysOfNeighbour(pair, step, view.marks);
    enable(byId(id), keys !== undefined);
    byId(id).onclick = () => keys && go(keys);
  }
}

function draw(view, how) {
  const chosen = chosenSystems(view);
  const lists = [pairList, documentList].filter(Boolean);
  scores?.show(view);
  lists.forEach((list) => list.show(view, chosen));
  const pair = openPair(view);
  lists.forEach((list) => list.markOpen(pair));
  if (pairList) offerNeighbours(view, pair);

  const marks = systemNamed(view.marks);
  if (view.marks !== undefined && marks < 0) sayUnknown(`system “${view.marks}”`);
  if (location.hash && !byId("unknown").hasChildNodes()) nameDefaults(chosen, pair);
  if (pair) return viewer.show(view, pair, marks < 0 ? chosen.system : marks, how);
  viewer.hide();
  if (how.reveal) byId("pairs").scrollIntoView({ block: "nearest" });
}

showHeader();
offer(
  "system",
  data.systems.map(({ name }) => [name]),
);
const scores = data.comparison && new Scores(data);
const documentList = data.systems[0].findings && new DocumentList(data);
const pairList = data.lists_pairs ? new PairList(data) : undefined;
const viewer = new Viewer(data);
byId("pair-steps").hidden = !pairList;
followAddress(draw);
