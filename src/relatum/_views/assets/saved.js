// Shows the records that are embedded in the page, one at a time. Each is parsed only when it is chosen.

const embedded = [...document.querySelectorAll("script[type='application/json']")];
const names = embedded.map(({ dataset }, index) => dataset.name || `Document ${index + 1}`);
const chooser = byId("documents");

function showChosen() {
  document.title = `${names[chooser.selectedIndex]} – relatum`;
  viewer.show(JSON.parse(embedded[chooser.selectedIndex].textContent));
}

setChildren(
  chooser,
  names.map((name) => html("option", {}, name)),
);
chooser.addEventListener("change", showChosen);
if (embedded.length > 1) chooser.hidden = false;
else setChildren(byId("name"), embedded[0]?.dataset.name);
if (embedded.length) showChosen();
else byId("empty").hidden = false;
