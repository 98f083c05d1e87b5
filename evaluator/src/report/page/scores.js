// The scores: their tables, and the plots that go with them.

const brackets = ({ low, high }) => `[${low.toFixed(3)}, ${high.toFixed(3)}]`;

// The plain name of a figure is PAN's official one. Any other variant is named wherever it appears.
const figureName = ({ comparison: { measure } }, figure) => (measure === "macro" ? figure : `${measure} ${figure}`);
const plagdetName = (data) => figureName(data, "plagdet");

const falseAlarms = ({ false_alarms, clean_pairs }) => `${number(false_alarms)} of ${number(clean_pairs)}`;

// Each category, then all pairs, with the comparison's figures and each system's other measures.
function groupsOf({ comparison, category_labels }) {
  const evaluations = comparison.systems.map((system) => system.evaluation);
  const group = (category, name, pick) => {
    const measures = evaluations.map(pick);
    return { category, name, ...pick(comparison), measures, tested: "plagdet", isClean: measures[0].cases === 0 };
  };
  const categories = category_labels.map(([category, label]) =>
    group(category, label, (of) => of.categories[category]),
  );
  return [...categories, group("", "all", (of) => of.all)];
}

function systemColumns({ comparison }) {
  return comparison.systems.map(({ name, caveat }) => ({
    name: caveat ? `${name} (${caveat})` : name,
    heading: [isolated(name), caveat ? ` (${caveat})` : ""],
    class: "left group",
  }));
}

// A button that lists the pairs where `system` errs, worst first, and opens the first of them.
function errorsButton(system, filters, content) {
  const keys = { ...cleared(["category", "cases", "search", ...DEPENDENT_KEYS.show]), system, ...filters };
  return html("button", { title: "Open its errors", click: () => go(keys, { reveal: true }) }, content);
}

// The resamples of a single pair all agree, and prove nothing.
const intervalOf = ({ units }, score, figure) => (units > 1 ? brackets(score.intervals[figure]) : "");

// The wins in `score.beats` are wins on the figure that the group has `tested`.
function scoreCell(group, score, figure, filters, ...more) {
  const beaten = figure === group.tested ? score.beats : [];
  const beatsAll = beaten.length > 0 && beaten.length === group.scores.length - 1;
  const names = beatsAll && beaten.length > 1 ? "every other system" : joined(beaten.map(isolated), ", ");
  const part = { "data-part": "beats", "data-value": beaten.join(", ") };
  return html(
    "td",
    { class: `left group${beatsAll ? " best" : ""}` },
    errorsButton(score.system, score[figure] < 1 ? filters : { ...filters, show: "" }, score[figure].toFixed(4)),
    html("span", { class: "interval", "data-part": "interval" }, intervalOf(group, score, figure)),
    more,
    beaten.length > 0 ? html("span", { class: "beats", ...part }, "beats ", names) : [],
  );
}

// A further figure under a score.
function scoreDetail(name, value) {
  return html("span", { class: "detail", "data-part": name, "data-value": value }, `${name} ${value}`);
}

function winsCaption({ systems, comparison: { alpha } }) {
  return systems.length > 1
    ? ` “Beats” is a significant win (paired permutation test, at ${alpha} after Holm’s correction).`
    : "";
}

function fillTestTable(table, heading, groups) {
  const row = (name, test) => [
    ...[name, test.ahead, test.behind].map(isolated),
    test.difference.toFixed(4),
    brackets(test.interval),
    test.p.toFixed(4),
    test.p_holm.toFixed(4),
    test.significant ? "yes" : "no",
  ];
  const rows = groups.flatMap(({ name, tests }) => tests.map((test) => row(name, test)));
  const columns = [heading, "ahead", "behind"].map(leftColumn);
  columns.push(...["difference", "95% interval", "p", "p (Holm)", "significant"].map(rightColumn));
  fillTable(table, columns, rows).closest("details").hidden = rows.length === 0;
  offerExport(table, "tests");
}

// A click on a figure lists the kind of error that lowers it.
const ERRORS_OF_FIGURE = { plagdet: "errors", precision: "false-alarms", recall: "misses" };

class Scores {
  constructor(data) {
    Object.assign(this, { data, groups: groupsOf(data), figureChanged: changeDetector() });
    offer(
      "figure",
      Object.keys(ERRORS_OF_FIGURE).map((figure) => [figure, figureName(data, figure)]),
    );
    fillTestTable(
      byId("test-table"),
      "category",
      this.groups.filter(({ isClean }) => !isClean),
    );
    byId("test-table").closest("details").firstElementChild.textContent = `Paired tests of ${plagdetName(data)}`;
    this.fillMeasureTable();
    offerExport(byId("score-table"), "scores");
    offerExport(byId("measure-table"), "measures");
    byId("scores").hidden = false;
  }

  show({ figure }) {
    if (!this.figureChanged(figure)) return;
    const { data, groups } = this;
    const row = (group) => {
      const { category, name, scores, measures, isClean } = group;
      const alarms = ({ system }, at) => {
        const show = measures[at].false_alarms > 0 ? "false-alarms" : "";
        return [
          errorsButton(system, { category, show }, falseAlarms(measures[at])),
          html("span", { class: "interval", "data-part": "note" }, "false alarms"),
        ];
      };
      const scored = (score, at) => {
        const retrieved = measures[at].retrieval?.recall;
        const detail = retrieved === undefined ? [] : scoreDetail("retrieval recall", retrieved.toFixed(4));
        return scoreCell(group, score, figure, { category, show: ERRORS_OF_FIGURE[figure] }, detail);
      };
      return [
        isolated(name),
        number(measures[0].pairs),
        number(measures[0].cases),
        ...scores.map(isClean ? alarms : scored),
      ];
    };
    const columns = [leftColumn("category"), rightColumn("pairs"), rightColumn("cases"), ...systemColumns(data)];
    fillTable(byId("score-table"), columns, groups.map(row)).tBodies[0].lastChild.className = "total";
    const { measure, resamples, unit } = data.comparison;
    const caption = `The ${measure} ${figure}, with 95% intervals from ${number(resamples)} resamples of the ${unit}.`;
    byId("score-caption").textContent = caption + (figure === "plagdet" ? winsCaption(data) : "");
    const isShown = (plot) => plot.topic === "category" && (plot.figure ?? figure) === figure;
    fill(byId("plots"), data.plots.filter(isShown).map(plotFigure));
  }

  fillMeasureTable() {
    const figure = (name, value) => [name, (of) => (of.cases > 0 ? value(of)?.toFixed(4) : undefined)];
    const figures = [
      figure("macro plagdet", (of) => of.macro.plagdet),
      figure("macro precision", (of) => of.macro.precision),
      figure("macro recall", (of) => of.macro.recall),
      figure("granularity", (of) => of.macro.granularity),
      figure("cases per detection", (of) => of.cases_per_detection),
      figure("micro plagdet", (of) => of.micro.plagdet),
      figure("normalized plagdet", (of) => of.normalized?.plagdet),
      figure("case F1", (of) => of.case.f1),
      figure("document F1", (of) => of.document.f1),
      ["false alarms", (of) => (of.clean_pairs > 0 ? falseAlarms(of) : undefined)],
      [
        "altered passages flagged",
        ({ altered }) => altered && `${number(altered.flagged)} of ${number(altered.passages)}`,
      ],
    ].filter(([, text]) => this.groups.some(({ measures }) => measures.some(text)));
    const row = (name, measures, system) => [
      ...[name, this.data.systems[system].name].map(isolated),
      ...figures.map(([, text]) => text(measures) ?? ""),
    ];
    const rows = this.groups.flatMap(({ name, measures }) => measures.map((own, system) => row(name, own, system)));
    const columns = [leftColumn("category"), leftColumn("system"), ...figures.map(([name]) => rightColumn(name))];
    fillTable(byId("measure-table"), columns, rows);
  }
}
