// What is drawn over the picture: lights, cameras, and the box and the handles of the selection.

import { clamp, drag, find, findAs, keyOf, svg } from "./dom.js";
import { drawHandles } from "./handles.js";
import { icon } from "./icons.js";
import { offerPasses } from "./look.js";
import { complain, say } from "./messages.js";
import { operate } from "./operations.js";
import { onFrame } from "./picture.js";
import { onSelect, select, selection } from "./selection.js";
import { ask, oneAtATime, send } from "./server.js";
import { Projection, minus, plus } from "./space.js";

/** @import { Grip, Tool } from "./handles.js" */
/** @import { Vector } from "./space.js" */
/** @import { Frame, Guides, Handles, Marker, Movement } from "./types.js" */

/** In pixels. */
const [RAY_LENGTH, MARKER_RADIUS] = [48, 11];
/** With more lights than this, those out of view would line the edges. */
const MOST_PINNED = 12;

const [overlay, plate] = [findAs("#guides", SVGSVGElement), find("#plate")];
/** @type {Guides | null} */
let guides = null;
/** @type {Frame | null} */
let frame = null;
/** @type {Tool} */
let tool = "move";

/** @param {Projection} projection @param {Vector[] | null} corners Their numbers' bits say which side each is on. */
function boxOf(projection, corners) {
  const edges = (corners ?? []).flatMap((corner, index, all) =>
    [1, 2, 4].filter((bit) => !(index & bit)).map((bit) => projection.line(corner, all[index | bit])),
  );
  return edges.join("");
}

/** A light's box and direction, or the pyramid that a camera sees. @param {Projection} projection @param {Marker} marker */
function figureOf(projection, { at, rays, corners }) {
  if (!at || !projection.pixelOf(at)) return "";
  const ends = rays.map((ray) => plus(at, ray, RAY_LENGTH * projection.pixelSize(at)));
  const lines = ends.flatMap((end, index) =>
    [at, ends.at(index - 1) ?? at].map((to) => projection.line(end, to)),
  );
  return lines.join("") + boxOf(projection, corners);
}

/** What has no place in the picture is kept at its edge, where it can still be picked. @param {Projection | null} projection @param {Marker[]} markers */
function drawMarkers(projection, markers) {
  const [size, edge] = [[plate.clientWidth, plate.clientHeight], MARKER_RADIUS + 3];
  let placeless = 0;
  return markers.flatMap((marker) => {
    const pixel = (marker.at && projection?.pixelOf(marker.at)) ?? null;
    const spot = pixel?.map((part, axis) => clamp(part, edge, size[axis] - edge));
    const isPinned = !pixel || !spot || Math.hypot(...minus(spot, pixel)) > edge;
    if (isPinned && markers.length > MOST_PINNED) return [];
    const [x, y] = spot ?? [size[0] - edge * (1 + 2 * placeless++), size[1] - edge];
    const symbol = icon(marker.category);
    for (const [name, value] of Object.entries({ x: -7, y: -7, width: 14, height: 14 }))
      symbol.setAttribute(name, String(value));
    const name = marker.name ?? marker.type;
    const button = svg(
      "g",
      { class: "marker", transform: `translate(${x} ${y})`, role: "button", "aria-label": `Select ${name}` },
      svg("title", {}, name),
      svg("circle", { r: MARKER_RADIUS }),
      symbol,
    );
    button.addEventListener("pointerdown", (press) => {
      if (!isPlain(/** @type {PointerEvent} */ (press))) return;
      press.stopPropagation();
      select(marker.address);
    });
    const isSelected = keyOf(marker.address) === keyOf(guides?.handles?.address ?? selection.address);
    const attributes = {
      class: isPinned ? "pinned" : null,
      "data-category": marker.category,
      "aria-current": isSelected,
    };
    return [svg("g", attributes, svg("path", { d: projection ? figureOf(projection, marker) : "" }), button)];
  });
}

/** Whether a press is the guides', and not the view's or another tool's. @param {PointerEvent} press */
function isPlain({ button, ctrlKey, metaKey }) {
  return button === 0 && !ctrlKey && !metaKey;
}

/** @param {Movement} by */
function wordsFor(by) {
  if ("turn" in by) return `Turned by ${by.turn.degrees}°`;
  return "move" in by ? `Moved by ${by.move.join(", ")} m` : `Scaled by ${by.scale.join(", ")}`;
}

/** Each call says the whole way from the start of the drag. @param {Handles} handles @param {PointerEvent} press @param {Grip} grip */
function grab({ address, pivot, isAtOrigin }, press, grip) {
  if (!isPlain(press)) return;
  press.stopPropagation();
  const { left, top } = plate.getBoundingClientRect();
  const pixelOf = (/** @type {PointerEvent} */ event) => [event.clientX - left, event.clientY - top];
  const [gesture, before] = [crypto.randomUUID(), selection.address];
  const follow = async (/** @type {PointerEvent} */ event) => {
    const by = grip(pixelOf(press), pixelOf(event), event.shiftKey);
    const operation = { do: "transform", at: address, by, pivot: isAtOrigin ? null : pivot };
    if (by && (await operate(operation, { gesture }))) say(wordsFor(by));
  };
  const cancel = () => send("cancel", { gesture }).then(() => (select(before), say("")), complain);
  drag(find("#viewport"), press, follow, undefined, cancel);
}

function draw() {
  if (!guides || !frame) return;
  const { markers, handles } = guides;
  const projection =
    frame.toPicture && new Projection(frame.toPicture, plate.clientWidth, plate.clientHeight);
  // The camera that the view is at would fill it.
  const isAtEye = (/** @type {Marker} */ { isInUse }) =>
    isInUse && !document.body.classList.contains("orbiting");
  const elements = drawMarkers(
    projection,
    markers.filter((marker) => !isAtEye(marker)),
  );
  if (
    projection &&
    handles &&
    !markers.some((it) => isAtEye(it) && keyOf(it.address) === keyOf(handles.address))
  ) {
    elements.unshift(svg("path", { class: "selected", d: boxOf(projection, handles.corners) }));
    elements.push(...drawHandles(tool, projection, handles, (press, grip) => grab(handles, press, grip)));
  }
  overlay.replaceChildren(...elements);
}

/** @param {Guides} guides */
function hintFor({ shapes, lights }) {
  if (!shapes) return "The scene is empty: Add (A) gives it a shape or a model";
  return lights
    ? "Drag to orbit · Shift-drag to pan · Click to select"
    : "The scene has no light: Add (A) gives it one";
}

const refresh = oneAtATime(async () => {
  const [at, revision] = [selection.address, frame?.revision];
  /** @type {Guides | null} */
  const fetched = frame && (await ask("guides", { at }).catch(() => null));
  if (!fetched) return;
  guides = fetched;
  offerPasses(guides.passes);
  find("#hint").textContent = hintFor(guides);
  overlay.dataset.revision = String(revision);
  draw();
});

/** @param {Tool} chosen */
export function setTool(chosen) {
  tool = chosen;
  for (const name of ["move", "turn", "scale"]) find(`#${name}-tool`).ariaPressed = String(name === tool);
  showGuides(true);
  draw();
}

/** @param {boolean} areShown */
export function showGuides(areShown = find("#show-guides").ariaPressed !== "true") {
  find("#show-guides").ariaPressed = String(areShown);
  overlay.toggleAttribute("hidden", !areShown);
}

export function startGuides() {
  for (const name of /** @type {Tool[]} */ (["move", "turn", "scale"]))
    find(`#${name}-tool`).addEventListener("click", () => setTool(name));
  find("#show-guides").addEventListener("click", () => showGuides());
  onSelect(refresh);
  onFrame((drawn) => {
    const [isChanged, isMoved] = [drawn.revision !== frame?.revision, drawn.order !== frame?.order];
    frame = drawn;
    if (isChanged) refresh();
    if (isMoved) draw();
  });
  new ResizeObserver(draw).observe(plate);
  new MutationObserver(draw).observe(document.body, { attributeFilter: ["class"] });
}
