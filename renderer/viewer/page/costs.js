// What each block costs, from the renderer's profiler: a list over the picture, and a share on each node of the tree.

import { find, html, keyOf, labels } from "./dom.js";
import { badge } from "./icons.js";
import { onFrame } from "./picture.js";
import { select } from "./selection.js";
import { ask, oneAtATime } from "./server.js";

/** @import { Cost } from "./types.js" */

const panel = find("#costs");
/** @type {Map<string, number>} */
let shares = new Map();

/** @param {number} share */
const percent = (share) => `${(share * 100).toFixed(1)}%`;

/** Fills each element that asks for a block's share. */
export function showShares() {
  for (const element of document.querySelectorAll("[data-cost-of]")) {
    const share = shares.get(element.getAttribute("data-cost-of") ?? "");
    element.textContent = share === undefined ? "" : percent(share);
  }
}

/** @param {number} share @param {Node[]} parts */
function line(share, ...parts) {
  const element = html("button", {}, html("b", {}, percent(share)), ...parts);
  element.style.setProperty("--share", percent(share));
  return element;
}

/** @param {Cost} cost */
function lineOf(cost) {
  const { address, name, share, category, nanoseconds } = cost;
  const [title, type] = labels(cost);
  if (!name) type.textContent = address?.root ?? "in a model";
  const element = line(share, badge(category), title, type);
  element.title = `${Math.round(nanoseconds)} ns a call`;
  if (address) element.addEventListener("pointerdown", () => select(address));
  return element;
}

const refresh = oneAtATime(async () => {
  /** @type {{ blocks: Cost[], renderer: number | null }} */
  const { blocks, renderer } = panel.hidden ? { blocks: [], renderer: null } : await ask("costs");
  // A first sketch is not timed.
  if (renderer === null && !panel.hidden) return;
  shares = new Map(blocks.map(({ address, share }) => [keyOf(address), share]));
  const rest = renderer === null ? [] : [line(renderer, html("span", {}, "Rays, lobes and sampling"))];
  panel.replaceChildren(...rest, ...blocks.map(lineOf));
  showShares();
});

/** @param {boolean} isProfiled */
export function showCosts(isProfiled) {
  if (panel.hidden !== isProfiled) return;
  panel.hidden = !isProfiled;
  refresh().catch(() => {});
}

onFrame(() => panel.hidden || refresh().catch(() => {}));
