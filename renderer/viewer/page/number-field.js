// A number that can be dragged as a slider, stepped with the arrow keys, or typed.

import { clamp, drag, html } from "./dom.js";

/** @import { Commit } from "./types.js" */

/**
 * @typedef {object} NumberOptions
 * @property {string} label
 * @property {number | null} [min]
 * @property {number | null} [max]
 * @property {number | null} [softMin] A drag stops at these two, unless the value is already past one.
 * @property {number | null} [softMax]
 * @property {boolean} [isInt]
 * @property {boolean} [isSlider] Whether it shows its share of the range.
 * @property {number} [typical] A value of the usual size, for a range with an open end.
 * @property {number} [digits] How many significant digits show until it is typed in.
 */

/** A range that is wider than this, such as 1 to 65536, is no guide to the usual values. */
const WIDEST_SLIDER = 1000;

/** @param {number} value @param {number} digits */
export function shortNumber(value, digits) {
  if (Math.abs(value) >= 10 ** digits) return String(Math.round(value));
  return String(Number(value.toPrecision(digits))).replace(/^-?0\.0000\d*$/, () => value.toExponential(0));
}

/** The number that was typed, or else the text. @param {string} typed */
export function numberOrText(typed) {
  const text = typed.trim();
  // A decimal comma is taken, but not what could be a thousands separator.
  const number = Number(/^-?[1-9]\d{0,2},\d{3}$/.test(text) ? NaN : text.replace(",", ".").replace("−", "-"));
  return Number.isFinite(number) ? number : text;
}

/**
 * @param {NumberOptions} options
 * @param {Commit<number | string | null>} commit Text that is no number is passed on, to be refused.
 */
export function numberField(options, commit) {
  const { label, min, max, softMin, softMax, isInt, isSlider, typical = 0, digits = 6 } = options;
  const attributes = {
    class: "number",
    role: "spinbutton",
    inputmode: "decimal",
    autocomplete: "off",
    placeholder: "–",
  };
  const input = html("input", {
    ...attributes,
    "aria-label": label,
    "aria-valuemin": min,
    "aria-valuemax": max,
  });
  const [least, most] = [min ?? -Infinity, max ?? Infinity];
  const [start, end] = [softMin ?? least, softMax ?? most];
  /** @type {number | null} */
  let value = null;
  /** The span of the slider, which stays the same throughout a drag. @type {number | null} */
  let heldSpan = null;
  let keyGesture = crypto.randomUUID();

  const span = () => {
    if (end - start <= (softMax == null ? WIDEST_SLIDER : Number.MAX_VALUE)) return end - start;
    const size = Math.max(Math.abs(value ?? 0), Math.abs(typical)) || 1;
    return heldSpan ?? Math.max(10 ** Math.ceil(Math.log10(size * 1.001)), isInt ? 10 : 0);
  };
  const decimalsFor = (/** @type {number} */ step) =>
    isInt ? 0 : clamp(Math.ceil(-Math.log10(step) - 1e-9), 0, 20);
  const draw = () => {
    const isFocused = document.activeElement === input;
    input.value = value === null ? "" : isFocused ? String(value) : shortNumber(value, digits);
    input.ariaValueNow = value === null ? null : String(value);
    const share = isSlider && value !== null && start > -Infinity ? (value - start) / span() : 0;
    input.style.setProperty("--share", `${clamp(share, 0, 1) * 100}%`);
    delete input.dataset.typed;
  };
  /** @param {number} wanted @param {number} step @param {string} gesture */
  const move = (wanted, step, gesture) => {
    const next = clamp(Number(wanted.toFixed(decimalsFor(step))), least, most);
    if (next === value) return;
    value = next;
    draw();
    commit(next, gesture);
  };
  const enter = () => {
    if (!("typed" in input.dataset)) return;
    const typed = input.value.trim() === "" ? null : numberOrText(input.value);
    delete input.dataset.typed;
    // The arrow keys and a drag go on from it, even before the server has answered.
    if (typeof typed === "number") value = typed;
    commit(typed);
  };

  input.addEventListener("pointerdown", (press) => {
    if (press.button !== 0 || "typed" in input.dataset) return;
    press.preventDefault();
    // That keeps the focus where it is, so what was typed there would never be entered.
    const typing = document.activeElement;
    if (typing instanceof HTMLElement && "typed" in typing.dataset) typing.blur();
    const gesture = crypto.randomUUID();
    const perPixel = (heldSpan = span()) / Math.max(input.clientWidth, 180);
    let exact = value ?? typical;
    const [lowest, highest] = [exact < start ? least : start, exact > end ? most : end];
    const slide = (/** @type {PointerEvent} */ event, /** @type {number} */ x) => {
      const step = perPixel * (event.shiftKey ? 0.1 : 1);
      exact = clamp(exact + x * step, lowest, highest);
      move(exact, step, gesture);
    };
    drag(input, press, slide, (hasMoved) => {
      heldSpan = null;
      draw();
      if (hasMoved) return;
      input.focus();
      input.select();
    });
  });
  input.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (direction) {
      const base = isInt ? 1 : 10 ** Math.round(Math.log10(span() / 100));
      const step = base * (event.shiftKey ? 10 : 1);
      move((value ?? typical) + direction * step, base / 100, keyGesture);
    } else if (event.key === "Enter") {
      enter();
      input.select();
    } else if (event.key === "Escape") {
      draw();
    } else {
      return;
    }
    event.preventDefault();
  });
  input.addEventListener("input", () => (input.dataset.typed = ""));
  input.addEventListener("focus", () => {
    keyGesture = crypto.randomUUID();
    draw();
    input.select();
  });
  input.addEventListener("blur", () => ("typed" in input.dataset ? enter() : draw()));

  return {
    element: input,
    /** Shows the scene's value, unless the user is in the middle of changing it. @param {number | null} shown */
    show(shown) {
      if (heldSpan !== null || "typed" in input.dataset) return;
      value = shown;
      draw();
    },
  };
}
