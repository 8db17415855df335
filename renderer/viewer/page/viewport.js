// The pointer and the keys over the picture: orbiting, picking and the render region.

import { clamp, drag, find, findAs } from "./dom.js";
import { complain } from "./messages.js";
import { showRegion } from "./picture.js";
import { ask, oneAtATime, send } from "./server.js";

/** @import { Address, Box } from "./types.js" */
/** @typedef {(object: Address | null, material: Address | null) => void} Picked */

const viewport = find("#viewport");
const plate = find("#plate");
const regionTool = find("#region-tool");
const resolution = findAs("#resolution", HTMLSelectElement);
/** Around the picture, on both sides together, as in layout.css. */
const MARGIN = 24;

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

/** In fractions of the picture. @param {MouseEvent} event */
function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = plate.getBoundingClientRect();
  return { x: (clientX - left) / width, y: (clientY - top) / height };
}

/** @param {boolean} isOn */
function setRegionTool(isOn) {
  regionTool.ariaPressed = String(isOn);
  viewport.classList.toggle("marking", isOn);
}

/** @param {Box | null} region */
export function setRegion(region) {
  setRegionTool(false);
  showRegion(region, false);
  send("region", { region }).catch(complain);
}

export function clearRegion() {
  setRegionTool(false);
  if (!find("#region").hidden) setRegion(null);
}

export function toggleRegionTool() {
  setRegionTool(regionTool.ariaPressed !== "true");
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
    box = /** @type {Box} */ (sides.map((side) => clamp(side, 0, 1)));
    showRegion(box, true);
  };
  drag(viewport, start, stretch, () => setRegion(box));
}

function fit() {
  const scale = Number(resolution.value);
  const pixels = [viewport.clientWidth, viewport.clientHeight].map((side) =>
    Math.max(Math.round((side - MARGIN) * scale), 16),
  );
  return send("fit", { pixels: scale ? pixels : null }).catch(complain);
}

/** @param {Picked} picked */
export function startViewport(picked) {
  const pick = async (/** @type {{ x: number, y: number }} */ point) => {
    if (Math.min(point.x, point.y) < 0 || Math.max(point.x, point.y) > 1) return;
    const { object, material } = await ask("pick", point);
    picked(object, material);
  };
  viewport.addEventListener("pointerdown", (start) => {
    if (start.button === 0 && (regionTool.ariaPressed === "true" || start.ctrlKey || start.metaKey))
      return markRegion(start);
    const kind = start.button === 2 ? "zoom" : start.button === 1 || start.shiftKey ? "pan" : "orbit";
    const height = plate.clientHeight;
    drag(
      viewport,
      start,
      (_, x, y) => move(kind, x / height, y / height),
      (hasMoved) => {
        if (!hasMoved && start.button === 0) pick(pointOf(start)).catch(complain);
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
    else if (regionTool.ariaPressed === "true") setRegion([0.3, 0.3, 0.7, 0.7]);
    else pick({ x: 0.5, y: 0.5 }).catch(complain);
    event.preventDefault();
  });
  regionTool.addEventListener("click", toggleRegionTool);
  resolution.addEventListener("change", fit);
  let timer = 0;
  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(fit, 150);
  }).observe(viewport);
}
