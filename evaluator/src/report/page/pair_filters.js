// Which pairs the list shows. The filters under "Show" judge the chosen system, alone or against another.

const difference = (pair, { system, against }) => pair.results[system].plagdet - pair.results[against].plagdet;

const isMissed = (passage) => passage.unmatched === "miss" && passage.cover < 1;
const isFalseAlarm = (passage) => passage.unmatched === "alarm" && passage.cover < 1;
const wholly = (isWrong) => (passage) => isWrong(passage) && passage.matches.length === 0;

// A filter either `keeps` a pair, given the two chosen systems' indices, or looks for a passage that is an `error`.
// `sort` names the column that sorts the list until the reader picks another. For errors it is the system's plagdet.
// A filter that compares two systems names the `loser`.
const PAIR_FILTERS = [
  { value: "", label: "every pair", keeps: () => true, sort: "mean" },
  { value: "cases", label: "pairs with cases", keeps: (pair) => pair.cases.length > 0, sort: "mean" },
  { value: "clean", label: "clean pairs", keeps: (pair) => pair.cases.length === 0, sort: "mean" },
  { value: "errors", label: "any error", error: isError },
  { value: "misses", label: "misses", error: isMissed },
  { value: "whole-misses", label: "misses of a whole case", error: wholly(isMissed) },
  { value: "false-alarms", label: "false alarms", error: isFalseAlarm },
  { value: "whole-false-alarms", label: "false alarms of a whole detection", error: wholly(isFalseAlarm) },
  { value: "splits", label: "cases found in pieces", error: isSplit },
  {
    value: "unfinished",
    label: "failed or pending pairs",
    keeps: (pair, { system }) => isUnfinished(pair.results[system]),
  },
  {
    value: "not-retrieved",
    label: "sources that were not retrieved",
    keeps: (pair, { system }) => pair.results[system].status === "not retrieved" && pair.cases.length > 0,
  },
  {
    value: "losses",
    label: "where it loses",
    keeps: (pair, chosen) => difference(pair, chosen) < 0,
    sort: "difference",
    loser: "system",
  },
  {
    value: "wins",
    label: "where it wins",
    keeps: (pair, chosen) => difference(pair, chosen) > 0,
    sort: "difference",
    descending: true,
    loser: "against",
  },
];

function offerPairFilters({ pairs, systems, comparison, attributes }) {
  const categories = [...new Set(pairs.flatMap((pair) => pair.categories))].sort();
  offer("category", [["", "every category"], ...categories.map((name) => [name])]);
  const kinds = attributes.flatMap(({ name, values }) => values.map((value) => [caseKind(name, value)]));
  offer("cases", [["", "every kind of case"], ...kinds]);
  const applies = ({ value, sort }) => {
    if (value === "unfinished") return systems.some(({ complete }) => !complete);
    if (value === "not-retrieved") return comparison !== null && systems[0].findings !== null;
    return value === "" || (comparison !== null && (sort !== "difference" || systems.length > 1));
  };
  offer(
    "show",
    PAIR_FILTERS.filter(applies).map(({ value, label }) => [value, label]),
  );
  offer("against", comparison ? systems.map(({ name }) => [name]) : []);
}

const chosenFilter = (view) => PAIR_FILTERS.find(({ value }) => value === view.show);

const isOfKind = ({ values = [] }, view, attributes) =>
  view.cases === "" || values.some((value, at) => caseKind(attributes[at].name, value) === view.cases);

// Gives a test for the errors that the filters ask for, of which the viewer opens the first.
function errorFilter(view, attributes) {
  const error = chosenFilter(view)?.error ?? isError;
  return (passage) => error(passage) && (passage.type === "detection" || isOfKind(passage, view, attributes));
}

function pairFilter(view, chosen, attributes) {
  const [hasName, isWanted] = [nameFilter(view.search), errorFilter(view, attributes)];
  const keeps = chosenFilter(view).keeps ?? ((pair) => passagesOf(pair, chosen.system, true).some(isWanted));
  return (pair) =>
    (view.category === "" || pair.categories.includes(view.category)) &&
    (view.cases === "" || pair.cases.some((own) => isOfKind(own, view, attributes))) &&
    hasName([...pair.names, pair.file]) &&
    keeps(pair, chosen);
}
