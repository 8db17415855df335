// The top bar, and the controls above the picture.

import { clamp, find, findAs } from "./dom.js";
import { icon } from "./icons.js";
import { complain, say } from "./messages.js";
import { numberField } from "./number-field.js";
import { savePicture, setExposure } from "./picture.js";
import { ask, isSending, send } from "./server.js";

/** @import { Address, State } from "./types.js" */

const MOST_STOPS = 10;
let stops = 0;
let file = "";
/** Whether edits would be lost if the viewer were stopped. */
let isAtRisk = false;
/** @type {(address: Address) => void} */
let reveal = () => {};

const exposure = numberField(
  { label: "Exposure", min: -MOST_STOPS, max: MOST_STOPS, isSlider: true },
  (value) => brighten(typeof value === "string" ? 0 : (value ?? 0) - stops),
);
const time = numberField({ label: "Frame", isInt: true, typical: 50 }, (frame) => {
  if (Number.isInteger(frame)) send("time", { frame }).catch(complain);
});

/** @param {number} change In stops. */
export function brighten(change) {
  stops = clamp(Number((stops + change).toFixed(3)), -MOST_STOPS, MOST_STOPS);
  exposure.show(stops);
  setExposure(stops).catch(complain);
}

export const undo = () => send("undo").catch(complain);
export const redo = () => send("redo").catch(complain);
export const goHome = () => send("camera", { motion: null }).catch(complain);
export const download = () => savePicture(`${file.replace(/\.[^.]*$/, "")}.png`);

export function save() {
  // What is typed but not yet entered is saved too.
  const typing = document.activeElement;
  if (typing instanceof HTMLElement && "typed" in typing.dataset) {
    typing.blur();
    typing.focus();
  }
  send("save").then(
    ({ written }) => say(written.length ? `Saved ${written.join(", ")}` : "Nothing has changed"),
    refuseSave,
  );
}

/** Says why, and goes to the block at fault if there is one. @param {unknown} error */
async function refuseSave(error) {
  complain(error);
  /** @type {State | null} */
  const state = await ask("state").catch(() => null);
  if (state?.culprit) reveal(state.culprit);
}

/** @param {(address: Address) => void} select */
export function startToolbar(select) {
  reveal = select;
  addEventListener("beforeunload", (event) => {
    if (isAtRisk || isSending() || document.querySelector("#properties [data-typed]")) event.preventDefault();
  });
  for (const button of document.querySelectorAll("[data-icon]"))
    button.prepend(icon(button.getAttribute("data-icon") ?? ""));
  for (const [id, act] of Object.entries({ undo, redo, save, home: goHome, "save-picture": download })) {
    find(`#${id}`).addEventListener("click", act);
  }
  find("#exposure").append(exposure.element);
  find("#time").append(time.element);
  exposure.show(stops);
}

/** @param {State} state */
export function showToolbar(state) {
  const button = (/** @type {string} */ id) => findAs(id, HTMLButtonElement);
  file = state.file;
  isAtRisk = !state.isSaved && state.notKept !== null;
  document.title = `${state.isSaved ? "" : "• "}${file} – Raymason`;
  find("#file").textContent = file;
  find("#unsaved").hidden = state.isSaved;
  Object.assign(button("#undo"), { disabled: !state.undo, title: `Undo ${state.undo ?? ""} (Ctrl+Z)` });
  Object.assign(button("#redo"), { disabled: !state.redo, title: `Redo ${state.redo ?? ""} (Ctrl+Shift+Z)` });
  Object.assign(button("#save"), {
    disabled: state.isSaved && !state.isImported && !state.isMissing,
    textContent: state.isImported ? "Save as .toml" : "Save",
  });
  button("#home").disabled = !state.isOrbiting;
  find("#time").hidden = !state.isAnimated;
  time.show(state.frame);
}
