// Unpacking a document from its block.

// The text as an array of code points, which is what offsets count.
async function codePointsOf({ block, start, end }) {
  const decoded = atob(document.querySelectorAll(".block")[block].textContent);
  const packed = new Uint8Array(decoded.length);
  for (let at = 0; at < packed.length; at++) packed[at] = decoded.charCodeAt(at);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  // A U+FEFF that is still in a decoded text is one of its characters.
  return [...new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes.subarray(start, end))];
}
