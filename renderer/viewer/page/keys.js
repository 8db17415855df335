// The keys that work everywhere, and the list of all keys.

import { find, findAs, html } from "./dom.js";

/**
 * @typedef {object} Binding
 * @property {string} keys As shown in the list.
 * @property {string} does
 * @property {Record<string, () => unknown>} [acts] By key, after `ctrl+` and `shift+` where Ctrl or ⌘ is down.
 */

const REPEATING = ["ctrl+z", "ctrl+shift+z", "ctrl+y", "[", "]"];

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  // AltGr, which some keyboards need for brackets, comes as Ctrl and Alt.
  const isCommand = (ctrlKey && !altKey) || metaKey;
  return (isCommand ? `ctrl+${shiftKey ? "shift+" : ""}` : "") + key.toLowerCase();
}

/** @param {Binding[]} bindings */
export function startKeys(bindings) {
  const dialog = findAs("#keys", HTMLDialogElement);
  const showKeys = () => dialog.showModal();
  const acts = new Map([["?", showKeys], ...bindings.flatMap(({ acts }) => Object.entries(acts ?? {}))]);
  find("#keys dl").append(
    ...bindings.flatMap(({ keys, does }) => [html("dt", {}, keys), html("dd", {}, does)]),
  );
  find("#show-keys").addEventListener("click", showKeys);
  dialog.addEventListener("click", () => dialog.close());

  document.addEventListener("keydown", (event) => {
    const [name, field] = [nameOf(event), event.target];
    if (document.querySelector("dialog[open]")) return;
    const takesText =
      (field instanceof HTMLSelectElement && field.closest("#properties")) ||
      (field instanceof HTMLInputElement && !["checkbox", "color"].includes(field.type));
    if (takesText) {
      if (name === "escape") return field.blur();
      // Only a field that shows a value of the scene, just as it is, passes on undoing and redoing.
      const showsScene = field.closest("#properties") && !("typed" in field.dataset);
      if (name !== "ctrl+s" && !(showsScene && name.startsWith("ctrl+"))) return;
    }
    if (!acts.has(name)) return;
    event.preventDefault();
    // A key that is held must not go on deleting or copying.
    if (!event.repeat || REPEATING.includes(name)) acts.get(name)?.();
  });
}
