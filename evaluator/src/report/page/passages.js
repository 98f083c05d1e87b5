// One system's view of a pair: its passages, and the stretches of text that they mark.

const KIND_NAMES = { hit: "hit", miss: "miss", alarm: "false alarm", found: "detection" };

// The cases and detections in the order of the suspicious text. `stray` is the kind of what no match covers.
function passagesOf(pair, system, hasTruth) {
  const { case_covers, detections } = pair.results[system];
  const passage = (name, ranges, cover, stray) => ({ name, ranges, cover, stray, matches: [] });
  const cases = pair.cases.map((ranges, at) => passage(`case ${at + 1}`, ranges, case_covers[at], "miss"));
  const found = detections.map((detection, at) => {
    const own = passage(`detection ${at + 1}`, detection.ranges, detection.cover, hasTruth ? "alarm" : "found");
    own.matches = detection.cases.map((place) => cases[place]);
    for (const matched of own.matches) matched.matches.push(own);
    return own;
  });
  return [...cases, ...found].sort((a, b) => a.ranges[0][0] - b.ranges[0][0]);
}

const kindOf = (passage) => (passage.matches.length > 0 ? "hit" : passage.stray);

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
      const kindHere = (own) => (own.matches.some((other) => inside.has(other)) ? "hit" : own.stray);
      stretches.push({ start, end: at, kinds: [...new Set([...inside].map(kindHere))].sort() });
      start = at;
    }
    if (!inside.delete(passage)) inside.add(passage);
  }
  return stretches;
}

const holds = ({ ranges }, side, offset) => ranges[side][0] <= offset && offset < ranges[side][1];
