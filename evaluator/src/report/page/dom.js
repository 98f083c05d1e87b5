// Building elements. Strings always become text nodes, so names and texts are never read as markup.

const byId = (id) => document.getElementById(id);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  return fill(node, children);
}

// One by one, because a long list would overflow the stack as arguments.
function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) node.append(child);
  return node;
}

const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const isolated = (name) => html("bdi", {}, name);
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
