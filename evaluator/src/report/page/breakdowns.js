// Recall and granularity by an attribute of the cases, and the precision-recall curve.

function showBreakdowns(data) {
  fill(
    byId("breakdowns"),
    data.attributes.map((attribute) => breakdown(data, attribute)),
  );
}

function breakdown(data, { name: attribute, values, notes }) {
  const groups = values.map((name) => ({ name, tested: "recall", ...data.comparison.by[attribute][name] }));
  const row = (group) => {
    const { name, units, cases, scores } = group;
    const detail = (score, figure) =>
      scoreDetail(
        figure === "plagdet" ? plagdetName(data) : figure,
        `${score[figure].toFixed(3)} ${intervalOf(group, score, figure)}`,
      );
    const cell = (score) => {
      const details = ["granularity", "precision", "plagdet"]
        .filter((figure) => figure in score)
        .map((figure) => detail(score, figure));
      return scoreCell(group, score, "recall", { cases: caseKind(attribute, name), show: "misses" }, details);
    };
    return [isolated(name), number(units), number(cases), ...scores.map(cell)];
  };
  const [scoreTable, testTable] = [0, 1].map(() => html("table", { class: "stacks" }));
  const framed = (table) => html("div", { class: "card scrolls" }, table);
  const section = html(
    "section",
    {},
    html("div", { class: "bar" }, html("h2", {}, "Recall by ", isolated(attribute))),
    framed(scoreTable),
    html("p", { class: "caption" }, notes.join(" "), winsCaption(data)),
    html("div", { class: "plots" }, data.plots.filter((plot) => plot.attribute === attribute).map(plotFigure)),
    html(
      "details",
      { "data-key": `tests by ${attribute}` },
      html("summary", {}, "Paired tests of recall"),
      framed(testTable),
    ),
  );
  fillTable(
    scoreTable,
    [leftColumn(attribute), ...[data.comparison.unit, "cases"].map(rightColumn), ...systemColumns(data)],
    groups.map(row),
  );
  offerExport(scoreTable, `recall by ${attribute}`);
  fillTestTable(testTable, attribute, groups);
  return section;
}

function showCurves(data) {
  const plot = data.plots.find(({ topic }) => topic === "curve");
  if (!plot) return;
  const figures = ["plagdet", "precision", "recall"];
  const row = ({ name, best_threshold: best }) => [
    isolated(name),
    String(best.threshold),
    ...figures.map((figure) => best[figure].toFixed(4)),
  ];
  const columns = [
    leftColumn("system"),
    ...["best threshold", ...figures.map((name) => figureName(data, name))].map(rightColumn),
  ];
  fillTable(byId("threshold-table"), columns, data.systems.filter((system) => system.best_threshold).map(row));
  offerExport(byId("threshold-table"), "thresholds");
  fill(byId("curve-plot"), [plotFigure(plot)]);
  byId("curve").hidden = false;
}
