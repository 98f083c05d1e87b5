// A plot for each category: a labelled row for each system, all on one axis from 0 to 1.

const PLOT = { width: 380, left: 132, right: 330, row: 21, top: 6, labelChars: 21, colours: 6 };

function plot(group, systems, figure) {
  // Without cases every figure is 1 or 0, so the share of pairs left alone says more.
  const isClean = group.measures[0].cases === 0;
  const x = (value) => PLOT.left + value * (PLOT.right - PLOT.left);
  const bottom = PLOT.top + systems.length * PLOT.row;
  const axis = [0, 0.25, 0.5, 0.75, 1].map((tick) => [
    svg("line", { class: "grid", x1: x(tick), x2: x(tick), y1: PLOT.top, y2: bottom }),
    svg("text", { class: "tick", x: x(tick), y: bottom + 12 }, tick),
  ]);
  const row = ({ name }, system) => {
    const [score, counts] = [group.scores[system], group.measures[system]];
    const value = isClean ? 1 - counts.false_alarms / counts.clean_pairs : score[figure];
    const interval = isClean ? undefined : score.intervals[figure];
    const y = PLOT.top + (system + 0.5) * PLOT.row;
    return svg(
      "g",
      { class: `system-${system % PLOT.colours}` },
      svg("title", {}, `${name}: ${value.toFixed(4)} ${interval ? brackets(interval) : ""}`),
      svg("text", { x: 0, y: y + 4 }, shortened(name)),
      interval ? svg("line", { class: "range", x1: x(interval.low), x2: x(interval.high), y1: y, y2: y }) : [],
      svg("circle", { class: "dot", cx: x(value), cy: y, r: 3.5 }),
      svg("text", { class: "end", x: PLOT.width, y: y + 4 }, value.toFixed(3)),
    );
  };
  const what = isClean ? "pairs without a false alarm" : figure;
  return html(
    "figure",
    { class: "card" },
    html("figcaption", {}, isolated(group.name), " ", html("span", { class: "quiet" }, what)),
    svg("svg", { viewBox: `0 0 ${PLOT.width} ${bottom + 16}` }, axis, systems.map(row)),
  );
}

// Names of runs tend to differ at either end.
function shortened(name) {
  const chars = [...name];
  const half = Math.floor(PLOT.labelChars / 2);
  return chars.length <= PLOT.labelChars ? name : [...chars.slice(0, half), "…", ...chars.slice(-half)].join("");
}

function showPlots({ systems }, groups, figure) {
  fill(byId("plots"), groups.map((group) => plot(group, systems, figure)));
}
