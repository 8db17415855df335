// Draws the frames that the server renders.

import { counted, find, findAs, html } from "./dom.js";
import { readFrame } from "./frame.js";
import { showMessages } from "./messages.js";
import { oneAtATime, post } from "./server.js";

/** @import { Box, Frame } from "./types.js" */

const canvas = findAs("#picture", HTMLCanvasElement);
const scratch = html("canvas");
/** @type {{ exposure: number, view?: string } | null} */
let look = null;
/** The frame on show. @type {Frame | null} */
let shown = null;
let isMarking = false;

/** Outlines a region given in fractions of the picture. @param {Box | null} box @param {boolean} isDragged */
export function showRegion(box, isDragged) {
  isMarking = isDragged;
  const element = find("#region");
  element.hidden = !box;
  if (box)
    element.style.inset = [box[1], 1 - box[2], 1 - box[3], box[0]]
      .map((share) => `${share * 100}%`)
      .join(" ");
}

/** @param {Frame} frame @param {ImageData[]} images */
function draw({ size: [width, height], region, pictures, hasBackdrop }, images) {
  const context = canvas.getContext("2d");
  if (!context || !images.length) return;
  Object.assign(canvas, { width, height });
  find("#plate").style.setProperty("--aspect", String(width / height));
  for (const [index, image] of images.entries()) {
    if (region && index === Number(hasBackdrop)) {
      context.rect(...region);
      context.clip();
    }
    Object.assign(scratch, { width: image.width, height: image.height });
    scratch.getContext("2d")?.putImageData(image, 0, 0);
    const {
      size,
      region: [x, y],
    } = pictures[index];
    const [across, down] = [width / size[0], height / size[1]];
    context.drawImage(scratch, x * across, y * down, image.width * across, image.height * down);
  }
}

/** Outlines the region of the frame on show. */
export function restoreRegion() {
  const { region = null, size: [width, height] = [1, 1] } = shown ?? {};
  const [x, y, wide, high] = region ?? [0, 0, 0, 0];
  showRegion(region && [x / width, y / height, (x + wide) / width, (y + high) / height], false);
}

/** @param {Frame} frame */
function showStatus({
  size,
  samples,
  mostSamples,
  seconds,
  isFinished,
  isDenoised,
  pictures,
  order,
  revision,
  error,
  warnings,
}) {
  showMessages("render", { errors: error ? [error] : [], warnings });
  if (!pictures.length) return;
  findAs("#progress", HTMLProgressElement).value = samples / mostSamples;
  const count = `${isFinished ? "" : `${samples} of `}${counted(mostSamples, "sample")}`;
  const facts = [count, `${seconds.toFixed(1)} s`, size.join(" × "), ...(isDenoised ? ["denoised"] : [])];
  find("#samples").textContent = facts.join(" · ");
  Object.assign(canvas.dataset, { order, revision, isFinished });
  canvas.dispatchEvent(new Event("drawn"));
}

/** Waits a short while for a picture of this order, unless one is on show. @param {number} order */
export async function letPictureGoFirst(order) {
  if (!(Number(canvas.dataset.order) < order)) return;
  await new Promise((resume) => {
    canvas.addEventListener("drawn", resume, { once: true });
    setTimeout(resume, 100);
  });
}

/** The version of the last frame that was fetched. */
let fetched = -1;
let wanted = 0;

const redraw = oneAtATime(async () => {
  // A hidden tab gets no animation frames, and so costs no pictures.
  if (document.hidden) await new Promise(requestAnimationFrame);
  if (!look || wanted <= fetched) return;
  const asked = look;
  const { frame, images } = readFrame(await (await post("frame", asked)).arrayBuffer());
  fetched = asked === look ? frame.version : -1;
  draw(frame, images);
  if (images.length) shown = frame;
  if (!isMarking) restoreRegion();
  showStatus(frame);
});

/** Shows the frame of this version, or a later one. @param {number} version */
export function showFrame(version) {
  wanted = version;
  return redraw();
}

/** @param {number} exposure In stops. @param {string | undefined} view The view transform. */
export async function setLook(exposure, view) {
  if (look?.exposure === exposure && look.view === view) return;
  [look, fetched] = [{ exposure, view }, -1];
  await redraw();
}

/** @param {(frame: Frame) => void} listener */
export function onFrame(listener) {
  canvas.addEventListener("drawn", () => shown && listener(shown));
}

/** Downloads the picture as it is shown. @param {string} name */
export function savePicture(name) {
  canvas.toBlob((png) => {
    if (!png) return;
    const link = html("a", { href: URL.createObjectURL(png), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}
