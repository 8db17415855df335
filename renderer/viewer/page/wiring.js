// Dragging wires in the render tree.

import { pickBlock } from "./block-picker.js";
import { drag, find, html, markDrop, svg } from "./dom.js";
import { complain } from "./messages.js";
import { operate } from "./operations.js";
import { choose } from "./picker.js";
import { send } from "./server.js";

/** @import { Port, TreeNode } from "./types.js" */

/**
 * What a wire can end at: a `port` of a node, one of its named outputs, or else the node itself.
 * @typedef {{ nodes: TreeNode[], node: TreeNode, port?: Port, output?: string }} Terminal
 */

/** In pixels: the graph scrolls while a wire is dragged this near to its edge. */
const EDGE = 16;

const container = find("#graph");
/** @type {WeakMap<Element, Terminal>} */
const terminals = new WeakMap();

/** The SVG path of a wire from an output to an input. @param {number[]} from @param {number[]} to */
export function curve([x0, y0], [x1, y1]) {
  const bend = Math.max((x1 - x0) / 2, 20);
  return `M${x0} ${y0}C${x0 + bend} ${y0} ${x1 - bend} ${y1} ${x1} ${y1}`;
}

/** Lets wires be dropped on `element`, and pulled from a socket on `row`. @param {HTMLElement} element @param {Terminal} terminal @param {HTMLElement | null} row */
export function makeSocket(element, terminal, row = element) {
  terminals.set(element, terminal);
  const socket = row?.appendChild(html("span", { class: terminal.port ? "socket in" : "socket out" }));
  socket?.addEventListener("pointerdown", (press) => press.button === 0 && pull(press, socket, terminal));
}

/** @param {MouseEvent} event */
function elementAt({ clientX, clientY }) {
  let element = document.elementFromPoint(clientX, clientY);
  while (element && !terminals.has(element)) element = element.parentElement;
  return element;
}

/** @template T @param {MouseEvent} event @param {string} title @param {[string, T][]} options */
async function oneOf(event, title, options) {
  const choices = options.map(([text, answer]) => ({
    section: "",
    text,
    doc: "",
    parts: [html("span", {}, text)],
    answer,
  }));
  return options.length === 1 ? options[0][1] : choose(event, title, () => choices);
}

/** @param {MouseEvent} event @param {Terminal} terminal */
async function inputOf(event, { node, port }) {
  return (
    port ??
    oneOf(
      event,
      "Input",
      node.ports.filter(({ isInput }) => isInput).map((it) => [it.label, it]),
    )
  );
}

/** @param {MouseEvent} event @param {Terminal} terminal */
async function sourceOf(event, { node: { address, outputs, hasValue }, output }) {
  if (output || hasValue) return { at: address, output };
  return oneOf(
    event,
    "Output",
    outputs.map((name) => [name, { at: address, output: name }]),
  );
}

/** @param {MouseEvent} event @param {Terminal} start @param {Terminal | undefined} end */
async function drop(event, start, end) {
  const { nodes, node, port } = start;
  const options = { layout: node.layout, tree: nodes[0].address };
  const wired = nodes[port?.source ?? -1];
  if (port && !wired) {
    if (end) {
      const from = end.node !== node && (await sourceOf(event, end));
      return from && operate({ do: "wire", from, to: port.address }, options);
    }
    const to = await pickBlock(port.address, event, false);
    return to && send("set", { at: port.address, to, layout: node.layout });
  }
  // A wire that is pulled off an input stays on its source.
  const from = wired
    ? { at: wired.address, output: port?.output }
    : { at: node.address, output: start.output };
  if (!end) return port && operate({ do: "wire", from, off: port.address }, options);
  const to = end.node !== (wired ?? node) && (await inputOf(event, end));
  return to && operate({ do: "wire", from, to: to.address, off: port?.address }, options);
}

/** @param {PointerEvent} press @param {HTMLElement} socket @param {Terminal} start */
function pull(press, socket, start) {
  const local = (/** @type {{ x: number, y: number }} */ { x, y }) => {
    const { left, top } = find("#graph > div").getBoundingClientRect();
    return [x - left, y - top];
  };
  const { x, y, width, height } = socket.getBoundingClientRect();
  const [anchor, wire] = [local({ x: x + width / 2, y: y + height / 2 }), svg("path", { class: "pulled" })];
  const follow = (/** @type {PointerEvent} */ event) => {
    const { left, right, top, bottom } = container.getBoundingClientRect();
    const past = (/** @type {number} */ at, /** @type {number} */ low, /** @type {number} */ high) =>
      Math.sign(Math.min(at - low - EDGE, 0) + Math.max(at - high + EDGE, 0)) * EDGE;
    container.scrollBy(past(event.x, left, right), past(event.y, top, bottom));
    wire.setAttribute("d", start.port ? curve(local(event), anchor) : curve(anchor, local(event)));
    container.querySelector(".wires")?.append(wire);
    markDrop(elementAt(event));
  };
  const clear = () => {
    wire.remove();
    markDrop(null);
  };
  const end = (/** @type {boolean} */ hasMoved, /** @type {PointerEvent} */ event) => {
    const target = elementAt(event);
    if (hasMoved) drop(event, start, target ? terminals.get(target) : undefined).catch(complain);
    clear();
  };
  drag(container, press, follow, end, clear);
}
