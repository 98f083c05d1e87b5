// The address holds the whole view, by names. Controls only change the address, and the page is drawn from it, so
// Back, Forward and a bookmark all show what was there.

const PAIR_KEYS = ["susp", "src", "marks", "passage", "at"];

// Changing a control takes these keys back to their defaults. After a change of filter, the first pair listed opens.
const DEPENDENT_KEYS = {
  search: ["page", ...PAIR_KEYS],
  category: ["page", ...PAIR_KEYS],
  cases: ["page", ...PAIR_KEYS],
  show: ["page", "sort", "order", ...PAIR_KEYS],
  document: ["document-page", ...PAIR_KEYS],
  against: ["page"],
  system: ["page", "document-page", "marks", "passage", "at"],
};

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const cleared = (keys) => Object.fromEntries(keys.map((key) => [key, ""]));

// Changes some keys of the address. An empty value stands for the default.
function writeAddress(changes, replace) {
  const given = Object.entries({ ...readAddress(), ...changes }).filter(([, value]) => value);
  const hash = `#${new URLSearchParams(given)}`;
  if (hash !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"](null, "", hash);
}

// Changes the view. `how.replace` leaves no entry in the history, `how.reveal` brings the viewer onto the screen, and
// `how.scrolls` lists the texts that scroll to the chosen place.
function go(changes, how = {}) {
  writeAddress(changes, how.replace);
  dispatchEvent(new CustomEvent("view", { detail: how }));
}

// Calls `draw(view, how)` now, and whenever the address changes.
function followAddress(draw) {
  const redraw = (how) => {
    fill(byId("unknown"), []);
    draw(setControls(readAddress()), how);
  };
  addEventListener("view", ({ detail }) => redraw(detail));
  addEventListener("hashchange", () => redraw({ fromHistory: true }));
  listenToControls();
  // On reloading or coming back, the browser itself returns to where the reader was on the page.
  const isFollowedLink = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  redraw({ reveal: isFollowedLink && "susp" in readAddress() });
}

function listenToControls() {
  let typedIn;
  addEventListener("hashchange", () => (typedIn = undefined));
  for (const control of document.querySelectorAll("select[name], input[name]")) {
    control.addEventListener("blur", () => (typedIn = undefined));
    control.addEventListener("input", () => {
      const changes = { ...cleared(DEPENDENT_KEYS[control.name] ?? []), [control.name]: control.value };
      // A word that is typed letter by letter is one step in the history.
      go(changes, { replace: control === typedIn });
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
    let value = view[control.name];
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

// Fills the menus of one key with `[value, label]` choices, of which the first is the default.
function offer(key, choices) {
  for (const menu of document.querySelectorAll(`select[name="${key}"]`)) {
    fill(
      menu,
      choices.map(([value, label = value]) => html("option", { value }, label)),
    );
    (menu.closest("label") ?? menu).hidden = choices.length < 2;
  }
}

// The keys that open a pair at its first error, with the marks of the named system or else of the list's system.
const pairKeys = ({ names: [susp, src] }, marks) => ({ ...cleared(PAIR_KEYS), susp, src, marks });
