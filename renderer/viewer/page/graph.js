// The render tree, drawn as a graph that flows from left to right.

import { toHex } from "./color.js";
import { find, html, keyOf, labels, place, svg } from "./dom.js";
import { shortNumber } from "./number-field.js";

/** @import { Address, TreeNode } from "./types.js" */
/** @typedef {TreeNode["ports"][number]} Port */

const [WIDTH, COLUMN_GAP, ROW_GAP, MARGIN] = [144, 40, 10, 14];
const [TITLE, PORT, PADDING] = [24, 17, 3];
const MOST_CONSTANTS = 4;

const container = find("#graph");

/** Every connected port, and the first few constants. @param {TreeNode} node */
function shownPorts({ ports }) {
  const constants = ports.filter(({ source }) => source === undefined).slice(0, MOST_CONSTANTS);
  return ports.filter((port) => port.source !== undefined || constants.includes(port));
}

/** Puts each node one column left of its furthest user, and as level with its first user as there is room. @param {Port[][]} ports */
function layOut(ports) {
  const sources = ports.map((own) => own.flatMap(({ source }) => source ?? []));
  const columns = ports.map(() => 0);
  const push = (/** @type {number} */ node, /** @type {number} */ column) => {
    if (node !== 0 && column <= columns[node]) return;
    columns[node] = column;
    sources[node].forEach((source) => push(source, column + 1));
  };
  push(0, 0);

  const heights = ports.map((own) => TITLE + own.length * PORT + PADDING);
  /** @type {number[]} */
  const tops = [];
  const floors = ports.map(() => 0);
  /** @param {number} node */
  const stack = (node) => {
    const own = sources[node].filter(
      (source, index, all) => tops[source] === undefined && all.indexOf(source) === index,
    );
    own.forEach((source) => tops[source] === undefined && stack(source));
    const middles = own.map((source) => tops[source] + heights[source] / 2);
    const wanted = own.length ? (Math.min(...middles) + Math.max(...middles) - heights[node]) / 2 : 0;
    tops[node] = Math.round(Math.max(wanted, floors[columns[node]]));
    floors[columns[node]] = tops[node] + heights[node] + ROW_GAP;
  };
  stack(0);

  const last = Math.max(...columns);
  const boxes = columns.map((column, node) => ({
    left: MARGIN + (last - column) * (WIDTH + COLUMN_GAP),
    top: MARGIN + tops[node],
  }));
  return { boxes, width: boxes[0].left + WIDTH + MARGIN, height: Math.max(...floors) - ROW_GAP + 2 * MARGIN };
}

/** @param {Port} port */
function constantOf({ kind, value }) {
  if (kind === "color" && Array.isArray(value)) {
    const chip = html("span", { class: "chip" });
    chip.style.background = toHex(value);
    return chip;
  }
  const parts = [value ?? ""]
    .flat()
    .map((part) => (typeof part === "number" ? shortNumber(part, 3) : String(part)));
  return html("span", { class: "type" }, kind === "path" ? parts[0].replace(/.*[/\\]/, "") : parts.join(" "));
}

/** @param {TreeNode[]} nodes The root first. @param {Address} selected @param {(address: Address) => void} select */
export function showGraph(nodes, selected, select) {
  const ports = nodes.map(shownPorts);
  const { boxes, width, height } = layOut(ports);
  const wires = svg("svg", { class: "wires", "aria-hidden": true });
  const blocks = nodes.map((node, index) => {
    const isSelected = keyOf(node.address) === keyOf(selected);
    const attributes = {
      class: index ? "block source" : "block",
      "data-category": node.category,
      "aria-current": isSelected,
    };
    const block = html("button", attributes, html("span", { class: "title" }, ...labels(node)));
    place(block, { ...boxes[index], width: WIDTH });
    block.addEventListener("click", () => select(node.address));
    for (const [row, port] of ports[index].entries()) {
      const name = html("span", { class: "name" }, port.name);
      if (port.source === undefined) {
        block.append(html("span", { class: "port" }, name, constantOf(port)));
        continue;
      }
      const [{ category }, from, to] = [nodes[port.source], boxes[port.source], boxes[index]];
      block.append(html("span", { class: "port wired", "data-category": category }, name));
      const [x0, y0, x1, y1] = [
        from.left + WIDTH,
        from.top + TITLE / 2 - 1,
        to.left,
        to.top + TITLE + (row + 0.5) * PORT,
      ];
      const bend = (x0 + x1) / 2;
      wires.append(
        svg("path", { d: `M${x0} ${y0}C${bend} ${y0} ${bend} ${y1} ${x1} ${y1}`, "data-category": category }),
      );
    }
    return block;
  });

  const focused = [...container.querySelectorAll(".block")].findIndex(
    (block) => block === document.activeElement,
  );
  const canvas = html("div", {}, wires, ...blocks);
  place(canvas, { width, height });
  const { scrollLeft, scrollTop } = container;
  const root = keyOf(nodes[0].address);
  container.replaceChildren(canvas);
  container.scrollTo(
    root === container.dataset.root
      ? { left: scrollLeft, top: scrollTop }
      : { left: width, top: boxes[0].top - container.clientHeight / 2 + TITLE },
  );
  container.dataset.root = root;
  blocks[focused]?.focus();
  find("#tree-name").textContent = nodes[0].name ?? `${nodes[0].type} of ${nodes[0].address.root}`;
}

export function focusGraph() {
  const block = container.querySelector('[aria-current="true"]') ?? container.querySelector(".block");
  if (block instanceof HTMLElement) block.focus();
}
