import { fromHex, intensityOf, toHex } from "./color.js";
import { html } from "./dom.js";

/** @import { Commit, Constant, Field } from "./types.js" */

/**
 * The browser's colour picker. It keeps the intensity of a colour that is brighter than white.
 * @param {string} label
 * @param {Commit<Constant>} commit
 * @returns {Field}
 */
export function colorField(label, commit) {
  const input = html("input", { type: "color", "aria-label": label });
  let intensity = 1;
  /** @type {string | null} */
  let gesture = null;
  input.addEventListener("input", () =>
    commit(fromHex(input.value, intensity), (gesture ??= crypto.randomUUID())),
  );
  input.addEventListener("change", () => (gesture = null));
  input.addEventListener("blur", () => (gesture = null));
  return {
    elements: [input],
    show(value) {
      if (gesture) return;
      const linear = Array.isArray(value) ? value.map(Number) : [0, 0, 0];
      intensity = intensityOf(linear);
      input.value = toHex(linear);
      input.classList.toggle("unset", value === null);
    },
  };
}
