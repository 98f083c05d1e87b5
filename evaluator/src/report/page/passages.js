// One system's view of a pair: its passages, and the stretches of text that they mark.

const KINDS = {
  hit: { name: "hit", meaning: "reused and detected" },
  miss: { name: "miss", meaning: "reused, not detected" },
  alarm: { name: "false alarm", meaning: "detected, not reused" },
  case: { name: "case", meaning: "reused; the system gave no result" },
  found: { name: "reused", meaning: "text that was found in both documents" },
  right: { name: "right", meaning: "by your verdict" },
  false: { name: "false", meaning: "by your verdict" },
};

// The cases of a source that was not retrieved are real misses. Those of an unfinished pair are not.
const isUnfinished = ({ status }) => status === "failed" || status === "pending";

// The cases and detections in the order of the suspicious text. `unmatched` is the kind of mark for the part of a
// passage that none of its `matches` covers, and `key` names the passage in the address.
function passagesOf(pair, system, hasTruth) {
  const result = pair.results[system];
  const { case_covers, detections } = result;
  const passage = (type, at, own, unmatched) => {
    const key = [type, ...own.ranges.flat()].join("-");
    return { ...own, type, name: `${hasTruth ? type : "passage"} ${at + 1}`, key, unmatched, matches: [] };
  };
  const cases = pair.cases.map((own, at) =>
    passage("case", at, { ...own, cover: case_covers[at] }, isUnfinished(result) ? "case" : "miss"),
  );
  const found = detections.map((own, at) => {
    const verdictKey = hasTruth || own.isInferred ? undefined : verdicts.key(pair.documents, own.ranges);
    const verdict = verdictKey && verdicts.get(verdictKey);
    const detection = passage(
      "detection",
      at,
      { ...own, verdictKey, verdict },
      hasTruth ? "alarm" : (verdict ?? "found"),
    );
    detection.matches = own.cases.map((index) => cases[index]);
    for (const matched of detection.matches) matched.matches.push(detection);
    return detection;
  });
  return [...cases, ...found].sort((a, b) => a.ranges[0][0] - b.ranges[0][0]);
}

const kindOf = (passage) => (passage.matches.length > 0 ? "hit" : passage.unmatched);
const isSplit = (passage) => passage.type === "case" && passage.matches.length > 1;
const isError = (passage) => passage.cover < 1 || isSplit(passage);
const holds = ({ ranges }, side, offset) => ranges[side][0] <= offset && offset < ranges[side][1];

// What the menu of passages says of one.
function describe(passage, attributes) {
  const kind = kindOf(passage);
  const facts = [];
  if (kind === "hit") facts.push(`${Math.floor(100 * passage.cover)}% ${passage.type === "case" ? "found" : "right"}`);
  if (kind === "miss" || kind === "alarm") facts.push(KINDS[kind].name);
  if (passage.verdict) facts.push(`marked ${passage.verdict}`);
  if (passage.isInferred) facts.push("linked through other occurrences");
  if (isSplit(passage)) facts.push(`in ${passage.matches.length} pieces`);
  if (passage.confidence !== undefined) facts.push(`confidence ${confidenceText(passage.confidence)}`);
  passage.values?.forEach((value, at) => facts.push(caseKind(attributes[at].name, value)));
  facts.push(passage.ranges.map((range) => range.map(number).join("–")).join(" ↔ "));
  return `${passage.name}: ${facts.join(", ")}`;
}

const confidenceText = (confidence) => String(Number(confidence.toPrecision(4)));

// Cuts one side at every border of a passage. A stretch has several kinds where, say, the right text was traced to
// the wrong place in the source: it is then a miss and a false alarm at once.
function stretchesOf(passages, side, chars) {
  const borders = passages
    .filter(({ ranges }) => ranges[side][0] < ranges[side][1])
    .flatMap((passage) => passage.ranges[side].map((at) => ({ at: Math.min(at, chars), passage })))
    .sort((a, b) => a.at - b.at);
  const [stretches, inside] = [[], new Set()];
  let start = 0;
  for (const { at, passage } of [...borders, { at: chars }]) {
    if (at > start) {
      const here = [...inside];
      const kindHere = (own) => (own.matches.some((other) => inside.has(other)) ? "hit" : own.unmatched);
      const starting = here.filter(({ ranges }) => ranges[side][0] === start);
      stretches.push({ start, end: at, kinds: [...new Set(here.map(kindHere))].sort(), passages: here, starting });
      start = at;
    }
    if (!inside.delete(passage)) inside.add(passage);
  }
  return stretches;
}

// The largest part of `passage` that none of its matches covers: its `place` as `[side, offset]`, and its `size` in
// characters other than white space. Without such a part, the place is the passage's start.
function largestErrorIn(passage, texts) {
  let largest = { place: [0, passage.ranges[0][0]], size: 0 };
  for (const side of [0, 1]) {
    let [reached, end] = passage.ranges[side];
    for (const [from, to] of [...mergedRanges(passage.matches.map(({ ranges }) => ranges[side])), [end, end]]) {
      const isVisible = texts[side].slice(reached, Math.min(from, end)).map((character) => /\S/.test(character));
      const size = sum(isVisible);
      if (size > largest.size) largest = { place: [side, reached + isVisible.indexOf(true)], size };
      reached = Math.max(reached, to);
    }
    if (largest.size > 0) break;
  }
  return largest;
}

// The one of `passages` that costs the most plagdet against the passages of another system, if any does.
function costliest(passages, others) {
  const credit = ({ cover, matches }) => cover / Math.log2(1 + Math.max(matches.length, 1));
  const otherCases = new Map(others.filter(({ type }) => type === "case").map((other) => [other.key, other]));
  const otherAlarms = others.filter(({ type, cover }) => type === "detection" && cover < 1);
  const caseCount = passages.filter(({ type }) => type === "case").length;
  const loss = (passage) => {
    if (passage.type === "case") return (credit(otherCases.get(passage.key)) - credit(passage)) / caseCount;
    const [start, end] = passage.ranges[0];
    const sharedAlarms = otherAlarms.filter(({ ranges: [[from, to]] }) => from < end && start < to);
    const otherCover = sharedAlarms.reduce((least, { cover }) => Math.min(least, cover), 1);
    return (otherCover - passage.cover) / (passages.length - caseCount);
  };
  const losses = passages.filter(isError).map((passage) => ({ passage, loss: loss(passage) }));
  return losses.filter(({ loss }) => loss > 0).sort((a, b) => b.loss - a.loss)[0]?.passage;
}

// The characters after a place that are looked for in the other text.
const PHRASE_CHARS = 24;

// The offset in the other text that answers to `offset` within `passage`. It is where the same words stand, or
// failing that, equally far through the passage.
function counterpartOf(passage, side, offset, texts) {
  const [[start, end], [otherStart, otherEnd]] = [passage.ranges[side], passage.ranges[1 - side]];
  if (offset <= start) return otherStart;
  const other = texts[1 - side].slice(otherStart, otherEnd).join("");
  let nearest = Math.floor((other.length * (offset - start)) / (end - start));
  const phrase = texts[side]
    .slice(offset, offset + PHRASE_CHARS)
    .join("")
    .trim();
  if (phrase !== "") {
    const pattern = new RegExp(phrase.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+"), "g");
    const distance = ({ index }) => Math.abs(index - nearest);
    nearest = [...other.matchAll(pattern)].sort((a, b) => distance(a) - distance(b))[0]?.index ?? nearest;
  }
  return otherStart + [...other.slice(0, nearest)].length;
}
