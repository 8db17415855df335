// The pointer and the keys over the picture: orbiting, picking, focusing and the render region.

import { clamp, drag, find } from "./dom.js";
import { complain } from "./messages.js";
import { operate } from "./operations.js";
import { restoreRegion, showRegion } from "./picture.js";
import { SETTINGS, select } from "./selection.js";
import { ask, oneAtATime, send } from "./server.js";

/** @import { Address, Box } from "./types.js" */
/** @typedef {{ x: number, y: number }} Point In fractions of the picture. */

/** A region that is narrower on the page is a slip. */
const LEAST_REGION_PIXELS = 4;

const viewport = find("#viewport");
const plate = find("#plate");
/** What the next press is for. @type {"region" | "focus" | null} */
let tool = null;

const still = () => ({ orbit: [0, 0], pan: [0, 0], zoom: 0 });
let motion = still();
const sendMotion = oneAtATime(() => {
  const gathered = motion;
  motion = still();
  return send("camera", { motion: gathered }).catch(complain);
});

/** Distances are in heights of the picture. @param {"orbit" | "pan" | "zoom"} kind @param {number} x @param {number} y */
function move(kind, x, y) {
  if (kind === "zoom") motion.zoom -= y * 3;
  else motion[kind] = [motion[kind][0] + x, motion[kind][1] + y];
  sendMotion();
}

/** @param {MouseEvent} event @returns {Point} */
export function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = plate.getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}

/** @param {"region" | "focus" | null} chosen */
function setTool(chosen) {
  tool = chosen;
  for (const name of ["region", "focus"]) find(`#${name}-tool`).ariaPressed = String(name === tool);
  viewport.classList.toggle("aiming", tool !== null);
}

/** @param {"region" | "focus"} name */
export function toggleTool(name) {
  setTool(tool === name ? null : name);
}

/** @param {Box | null} region */
function setRegion(region) {
  setTool(null);
  showRegion(region, false);
  send("region", { region }).catch(complain);
}

/** Puts down the tool, or else clears the region. */
export function escape() {
  if (tool) setTool(null);
  else if (!find("#region").hidden) setRegion(null);
}

/** A click with the tool clears the region. @param {PointerEvent} start */
function markRegion(start) {
  const from = pointOf(start);
  /** @type {Box | null} */
  let box = null;
  const stretch = (/** @type {PointerEvent} */ event) => {
    const to = pointOf(event);
    const sides = [
      Math.min(from.x, to.x),
      Math.min(from.y, to.y),
      Math.max(from.x, to.x),
      Math.max(from.y, to.y),
    ];
    const [left, top, right, bottom] = sides.map((side) => clamp(side, 0, 1));
    const narrowest = Math.min((right - left) * plate.clientWidth, (bottom - top) * plate.clientHeight);
    box = narrowest < LEAST_REGION_PIXELS ? null : [left, top, right, bottom];
    showRegion(box, true);
  };
  const cancel = () => {
    setTool(null);
    restoreRegion();
  };
  drag(viewport, start, stretch, (hasMoved) => (hasMoved && !box ? cancel() : setRegion(box)), cancel);
}

/** @param {Point} point */
const isInside = ({ x, y }) => Math.min(x, y) >= 0 && Math.max(x, y) <= 1;

/** What the picture shows at a point. @param {Point} point @returns {Promise<{ object: Address | null, material: Address | null }>} */
export async function pickAt(point) {
  return isInside(point) ? ask("pick", point) : { object: null, material: null };
}

/** @param {Point} point */
async function click(point) {
  if (!isInside(point)) return;
  if (tool === "focus") return (await operate({ do: "focus", ...point })) && setTool(null);
  const { object, material } = await pickAt(point);
  select(object ?? material ?? SETTINGS, material);
}

export function startViewport() {
  viewport.addEventListener("pointerdown", (start) => {
    if (start.button === 0 && (tool === "region" || start.ctrlKey || start.metaKey)) return markRegion(start);
    const kind = start.button === 2 ? "zoom" : start.button === 1 || start.shiftKey ? "pan" : "orbit";
    const height = plate.clientHeight;
    drag(
      viewport,
      start,
      (_, x, y) => move(kind, x / height, y / height),
      (hasMoved) => {
        if (!hasMoved && start.button === 0) click(pointOf(start)).catch(complain);
      },
    );
  });
  viewport.addEventListener("contextmenu", (event) => event.preventDefault());
  const wheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    move("zoom", 0, clamp(event.deltaY * (event.deltaMode ? 30 : 1), -200, 200) / 2000);
  };
  viewport.addEventListener("wheel", wheel, { passive: false });
  viewport.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey) return;
    const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    const zoom = { "+": -1, "=": -1, "-": 1 }[event.key];
    if (arrow) move(event.shiftKey ? "pan" : "orbit", arrow[0] * 0.03, arrow[1] * 0.03);
    else if (zoom) move("zoom", 0, zoom * 0.05);
    else if (event.key !== "Enter") return;
    else if (tool === "region") setRegion([0.3, 0.3, 0.7, 0.7]);
    else click({ x: 0.5, y: 0.5 }).catch(complain);
    event.preventDefault();
  });
  for (const name of /** @type {const} */ (["region", "focus"]))
    find(`#${name}-tool`).addEventListener("click", () => toggleTool(name));
  viewport.focus();
}
