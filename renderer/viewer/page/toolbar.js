// The top bar, and the buttons that need no state of their own.

import { find, findAs } from "./dom.js";
import { icon } from "./icons.js";
import { complain, say } from "./messages.js";
import { addToScene, operate } from "./operations.js";
import { savePicture } from "./picture.js";
import { select } from "./selection.js";
import { ask, isSending, send } from "./server.js";

/** @import { State } from "./types.js" */

let file = "";
/** Whether edits would be lost if the viewer were stopped. */
let isAtRisk = false;

export const add = () => addToScene(find("#add")).catch(complain);
export const adoptView = () => operate({ do: "adoptView" });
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
  if (state?.culprit) select(state.culprit);
}

export function startToolbar() {
  addEventListener("beforeunload", (event) => {
    if (isAtRisk || isSending() || document.querySelector("#properties [data-typed]")) event.preventDefault();
  });
  for (const button of document.querySelectorAll("[data-icon]"))
    button.prepend(icon(button.getAttribute("data-icon") ?? ""));
  const acts = { undo, redo, save, add, home: goHome, "adopt-view": adoptView, "save-picture": download };
  for (const [id, act] of Object.entries(acts)) find(`#${id}`).addEventListener("click", act);
}

/** @param {State} state */
export function showToolbar(state) {
  const button = (/** @type {string} */ id) => findAs(id, HTMLButtonElement);
  file = state.file;
  isAtRisk = !state.isSaved && state.notKept !== null;
  document.title = `${state.isSaved ? "" : "• "}${file} – Raymason`;
  find("#file").textContent = file;
  find("#unsaved").hidden = state.isSaved;
  Object.assign(button("#undo"), {
    disabled: !state.undo,
    title: `Undo: ${state.undo ?? "nothing"} (Ctrl+Z)`,
  });
  Object.assign(button("#redo"), {
    disabled: !state.redo,
    title: `Redo: ${state.redo ?? "nothing"} (Ctrl+Shift+Z)`,
  });
  Object.assign(button("#save"), {
    disabled: state.isSaved && !state.isImported && !state.isMissing,
    textContent: state.isImported ? "Save as .toml" : "Save",
  });
  document.body.classList.toggle("orbiting", state.isOrbiting);
}
