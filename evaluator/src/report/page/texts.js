// Unpacking documents from their blocks.

const blocks = document.querySelectorAll(".block");
let lastBlock = {};

async function unpack(block) {
  const decoded = atob(blocks[block].textContent);
  const packed = new Uint8Array(decoded.length);
  for (let at = 0; at < packed.length; at++) packed[at] = decoded.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// The text as an array of code points, which is what offsets count.
async function codePointsOf(document) {
  const { block, start, end } = data.documents[document];
  if (lastBlock.block !== block) lastBlock = { block, bytes: unpack(block) };
  const bytes = await lastBlock.bytes;
  // A U+FEFF that is still in a decoded text is one of its characters.
  return [...new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(start, end))];
}

// The text of each `{document, range}`. They are read in the order of the documents, so no block is unpacked twice.
async function excerptsOf(places) {
  const excerpts = Array(places.length);
  let [open, text] = [];
  for (const at of [...places.keys()].sort((a, b) => places[a].document - places[b].document)) {
    const { document, range } = places[at];
    if (document !== open) [open, text] = [document, await codePointsOf(document)];
    excerpts[at] = text.slice(...range).join("");
  }
  return excerpts;
}

// Words are compared without case and accents.
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/\p{Diacritic}|\p{Cf}/gu, "")
    .toLowerCase();

// The ranges that `ranges` cover, in order, with those that touch joined.
function mergedRanges(ranges) {
  const merged = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}
