// Ranges of a text, and marking them.

const inReadingOrder = (one, other) => one.start - other.start || other.end - one.end;

/** Records count code points, but a string here counts two units for an emoji or a rare letter. */
function spanReader(text) {
  const units = [0];
  for (const character of text) units.push(units.at(-1) + character.length);
  return ([start, end]) => ({ start: units[start], end: units[end] });
}

/**
 * Appends `text` from `start` to `end`, with an element from `wrap` round each span. The spans are in reading
 * order. One that crosses the end of another is cut there and goes on in a second element.
 */
function appendMarked(parent, text, { start, end }, spans, wrap) {
  const open = [{ span: { end: Infinity }, node: parent }];
  const enter = (span) => open.push({ span, node: open.at(-1).node.appendChild(wrap(span)) });
  let next = 0;
  for (let position = start; position < end;) {
    while (spans[next]?.start <= position) enter(spans[next++]);
    const stop = Math.min(end, spans[next]?.start ?? end, ...open.map(({ span }) => span.end));
    open.at(-1).node.append(printable(text.slice(position, stop)));
    position = stop;
    const outermost = open.findIndex(({ span }) => span.end <= position);
    if (outermost < 0) continue;
    for (const { span } of open.splice(outermost)) if (span.end > position) enter(span);
  }
  return parent;
}
