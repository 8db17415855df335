// The block that all panels are about.

/** @import { Address } from "./types.js" */

/** @type {Address} */
export const SETTINGS = { root: "settings", path: [] };

export const selection = {
  address: SETTINGS,
  /** The block whose tree is drawn, where that does not follow from the address. @type {Address | null} */
  material: null,
};

const changes = new EventTarget();

/** @param {Address} address @param {Address | null} [material] */
export function select(address, material = null) {
  Object.assign(selection, { address, material });
  changes.dispatchEvent(new Event("select"));
}

/** @param {() => void} listener */
export function onSelect(listener) {
  changes.addEventListener("select", listener);
}
