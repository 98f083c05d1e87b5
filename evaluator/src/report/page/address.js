// The address holds the whole view, by names. Controls only change the address, and the page is drawn from it, so
// Back, Forward and a bookmark all show what was there.

// These keys say what is open below the lists: a pair, a whole document, or two occurrences of a cluster.
const PLACE_KEYS = ["marks", "passage", "at"];
const OPEN_KEYS = ["susp", "src", "whole", "cluster", "occurrence-page", "left", "right", ...PLACE_KEYS];

// Changing a control takes these keys back to their defaults. After a change of filter, the first row listed opens.
const FINDING_FILTER_KEYS = ["document-page", "cluster-page", ...OPEN_KEYS];
const DEPENDENT_KEYS = {
  search: ["page", ...OPEN_KEYS],
  category: ["page", ...OPEN_KEYS],
  cases: ["page", ...OPEN_KEYS],
  show: ["page", "sort", "order", ...OPEN_KEYS],
  against: ["page", "passage", "at"],
  system: ["page", "document-page", "cluster-page", ...PLACE_KEYS],
};

// A browser prints the address on each sheet, and these filters may hold another student's name. So while a whole
// document is open, they are kept in the history's state.
const UNPRINTED_KEYS = ["document", "search"];

const readAddress = () => ({
  ...history.state?.unprinted,
  ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))),
});
const cleared = (keys) => Object.fromEntries(keys.map((key) => [key, ""]));

// Changes some keys of the address. An empty value stands for the default.
function writeAddress(changes, replace, top = history.state?.top) {
  const view = { ...readAddress(), ...changes };
  const given = Object.entries(view).filter(([, value]) => value);
  const isPrinted = ([key]) => !view.whole || !UNPRINTED_KEYS.includes(key);
  const hash = `#${new URLSearchParams(given.filter(isPrinted))}`;
  const state = { top, unprinted: Object.fromEntries(given.filter((entry) => !isPrinted(entry))) };
  const isNew = Object.entries(changes).some(([key, value]) => (value || undefined) !== readAddress()[key]);
  if (isNew || top !== history.state?.top) history[isNew && !replace ? "pushState" : "replaceState"](state, "", hash);
}

// The part of the page that the reader is at. The address names it, and the history holds how far it is scrolled.
const readingPosition = {
  // The keys of what is shown by default. A later report may have other defaults, so a bookmark has to name them.
  defaults: {},

  record() {
    if (document.body.ariaBusy || (scrollY === 0 && !location.hash)) return;
    const heightInView = (section) => {
      const { top, bottom } = section.getBoundingClientRect();
      return Math.min(bottom, innerHeight) - Math.max(top, 0);
    };
    const sections = [...document.querySelectorAll("body > [id]:is(section, div):not([hidden])")];
    const section = scrollY === 0 ? byId("top") : sections.sort((a, b) => heightInView(b) - heightInView(a))[0];
    if (section) writeAddress({ ...this.defaults, section: section.id }, true, section.getBoundingClientRect().top);
    this.defaults = {};
  },

  restore() {
    const { section, susp } = readAddress();
    const node = byId(section ?? (susp === undefined ? "top" : "viewer"));
    if (!node || node.hidden || node.id === "top") scrollTo(0, 0);
    else scrollBy(0, node.getBoundingClientRect().top - (history.state?.top ?? 0));
  },
};

// Changes the view. `how.replace` leaves no entry in the history, `how.reveal` brings what is open onto the screen,
// `how.scrolls` lists the texts that scroll to the chosen place, and `how.control` is the control that was changed.
function go(changes, how = {}) {
  if (!how.replace) readingPosition.record();
  writeAddress(changes, how.replace);
  dispatchEvent(new CustomEvent("view", { detail: how }));
}

// Calls `draw(view, how)` now, and whenever the address changes. It gives the keys of what it showed by default.
function followAddress(draw) {
  // Drawing waits for texts to be unpacked, so each call waits for the one before.
  let [queue, waiting] = [Promise.resolve(), 0];
  const redraw = (how) => {
    waiting += 1;
    document.body.ariaBusy = true;
    const step = async () => {
      fill(byId("unknown"), []);
      const defaults = await draw(setControls(readAddress()), how);
      readingPosition.defaults = byId("unknown").hasChildNodes() ? {} : defaults;
      if (how.restores) readingPosition.restore();
    };
    const finish = () => {
      if (--waiting > 0) return;
      document.body.ariaBusy = null;
      readingPosition.record();
    };
    queue = queue.then(step).catch(reportError).then(finish);
  };
  // The browser would restore the position before the texts are there.
  history.scrollRestoration = "manual";
  let timer;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(() => readingPosition.record(), 100);
  });
  addEventListener("view", ({ detail }) => redraw(detail));
  addEventListener("popstate", () => redraw({ fromHistory: true, restores: true }));
  listenToControls();
  redraw({ restores: true });
}

function listenToControls() {
  let typedIn;
  addEventListener("popstate", () => (typedIn = undefined));
  for (const control of document.querySelectorAll("select[name], input[name]")) {
    const dependent = control.closest("#findings") ? FINDING_FILTER_KEYS : [];
    const defaults = cleared([...dependent, ...(DEPENDENT_KEYS[control.name] ?? [])]);
    control.addEventListener("blur", () => (typedIn = undefined));
    control.addEventListener("input", () => {
      // A word that is typed letter by letter is one step in the history.
      go({ ...defaults, [control.name]: control.value }, { replace: control === typedIn, control });
      if (control.type === "search") typedIn = control;
    });
  }
  document.addEventListener("click", (event) => {
    const details = event.target.closest("summary")?.parentNode;
    if (!details) return;
    event.preventDefault();
    go({ [details.dataset.key]: details.open ? "" : "open" }, { replace: true });
  });
}

// Sets every control from the address, and gives the view with the controls' defaults filled in.
function setControls(asked) {
  const view = { ...asked };
  for (const control of document.querySelectorAll("select[name], input[name]")) {
    const values = control.options && [...control.options].map((option) => option.value);
    let value = view[control.name] || undefined;
    if (value !== undefined && values && !values.includes(value)) {
      sayUnknown(`${control.name} “${value}”`);
      value = undefined;
    }
    view[control.name] = value ?? values?.[0] ?? "";
    if (control.value !== view[control.name]) control.value = view[control.name];
  }
  for (const details of document.querySelectorAll("details")) details.open = view[details.dataset.key] === "open";
  return view;
}

// A bookmark may be older than the report. What it names is then reported as missing, and not silently replaced.
function sayUnknown(what) {
  byId("unknown").append(
    html("li", {}, "The address asks for the ", isolated(what), ", which this report does not have."),
  );
}

const menuOptions = (choices) => choices.map(([value, label = value]) => html("option", { value }, label));

// Fills the menus of one key with `[value, label]` choices, of which the first is the default.
function offer(key, choices) {
  for (const menu of document.querySelectorAll(`select[name="${key}"]`)) {
    fill(menu, menuOptions(choices));
    (menu.closest("label") ?? menu).hidden = choices.length < 2;
  }
}

// The keys that open a pair at its first error, with the marks of the named system or else of the list's system.
const pairKeys = ({ names: [susp, src] }, marks) => ({ ...cleared(OPEN_KEYS), susp, src, marks });

const documentKeys = (document) => ({ ...cleared(OPEN_KEYS), whole: nameOf(document) });

// The value of the key `cases` that stands for the cases with this value of an attribute.
const caseKind = (attribute, value) => `${attribute}: ${value}`;

// The address names a place in the texts as `susp-120` or `src-45`.
const placeKey = ([side, offset]) => `${SIDES[side]}-${offset}`;

function readPlace(key) {
  const [, side, offset] = /^(susp|src)-(\d+)$/.exec(key) ?? [];
  return side && [SIDES.indexOf(side), Number(offset)];
}

// Brings a section onto the screen, with the keyboard's focus.
function reveal(section) {
  section.scrollIntoView();
  section.querySelector("h2").focus({ preventScroll: true });
}
