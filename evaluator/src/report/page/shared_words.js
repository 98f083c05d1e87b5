// Which words of a passage its two sides share.

const SEGMENTER = new Intl.Segmenter(undefined, { granularity: "word" });

// The words within `ranges` of a text, in order, each with its range in code points.
function wordsIn(text, ranges) {
  const words = [];
  for (let [start, last] of mergedRanges(ranges)) {
    for (const { segment } of SEGMENTER.segment(text.slice(start, last).join(""))) {
      const end = start + [...segment].length;
      if (/[\p{L}\p{N}]/u.test(segment)) words.push({ word: folded(segment).replaceAll("’", "'"), start, end });
      start = end;
    }
  }
  return words;
}

// The index of the first item that passes `test`, where all that pass come last.
function firstPassing(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}

// A word is shared if the other side has it at least as often, or has it beside the same neighbour. The order of the
// sentences does not matter, and a common word that was put in does not pass for shared.
function noteShared(words, others) {
  const withNext = (list, at) => `${list[at]?.word} ${list[at + 1]?.word}`;
  const neighbours = new Set(others.slice(1).map((_, at) => withNext(others, at)));
  const surplus = new Map();
  for (const { word } of words) surplus.set(word, (surplus.get(word) ?? 0) + 1);
  for (const { word } of others) surplus.set(word, (surplus.get(word) ?? 0) - 1);
  words.forEach((own, at) => {
    own.isShared ||= surplus.get(own.word) <= 0 || [at - 1, at].some((from) => neighbours.has(withNext(words, from)));
  });
}

// For each side, the ranges of the words that no passage shares with its other side. Neighbours make one range.
function differingRanges(passages, texts) {
  const rangesOn = (side) => passages.map(({ ranges }) => ranges[side]);
  const sides = texts.map((text, side) => wordsIn(text, rangesOn(side)));
  for (const { ranges } of passages) {
    const [here, there] = sides.map((words, side) => {
      const first = firstPassing(words, ({ end }) => end > ranges[side][0]);
      const last = firstPassing(words, ({ start }) => start >= ranges[side][1]);
      return words.slice(first, last);
    });
    noteShared(here, there);
    noteShared(there, here);
  }
  return sides.map((words) => {
    const ranges = [];
    words.forEach(({ start, end, isShared }, at) => {
      if (isShared) return;
      if (at > 0 && !words[at - 1].isShared) ranges.at(-1)[1] = end;
      else ranges.push([start, end]);
    });
    return ranges;
  });
}
