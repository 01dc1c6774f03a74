// How a fact is worded, on a document's page and on a collection's.

const factLabel = ({ predicate, status }) => (status === "asserted" ? predicate : `${status}: ${predicate}`);

function describe(fact) {
  const { subject, object, symmetric } = fact;
  return `${subject.name} – ${factLabel(fact)}${object ? ` ${symmetric ? "–" : "→"} ${object.name}` : ""}`;
}

/** Its qualifiers and sources, each as a role and its words. */
function factNotes({ qualifiers = [], sources }) {
  const worded = ({ role, text, value }) => [role, value && value !== text ? `${text} (${value})` : text];
  return [...qualifiers.map(worded), ...sources.map((name) => ["according to", name])];
}

const briefNotes = (fact) =>
  factNotes(fact)
    .map(([role, words]) => `${role}: ${words}`)
    .join(" · ");

function factRow(fact, click) {
  const notes = briefNotes(fact);
  return html(
    "button",
    { class: `row fact ${fact.status}`, click },
    html("span", {}, html("span", { class: "wording" }, describe(fact)), notes && html("small", {}, notes)),
    html("span", { class: "muted figure" }, fact.confidence.toFixed(2)),
  );
}

function notesList(fact) {
  const pairs = factNotes(fact).flatMap(([role, words]) => [html("dt", {}, role), html("dd", {}, words)]);
  return pairs.length > 0 && html("dl", { class: "notes" }, pairs);
}
