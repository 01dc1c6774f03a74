// The graph that is embedded in a collection's page, and the filters on its facts.

const STATUSES = ["asserted", "former", "possible", "denied"];
const TYPE_HUES = { person: 255, organization: 150, place: 60, event: 330 };
const OTHER_HUE = 200;

async function readGraph() {
  const { nodes, facts, documents } = await unpacked(byId("graph")).json();
  for (const node of nodes) {
    Object.assign(node, { facts: [], notable: true, hue: TYPE_HUES[node.type] ?? OTHER_HUE });
  }
  for (const fact of facts) {
    [fact.subject, fact.object] = [nodes[fact.subject], nodes[fact.object]];
    const dates = fact.qualifiers.filter(({ role, value }) => role === "time" && /^\d{4}/.test(value));
    fact.periods = dates.map(({ value }) => value.split("/"));
    for (const node of [fact.subject, fact.object]) node?.facts.push(fact);
  }
  return { nodes, facts, documents };
}

/** The text of a document, with a reader of offsets into it. */
async function readDocument(index) {
  const bytes = await unpacked(byId(`document-${index}`)).arrayBuffer();
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  return { text, span: spanReader(text) };
}

/** "2019/3" as "2019-03". Null for what is no year, month or day. */
function isoDate(typed) {
  const match = typed
    .trim()
    .match(/^(?:(\d{4})(?:[-/.](1[0-2]|0?[1-9])(?:[-/.](3[01]|[12]\d|0?[1-9]))?)?)?$/);
  const parts = match?.slice(1).filter(Boolean);
  return parts?.map((part) => part.padStart(2, "0")).join("-") ?? null;
}

/** Whether two periods overlap. Their ends are years, months or days, and `from` and `to` may be "". */
function overlaps([start, end = start], [from, to]) {
  return end >= from.slice(0, end.length) && start.slice(0, to.length) <= to;
}

/** Tells the facts that the controls let through, and which predicates are chosen. */
class Filters {
  predicates = new Set(); // none means all
  #statuses = new Set(STATUSES);
  #period = ["", ""];
  #least = 0;

  constructor(facts, onChange) {
    const present = STATUSES.filter((status) => facts.some((fact) => fact.status === status));
    const box = (status) => {
      const change = ({ target }) => {
        this.#statuses[target.checked ? "add" : "delete"](status);
        onChange();
      };
      return html(
        "label",
        {},
        html("input", { type: "checkbox", value: status, checked: "", change }),
        status,
      );
    };
    setChildren(byId("statuses"), present.length > 1 && present.map(box));
    byId("dates").hidden = !facts.some(({ periods }) => periods.length);
    for (const id of ["from", "to", "confidence"]) {
      byId(id).addEventListener("input", () => {
        this.#read();
        onChange();
      });
    }
    this.#read();
  }

  /** Apart from its predicate. */
  admits({ status, confidence, periods }) {
    const isTimely = !this.#period.some(Boolean) || periods.some((each) => overlaps(each, this.#period));
    return isTimely && confidence >= this.#least && this.#statuses.has(status);
  }

  isChosen({ predicate }) {
    return this.predicates.size === 0 || this.predicates.has(predicate);
  }

  #read() {
    this.#period = [byId("from"), byId("to")].map((input) => {
      const date = isoDate(input.value);
      input.setCustomValidity(date === null ? "Type a date as 2019, 2019-03 or 2019-03-05." : "");
      return date ?? "";
    });
    this.#least = byId("confidence").valueAsNumber;
    setChildren(byId("least"), `≥ ${this.#least.toFixed(2)}`);
  }
}
