// Calls to the server, whose answers come as lines of JSON: reports of progress, and then the result.

class Refusal extends Error {}

async function callServer(route, body, { signal, onProgress } = {}) {
  try {
    const response = await fetch(route, {
      method: "POST",
      headers: { "Content-Type": "application/json", Accept: "application/x-ndjson" },
      body: JSON.stringify(body),
      signal,
    });
    if (!response.ok) {
      const { detail } = await response.json().catch(() => ({}));
      throw new Refusal(detail ?? `the server answered ${response.status}`);
    }
    for await (const message of jsonLines(response.body)) {
      if ("detail" in message) throw new Refusal(message.detail);
      if (!("progress" in message)) return { answer: message, setup: response.headers.get("Relatum-Setup") };
      onProgress?.(message.progress);
    }
  } catch (error) {
    if (error instanceof Refusal || signal?.aborted) throw error;
  }
  throw new Error("the server cannot be reached");
}

async function* jsonLines(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = piece.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}
