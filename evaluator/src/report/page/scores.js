// The tables of scores and of tests.

const letter = (system) => String.fromCharCode(97 + (system % 26)).repeat(Math.floor(system / 26) + 1);
const brackets = ({ low, high }) => `[${low.toFixed(3)}, ${high.toFixed(3)}]`;

// Each category, then all pairs, with the comparison's figures and each system's other measures.
function groupsOf(comparison) {
  const evaluations = comparison.systems.map((system) => system.evaluation);
  const group = (name, pick) => ({ name, ...pick(comparison), measures: evaluations.map(pick) });
  const categories = Object.keys(comparison.categories).sort();
  return [...categories.map((name) => group(name, (of) => of.categories[name])), group("all", (of) => of.all)];
}

// The first `names` columns are set flush left.
function fillTable(id, names, headings, rows) {
  const cells = (tag, row) =>
    row.map((cell, column) =>
      cell instanceof HTMLTableCellElement ? cell : html(tag, { class: column < names ? "left" : undefined }, cell),
    );
  const body = rows.map((row) => html("tr", {}, cells("td", row)));
  return fill(byId(id), [html("thead", {}, html("tr", {}, cells("th", headings))), html("tbody", {}, body)]);
}

function showScoreTable({ systems, comparison }, groups, figure) {
  const place = (name) => systems.findIndex((system) => system.name === name);
  const cell = (score) => {
    const beaten = figure === "plagdet" ? score.beats.map(place) : [];
    const beatsAll = beaten.length > 0 && beaten.length === systems.length - 1;
    return html(
      "td",
      { class: `left group${beatsAll ? " best" : ""}` },
      score[figure].toFixed(4),
      html("span", { class: "interval" }, brackets(score.intervals[figure])),
      html("sup", {}, beaten.map(letter).join(" ")),
    );
  };
  const heading = ({ name, complete }, system) =>
    html("th", { class: "left group" }, `(${letter(system)}) `, isolated(name), complete ? "" : " INCOMPLETE");
  const row = ({ name, scores, measures: [counts] }) =>
    [isolated(name), number(counts.pairs), number(counts.cases)].concat(scores.map(cell));
  const table = fillTable("score-table", 1, ["category", "pairs", "cases", ...systems.map(heading)], groups.map(row));
  table.tBodies[0].lastChild.className = "total";

  const intervals = `${comparison.measure} ${figure} with 95% intervals from ${number(comparison.resamples)} resamples of the pairs.`;
  const wins = ` A raised letter marks a significant win over that system (paired permutation test, Holm’s correction, ${comparison.alpha}).`;
  byId("score-caption").textContent = `The ${intervals}${figure === "plagdet" && systems.length > 1 ? wins : ""}`;
}

function showTestTable(groups) {
  const row = (group, test) => [
    ...[group.name, test.ahead, test.behind].map(isolated),
    test.difference.toFixed(4),
    brackets(test.interval),
    test.p.toFixed(4),
    test.p_holm.toFixed(4),
    test.significant ? "yes" : "no",
  ];
  const rows = groups.flatMap((group) => group.tests.map((test) => row(group, test)));
  const headings = ["category", "ahead", "behind", "difference", "95% interval", "p", "p (Holm)", "significant"];
  fillTable("test-table", 3, headings, rows).closest("details").hidden = rows.length === 0;
}

function showMeasureTable({ systems }, groups) {
  const figures = [
    ["plagdet", (of) => of.macro.plagdet],
    ["precision", (of) => of.macro.precision],
    ["recall", (of) => of.macro.recall],
    ["granularity", (of) => of.macro.granularity],
    ["micro", (of) => of.micro.plagdet],
    ["normalized", (of) => of.normalized.plagdet],
    ["case F1", (of) => of.case.f1],
    ["document F1", (of) => of.document.f1],
  ];
  const row = (group, measures, system) => [
    ...[group.name, systems[system].name].map(isolated),
    ...figures.map(([, value]) => value(measures).toFixed(4)),
    measures.clean_pairs > 0 ? `${number(measures.false_alarms)} of ${number(measures.clean_pairs)}` : "",
  ];
  const rows = groups.flatMap((group) => group.measures.map((measures, system) => row(group, measures, system)));
  fillTable("measure-table", 2, ["category", "system", ...figures.map(([name]) => name), "false alarms"], rows);
}
