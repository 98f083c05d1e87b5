// Puts the page together, and draws its parts from the view that the address holds.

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

// The indices of the system that the lists are about, and of another to set it against.
function chosenSystems(view) {
  const [system, asked] = [systemNamed(view.system), systemNamed(view.against)];
  const against = asked === system ? Number(system === 0) : asked;
  document.querySelector("[name=against]").selectedIndex = against;
  return { system, against };
}

function systemKeys({ system, against }) {
  if (data.systems.length === 1) return {};
  return { system: data.systems[system].name, against: data.comparison ? data.systems[against].name : "" };
}

// The keys of what opens where the address names nothing, or names a pair that another system has taken off the list.
function keysToOpen(view, { control }) {
  const isNamed = [view.susp, view.whole, view.cluster].some((name) => name !== undefined);
  if (isNamed && !["system", "against"].includes(control?.name)) return {};
  const listed = isNamed && pairList?.keysOfNeighbour(pairNamed(view.susp, view.src), 0, view.marks);
  const list = control?.closest("#findings") ? findings : (pairList ?? findings);
  return listed || ((list ? list.keysOfFirst() : data.pairs[0] && pairKeys(data.pairs[0])) ?? cleared(OPEN_KEYS));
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

// Shows the document, the cluster or the pair that the view names, and gives the first of its sections.
async function showOpen(view, chosen, how) {
  const marks = systemNamed(view.marks);
  if (view.marks !== undefined && marks < 0) sayUnknown(`system “${view.marks}”`);
  let [whole, pair] = [];
  if (view.susp !== undefined) pair = pairNamed(view.susp, view.src) ?? sayUnknown(`pair “${view.susp} ${view.src}”`);
  else if (!findings && (view.whole ?? view.cluster)) sayUnknown("findings of a search");
  else if (view.whole !== undefined) whole = await documentView.show(view, chosen.system);
  else if (view.cluster !== undefined) pair = await clusterView.show(view, chosen.system);

  byId("whole").hidden = !whole;
  byId("cluster").hidden = !pair?.isOfCluster;
  byId("pair-steps").hidden = !pairList || pair?.isOfCluster;
  pairList?.markOpen(pair);
  findings?.markOpen(view);
  if (pair) await viewer.show(view, pair, marks < 0 ? chosen.system : marks, chosen, how);
  else viewer.hide();
  if (pair && pairList) offerNeighbours(view, pair);
  return whole ?? (pair && byId(pair.isOfCluster ? "cluster" : "viewer"));
}

async function draw(asked, how) {
  const chosen = chosenSystems(asked);
  scores?.show(asked);
  pairList?.show(asked, chosen);
  await findings?.show(asked, chosen.system);
  byId("save-findings").onclick = () => savePassages(chosen.system);

  const keys = keysToOpen(asked, how);
  const view = { ...asked };
  for (const [key, value] of Object.entries(keys)) view[key] = value || undefined;
  if (keys.page) pairList.show(view, chosen);
  const section = await showOpen(view, chosen, how);
  if (how.reveal && section) reveal(section);
  else if (how.reveal) byId("pairs").scrollIntoView({ block: "nearest" });
  return { ...keys, ...systemKeys(chosen) };
}

// N and P step through the passages from anywhere but a field for text. Under another alphabet their places count.
function stepByKey(event) {
  const { key = "", code = "", target, ctrlKey, metaKey, altKey } = event;
  const letter = /^\P{ASCII}$/u.test(key) ? code.replace("Key", "") : key.toUpperCase();
  const direction = { N: 1, P: -1 }[letter];
  const section = ["whole", "viewer"].map(byId).find(({ hidden }) => !hidden);
  if (!direction || !section || ctrlKey || metaKey || altKey || target.matches("[type=search], textarea")) return;
  // A menu that has the focus would otherwise choose an option by this letter.
  event.preventDefault();
  const { top, bottom } = section.querySelector(".text").getBoundingClientRect();
  if (top > innerHeight * 0.75 || bottom < innerHeight * 0.25) reveal(section);
  (section.id === "whole" ? documentView : viewer.stepper).step(direction);
}

showHeader();
offer(
  "system",
  data.systems.map(({ name }) => [name]),
);
const scores = data.comparison && new Scores(data);
if (scores) showBreakdowns(data);
if (scores) showCurves(data);
const findings = data.systems[0].findings && new FindingLists();
const documentView = findings && new DocumentView();
const clusterView = findings && new ClusterView(findings.lists.clusters);
const pairList = data.lists_pairs ? new PairList(data) : undefined;
const viewer = new Viewer(data);
byId("save-findings").hidden = data.comparison !== null;
document.addEventListener("keydown", stepByKey);
followAddress(draw);
