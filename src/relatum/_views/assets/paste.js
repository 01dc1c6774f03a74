// Sends the pasted text to the server, and shows its answer.

const form = byId("paste");

function report(message, failed = false) {
  setChildren(byId("status"), message);
  byId("status").classList.toggle("failed", failed);
}

async function extract(text) {
  const response = await fetch("extract", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ text, explain: form.dataset.explain === "true" }),
  }).catch(() => Promise.reject(new Error("the server cannot be reached")));
  if (response.ok) return response.json();
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `the server answered ${response.status}`);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  byId("read").disabled = true;
  report("Reading…");
  try {
    const record = await extract(byId("pasted").value);
    report("");
    form.classList.add("answered");
    viewer.show(record);
  } catch (error) {
    report(`Not read: ${error.message}.`, true);
  } finally {
    byId("read").disabled = false;
  }
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("read").click();
});
