// The panel of a collection's page: an entity's facts, a fact's evidence, and that evidence in its document.

const EVIDENCE_AT_A_TIME = 20; // each needs its document unpacked

/** The sentence, or with `whole` its document, with the fact's mentions marked. */
function appendEvidence(parent, { text, span }, evidence, whole = false) {
  const sentence = { ...span([evidence.start, evidence.end]), isSentence: true };
  const spans = [...(whole ? [sentence] : []), ...evidence.mentions.map(span)].sort(inReadingOrder);
  const mark = ({ isSentence }) => (isSentence ? html("span", { id: "sentence" }) : html("mark"));
  return appendMarked(parent, text, whole ? { start: 0, end: text.length } : sentence, spans, mark);
}

class CollectionDetails {
  #root = byId("selection");
  #explorer;
  #documents;
  #opened = new Map(); // promises of the documents that the shown fact needs

  constructor(explorer, documents) {
    this.#explorer = explorer;
    this.#documents = documents;
    byId("close").addEventListener("click", () => byId("reader").close());
    byId("reader").addEventListener("click", ({ target }) => target === byId("reader") && target.close());
  }

  /** A fact if one is selected, or else the list of `facts`, which are those of `node` if there is one. */
  show({ node, fact }, facts) {
    // The button that was pressed is about to go, and must not take the keyboard's place with it.
    const hadFocus = this.#root.contains(document.activeElement);
    this.#opened.clear();
    setChildren(this.#root, fact ? this.#fact(fact, node) : this.#list(node, facts));
    this.#root.parentElement.scrollTop = 0;
    if (hadFocus) this.#root.querySelector("a, button")?.focus();
  }

  #list(node, facts) {
    const row = (fact) => factRow(fact, () => this.#explorer.go({ node, fact }));
    const heading = html("h3", {}, counted(facts.length, "fact"));
    if (!node) return [heading, ...paged(facts, row)];
    const { name, type, aliases, key, mentions, documents } = node;
    const counts = `${counted(mentions, "mention")} in ${counted(documents, "document")}`;
    return [
      html("a", { href: "#" }, "‹ The whole graph"),
      html("h2", {}, name),
      html("p", {}, muted([type, key, counts].filter(Boolean).join(" · "))),
      aliases.length > 1 &&
        html("p", {}, muted(`Also called ${shortened(aliases.slice(1).join("; "), 200)}`)),
      heading,
      ...paged(facts, row),
    ];
  }

  #fact(fact, node) {
    const { subject, object, status, origin, confidence, evidence } = fact;
    const link = (end) => html("a", { href: `#${end.id}` }, end.name);
    return [
      html("a", { href: `#${node?.id ?? ""}` }, `‹ ${node?.name ?? "The whole graph"}`),
      html("h2", { class: `fact ${status}` }, html("span", { class: "wording" }, describe(fact))),
      html("p", {}, muted(`${status} · ${origin} · confidence ${confidence.toFixed(2)}`)),
      html("p", { class: "ends" }, link(subject), object && link(object)),
      notesList(fact),
      html("h3", {}, `Stated ${counted(evidence.length, "time")}`),
      ...paged(evidence, (each) => this.#quote(each), EVIDENCE_AT_A_TIME),
    ];
  }

  #quote(evidence) {
    const name = this.#documents[evidence.document];
    if (!this.#opened.has(evidence.document))
      this.#opened.set(evidence.document, readDocument(evidence.document));
    const [opened, sentence] = [this.#opened.get(evidence.document), html("span", { class: "sentence" })];
    opened.then((doc) => appendEvidence(sentence, doc, evidence));
    const notes = briefNotes({ ...evidence, sources: evidence.source ? [evidence.source] : [] });
    const click = async () => this.#read(name, await opened, evidence);
    return html(
      "button",
      { class: "row quote", title: "Open the document", click },
      sentence,
      html(
        "small",
        { class: "muted" },
        [name, evidence.confidence.toFixed(2), notes].filter(Boolean).join(" · "),
      ),
    );
  }

  #read(name, doc, evidence) {
    setChildren(byId("title"), name);
    setChildren(byId("text"));
    appendEvidence(byId("text"), doc, evidence, true);
    byId("reader").showModal();
    byId("sentence").scrollIntoView({ block: "center" });
  }
}
