// Long lists are drawn a page at a time, so that their length costs nothing.

const PAGE_ROWS = 10;

class Pager {
  // The page's number is kept in the address under `key`.
  constructor(node, key, noun) {
    const turn = (step) => () => {
      if (this.has(this.page + step)) go({ [key]: String(this.page + step) });
    };
    Object.assign(this, { key, noun, label: html("span", { class: "quiet", "aria-live": "polite" }) });
    this.previous = html("button", { "aria-label": "Previous page", click: turn(-1) }, "‹");
    this.next = html("button", { "aria-label": "Next page", click: turn(1) }, "›");
    fill(node, [this.previous, this.label, this.next]);
  }

  has(page) {
    return page >= 1 && page <= this.pages;
  }

  // Gives the rows of the view's page.
  show(view, rows) {
    this.pages = Math.max(Math.ceil(rows.length / PAGE_ROWS), 1);
    this.page = clamp(Number.parseInt(view[this.key], 10) || 1, 1, this.pages);
    const first = (this.page - 1) * PAGE_ROWS;
    const shown = rows.slice(first, first + PAGE_ROWS);
    const range = `${number(first + 1)}–${number(first + shown.length)} of ${number(rows.length)}`;
    this.label.textContent = rows.length === 0 ? `no such ${this.noun}` : range;
    enable(this.previous, this.has(this.page - 1));
    enable(this.next, this.has(this.page + 1));
    return shown;
  }
}

// Gives a test of whether a list of names has every word of `query`. A pasted path is also tried without its folders.
function nameFilter(query) {
  const spellings = (word) => [word, word.replace(/^.*[/\\](?=.)/, "")];
  const words = query.toLowerCase().split(/\s+/).filter(Boolean).map(spellings);
  return (names) => words.every((word) => names.some((name) => word.some((part) => name.toLowerCase().includes(part))));
}
