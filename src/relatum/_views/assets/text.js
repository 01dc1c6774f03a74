// The text, with its mentions marked.

// A browser is slow on one huge block. Blocks end with a line, or in a very long line with a sentence.
const BLOCK_END = /\n|[.!?] +(?=\S)/g;
const [BLOCK_LENGTH, LONGEST_LINE] = [1000, 8000];
const SCREENS_LAID_OUT = 3; // on each side of a mention; browsers look ahead by up to 1.5

/** The range and spans of each block of the text. No span is cut. */
function* blocks(text, spans) {
  let [start, first, next, reach] = [0, 0, 0, 0];
  const wrapped = new Set(spans.filter(({ soft }) => soft).map(({ start }) => text.indexOf("\n", start)));
  for (const gap of text.matchAll(BLOCK_END)) {
    const end = gap.index + gap[0].length;
    while (spans[next]?.start < end) reach = Math.max(reach, spans[next++].end);
    if (reach > end || wrapped.has(gap.index)) continue;
    if (end - start < (gap[0].endsWith("\n") ? BLOCK_LENGTH : LONGEST_LINE)) continue;
    yield [{ start, end }, spans.slice(first, next)];
    [start, first] = [end, next];
  }
  if (start < text.length) yield [{ start, end: text.length }, spans.slice(first)];
}

/**
 * A block out of sight has only a guessed height. Those near the view get their own a frame after a scroll,
 * which would push away what was scrolled to, so they are given it beforehand.
 */
function layOutAround(block) {
  block.classList.add("laid-out");
  for (const side of ["previousElementSibling", "nextElementSibling"]) {
    let height = 0;
    for (let next = block[side]; next && height < SCREENS_LAID_OUT * innerHeight; next = next[side]) {
      next.classList.add("laid-out");
      height += next.offsetHeight;
    }
  }
}

class TextView {
  #root = byId("text");
  #tabStop = new TabStop(this.#root, "mark");
  #doc;
  #nodes; // of each mention and rewrite
  #mentions = new WeakMap(); // of each node

  constructor(viewer) {
    const mentionAt = ({ target }) => this.#mentions.get(target.closest("mark"));
    viewer.follow(this.#root, (event) => mentionAt(event)?.entity);
    this.#root.addEventListener("click", (event) => {
      const mention = mentionAt(event);
      viewer.select(mention ? { entity: mention.entity, mention } : {});
    });
    const alongChain = (event) => {
      const [mention, step] = [mentionAt(event), { ArrowUp: -1, ArrowDown: 1 }[event.key]];
      if (!mention || !step) return;
      event.preventDefault();
      const chain = mention.entity.mentions;
      this.nodesOf(chain[chain.indexOf(mention) + step])[0]?.focus();
    };
    this.#root.addEventListener("keydown", alongChain, { capture: true });
    this.#root.addEventListener("focusin", ({ target }) => {
      if (target.matches(":focus-visible")) this.#scrollTo(target);
    });
  }

  show(doc) {
    // The sort is stable, so a rewrite goes inside the mention with the same span.
    const spans = [...doc.mentions, ...doc.rewrites, ...softBreaks(doc.text)].sort(inReadingOrder);
    this.#doc = doc;
    this.#nodes = new Map(spans.map((span) => [span, []]));
    const parts = [...blocks(doc.text, spans)].map(([range, inside]) =>
      appendMarked(html("div"), doc.text, range, inside, (span) => this.#wrap(span)),
    );
    setChildren(this.#root, parts);
    this.#root.querySelectorAll("mark:has(mark)").forEach((mark) => {
      mark.style.setProperty("--levels", mark.querySelector(":scope mark mark") ? 2 : 1);
    });
    this.#root.parentElement.scrollTop = 0;
  }

  update({ least, asSaved, resolved }) {
    const { text, mentions, rewrites } = this.#doc;
    for (const mention of mentions) {
      for (const node of this.nodesOf(mention)) node.classList.toggle("doubtful", mention.markedUpTo < least);
    }
    for (const rewrite of rewrites) {
      const [node, ...rest] = this.nodesOf(rewrite);
      const applies = resolved && (asSaved ? rewrite.applied : rewrite.confidence >= least);
      if (applies === node.classList.contains("rewritten")) continue;
      node.classList.toggle("rewritten", applies);
      setChildren(node, applies ? rewrite.text : text.slice(rewrite.start, rewrite.end));
      for (const piece of rest) piece.replaceChildren();
    }
    this.#tabStop.refresh();
  }

  nodesOf(span) {
    return this.#nodes.get(span) ?? [];
  }

  /** Scrolls to a mention that is out of sight, and makes it the one that Tab reaches. */
  reveal(mention, { focus = false } = {}) {
    const [node] = this.nodesOf(mention);
    if (!node) return;
    this.#tabStop.enterAt(node);
    if (focus) node.focus({ preventScroll: true });
    this.#scrollTo(node);
  }

  #scrollTo(node) {
    layOutAround(node.closest("#text > div"));
    // The pane may have scrolled past it, and on a phone the window too, or the selection may cover it.
    const { left, top, width, height } = node.getClientRects()[0];
    const isSeenAt = (y) => node.contains(document.elementFromPoint(left + width / 2, y));
    if (!isSeenAt(top + 1) || !isSeenAt(top + height - 1)) node.scrollIntoView({ block: "center" });
  }

  #wrap(span) {
    const { entity } = span;
    const node = entity
      ? colour(html("mark", { tabindex: -1, title: `${entity.name} (${entity.type})` }), entity)
      : html("span", span.soft ? { class: "soft" } : {});
    if (entity) this.#mentions.set(node, span);
    this.#nodes.get(span).push(node);
    return node;
  }
}
