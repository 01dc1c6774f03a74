// The drawing of a collection's graph. It holds a few dozen entities, however large the graph is.

const MOST_NODES = 28;
const MOST_EDGES = 40;
const MOST_PARALLEL = 3;
const LONGEST_NAME = 24;
const AREA_PER_NODE = 19000;
const PARALLEL_SPACING = 24;
const [NODE_FONT, EDGE_FONT] = [12, 11];

/** As many of the facts as fit, in their order. */
function fitting(facts) {
  const [nodes, edges, parallel] = [new Set(), [], new Map()];
  for (const fact of facts) {
    const ends = [fact.subject, fact.object];
    const pair = String(ends.map(({ id }) => id).sort());
    const added = ends.filter((node) => !nodes.has(node));
    if (nodes.size + added.length > MOST_NODES || parallel.get(pair) === MOST_PARALLEL) continue;
    parallel.set(pair, (parallel.get(pair) ?? 0) + 1);
    for (const node of added) nodes.add(node);
    if (edges.push(fact) === MOST_EDGES) break;
  }
  return { nodes: [...nodes], edges };
}

/** A canvas cannot read CSS variables, and Cytoscape.js knows only sRGB. */
function resolvedColours(node, names) {
  const probe = document.body.appendChild(node ? colour(html("span"), node) : html("span"));
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const resolved = names.map((name) => {
    probe.style.color = `var(--${name})`;
    pixel.fillStyle = getComputedStyle(probe).color;
    pixel.fillRect(0, 0, 1, 1);
    return [name, `rgb(${pixel.getImageData(0, 0, 1, 1).data.slice(0, 3)})`];
  });
  probe.remove();
  return Object.fromEntries(resolved);
}

function styleSheet() {
  const names = ["paper", "ink", "muted", "faint", "accent", "caution", "warning"];
  const { paper, ink, muted, faint, accent, caution, warning } = resolvedColours(null, names);
  const font = { label: "data(label)", "font-family": "system-ui, sans-serif" };
  const edgeIn = (line, label = line) => ({ "line-color": line, "target-arrow-color": line, color: label });
  const doubtful = (line, dashes) => ({
    ...edgeIn(line),
    "line-style": "dashed",
    "line-dash-pattern": dashes,
    "target-arrow-fill": "hollow",
  });
  const hues = [...Object.values(TYPE_HUES), OTHER_HUE].map((hue) => {
    const { tint, line } = resolvedColours({ notable: true, hue }, ["tint", "line"]);
    return [`node[hue = ${hue}]`, { "background-color": tint, "border-color": line }];
  });
  const rules = {
    node: {
      ...font,
      color: ink,
      "font-size": NODE_FONT,
      "text-valign": "center",
      shape: "round-rectangle",
      width: "data(width)",
      height: 26,
      "border-width": 1,
    },
    ...Object.fromEntries(hues),
    "node.centre": { "border-width": 3 },
    edge: {
      ...font,
      ...edgeIn(faint, muted),
      width: "mapData(weight, 1, 20, 1.2, 5)",
      "curve-style": "bezier",
      "control-point-step-size": 2 * PARALLEL_SPACING,
      "font-size": EDGE_FONT,
      "text-background-color": paper,
      "text-background-opacity": 1,
      "text-events": "yes",
    },
    "edge.parallel": { "text-rotation": "autorotate" },
    "edge.directed": { "target-arrow-shape": "triangle" },
    "edge.former": { "line-style": "dashed", "line-dash-pattern": [10, 3] },
    "edge.possible": doubtful(caution, [4, 4]),
    "edge.denied": doubtful(warning, [1.5, 4]),
    "edge.current": { "underlay-color": accent, "underlay-opacity": 0.25, "underlay-padding": 6 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}

class Drawing {
  #cy = cytoscape({ container: byId("canvas"), style: styleSheet(), maxZoom: 3, autounselectify: true });
  #ruler = new OffscreenCanvas(1, 1).getContext("2d");
  #drawn = "";

  /** `pick` takes the node or the fact that was tapped. */
  constructor(pick) {
    this.#cy.on("tap", "node, edge", ({ target }) => pick(target.scratch("item")));
    this.#cy.on("resize", () => this.#fit());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.#cy.style(styleSheet()));
  }

  /** Draws those of these facts that fit, and returns their number. */
  show(facts, centre) {
    const { nodes, edges } = fitting(facts);
    if (centre && !edges.length) nodes.push(centre);
    const drawn = String([centre?.id, ...edges.map(({ id }) => id)]);
    if (drawn === this.#drawn) return edges.length; // the reader may have moved things
    this.#drawn = drawn;
    this.#cy.elements().remove();
    this.#cy.add([
      ...nodes.map((node) => this.#node(node, centre)),
      ...edges.map((fact) => this.#edge(fact)),
    ]);
    this.#arrange(centre && 130 + 6 * nodes.length); // a hub needs long spokes
    this.#fit();
    return edges.length;
  }

  highlight(fact) {
    this.#cy.edges().forEach((edge) => void edge.toggleClass("current", edge.id() === fact?.id));
  }

  #node(node, centre) {
    const label = printable(shortened(node.name, LONGEST_NAME));
    const data = { id: node.id, label, hue: node.hue, width: this.#width(label, NODE_FONT) + 18 };
    return { data, scratch: { item: node }, classes: node === centre ? "centre" : "" };
  }

  #edge(fact) {
    const { id, subject, object, evidence, status, symmetric } = fact;
    const label = printable(shortened(factLabel(fact), LONGEST_NAME));
    const data = { id, source: subject.id, target: object.id, label, weight: evidence.length };
    return { data, scratch: { item: fact }, classes: symmetric ? status : `${status} directed` };
  }

  /** Cytoscape.js's own layouts take no account of labels. */
  #arrange(linkLength) {
    const boxes = new Map(
      this.#cy.nodes().map((node) => [node.id(), { width: node.width(), height: node.height() }]),
    );
    const pairOf = (edge) => String([edge.source().id(), edge.target().id()].sort());
    const bundles = [...Map.groupBy(this.#cy.edges().toArray(), pairOf).values()];
    for (const edge of bundles.filter(({ length }) => length > 1).flat()) edge.addClass("parallel");
    const links = bundles.map((bundle) => ({
      from: boxes.get(bundle[0].source().id()),
      to: boxes.get(bundle[0].target().id()),
      width: Math.max(...bundle.map((edge) => this.#width(edge.data("label"), EDGE_FONT))),
      height: EDGE_FONT + (bundle.length - 1) * PARALLEL_SPACING,
    }));
    const [width, height] = [this.#cy.width(), this.#cy.height()];
    const scale = Math.max(1, Math.sqrt((AREA_PER_NODE * boxes.size) / (width * height)));
    arrange([...boxes.values()], links, scale * width, scale * height, linkLength);
    this.#cy.nodes().positions((node) => boxes.get(node.id()));
  }

  #width(text, size) {
    this.#ruler.font = `${size}px system-ui, sans-serif`;
    return this.#ruler.measureText(text).width;
  }

  #fit() {
    this.#cy.fit(undefined, 20);
    if (this.#cy.zoom() > 1.1) this.#cy.zoom(1.1).center();
  }
}
