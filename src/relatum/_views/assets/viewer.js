// Keeps the text, the list, the graph and the details in step. They know this class, and not each other.

class Viewer {
  #text = new TextView(this);
  #list = new EntityList(this);
  #graph = new GraphView(this);
  #details = new Details(this);
  #lit = new Highlight("lit");
  #selected = new Highlight("selected");
  #current = new Highlight("current");
  #selection = {};

  constructor() {
    for (const id of ["confidence", "resolved"]) byId(id).addEventListener("input", () => this.#update());
    document.addEventListener("keydown", (event) => {
      if (byId("viewer").hidden || event.target.matches("textarea, [type=search]")) return;
      if (event.key === "Escape") this.select({});
      if (event.key === "/") {
        event.preventDefault();
        byId("search").focus();
      }
    });
  }

  show(record) {
    const doc = readRecord(record);
    const counts = [
      counted(doc.entities.length, "entity", "entities"),
      counted(doc.mentions.length, "mention"),
    ];
    setChildren(byId("summary"), counts.join(" · "));
    byId("viewer").hidden = false;
    this.#selection = {};
    for (const view of [this.#text, this.#list, this.#details, this.#graph]) view.show(doc);
    this.#update();
  }

  /** Lights up the entity that `entityAt` finds under the pointer or the keyboard's focus. */
  follow(container, entityAt) {
    const light = (entity) => this.#lit.moveTo(this.#nodesOf(entity));
    for (const type of ["pointerover", "focusin"])
      container.addEventListener(type, (event) => light(entityAt(event)));
    for (const type of ["pointerleave", "focusout"]) container.addEventListener(type, () => light());
  }

  /** Selects an `entity`, perhaps with one `mention`; or a `relation`; or nothing. */
  select(selection, mentionToReveal) {
    this.#selection = selection;
    if (selection.entity) this.#graph.focusOn(selection.entity);
    this.#details.update(selection, this.#settings());
    this.highlight();
    this.reveal(mentionToReveal);
  }

  selectRelation(relation) {
    this.select({ relation }, relation.evidence[0]?.phrases[0]);
  }

  reveal(mention) {
    this.#text.reveal(mention);
  }

  /** Marks the selection. A view calls this when it has redrawn itself. */
  highlight() {
    const { entity, mention, relation } = this.#selection;
    const inGraph = (items) => items.map((item) => this.#graph.nodeOf(item));
    if (relation) {
      const stated = relation.evidence
        .flatMap(({ phrases }) => phrases)
        .flatMap((each) => this.#text.nodesOf(each));
      this.#selected.moveTo([...stated, ...inGraph([relation.head, relation.tail])]);
      this.#current.moveTo(inGraph([relation]));
    } else {
      this.#selected.moveTo([...this.#nodesOf(entity), ...inGraph(entity?.relations ?? [])]);
      this.#current.moveTo(mention ? this.#text.nodesOf(mention) : []);
    }
  }

  #nodesOf(entity) {
    if (!entity) return [];
    const marks = entity.mentions.flatMap((mention) => this.#text.nodesOf(mention));
    return [...marks, this.#list.nodeOf(entity), this.#graph.nodeOf(entity)];
  }

  #settings() {
    return { least: byId("confidence").valueAsNumber, resolved: byId("resolved").checked };
  }

  #update() {
    const settings = this.#settings();
    setChildren(byId("least"), `≥ ${settings.least.toFixed(2)}`);
    this.#text.update(settings);
    this.#graph.update(settings);
    this.select(this.#selection);
  }
}

const viewer = new Viewer();
