// The list of entities, with its search and type filter.

class EntityList {
  #root = byId("entities");
  #search = byId("search");
  #type = byId("type");
  #tabStop = new TabStop(this.#root, "button");
  #viewer;
  #entries; // each entity with its search terms, in order of importance
  #least = 0;
  #rows;
  #entities = new WeakMap(); // of each row

  constructor(viewer) {
    this.#viewer = viewer;
    viewer.follow(this.#root, ({ target }) => this.#entities.get(target.closest("button")));
    for (const filter of [this.#search, this.#type]) {
      filter.addEventListener("input", () => {
        this.#draw();
        viewer.highlight();
      });
    }
  }

  show({ entities }) {
    this.#entries = entities.map((entity) => ({ entity, terms: searchTerms(entity) }));
    const types = [...new Set(entities.map(({ type }) => type))].sort((one, other) =>
      one.localeCompare(other),
    );
    const options = types.map((type) => html("option", { value: type }, type));
    setChildren(this.#type, html("option", { value: "" }, "All types"), options);
  }

  update({ least }) {
    this.#least = least;
    this.#draw();
  }

  nodeOf(entity) {
    return this.#rows.get(entity);
  }

  #draw() {
    const [query, type] = [this.#search.value, this.#type.value];
    const found = (entries) => search(entries, query).filter(({ entity }) => !type || entity.type === type);
    const here = found(this.#entries).filter(({ entity }) => markedMentions(entity, this.#least).length);
    const elsewhere = folded(query) ? found(this.#viewer.source.otherEntities?.() ?? []) : [];
    this.#rows = new Map();
    setChildren(
      this.#root,
      paged(here, ({ entity }) => this.#row(entity)),
      elsewhere.length > 0 && html("h3", { class: "muted" }, "In other documents"),
      paged(elsewhere, (entry) => this.#otherRow(entry)),
      here.length + elsewhere.length === 0 && html("p", { class: "notice" }, "No entities."),
    );
    this.#root.scrollTop = 0;
    this.#tabStop.refresh();
  }

  #row(entity) {
    const { name, type } = entity;
    const count = markedMentions(entity, this.#least).length;
    const click = (event) => this.#viewer.pick(entity, event);
    const row = html(
      "button",
      { class: "row", tabindex: -1, title: `${name}: ${counted(count, "mention")}`, click },
      html("span", { class: "dot" }),
      html("span", { class: "clipped" }, name),
      html("span", { class: "muted figure" }, type),
      html("span", { class: "count" }, String(count)),
    );
    this.#rows.set(entity, row);
    this.#entities.set(row, entity);
    return colour(row, entity);
  }

  #otherRow({ entity, documentName, openDocument }) {
    const click = (event) => {
      openDocument();
      const opened = this.#entries.find((entry) => entry.entity.id === entity.id).entity;
      this.nodeOf(opened)?.focus(); // the row that was pressed has gone
      this.#viewer.pick(opened, event);
    };
    return html(
      "button",
      { class: "row elsewhere", tabindex: -1, click },
      html("span", { class: "clipped" }, entity.name),
      html("span", { class: "clipped muted" }, documentName),
    );
  }
}
