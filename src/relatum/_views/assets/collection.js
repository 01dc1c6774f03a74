// A collection's page. Its address names the selection, as #node or #node/fact, so Back and links work.

class Explorer {
  #graph;
  #byId;
  #filters;
  #drawing;
  #details;
  #selection = {};
  #shown; // the facts that pass the filters, those of the best connected entities first
  #ranked; // the nodes, by their number of such facts
  #tabStops = [new TabStop(byId("entities"), "button"), new TabStop(byId("predicates"), "button")];

  constructor(graph) {
    this.#graph = graph;
    this.#byId = new Map([...graph.nodes, ...graph.facts].map((item) => [item.id, item]));
    this.#filters = new Filters(graph.facts, () => this.#filter());
    this.#details = new CollectionDetails(this, graph.documents);
    this.#drawing = new Drawing((item) => {
      this.go(item.predicate === undefined ? { node: item } : { node: this.#selection.node, fact: item });
    });
    byId("search").addEventListener("input", () => this.#listEntities());
    byId("search").addEventListener("keydown", ({ key }) => {
      if (key === "Enter") byId("entities").querySelector("button")?.click();
    });
    byId("find").addEventListener("input", () => this.#listPredicates());
    addEventListener("hashchange", () => this.#showSelection());
    this.#filter();
  }

  go({ node, fact }) {
    location.hash = (node?.id ?? "") + (fact ? `/${fact.id}` : "");
  }

  #filter() {
    const { nodes, facts, documents } = this.#graph;
    for (const node of nodes) node.count = 0;
    for (const fact of facts) fact.isShown = this.#filters.admits(fact) && this.#filters.isChosen(fact);
    this.#shown = facts.filter(({ isShown }) => isShown);
    for (const { subject, object } of this.#shown) {
      subject.count++;
      if (object) object.count++;
    }
    this.#ranked = nodes.toSorted((one, other) => other.count - one.count || other.mentions - one.mentions);
    const ties = ({ subject, object, evidence }) =>
      Math.min(subject.count, object?.count ?? 0) * evidence.length;
    this.#shown.sort((one, other) => ties(other) - ties(one));
    const some = this.#shown.length < facts.length ? `${this.#shown.length.toLocaleString("en")} of ` : "";
    const counts = [counted(nodes.length, "entity", "entities"), some + counted(facts.length, "fact")];
    setChildren(byId("summary"), `${counts.join(" · ")} from ${counted(documents.length, "document")}`);
    this.#listEntities();
    this.#showSelection();
  }

  #showSelection() {
    const [node, fact] = location.hash
      .slice(1)
      .split("/")
      .map((id) => this.#byId.get(id));
    const isNew = node !== this.#selection.node;
    this.#selection = { node: node?.facts && node, fact: fact?.isShown ? fact : undefined };
    const facts = this.#factsInView();
    const edges = facts.filter(({ object }) => object);
    const drawn = this.#drawing.show(edges, this.#selection.node);
    this.#drawing.highlight(fact);
    const advice = node ? "The list has them all." : "Select an entity to see its neighbours.";
    const note = `${drawn} of ${counted(edges.length, "edge")} drawn. ${advice}`;
    setChildren(byId("drawn"), drawn < edges.length ? note : facts.length ? "" : "No facts.");
    this.#details.show(this.#selection, facts);
    this.#listPredicates();
    for (const row of byId("entities").children) row.classList.toggle("selected", row.value === node?.id);
    document.title = [node?.name && printable(node.name), "relatum"].filter(Boolean).join(" – ");
    if (isNew) byId("canvas").scrollIntoView({ block: "nearest" }); // on a phone it is below the lists
  }

  #factsInView() {
    const { node } = this.#selection;
    if (!node?.facts) return this.#shown;
    const byWeight = (one, other) => other.evidence.length - one.evidence.length;
    return node.facts
      .filter(({ isShown }) => isShown)
      .sort((one, other) => byWeight(one, other) || other.confidence - one.confidence);
  }

  #listEntities() {
    const query = byId("search").value;
    if (query) {
      for (const node of this.#ranked) {
        node.terms ??= [[node.name], node.aliases, node.key ? [node.key] : []].map((each) =>
          each.map(folded),
        );
      }
    }
    const found = search(this.#ranked, query);
    const row = (node) =>
      html(
        "button",
        {
          class: node === this.#selection.node ? "row selected" : "row",
          value: node.id,
          tabindex: -1,
          title: `${node.name}: ${counted(node.count, "fact")}`,
          click: () => this.go({ node }),
        },
        html("span", { class: "dot" }),
        html("span", { class: "clipped" }, node.name),
        html("span", { class: "muted figure" }, node.type),
        html("span", { class: "count" }, String(node.count)),
      );
    const rows = paged(found, (node) => colour(row(node), node));
    setChildren(byId("entities"), rows.length ? rows : html("p", { class: "notice" }, "No entities."));
    this.#tabStops[0].refresh();
  }

  /** Those of the selected entity, or of the whole graph. A chosen one stays, so that it can be dropped. */
  #listPredicates() {
    const [chosen, wanted] = [this.#filters.predicates, folded(byId("find").value)];
    const counts = new Map([...chosen].map((name) => [name, 0]));
    for (const fact of (this.#selection.node ?? this.#graph).facts) {
      if (this.#filters.admits(fact)) counts.set(fact.predicate, (counts.get(fact.predicate) ?? 0) + 1);
    }
    const listed = [...counts]
      .filter(([name]) => chosen.has(name) || folded(name).includes(wanted))
      .sort(([one, many], [other, more]) => chosen.has(other) - chosen.has(one) || more - many);
    const row = ([name, count]) => {
      const click = () => {
        if (!chosen.delete(name)) chosen.add(name);
        this.#filter();
        [...byId("predicates").children].find(({ value }) => value === printable(name))?.focus();
      };
      return html(
        "button",
        {
          class: "row",
          role: "checkbox",
          "aria-checked": chosen.has(name),
          value: name,
          tabindex: -1,
          click,
        },
        html("span", { class: "clipped" }, name),
        html("span", { class: "count figure" }, String(count)),
      );
    };
    setChildren(byId("predicates"), paged(listed, row));
    this.#tabStops[1].refresh();
  }
}

const graph = await readGraph();
byId("collection").hidden = false;
byId("loading").remove();
new Explorer(graph);
