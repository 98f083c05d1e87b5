// The findings of a search, as a list of documents or of clusters under the same filters.

class FindingLists {
  constructor() {
    this.filters = new FindingFilters();
    this.lists = { documents: new DocumentList(this.filters), clusters: new ClusterList(this.filters) };
    for (const list of Object.keys(this.lists)) {
      const click = () => go({ ...cleared(OPEN_KEYS), list }, { control: byId(`list-${list}`) });
      byId(`list-${list}`).addEventListener("click", click);
    }
    byId("findings").hidden = false;
  }

  async show(view, system) {
    const chosen = view.list === "clusters" ? "clusters" : "documents";
    for (const list of Object.keys(this.lists)) {
      byId(list).hidden = list !== chosen;
      byId(`list-${list}`).ariaPressed = list === chosen;
      byId(`list-${list}`).lastChild.textContent = number(data.systems[system].findings[list].length);
    }
    this.filters.show(view);
    this.list = this.lists[chosen];
    await this.list.show(view, system);
  }

  keysOfFirst() {
    return this.list.keysOfFirst();
  }

  markOpen(view) {
    this.list.markOpen(view);
  }
}
