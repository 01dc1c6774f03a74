// Placing a small graph by simulated annealing. The cost is taken on the boxes as they
// will be drawn, so names and labels keep clear of each other. A box has a centre `x, y`, a `width` and a `height`.

const SWEEPS = 500;
const MARGIN = 10;
const [HOT, COLD] = [3, 0.02];
const COSTS = { overlap: 60, throughNode: 16, hiddenLabel: 1.5, crossing: 3, closeness: 25, stress: 3 };

/** Sets `x` and `y` of each node. A link has two nodes, `from` and `to`, and its label's `width` and `height`. */
function arrange(nodes, links, width, height, linkLength) {
  const random = seededRandom();
  const ideal = linkLength ?? Math.min(150, 0.9 * Math.sqrt((width * height) / nodes.length));
  const place = (node, x, y) => {
    node.x = clamp(x, MARGIN + node.width / 2, width - MARGIN - node.width / 2);
    node.y = clamp(y, MARGIN + node.height / 2, height - MARGIN - node.height / 2);
    for (const link of node.links)
      [link.x, link.y] = [(link.from.x + link.to.x) / 2, (link.from.y + link.to.y) / 2];
  };
  for (const node of nodes) node.links = links.filter((link) => touches(link, node));
  for (const node of nodes) {
    node.hops = hopsFrom(node);
    place(node, random() * width, random() * height);
  }

  // A dense graph cannot be untangled, and each of its sweeps takes long.
  const sweeps = Math.ceil(SWEEPS * Math.min(1, ((1.5 * nodes.length) / links.length) ** 2));
  for (let sweep = 1; sweep <= sweeps; sweep++) {
    const progress = sweep / sweeps;
    const temperature = HOT * (COLD / HOT) ** progress;
    // Clutter counts little at first, so that nodes can pass each other while the graph unfolds.
    const cost = (node) =>
      Math.hypot(node.x / width - 0.5, node.y / height - 0.5) +
      stress(node, nodes, ideal) +
      progress ** 3 * clutter(node, nodes, links);
    for (const node of nodes) {
      const [{ x, y }, before] = [node, cost(node)];
      const reach = 1.5 * random() ** 2; // mostly small steps, and now and then a leap
      place(node, x + (random() - 0.5) * reach * width, y + (random() - 0.5) * reach * height);
      if (random() > Math.exp((before - cost(node)) / temperature)) place(node, x, y);
    }
  }
}

/** How many links away each node is that can be reached from this one. */
function hopsFrom(start) {
  const hops = new Map([[start, 0]]);
  for (const [node, count] of hops) {
    for (const { from, to } of node.links) {
      const next = from === node ? to : from;
      if (!hops.has(next)) hops.set(next, count + 1);
    }
  }
  return hops;
}

/** How far the node's distances on the page are from those in the graph. */
function stress(node, nodes, ideal) {
  let cost = 0;
  for (const other of nodes) {
    if (other === node) continue;
    const [steps, hops] = [Math.hypot(node.x - other.x, node.y - other.y) / ideal, node.hops.get(other)];
    cost += (hops ? steps / hops - 1 : Math.min(0, steps / 2 - 1)) ** 2; // separate parts only keep apart
  }
  return COSTS.stress * cost;
}

/** The overlaps and crossings that depend on where this node is. */
function clutter(node, nodes, links) {
  let cost = 0;
  for (const other of nodes) {
    if (other === node) continue;
    const distance = gap(node, other);
    cost += distance < 6 ? COSTS.overlap - distance : COSTS.closeness / distance;
  }
  for (const link of links) {
    if (!touches(link, node)) cost += clash(link, node);
  }
  for (const link of node.links) {
    for (const other of nodes) cost += clash(link, other);
    for (const other of links) {
      if (other === link) continue;
      cost += hiddenLabel(link, other, 3);
      if (crosses(link, other)) cost += COSTS.crossing;
      else if (passesThrough(link, other) || passesThrough(other, link)) cost += COSTS.crossing / 2;
    }
  }
  return cost;
}

function clash(link, node) {
  const isEnd = touches(link, node);
  const clearance = isEnd ? 12 : 3; // at its ends, a link needs room for the arrow
  return hiddenLabel(link, node, clearance) + COSTS.throughNode * (!isEnd && passesThrough(link, node));
}

/** Grows with the overlap, so that small steps lead out of it. */
function hiddenLabel(link, box, clearance) {
  return COSTS.hiddenLabel * clamp(clearance - gap(link, box), 0, 32);
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const touches = (link, node) => link.from === node || link.to === node;

/** Between the borders of two boxes. Negative if they overlap. */
function gap(one, other) {
  return Math.max(
    Math.abs(one.x - other.x) - (one.width + other.width) / 2,
    Math.abs(one.y - other.y) - (one.height + other.height) / 2,
  );
}

/** Its sign tells on which side of the link's line the point lies. */
function side({ from, to }, { x, y }) {
  return (to.x - from.x) * (y - from.y) - (to.y - from.y) * (x - from.x);
}

function crosses(one, other) {
  return side(one, other.from) * side(one, other.to) < 0 && side(other, one.from) * side(other, one.to) < 0;
}

function passesThrough(link, box) {
  const [dx, dy] = [Math.abs(link.to.x - link.from.x), Math.abs(link.to.y - link.from.y)];
  const [width, height] = [box.width + 8, box.height + 8];
  return (
    2 * Math.abs(link.x - box.x) < dx + width &&
    2 * Math.abs(link.y - box.y) < dy + height &&
    2 * Math.abs(side(link, box)) < dx * height + dy * width
  );
}

/** Park and Miller's generator, so that a graph always looks the same. */
function seededRandom() {
  let state = 12345;
  return () => (state = (state * 48271) % 2147483647) / 2147483647;
}
