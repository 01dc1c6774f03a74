// What is known of the selection: an entity's facts, a pronoun's explanation, a fact's evidence.

const LONGEST_PHRASE = 60;
const STRONG_FACTOR = 0.5;
const SIGNED = new Intl.NumberFormat("en", {
  signDisplay: "exceptZero",
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
});

class Details {
  #root = byId("selection");
  #viewer;
  #doc;

  constructor(viewer) {
    this.#viewer = viewer;
  }

  show(doc) {
    this.#doc = doc;
  }

  update({ entity, mention, fact }, { least }) {
    // The button that was pressed is about to go, and must not take the keyboard's place with it.
    const pressed = this.#root.contains(document.activeElement) && document.activeElement;
    if (fact) setChildren(this.#root, this.#fact(fact));
    else if (entity) setChildren(this.#root, this.#entity(entity, mention, least));
    else setChildren(this.#root);
    this.#root.parentElement.scrollTop = 0;
    if (!pressed) return;
    const buttons = [...this.#root.querySelectorAll("button")];
    (buttons.find(({ title }) => title === pressed.title) ?? buttons[0])?.focus();
  }

  #heading(title, note, steps = []) {
    const close = this.#step("×", "Clear the selection", () => this.#viewer.select({}));
    return html(
      "header",
      {},
      html("h2", {}, title),
      muted(note),
      html("span", { class: "steps" }, steps, close),
    );
  }

  #step(symbol, title, click) {
    return html("button", { title, "aria-label": title, click }, symbol);
  }

  #entity(entity, mention, least) {
    const { name, type } = entity;
    // An unmarked mention can still be clicked.
    const mentions = entity.mentions.filter((each) => each.markedUpTo >= least || each === mention);
    const at = mentions.indexOf(mention);
    const goTo = (next) => () => this.#viewer.select({ entity, mention: next }, next);
    const steps = [
      this.#step("‹", "Previous mention", goTo(mentions.at(Math.max(at, 0) - 1))),
      this.#step("›", "Next mention", goTo(mentions[(at + 1) % mentions.length])),
    ];
    const note = mention
      ? `${type} · mention ${at + 1} of ${mentions.length} · confidence ${mention.confidence.toFixed(2)}`
      : `${type} · ${counted(mentions.length, "mention")}`;
    const facts = entity.facts
      .filter(({ confidence }) => confidence >= least)
      .sort((one, other) => other.confidence - one.confidence);
    return [
      this.#heading(name, note, mentions.length > 1 ? steps : []),
      ...(mention?.form === "pronoun" ? this.#explanation(mention) : []),
      html("h3", {}, counted(facts.length, "fact")),
      ...paged(facts, (fact) => factRow(fact, () => this.#viewer.selectFact(fact))),
    ];
  }

  #fact(fact) {
    const { status, origin, confidence, evidence } = fact;
    const sentences = [...Map.groupBy(evidence, ({ sentence }) => sentence.start).values()];
    return [
      this.#heading(describe(fact), `${status} · ${origin} · confidence ${confidence.toFixed(2)}`),
      notesList(fact),
      html("h3", {}, `Stated in ${counted(sentences.length, "sentence")}`),
      ...paged(sentences, (statements) => this.#quote(statements)),
    ];
  }

  #quote(statements) {
    const mentions = [...new Set(statements.flatMap(({ phrases }) => phrases))].filter(
      ({ entity }) => entity,
    );
    mentions.sort(inReadingOrder);
    const click = () => this.#viewer.reveal(mentions[0]);
    const quote = html("button", { class: "row quote", title: "Show in the text", click });
    const spans = [...mentions, ...statements.flatMap(({ verb }) => verb ?? [])].sort(inReadingOrder);
    const mark = ({ entity }) => (entity ? colour(html("mark"), entity) : html("b"));
    return appendMarked(quote, this.#doc.text, statements[0].sentence, spans, mark);
  }

  /** A place for the explanation, which is fetched or unpacked when it is first wanted. */
  #explanation(pronoun) {
    const [doc, { explanationsAround }] = [this.#doc, this.#viewer.source];
    const note = (text) => html("p", {}, muted(text));
    if (!explanationsAround) return [note("Only the resolvers fhmm and fhmm-word explain their choices.")];
    if (pronoun.candidates) return this.#candidates(pronoun);
    const place = note("Working out why…");
    pronoun.explaining ??= explanationsAround(pronoun.offset).then(doc.addExplanations);
    pronoun.explaining.then(
      () => {
        pronoun.candidates ??= [];
        place.replaceWith(...this.#candidates(pronoun));
      },
      (error) => {
        pronoun.explaining = null;
        place.replaceWith(note(`Not explained: ${error.message}.`));
      },
    );
    return [place];
  }

  #candidates({ text, candidates }) {
    if (!candidates.length) return [];
    const considered = candidates
      .filter(({ ruled_out_by }) => !ruled_out_by)
      .sort((one, other) => other.probability - one.probability);
    const headers = ["Candidate", "Probability", "Log score of each factor"].map((name) =>
      html("th", {}, name),
    );
    const ruledOut = Map.groupBy(
      candidates.filter(({ ruled_out_by }) => ruled_out_by),
      ({ ruled_out_by }) => ruled_out_by,
    );
    return [
      html("h3", {}, `Why “${text}” was resolved so`),
      html(
        "table",
        {},
        html("tr", {}, headers),
        considered.map((candidate) => this.#candidateRow(candidate)),
      ),
      ...[...ruledOut].map(([reason, group]) =>
        html(
          "details",
          {},
          html("summary", {}, `${group.length} ruled out by ${reason}`),
          html("p", {}, group.map((candidate) => this.#words(candidate)).join("; ")),
        ),
      ),
    ];
  }

  #candidateRow(candidate) {
    const { position, attributes, probability, factors, chosen } = candidate;
    const known = [position !== null && `buffer ${position}`, ...attributes].filter(Boolean).join(", ");
    const factor = ([name, score]) =>
      html(
        "span",
        { class: Math.abs(score) < STRONG_FACTOR ? "" : "strong" },
        `${name} ${SIGNED.format(score)}`,
      );
    return html(
      "tr",
      { class: chosen ? "chosen" : "" },
      html("td", {}, this.#words(candidate), chosen && " ✓", html("div", { class: "muted small" }, known)),
      html("td", { class: "probability" }, html("progress", { value: probability }), probability.toFixed(2)),
      html("td", { class: "factors" }, factors.map(factor)),
    );
  }

  #words({ antecedent }) {
    if (!antecedent) return "(a new entity)";
    return shortened(this.#doc.text.slice(antecedent.start, antecedent.end), LONGEST_PHRASE);
  }
}
