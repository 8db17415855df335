// The controls above the picture: which frame and pass it is, and how it is shown.

import { clamp, find, findAs } from "./dom.js";
import { complain, say } from "./messages.js";
import { numberField } from "./number-field.js";
import { onFrame, setLook } from "./picture.js";
import { send } from "./server.js";

/** @import { State } from "./types.js" */

const MOST_STOPS = 50;
/** Around the picture, on both sides together, as in layout.css. */
const MARGIN = 24;
/** The server forgets a page that it has not heard of for long. */
const HEARTBEAT_MILLISECONDS = 20_000;
const PAGE = crypto.randomUUID();

const viewport = find("#viewport");
const [view, pass, resolution] = ["#view", "#pass", "#resolution"].map((id) => findAs(id, HTMLSelectElement));
/** `null` until the user leaves the scene's. @type {number | null} */
let stops = null;
let [sceneStops, frame] = [0, 1];

const exposure = numberField(
  { label: "Exposure", min: -MOST_STOPS, max: MOST_STOPS, softMin: -10, softMax: 10, isSlider: true },
  (typed) => {
    if (typeof typed === "string") say(`Exposure: expected a number of stops, found "${typed}"`, true);
    else stops = typed === null ? null : clamp(typed, -MOST_STOPS, MOST_STOPS);
    showLook();
  },
);
const time = numberField({ label: "Frame", isInt: true, typical: 50 }, (typed) => {
  if (typed === null || (typeof typed === "number" && typed === (typed | 0)))
    return send("time", { frame: typed ?? 1 }).catch(complain);
  say(`Frame: expected a whole number, found "${typed}"`, true);
  time.show(frame);
});

function showLook() {
  exposure.show(stops ?? sceneStops);
  setLook(stops ?? sceneStops, view.value || undefined).catch(complain);
}

/** @param {number} change In stops. */
export function brighten(change) {
  stops = clamp(Number(((stops ?? sceneStops) + change).toFixed(3)), -MOST_STOPS, MOST_STOPS);
  showLook();
}

function fit() {
  const scale = Number(resolution.value) * devicePixelRatio;
  const pixels = [viewport.clientWidth, viewport.clientHeight].map((side) =>
    Math.max(Math.round((side - MARGIN) * scale), 16),
  );
  // The news says so if the server has gone.
  send("fit", { page: PAGE, pixels: scale ? pixels : null }).catch(() => {});
}

/** @param {HTMLSelectElement} menu @param {string[][]} options Each with its text and its value. */
function offer(menu, options) {
  const values = [...menu.options].map(({ value }) => value);
  if (options.map(([, value]) => value).join() === values.join()) return;
  const chosen = menu.value;
  menu.replaceChildren(...options.map(([text, value]) => new Option(text, value, false, value === chosen)));
}

/** @param {string[]} passes */
export function offerPasses(passes) {
  offer(pass, [["Picture", ""], ...passes.map((name) => [name, name])]);
  pass.value = pass.dataset.chosen ?? "";
}

/** @param {State} state */
export function showControls(state) {
  [sceneStops, frame] = [state.exposure, state.frame];
  offer(
    view,
    state.views.map((name) => [name, name]),
  );
  view.hidden = !state.views.length;
  pass.value = pass.dataset.chosen = state.pass ?? "";
  find("#denoise").hidden = state.isDenoising === null;
  find("#denoise").ariaPressed = String(state.isDenoising);
  find("#profile").ariaPressed = String(state.isProfiled);
  time.show(frame);
  showLook();
}

export function startControls() {
  find("#exposure").append(exposure.element);
  find("#time").append(time.element);
  onFrame(({ isAnimated }) => (find("#time").hidden = !isAnimated));
  view.addEventListener("change", showLook);
  pass.addEventListener("change", () => send("pass", { name: pass.value || null }).catch(complain));
  resolution.addEventListener("change", fit);
  for (const menu of [view, pass, resolution]) {
    // After the mouse has chosen, the arrows are the picture's again.
    let isByKeys = false;
    menu.addEventListener("keydown", () => (isByKeys = true));
    menu.addEventListener("pointerdown", () => (isByKeys = false));
    menu.addEventListener("change", () => isByKeys || viewport.focus());
  }
  for (const name of ["denoise", "profile"]) {
    const button = find(`#${name}`);
    button.addEventListener("click", () => send(name, { on: button.ariaPressed !== "true" }).catch(complain));
  }
  let timer = 0;
  new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(fit, 150);
  }).observe(viewport);
  setInterval(fit, HEARTBEAT_MILLISECONDS);
  addEventListener("pagehide", () =>
    navigator.sendBeacon("call", JSON.stringify({ call: "leave", page: PAGE })),
  );
}
