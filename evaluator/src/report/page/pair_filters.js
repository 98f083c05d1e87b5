// Which pairs the list shows. The filters under "Show" judge the chosen system, and the last two judge it against another.

const isMatched = (result, caseIndex) => result.detections.some(({ cases }) => cases.includes(caseIndex));
const difference = (pair, { system, against }) => pair.results[system].plagdet - pair.results[against].plagdet;

// `keeps` is given the chosen system's result, the pair, and the indices of the two chosen systems.
// `sort` names the column that sorts the list until the reader picks another.
const PAIR_FILTERS = [
  { value: "", label: "every pair", keeps: () => true },
  { value: "cases", label: "pairs with cases", keeps: (_, pair) => pair.cases.length > 0 },
  { value: "clean", label: "clean pairs", keeps: (_, pair) => pair.cases.length === 0 },
  { value: "errors", label: "any error", sort: "own", keeps: (result) => result.plagdet < 1 },
  { value: "misses", label: "misses", sort: "own", keeps: (result) => result.case_covers.some((cover) => cover < 1) },
  {
    value: "whole-misses",
    label: "misses of a whole case",
    sort: "own",
    keeps: (result, pair) => pair.cases.some((_, at) => !isMatched(result, at)),
  },
  {
    value: "false-alarms",
    label: "false alarms",
    sort: "own",
    keeps: (result) => result.detections.some(({ cover }) => cover < 1),
  },
  {
    value: "whole-false-alarms",
    label: "false alarms of a whole detection",
    sort: "own",
    keeps: (result) => result.detections.some(({ cases }) => cases.length === 0),
  },
  { value: "splits", label: "cases found in pieces", sort: "own", keeps: (result) => result.granularity > 1 },
  { value: "unfinished", label: "failed or pending pairs", keeps: (result) => isUnfinished(result) },
  {
    value: "not-retrieved",
    label: "sources that were not retrieved",
    keeps: (result, pair) => result.status === "not retrieved" && pair.cases.length > 0,
  },
  { value: "losses", label: "where it loses", sort: "difference", keeps: (_, pair, chosen) => difference(pair, chosen) < 0 },
  {
    value: "wins",
    label: "where it wins",
    sort: "difference",
    descending: true,
    keeps: (_, pair, chosen) => difference(pair, chosen) > 0,
  },
];

// The value of the key `cases` that stands for the cases with this value of an attribute.
const caseKind = (attribute, value) => `${attribute}: ${value}`;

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
  offer("show", PAIR_FILTERS.filter(applies).map(({ value, label }) => [value, label]));
  offer("against", comparison ? systems.map(({ name }) => [name]) : []);
}

const chosenFilter = (view) => PAIR_FILTERS.find(({ value }) => value === view.show);

function pairFilter(view, chosen, attributes) {
  const [hasName, { keeps }] = [nameFilter(view.search), chosenFilter(view)];
  const isOfKind = ({ values = [] }) => values.some((value, at) => caseKind(attributes[at].name, value) === view.cases);
  return (pair) =>
    (view.category === "" || pair.categories.includes(view.category)) &&
    (view.cases === "" || pair.cases.some(isOfKind)) &&
    keeps(pair.results[chosen.system], pair, chosen) &&
    hasName([...pair.names, pair.file]);
}
