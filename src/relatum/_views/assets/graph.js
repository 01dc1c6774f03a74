// The graph of facts. If it has more entities than fit, it shows the selected one's and the most important.

const AREA_PER_NODE = 13000;
const MOST_NODES = 30;
const MOST_LABELS = 40;
const LONGEST_NAME = 24;
const NODE_HEIGHT = 24;
const PARALLEL_SPACING = 26;

/** Where the line from a box's centre towards a point has just left the box. */
function borderPoint(box, towards) {
  const [dx, dy] = [towards.x - box.x, towards.y - box.y];
  const share = Math.min(1, (box.width / 2 + 2) / Math.abs(dx), (box.height / 2 + 2) / Math.abs(dy));
  return { x: box.x + share * dx, y: box.y + share * dy };
}

class GraphView {
  #root = byId("graph");
  #tabStop = new TabStop(this.#root, "g:not(.doubtful)");
  #ruler = document.createElement("canvas").getContext("2d");
  #viewer;
  #facts = [];
  #settings = {};
  #focus = null;
  #size = "";
  #nodes = new Map(); // of each entity and fact that is drawn
  #entities = new WeakMap(); // of each node

  constructor(viewer) {
    this.#viewer = viewer;
    viewer.follow(this.#root, ({ target }) => this.#entities.get(target.closest("g")));
    new ResizeObserver(() => {
      if (this.#size === String(this.#room())) return;
      this.#draw();
      viewer.highlight();
    }).observe(this.#root.parentElement);
  }

  show({ facts }) {
    this.#facts = facts.filter(({ subject, object }) => object && object !== subject);
    this.#focus = null;
    this.#size = ""; // so that the update draws
  }

  /** Draws again only if there is something to add, so that the picture stays still where it can. */
  update(settings) {
    this.#settings = settings;
    if (this.#size && this.#choose().facts.every((fact) => this.#nodes.has(fact))) this.#filter();
    else this.#draw();
  }

  #filter() {
    const passes = (fact) => this.#passes(fact);
    const shown = (fact) => this.#nodes.has(fact) && passes(fact);
    for (const [item, node] of this.#nodes) {
      node.classList.toggle("doubtful", !(item.facts ?? [item]).some(shown));
    }
    const [drawn, all] = [shown, passes].map((test) => this.#facts.filter(test).length);
    const note = `${drawn} of ${all.toLocaleString("en")}. Select an entity to see its own.`;
    setChildren(byId("drawn"), drawn < all ? note : String(all));
    this.#tabStop.refresh();
  }

  /** Makes room for this entity's facts, if some are not drawn. */
  focusOn(entity) {
    const isMissing = (fact) => fact.object && this.#passes(fact) && !this.#nodes.has(fact);
    if (entity === this.#focus || !entity.facts.some(isMissing)) return;
    this.#focus = entity;
    this.#draw();
  }

  nodeOf(item) {
    return this.#nodes.get(item);
  }

  #room() {
    const { clientWidth, clientHeight } = this.#root.parentElement;
    return [clientWidth, clientHeight];
  }

  #passes({ confidence, isMain }) {
    return confidence >= this.#settings.least && (isMain || this.#settings.allFacts);
  }

  /** The entities that fit, and the facts among them. */
  #choose() {
    const [width, height] = this.#room();
    const most = clamp((width * height) / AREA_PER_NODE, 2, MOST_NODES);
    const passing = this.#facts.filter((fact) => this.#passes(fact));
    const ofFocus = ({ subject, object }) => subject === this.#focus || object === this.#focus;
    const lesserRank = ({ subject, object }) => Math.max(subject.rank, object.rank);
    const byPriority = (one, other) => ofFocus(other) - ofFocus(one) || lesserRank(one) - lesserRank(other);
    let chosen = new Set();
    for (const { subject, object } of passing.toSorted(byPriority)) {
      const larger = new Set([...chosen, subject, object]);
      if (larger.size <= most) chosen = larger;
    }
    return {
      entities: [...chosen].sort((one, other) => one.rank - other.rank),
      facts: passing.filter(({ subject, object }) => chosen.has(subject) && chosen.has(object)),
    };
  }

  #draw() {
    const [width, height] = this.#room();
    const { entities, facts } = this.#choose();
    const boxes = new Map(entities.map((entity) => [entity, this.#box(entity)]));
    // The facts between two entities share one link, and bend apart.
    const bundles = [
      ...Map.groupBy(facts, ({ subject, object }) => String([subject.id, object.id].sort())).values(),
    ];
    const links = bundles.map((bundle) => ({
      from: boxes.get(bundle[0].subject),
      to: boxes.get(bundle[0].object),
      width: Math.max(...bundle.map((fact) => this.#width(factLabel(fact), 10))),
      height: 12 + (bundle.length - 1) * PARALLEL_SPACING,
      bundle,
    }));
    arrange([...boxes.values()], links, width, height);

    const focused = [...this.#nodes].find(([, node]) => node === document.activeElement)?.[0];
    this.#nodes = new Map([
      ...links.flatMap((link) => link.bundle.map((fact) => [fact, this.#edge(fact, link, boxes)])),
      ...entities.map((entity) => [entity, this.#node(entity, boxes.get(entity))]),
    ]);
    setChildren(this.#root, [...this.#nodes.values()]);
    this.#nodes.get(focused)?.focus();
    this.#root.classList.toggle("crowded", facts.length > MOST_LABELS);
    this.#size = String([width, height]);
    this.#filter();
  }

  #width(text, size) {
    this.#ruler.font = `${size}px system-ui, sans-serif`;
    return this.#ruler.measureText(printable(text)).width;
  }

  #box(entity) {
    const name = shortened(entity.name, LONGEST_NAME);
    return { name, x: 0, y: 0, width: this.#width(name, 11.5) + 16, height: NODE_HEIGHT };
  }

  #node(entity, { name, x, y, width, height }) {
    const click = (event) => this.#viewer.pick(entity, event);
    const node = svg(
      "g",
      { class: "node", role: "button", tabindex: -1, transform: `translate(${x} ${y})`, click },
      svg("title", {}, entity.name),
      svg("rect", { x: -width / 2, y: -height / 2, width, height, rx: 7 }),
      svg("text", {}, name),
    );
    this.#entities.set(node, entity);
    return colour(node, entity);
  }

  #edge(fact, link, boxes) {
    const { from, to, bundle } = link;
    const normal = Math.atan2(to.y - from.y, to.x - from.x) + Math.PI / 2;
    const offset = (bundle.indexOf(fact) - (bundle.length - 1) / 2) * PARALLEL_SPACING;
    const aside = (distance) => ({
      x: link.x + distance * Math.cos(normal),
      y: link.y + distance * Math.sin(normal),
    });
    const bend = aside(2 * offset); // a quadratic curve gets half way to its control point
    const [start, end] = [fact.subject, fact.object].map((entity) => borderPoint(boxes.get(entity), bend));
    const d = `M ${start.x} ${start.y} Q ${bend.x} ${bend.y} ${end.x} ${end.y}`;
    const degrees = (Math.atan2(end.y - bend.y, end.x - bend.x) * 180) / Math.PI;
    const arrow = {
      class: "arrow",
      d: "M 1 0 l -8 -3.5 v 7 z",
      transform: `translate(${end.x} ${end.y}) rotate(${degrees})`,
    };
    return svg(
      "g",
      {
        class: `edge ${fact.status}`,
        role: "button",
        tabindex: -1,
        click: () => this.#viewer.selectFact(fact),
      },
      svg("title", {}, [describe(fact), briefNotes(fact)].filter(Boolean).join("\n")),
      svg("path", { class: "target", d }),
      svg("path", { class: "line", d }),
      !fact.symmetric && svg("path", arrow),
      svg("text", aside(offset), factLabel(fact)),
    );
  }
}
