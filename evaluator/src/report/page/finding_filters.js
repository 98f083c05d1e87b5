// Which findings of a search are listed: by the documents' names and metadata, and by the passages' text.

const DATE = /^\d{4}(-\d\d(-\d\d([T ].*)?)?)?$/;
const isNumber = (value) => value.trim() !== "" && Number.isFinite(Number(value));

// A key gets a menu if it has up to so many values. Numbers get a range as soon as they are more than a few.
const MENU_VALUES = { text: 500, number: 12 };

// Each key of the metadata, with its values and their `type`.
const METADATA = data.metadata_keys.map((name, key) => {
  const values = [...new Set(data.documents.map((_, document) => metadataOf(document, key)))].filter(Boolean);
  const areDates = values.length > 0 && values.every((value) => DATE.test(value.trim()));
  // Years alone are numbers too, so the key's name has to tell.
  const isDate = areDates && (!values.every(isNumber) || /date|year/i.test(name));
  const type = isDate ? "date" : values.every(isNumber) ? "number" : "text";
  return { name, key, type, values: values.sort(new Intl.Collator("en", { numeric: true }).compare) };
});

// The key by which a cluster's occurrences are ordered, if there is one.
const DATE_KEY = METADATA.find(({ name }) => name === data.order_by) ?? METADATA.find(({ type }) => type === "date");

// Dates are compared as far as both go, so the bound 1840 takes in all of that year.
function compareDates(...dates) {
  const [a, b] = dates.map((date) => date.trim().replace(" ", "T"));
  const length = Math.min(a.length, b.length);
  return (a.slice(0, length) > b.slice(0, length)) - (a.slice(0, length) < b.slice(0, length));
}

// The controls for one key. Each has a test of whether a document's value passes what was `asked`.
function metadataControls({ name, type, values }) {
  const input = (word, placeholder, pattern) => {
    const label = `${name} ${word}`;
    return html("input", { name: `${word}:${name}`, type: "search", placeholder, pattern, "aria-label": label });
  };
  if (values.length <= MENU_VALUES[type]) {
    const choices = menuOptions([["", "any"], ...values.map((value) => [value])]);
    const node = html("select", { name: `is:${name}`, autocomplete: "off" }, choices);
    return [{ node, passes: (value, asked) => value === asked }];
  }
  if (type === "text") {
    // A whole value stands for itself, so that "paper1" does not bring in "paper10".
    const known = new Set(values);
    const passes = (value, asked) => (known.has(asked) ? value === asked : folded(value).includes(folded(asked)));
    return [{ node: input("has", "all or part of it"), passes }];
  }
  const [compare, pattern, title] =
    type === "date"
      ? [compareDates, "\\d{1,4}(-\\d{0,2}(-\\d{0,2}([T ].*)?)?)?", "a date such as 1840, 1840-12 or 1840-12-07"]
      : [(a, b) => a - b, "-?\\d+(\\.\\d*)?", "a number such as 12 or 0.5"];
  const bound = (word, example, sign) => ({
    node: Object.assign(input(word, `${word} ${example}`, pattern), { title }),
    passes: (value, asked) => value !== "" && sign * compare(value, asked) >= 0,
  });
  return [bound("from", values[0], 1), bound("to", values.at(-1), -1)];
}

// A phrase is found whatever the case, accents, punctuation and line breaks.
const searchable = (text) => folded(text).replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");

class FindingFilters {
  constructor() {
    const keys = METADATA.filter(({ values }) => values.length > 0);
    const groups = keys.map((own) => metadataControls(own).map((control) => ({ ...control, key: own.key })));
    const label = (group, at) => html("label", {}, isolated(keys[at].name), " ", ...group.map(({ node }) => node));
    fill(byId("metadata-filters"), groups.map(label));
    Object.assign(this, { controls: groups.flat(), texts: new WeakMap() });
  }

  // Sets the filters from the view. `state` differs whenever what they keep does.
  show(view) {
    const given = this.controls.filter(({ node }) => view[node.name] !== "");
    const invalid = given.filter(({ node }) => !node.validity.valid);
    const complaint = ({ node }) => html("li", {}, isolated(node.ariaLabel), ` is left out: it needs ${node.title}.`);
    fill(byId("filter-notes"), invalid.map(complaint));
    const applied = given.filter((control) => !invalid.includes(control));
    this.hasMetadata = (document) =>
      applied.every(({ node, key, passes }) => passes(metadataOf(document, key), view[node.name]));
    this.hasName = nameFilter(view.document);
    this.phrase = searchable(view.text).trim();
    this.state = [view.document, this.phrase, applied.map(({ node }) => [node.name, view[node.name]])];
  }

  // Those of `items` that have the phrase in one of their places, which `placesOf` gives as `{document, range}`.
  async withPhrase(items, placesOf) {
    if (this.phrase === "") return items;
    const unread = items.filter((item) => !this.texts.has(item));
    const places = unread.flatMap((item) => placesOf(item).map((place) => ({ ...place, item })));
    const excerpts = await excerptsOf(places);
    for (const item of unread) this.texts.set(item, []);
    places.forEach(({ item }, at) => this.texts.get(item).push(searchable(excerpts[at])));
    return items.filter((item) => this.texts.get(item).some((text) => text.includes(this.phrase)));
  }
}
