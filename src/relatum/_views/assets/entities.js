// The list of entities, with its search and type filter.

const folded = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "")
    .replace(/\s+/g, " ")
    .toLowerCase();

class EntityList {
  #root = byId("entities");
  #search = byId("search");
  #type = byId("type");
  #tabStop = new TabStop(this.#root, "button");
  #viewer;
  #wordings; // of each entity, in order of importance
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
    const wordings = ({ name, mentions }) =>
      [...new Set([name, ...mentions.map(({ text }) => text)])].map(folded);
    this.#wordings = new Map(entities.map((entity) => [entity, wordings(entity)]));
    const types = [...Map.groupBy(entities, ({ type }) => type)].sort(([one], [other]) =>
      one.localeCompare(other),
    );
    const options = types.map(([type, members]) =>
      html("option", { value: type }, `${type} (${members.length})`),
    );
    setChildren(this.#type, html("option", { value: "" }, "All types"), options);
    this.#search.value = "";
    this.#draw();
  }

  nodeOf(entity) {
    return this.#rows.get(entity);
  }

  #draw() {
    const [query, type] = [folded(this.#search.value).trim(), this.#type.value];
    const found = [...this.#wordings]
      .filter(
        ([entity, wordings]) =>
          (!type || entity.type === type) && wordings.some((each) => each.includes(query)),
      )
      .map(([entity]) => entity);
    this.#rows = new Map();
    const rows = paged(found, (entity) => this.#row(entity));
    setChildren(this.#root, rows.length ? rows : html("p", { class: "notice" }, "No entities."));
    this.#root.scrollTop = 0;
    this.#tabStop.refresh();
  }

  #row(entity) {
    const { name, type, mentions } = entity;
    const click = () => this.#viewer.select({ entity }, mentions[0]);
    const row = html(
      "button",
      { class: "row", tabindex: -1, title: `${name}: ${counted(mentions.length, "mention")}`, click },
      html("span", { class: "dot" }),
      html("span", { class: "clipped" }, name),
      html("span", { class: "muted figure" }, type),
      html("span", { class: "count" }, String(mentions.length)),
    );
    this.#rows.set(entity, row);
    this.#entities.set(row, entity);
    return colour(row, entity);
  }
}
