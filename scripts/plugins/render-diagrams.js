// Draws a chapter's <pre class="diagram" title="…"> as SVG. Each of its lines is a node or a chain of arrows:
//
//   id kind column row label     Columns run from 0 to 2, and rows from 0 down. $z_u$ in a label is a symbol.
//   id → id → id
//
// The kinds are styled in www/lecture/diagram.css. A diagram is as wide as a phone, and is scaled up for a slide.

/** @typedef {{ kind: string, label: string, x: number, y: number, halfWidth: number }} Node */

const WIDTH = 360;
const COLUMN = 118;
const ROW = 57;
const HALF_HEIGHT = 17;
const LETTER_WIDTH = 7.5;
const HEAD = 8;

/** Each kind's corner radius. The last two are the circles of a graphical model. */
const CORNERS = new Map([
  ["data", HALF_HEIGHT],
  ["network", 4],
  ["adversary", 4],
  ["step", 4],
  ["loss", 0],
  ["observed", HALF_HEIGHT],
  ["latent", HALF_HEIGHT],
]);

/** @type {(label: string) => string} */
const spoken = (label) => label.replace(/[$_]/g, "");

/** @type {(label: string) => string} */
const typeset = (label) =>
  label.replace(/\$(.)(?:_(.))?\$/g, (_, letter, index) => {
    const subscript = index ? `<tspan class="index" dy="4">${index}</tspan><tspan dy="-4">\u200a</tspan>` : "";
    return `<tspan class="symbol">${letter}</tspan>${subscript}`;
  });

/** @type {(line: string) => [string, Node]} */
function readNode(line) {
  const [, id = "", kind = "", column, row, label = ""] = /^(\S+) +(\S+) +([\d.]+) +([\d.]+) +(.+)$/.exec(line) ?? [];
  if (!CORNERS.has(kind)) throw new Error(`A diagram's line is neither a node nor arrows: ${line}`);
  const isCircle = kind === "observed" || kind === "latent";
  const halfWidth = isCircle ? HALF_HEIGHT : (spoken(label).length * LETTER_WIDTH) / 2 + 11;
  const x = WIDTH / 2 + (Number(column) - 1) * COLUMN;
  return [id, { kind, label, x, y: HALF_HEIGHT + 2 + Number(row) * ROW, halfWidth }];
}

/** @type {(node: Node) => string} */
function drawNode({ kind, label, x, y, halfWidth }) {
  const box = `x="${-halfWidth}" y="${-HALF_HEIGHT}" width="${2 * halfWidth}" height="${2 * HALF_HEIGHT}"`;
  const content = `<rect ${box} rx="${CORNERS.get(kind)}"/><text y="5">${typeset(label)}</text>`;
  return `<g class="${kind}" transform="translate(${x.toFixed(1)} ${y.toFixed(1)})">${content}</g>`;
}

/** @type {(ends: [Node, Node]) => string} */
function drawArrow([from, to]) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  /** @type {(node: Node) => number} */
  const toEdge = ({ halfWidth }) => {
    if (halfWidth === HALF_HEIGHT) return HALF_HEIGHT;
    return Math.min(halfWidth / Math.abs(Math.cos(angle)), HALF_HEIGHT / Math.abs(Math.sin(angle)));
  };
  const start = Math.round(toEdge(from));
  const neck = Math.round(Math.hypot(to.x - from.x, to.y - from.y) - toEdge(to)) - HEAD - 2;
  const place = `translate(${from.x.toFixed(1)} ${from.y.toFixed(1)}) rotate(${((180 * angle) / Math.PI).toFixed(1)})`;
  return `<path transform="${place}" d="M${start} 0H${neck}m0 -3.5l${HEAD} 3.5l${-HEAD} 3.5z"/>`;
}

/** @type {(title: string, source: string) => string} */
function draw(title, source) {
  const lines = source.trim().split(/\s*\n\s*/);
  const nodes = new Map(lines.filter((line) => !line.includes("→")).map(readNode));
  /** @type {(id: string) => Node} */
  const find = (id) => {
    const node = nodes.get(id);
    if (!node) throw new Error(`The diagram “${title}” has no node “${id}”.`);
    return node;
  };
  const chains = lines.filter((line) => line.includes("→")).map((line) => line.split(" → ").map(find));
  const arrows = chains.flatMap((chain) =>
    chain.slice(1).map((to, at) => drawArrow([/** @type {Node} */ (chain[at]), to])),
  );
  const words = chains.map((chain) => `From ${chain.map(({ label }) => spoken(label)).join(" to ")}.`).join(" ");
  const height = Math.ceil(Math.max(...[...nodes.values()].map(({ y }) => y))) + HALF_HEIGHT + 2;
  const shapes = [...arrows, ...[...nodes.values()].map(drawNode)].join("");
  const svg = `<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${words}">${shapes}</svg>`;
  return `<figure class="diagram">${svg}<figcaption>${title}</figcaption></figure>`;
}

/** @type {(html: string) => string} */
export const drawDiagrams = (html) =>
  html.replace(/<pre class="diagram" title="([^"]*)">([\s\S]*?)<\/pre>/g, (_, title, source) => draw(title, source));
