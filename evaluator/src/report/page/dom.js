// Building elements. Strings always become text nodes, so names and texts are never read as markup.

const byId = (id) => document.getElementById(id);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// The children are appended one by one, because a long list would overflow the stack as arguments.
function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const isolated = (name) => html("bdi", {}, name);
const joined = (items, separator) => items.map((item, at) => (at > 0 ? [separator, item] : item));

const NUMBER = new Intl.NumberFormat("en");
const number = (count) => NUMBER.format(count);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// A button that is switched off this way keeps the keyboard's focus, which a `disabled` one would lose.
const enable = (button, isEnabled) => (button.ariaDisabled = !isEnabled);

// Gives a function that tells whether its arguments differ from those of its last call.
function changeDetector() {
  let last;
  return (...values) => {
    const before = last;
    last = JSON.stringify(values);
    return last !== before;
  };
}

// A column has a `name`, which also labels its cells on a narrow screen, and may have a `heading` and a `class`.
// A row is a list of contents, or of cells that are already made.
function fillTable(table, columns, rows) {
  const cell = (content, at) => {
    const made = content instanceof HTMLTableCellElement ? content : html("td", { class: columns[at].class }, content);
    made.dataset.label = columns[at].name;
    return made;
  };
  const headings = columns.map((column) => html("th", { class: column.class }, column.heading ?? column.name));
  const body = rows.map((row) => html("tr", {}, row.map(cell)));
  return fill(table, [html("thead", {}, html("tr", {}, headings)), html("tbody", {}, body)]);
}

function markCurrentRow(table, isCurrent) {
  [...table.tBodies[0].rows].forEach((row, at) => (row.ariaCurrent = isCurrent(at)));
}

const leftColumn = (name) => ({ name, class: "left" });
const rightColumn = (name) => ({ name });
