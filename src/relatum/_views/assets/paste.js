// Sends the pasted text to the server, and shows its answer.

const [form, pasted] = [byId("paste"), byId("pasted")];
let shownText = null; // the text that the viewer shows
let reading = null; // the controller of the request under way

function report(message, failed = false) {
  setChildren(byId("status"), message);
  byId("status").classList.toggle("failed", failed);
}

/** The share is null while the text waits for a worker, and 1 once the encoder has seen all of it. */
function showProgress(share) {
  const isKnown = share !== null && share < 1;
  if (isKnown) byId("progress").value = share;
  else byId("progress").removeAttribute("value");
  report(share === null ? "Waiting for a worker…" : isKnown ? "Reading…" : "Linking mentions…");
}

function setReading(controller) {
  reading = controller;
  byId("read").disabled = Boolean(controller);
  byId("progress").hidden = byId("cancel").hidden = !controller;
}

function noteText() {
  const isStale = shownText !== null && shownText !== pasted.value;
  byId("stale").hidden = !isStale;
  byId("viewer").classList.toggle("stale", isStale);
  try {
    sessionStorage.setItem("text", pasted.value);
  } catch {
    // Storage is full or switched off, which only costs the text after a reload.
  }
}

/** Each call goes to whatever server is there now, which may have other options than the one that read the text. */
async function explanationsAround(text, readWith, offset) {
  const { answer, setup } = await callServer("explain", { text, offset });
  if (setup !== readWith) throw new Error("the server now has other options; read the text again");
  return answer.explanations;
}

async function read() {
  const text = pasted.value;
  setReading(new AbortController());
  showProgress(0);
  const { signal } = reading;
  try {
    const { answer, setup } = await callServer("extract", { text }, { signal, onProgress: showProgress });
    report("");
    form.classList.add("answered");
    viewer.show(answer, { explanationsAround: (offset) => explanationsAround(text, setup, offset) });
    shownText = text;
  } catch (error) {
    report(signal.aborted ? "Cancelled." : `Not read: ${error.message}.`, !signal.aborted);
  } finally {
    setReading(null);
    noteText();
  }
}

async function takeFile(file) {
  const text = await file.text().catch(() => null);
  if (text === null || /[\0\ufffd]/.test(text)) {
    report(`${file.name} is not plain text in UTF-8. The command "relatum extract" reads other files.`, true);
    return;
  }
  pasted.value = text;
  noteText();
  byId("read").click();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  read();
});
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("read").click();
});
byId("cancel").addEventListener("click", () => reading.abort());
pasted.addEventListener("input", noteText);
for (const type of ["dragover", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    const { files } = event.dataTransfer;
    if (type === "drop" && files.length === 1) takeFile(files[0]);
    else if (type === "drop") report("Drop one file at a time.", true);
  });
}
pasted.value ||= sessionStorage.getItem("text") ?? "";
