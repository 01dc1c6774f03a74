// Building elements. Strings only ever become text nodes, so users' text is never read as markup.

const PAGE_SIZE = 200;
const UNPRINTABLE = /[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\p{Bidi_Control}\p{Surrogate}]/gu;

const byId = (id) => document.getElementById(id);
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** The text with anything that would hide, or reorder its neighbours, written out as an escape. */
function printable(text) {
  return text.replace(UNPRINTABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Sets attributes, or listeners if they are functions, and adds the children that are not false or null. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, printable(String(value)));
  }
  for (const child of children.flat()) {
    if (child) node.append(typeof child === "string" ? printable(child) : child);
  }
  return node;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function setChildren(node, ...children) {
  node.replaceChildren();
  fill(node, {}, children);
}

const muted = (text) => html("span", { class: "muted" }, text);

function shortened(text, most) {
  const characters = [...text];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** The content of an element that holds gzipped data in Base64, as a response. */
function unpacked({ textContent }) {
  const binary = atob(textContent);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

function colour(node, entity) {
  node.classList.add(entity.notable ? "coloured" : "minor");
  if (entity.notable) node.style.setProperty("--hue", entity.hue);
  return node;
}

/** Elements for the first items, and a button that brings the next. */
function paged(items, render, size = PAGE_SIZE) {
  const rest = items.slice(size);
  const showMore = ({ currentTarget: button }) => {
    const next = paged(rest, render, size);
    button.replaceWith(...next);
    next[0].focus();
  };
  const more = html("button", { class: "more", click: showMore }, `Show more (${rest.length} left)`);
  return [...items.slice(0, size).map((item) => render(item)), ...(rest.length ? [more] : [])];
}

/** A class that one set of elements has at a time. */
class Highlight {
  #nodes = [];

  constructor(name) {
    this.name = name;
  }

  moveTo(nodes) {
    for (const node of this.#nodes) node.classList.remove(this.name);
    this.#nodes = nodes.filter(Boolean);
    for (const node of this.#nodes) node.classList.add(this.name);
  }
}

/** Makes a container's items one stop for Tab. Arrows, Home and End move among them, and Enter clicks. */
class TabStop {
  #current = null;

  constructor(container, selector) {
    this.container = container;
    this.selector = selector;
    container.addEventListener("focusin", ({ target }) => target.matches(selector) && this.enterAt(target));
    container.addEventListener("keydown", (event) => this.#press(event));
  }

  /** To be called when the items have changed. */
  refresh() {
    const stays = this.#current?.isConnected && this.#current.matches(this.selector);
    if (!stays) this.enterAt(this.container.querySelector(this.selector));
  }

  /** Makes this the item that Tab stops at. */
  enterAt(item) {
    this.#current?.setAttribute("tabindex", -1);
    this.#current = item;
    item?.setAttribute("tabindex", 0);
  }

  #press(event) {
    if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
    const items = [...this.container.querySelectorAll(this.selector)];
    const at = items.indexOf(event.target);
    const moves = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1 };
    const to = { ...moves, Home: 0, End: items.length - 1 }[event.key];
    if (to !== undefined) items[to]?.focus();
    else if (["Enter", " "].includes(event.key))
      event.target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    else return;
    event.preventDefault();
  }
}
