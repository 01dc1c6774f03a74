// Shows the records that are embedded in the page, one at a time. The address names the one that is shown.

const embedded = [...document.querySelectorAll("script[type='application/json']")];
const names = embedded.map(({ dataset }, index) => dataset.name || `Document ${index + 1}`);
const chooser = byId("documents");
let searchEntries; // of every document, made at the first search

const recordAt = (index) => JSON.parse(embedded[index].textContent);

function showDocument(index) {
  chooser.selectedIndex = index;
  document.title = `${names[index]} – relatum`;
  const isExplained = "explained" in embedded[index].dataset;
  viewer.show(recordAt(index), {
    explanationsAround: isExplained ? (offset) => unpackExplanations(index, offset) : null,
    otherEntities: () => entriesOfAll().filter((entry) => entry.index !== index),
  });
}

function choose(index) {
  history.replaceState(null, "", `#${index + 1}`);
  showDocument(index);
}

function showAddressed() {
  const index = Number(location.hash.slice(1)) - 1;
  showDocument(embedded[index] ? index : 0);
}

function entriesOfAll() {
  searchEntries ??= embedded.flatMap((_, index) =>
    recordAt(index).entities.map(({ mentions, ...entity }) => ({
      index,
      entity,
      terms: searchTerms({ ...entity, mentions }),
      documentName: names[index],
      openDocument: () => choose(index),
    })),
  );
  return searchEntries;
}

/** A record's explanations follow it in gzipped packs, each marked with the offset of its first pronoun. */
async function unpackExplanations(index, offset) {
  const packs = [...document.querySelectorAll(`script[data-document="${index}"]`)];
  const pack = packs.findLast(({ dataset }) => Number(dataset.start) <= offset);
  return pack ? unpacked(pack).json() : [];
}

setChildren(
  chooser,
  names.map((name) => html("option", {}, name)),
);
chooser.addEventListener("change", () => choose(chooser.selectedIndex));
if (embedded.length > 1) chooser.hidden = false;
else setChildren(byId("name"), embedded[0]?.dataset.name);
if (embedded.length) {
  addEventListener("hashchange", showAddressed);
  showAddressed();
} else byId("empty").hidden = false;
