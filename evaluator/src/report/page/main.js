// Puts the page together. The open pair and system are in the address, so a view can be linked to.

const data = JSON.parse(byId("data").textContent);

function showHeader() {
  const { title, systems, pairs, comparison } = data;
  document.title = `${title} · plagbench`;
  byId("title").textContent = title;
  const cases = comparison ? counted(comparison.systems[0].evaluation.all.cases, "case") : "no truth, so no scores";
  const summary = [counted(systems.length, "system"), counted(pairs.length, "pair"), cases].join(" · ");
  byId("summary").textContent = comparison || pairs.length > 1 ? summary : "";
  const noted = [{ name: "corpus", notes: data.notes }, ...systems];
  fill(byId("notes"), noted.map(({ name, notes }) => notes.map((note) => html("li", {}, isolated(name), `: ${note}`))));
  fill(byId("signatures"), systems.map(({ name, signature }) => [html("dt", {}, isolated(name)), html("dd", {}, signature)]));
}

function showScores() {
  const groups = groupsOf(data.comparison);
  const showFigure = () => {
    showScoreTable(data, groups, byId("figure").value);
    showPlots(data, groups, byId("figure").value);
  };
  byId("figure").addEventListener("input", showFigure);
  showFigure();
  showTestTable(groups);
  showMeasureTable(data, groups);
  byId("pairs-heading").textContent = "Worst pairs";
  byId("scores").hidden = false;
}

function showPairs() {
  const list = new PairList(data, (pair) => go({ ...view, pair }).then(reveal));
  const viewer = new Viewer(data, (system) => go({ ...view, system }));
  const reveal = () => byId("viewer").scrollIntoView({ block: "nearest" });
  let view = { pair: list.shown[0].place, system: 0 };

  function go(next) {
    history.replaceState(null, "", `#${new URLSearchParams(next)}`);
    return show(next);
  }

  function show(next) {
    view = next;
    list.markOpen(view.pair);
    return viewer.show(view.pair, view.system);
  }

  function followAddress() {
    const asked = new URLSearchParams(location.hash.slice(1));
    const place = (key, among) => {
      const at = Number.parseInt(asked.get(key), 10);
      return at in among ? at : view[key];
    };
    const shown = show({ pair: place("pair", data.pairs), system: place("system", data.systems) });
    if (asked.has("pair")) shown.then(reveal);
  }

  byId("pairs").hidden = data.pairs.length === 1;
  addEventListener("hashchange", followAddress);
  followAddress();
}

showHeader();
if (data.comparison) showScores();
showPairs();
