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
  #doc;
  #asSaved = true; // until the slider is moved, the pronouns are replaced as in the record's resolved text

  /**
   * What the record does not hold. `explanationsAround(offset)` promises those of a pronoun and its
   * neighbours, and `otherEntities()` gives the search entries of other documents. Either may be missing.
   */
  source = {};

  constructor() {
    const setThreshold = (asSaved) => {
      this.#asSaved = asSaved;
      this.#update();
    };
    byId("confidence").addEventListener("input", () => setThreshold(false));
    byId("reset").addEventListener("click", () => {
      byId("confidence").value = 0;
      byId("confidence").focus();
      setThreshold(true);
    });
    for (const id of ["resolved", "all-facts"]) byId(id).addEventListener("input", () => this.#update());
    document.addEventListener("keydown", (event) => {
      if (byId("viewer").hidden || event.target.matches("textarea, [type=search]")) return;
      if (event.key === "Escape") this.select({});
      if (event.key === "/") {
        event.preventDefault();
        byId("search").focus();
      }
    });
  }

  show(record, source) {
    this.#doc = readRecord(record);
    this.source = source;
    byId("viewer").hidden = false;
    this.#selection = {};
    for (const view of [this.#text, this.#list, this.#details, this.#graph]) view.show(this.#doc);
    this.#update();
  }

  /** Lights up the entity that `entityAt` finds under the pointer or the keyboard's focus. */
  follow(container, entityAt) {
    const light = (entity) => this.#lit.moveTo(this.#nodesOf(entity));
    for (const type of ["pointerover", "focusin"])
      container.addEventListener(type, (event) => light(entityAt(event)));
    for (const type of ["pointerleave", "focusout"]) container.addEventListener(type, () => light());
  }

  /** Selects an `entity`, perhaps with one `mention`; or a `fact`; or nothing. */
  select(selection, mentionToReveal) {
    this.#selection = selection;
    if (selection.entity) this.#graph.focusOn(selection.entity);
    this.#details.update(selection, this.#settings());
    this.highlight();
    this.reveal(mentionToReveal);
  }

  /** Selects an entity from the list or the graph. A keyboard stays there, and its next Tab finds the mention. */
  pick(entity, click) {
    const [mention = entity.mentions[0]] = markedMentions(entity, this.#settings().least);
    this.select({ entity });
    this.#text.reveal(mention, { focus: click.detail > 0 });
  }

  selectFact(fact) {
    this.select({ fact }, fact.evidence[0]?.phrases[0]);
  }

  reveal(mention) {
    this.#text.reveal(mention);
  }

  /** Marks the selection. A view calls this when it has redrawn itself. */
  highlight() {
    const { entity, mention, fact } = this.#selection;
    const inGraph = (items) => items.map((item) => this.#graph.nodeOf(item));
    if (fact) {
      const stated = fact.evidence
        .flatMap(({ phrases }) => phrases)
        .flatMap((each) => this.#text.nodesOf(each));
      this.#selected.moveTo([...stated, ...inGraph([fact.subject, fact.object])]);
      this.#current.moveTo(inGraph([fact]));
    } else {
      this.#selected.moveTo([...this.#nodesOf(entity), ...inGraph(entity?.facts ?? [])]);
      this.#current.moveTo(mention ? this.#text.nodesOf(mention) : []);
    }
  }

  #nodesOf(entity) {
    if (!entity) return [];
    const mentions = markedMentions(entity, this.#settings().least);
    const marks = mentions.flatMap((mention) => this.#text.nodesOf(mention));
    return [...marks, this.#list.nodeOf(entity), this.#graph.nodeOf(entity)];
  }

  #settings() {
    const least = byId("confidence").valueAsNumber;
    const [resolved, allFacts] = [byId("resolved").checked, byId("all-facts").checked];
    return { least, asSaved: this.#asSaved, resolved, allFacts };
  }

  #update() {
    const settings = this.#settings();
    const { least, asSaved } = settings;
    const counts = this.#doc.entities.map((entity) => markedMentions(entity, least).length).filter(Boolean);
    const mentions = counts.reduce((sum, count) => sum + count, 0);
    const summary = [counted(counts.length, "entity", "entities"), counted(mentions, "mention")];
    setChildren(byId("summary"), summary.join(" · "));
    setChildren(byId("least"), asSaved ? "default" : `≥ ${least.toFixed(2)}`);
    byId("reset").disabled = asSaved;
    for (const view of [this.#text, this.#list, this.#graph]) view.update(settings);
    this.select(this.#stillShown(this.#selection, least));
  }

  #stillShown({ entity, mention, fact }, least) {
    if (fact) return fact.confidence >= least ? { fact } : {};
    const marked = entity ? markedMentions(entity, least) : [];
    return marked.length ? { entity, mention: marked.find((each) => each === mention) } : {};
  }
}

const viewer = new Viewer();
