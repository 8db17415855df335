// The render tree, drawn as a graph that flows from left to right.

import { toHex } from "./color.js";
import { showShares } from "./costs.js";
import { counted, find, html, keyOf, labels, place, svg } from "./dom.js";
import { WIDTH, layOut } from "./graph-layout.js";
import { shortNumber } from "./number-field.js";
import { curve, makeSocket } from "./wiring.js";

/** @import { Address, Port, TreeNode } from "./types.js" */

const [TITLE, PORT, PADDING] = [24, 17, 3];
/** With more inputs than this that are not set, they fold away. */
const MOST_FREE_INPUTS = 3;

const container = find("#graph");
/** The nodes that show all their inputs. @type {Set<string>} */
const unfolded = new Set();
let drawn = "";

/** @param {TreeNode} node */
function rowsOf({ address, ports, outputs }) {
  const free = ports.filter(({ isSet }) => !isSet).length;
  const folds = free > MOST_FREE_INPUTS;
  const isFolded = folds && !unfolded.has(keyOf(address));
  const shown = ports.filter(({ isSet }) => isSet || !isFolded);
  const toggle = folds ? (isFolded ? counted(free, "more input") : "fewer inputs") : null;
  return { shown, toggle, height: TITLE + (outputs.length + shown.length + Number(folds)) * PORT + PADDING };
}

/** @param {Port} port */
function constantOf({ kind, value }) {
  if (kind === "color" && Array.isArray(value)) {
    const chip = html("span", { class: "chip", title: value.join(", ") });
    chip.style.background = toHex(value.map(Number));
    return chip;
  }
  const parts = [value ?? ""]
    .flat()
    .map((part) => (typeof part === "number" ? shortNumber(part, 3) : String(part)));
  return html("span", { class: "type" }, kind === "path" ? parts[0].replace(/.*[/\\]/, "") : parts.join(" "));
}

/** @param {TreeNode[]} nodes @param {TreeNode} node @param {Port} port */
function portRow(nodes, node, port) {
  const source = nodes[port.source ?? -1];
  const attributes = {
    class: port.isSet ? "port set" : "port",
    "data-category": source?.category,
    "data-port": port.name,
  };
  const row = html(
    "span",
    attributes,
    html("span", { class: "name" }, port.label),
    ...(source ? [] : [constantOf(port)]),
  );
  if (port.isInput || source) makeSocket(row, { nodes, node, port });
  return row;
}

/** @param {TreeNode[]} nodes @param {TreeNode} node @param {ReturnType<typeof rowsOf>} rows @param {() => void} redraw */
function blockOf(nodes, node, { shown, toggle }, redraw) {
  const key = keyOf(node.address);
  const title = html("span", { class: "title" }, ...labels(node), html("b", { "data-cost-of": key }));
  const attributes = {
    class: node.hasError ? "block faulty" : "block",
    "data-category": node.category,
    "data-block": node.name ?? node.type,
  };
  const block = html("button", attributes, title);
  makeSocket(block, { nodes, node }, node.hasValue ? title : null);
  for (const output of node.outputs) {
    const row = html(
      "span",
      { class: "port output", "data-output": output },
      html("span", { class: "name" }, output),
    );
    makeSocket(block.appendChild(row), { nodes, node, output });
  }
  block.append(...shown.map((port) => portRow(nodes, node, port)));
  if (!toggle) return block;
  block.appendChild(html("span", { class: "port more" }, toggle)).addEventListener("click", (event) => {
    event.stopPropagation();
    if (!unfolded.delete(key)) unfolded.add(key);
    redraw();
  });
  return block;
}

/** @param {TreeNode[]} nodes The root first. @param {Address} selected @param {(address: Address) => void} select */
export function showGraph(nodes, selected, select) {
  const text = JSON.stringify([nodes, selected, [...unfolded]]);
  if (text === drawn) return;
  drawn = text;
  const rows = nodes.map(rowsOf);
  const sources = rows.map(({ shown }) => shown.flatMap(({ source }) => source ?? []));
  const { boxes, width, height } = layOut(
    sources,
    rows.map((it) => it.height),
  );
  const wires = svg("svg", { class: "wires", "aria-hidden": true });
  const blocks = nodes.map((node, index) => {
    const block = blockOf(nodes, node, rows[index], () => showGraph(nodes, selected, select));
    block.ariaCurrent = String(keyOf(node.address) === keyOf(selected));
    block.addEventListener("click", () => select(node.address));
    place(block, { ...boxes[index], width: WIDTH });
    for (const [row, { source, output }] of rows[index].shown.entries()) {
      if (source === undefined || source === null) continue;
      const [{ category, outputs }, from, to] = [nodes[source], boxes[source], boxes[index]];
      const middleOf = (/** @type {number} */ row) => (row < 0 ? TITLE / 2 - 1 : TITLE + (row + 0.5) * PORT);
      const start = [from.left + WIDTH, from.top + middleOf(outputs.indexOf(output ?? ""))];
      const d = curve(start, [to.left, to.top + middleOf(node.outputs.length + row)]);
      wires.append(svg("path", { d, "data-category": category }));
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
  // Not while it stays where it is, or an edit would undo the user's scrolling.
  const current = blocks.findIndex((block) => block.ariaCurrent === "true");
  const spot = JSON.stringify([root, selected, boxes[current]]);
  if (spot !== container.dataset.spot)
    blocks[current]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  Object.assign(container.dataset, { root, spot });
  blocks[focused]?.focus({ preventScroll: true });
  showShares();
  find("#tree-name").textContent = nodes[0].name ?? `${nodes[0].type} of ${nodes[0].address.root}`;
}

export function focusGraph() {
  const block = container.querySelector('[aria-current="true"]') ?? container.querySelector(".block");
  if (block instanceof HTMLElement) block.focus();
}
