// Tables for a spreadsheet. A table's records are lists of strings and numbers, of which the first has the headings.

// Control characters and those that reorder a line are escaped, as in the command's own CSV.
const UNPRINTABLE = /(?![\t\r\n])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

// An apostrophe keeps a spreadsheet from evaluating a text that begins as a formula does.
function field(value, needsQuotes) {
  let text = String(value ?? "").replace(UNPRINTABLE, (found) => `\\u{${found.codePointAt(0).toString(16)}}`);
  if (/^([\t\r]|\s*[=+\-@])/.test(text) && !/^-\d+(\.\d+)?$/.test(text)) text = `'${text}`;
  return needsQuotes.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

const oneLine = (text) => text.replace(/\s+/g, " ").trim();

function tabSeparated(records) {
  const line = (record) => record.map((value) => field(oneLine(String(value ?? "")), /"/)).join("\t");
  return records.map((record) => `${line(record)}\n`).join("");
}

function saveCsv(name, records) {
  // Some spreadsheets also split at a semicolon or a tab, and read UTF-8 only after a byte order mark.
  const lines = records.map((record) => `${record.map((value) => field(value, /[",;\t\r\n]/)).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
  html("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A cell's text by its parts. The main one has the name "", and an element with `data-part` is one of its own.
function partsOf(cell) {
  const copy = cell.cloneNode(true);
  const parts = [...copy.querySelectorAll("[data-part]")].map((part) => {
    part.remove();
    return [part.dataset.part, part.dataset.value ?? part.textContent];
  });
  for (const item of copy.querySelectorAll("li + li")) item.before("; ");
  const text = copy.textContent.replace(/^−/, "-");
  const isCount = !cell.matches(".left") && /^[\d,]+$/.test(text);
  return new Map([["", isCount ? text.replaceAll(",", "") : text], ...parts.filter(([, value]) => value)]);
}

// The records of a table as it is shown. Each part of a cell gets a column, so that a score stays a number.
function shownRecords(table, rows = [...table.tBodies[0].rows]) {
  const cells = rows.map((row) => [...row.cells].map(partsOf));
  const columns = [...table.tHead.rows[0].cells].flatMap(({ textContent: heading }, at) =>
    [...new Set(cells.flatMap((row) => [...row[at].keys()]))].map((part) => ({ heading, at, part })),
  );
  const headings = columns.map(({ heading, part }) => (part ? `${heading} ${part}` : heading));
  return [headings, ...cells.map((row) => columns.map(({ at, part }) => row[at].get(part)))];
}

// Puts Copy and Save under a table. A list that is shown by pages has `records` of its own, with all of its rows.
function offerExport(table, name, records = () => shownRecords(table)) {
  const outcome = html("span", { class: "quiet", role: "status" });
  const copy = async () => {
    try {
      const all = await records();
      await navigator.clipboard.writeText(tabSeparated(all));
      outcome.textContent = `Copied ${counted(all.length - 1, "row")}.`;
      setTimeout(() => (outcome.textContent = ""), 10_000);
    } catch {
      outcome.textContent = "The browser refused to copy. Use Save.";
    }
  };
  const save = async () => saveCsv(name, await records());
  const buttons = [html("button", { click: copy }, "Copy"), html("button", { click: save }, "Save CSV")];
  table.parentNode.after(html("p", { class: "export" }, outcome, buttons));
}

// The browser would copy each part of a cell as a line of its own. So a selection of several cells is copied by rows.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  const ranges = Array.from({ length: selection.rangeCount }, (_, at) => selection.getRangeAt(at));
  const isSelected = (node) => ranges.some((range) => range.intersectsNode(node));
  const [first, last] = [ranges[0]?.startContainer, ranges.at(-1)?.endContainer];
  const table = [...document.querySelectorAll("table")].find(
    ({ parentNode: frame }) => frame.contains(first ?? null) && frame.contains(last),
  );
  if (!table || [...table.querySelectorAll("td, th")].filter(isSelected).length < 2) return;
  const flat = (cell) => [[...partsOf(cell).values()].join(" "), ...Array(cell.colSpan - 1)];
  const rows = [...table.tBodies[0].rows].filter(isSelected);
  const records =
    table.tHead.rows.length === 1
      ? shownRecords(table, rows).slice(isSelected(table.tHead) ? 0 : 1)
      : rows.map((row) => [...row.cells].flatMap(flat));
  if (rows.length === 0) return;
  event.clipboardData.setData("text/plain", tabSeparated(records));
  event.preventDefault();
});
