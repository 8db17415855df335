// Where the nodes of a render tree go.

export const WIDTH = 156;
const [COLUMN_GAP, ROW_GAP, MARGIN] = [44, 10, 14];

/**
 * Puts each node one column left of its furthest user, and as level with its sources as there is room.
 * The first is the root. Others that nothing uses go beneath what feeds it.
 * @param {number[][]} sources @param {number[]} heights
 */
export function layOut(sources, heights) {
  const used = new Set(sources.flat());
  const roots = [...sources.keys()].filter((node) => node === 0 || !used.has(node));
  const columns = sources.map(() => -1);
  const push = (/** @type {number} */ node, /** @type {number} */ column) => {
    if (column <= columns[node]) return;
    columns[node] = column;
    sources[node].forEach((source) => push(source, column + 1));
  };
  push(0, 0);
  const looseColumn = Math.max(...columns, 1);
  roots.slice(1).forEach((root) => push(root, looseColumn));

  /** @type {number[]} */
  const tops = [];
  /** @type {number[]} */
  const floors = [];
  /** @param {number} node */
  const stack = (node) => {
    if (tops[node] !== undefined) return;
    const own = [...new Set(sources[node])].filter((source) => tops[source] === undefined);
    own.forEach(stack);
    const middles = own.map((source) => tops[source] + heights[source] / 2);
    const wanted = own.length ? (Math.min(...middles) + Math.max(...middles) - heights[node]) / 2 : 0;
    tops[node] = Math.round(Math.max(wanted, floors[columns[node]] ?? 0));
    floors[columns[node]] = tops[node] + heights[node] + ROW_GAP;
  };
  roots.forEach(stack);

  const last = Math.max(...columns);
  const boxes = columns.map((column, node) => ({
    left: MARGIN + (last - column) * (WIDTH + COLUMN_GAP),
    top: MARGIN + tops[node],
  }));
  const bottom = Math.max(...tops.map((top, node) => top + heights[node]));
  return { boxes, width: last * (WIDTH + COLUMN_GAP) + WIDTH + 2 * MARGIN, height: bottom + 2 * MARGIN };
}
