// The controls for each kind of constant.

import { colorField } from "./color-field.js";
import { clamp, html } from "./dom.js";
import { numberField, numberOrText } from "./number-field.js";

/** @import { Commit, Constant, Description, Entry, Field, Param, Part } from "./types.js" */

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** The value to start from, for each kind that is several numbers. @type {Record<string, number[]>} */
const NUMBERS = {
  color: [0.5, 0.5, 0.5],
  vector2: [0, 0],
  vector: [0, 0, 0],
  point: [0, 0, 0],
  rotation: [0, 0, 0, 1],
  transform: IDENTITY,
};

/** A value for a new element, after these. @param {Description} param @param {Entry[]} entries @returns {Constant} */
export function freshValue({ kind, choices, min, max }, entries) {
  const last = entries.findLast((entry) => entry.value !== null);
  const within = (/** @type {number} */ number) => clamp(number, min ?? -Infinity, max ?? Infinity);
  /** @type {Record<string, Constant>} */
  const others = { bool: false, string: "", path: "", choice: choices[0]?.name };
  return last?.value ?? NUMBERS[kind]?.map(within) ?? others[kind] ?? within(0);
}

/**
 * @param {Param} param
 * @param {string} label
 * @param {Commit<Constant>} commit
 * @param {Commit<Part>} commitPart
 * @returns {Field}
 */
export function fieldFor(param, label, commit, commitPart) {
  switch (param.kind) {
    case "bool":
      return switchField(label, commit);
    case "int":
    case "float":
    case "double":
      return sliderField(param, label, commit);
    case "choice":
      return menuField(param, label, commit);
    case "array":
      return countField();
    case "channels":
      return textField(
        label,
        (text) => commit(channelsOf(text)),
        (value) => [value].flat().join(", "),
      );
    default:
      return param.kind in NUMBERS
        ? numbersField(param, label, commit, commitPart)
        : textField(label, commit, String);
  }
}

/** Numbers, with or without a scene file's brackets, or a colour such as `#ff8000`. @param {string} text */
function channelsOf(text) {
  const parts = text
    .split(/[\s,;[\]()"]+/)
    .filter(Boolean)
    .map(numberOrText);
  return parts.length === 1 ? parts[0] : parts;
}

/** @param {string} label @param {Commit<Constant>} commit @returns {Field} */
function switchField(label, commit) {
  const input = html("input", { type: "checkbox", "aria-label": label });
  input.addEventListener("change", () => commit(input.checked));
  const show = (/** @type {Constant} */ value) =>
    Object.assign(input, { checked: value === true, indeterminate: value === null });
  return { elements: [input], show };
}

/** @param {Param} param @param {string} label @param {Commit<Constant>} commit @returns {Field} */
function sliderField({ min, max, softMin, softMax, kind, default: usual }, label, commit) {
  const typical = typeof usual === "number" ? usual : 0;
  const field = numberField(
    { label, min, max, softMin, softMax, typical, isInt: kind === "int", isSlider: true },
    commit,
  );
  return { elements: [field.element], show: (value) => field.show(typeof value === "number" ? value : null) };
}

/**
 * @param {Param} param
 * @param {string} label
 * @param {Commit<Constant>} commit
 * @param {Commit<Part>} commitPart
 * @returns {Field}
 */
function numbersField(
  { kind, min, max, softMin, softMax, unit, default: usual, isList },
  label,
  commit,
  commitPart,
) {
  let numbers = NUMBERS[kind];
  let isVacant = true;
  const names = kind === "color" ? ["red", "green", "blue"] : numbers.length <= 4 ? [..."xyzw"] : [];
  const typical = unit === "degrees" ? 90 : kind === "color" ? 0.5 : 1;
  const fields = numbers.map((_, index) => {
    const options = {
      label: `${label} ${names[index] ?? index + 1}`,
      min,
      max,
      softMin,
      softMax,
      typical,
      digits: 3,
    };
    const field = numberField(options, (typed, gesture) => {
      // An emptied box goes back to its own default or, where there is none, to what it had.
      const number = typed ?? (Array.isArray(usual) && !isList ? usual[index] : null);
      if (number === null) return field.show(isVacant ? null : numbers[index]);
      commitPart({ index, numbers: numbers.map((old, at) => (at === index ? number : old)) }, gesture);
    });
    return field;
  });
  const picker = kind === "color" ? colorField(label, commit) : null;
  return {
    elements: [...(picker?.elements ?? []), ...fields.map((field) => field.element)],
    show(value) {
      numbers = Array.isArray(value) ? value.map(Number) : NUMBERS[kind];
      isVacant = value === null;
      picker?.show(value);
      fields.forEach((field, index) => field.show(value === null ? null : numbers[index]));
    },
  };
}

/** @param {Param} param @param {string} label @param {Commit<Constant>} commit @returns {Field} */
function menuField({ choices }, label, commit) {
  const menu = html(
    "select",
    { "aria-label": label },
    ...choices.map(({ name, label, doc, isHidden }) =>
      Object.assign(new Option(label, name), { title: doc, hidden: isHidden }),
    ),
  );
  menu.addEventListener("change", () => commit(menu.value));
  return { elements: [menu], show: (value) => (menu.value = String(value ?? "")) };
}

/** @param {string} label @param {Commit<string>} commit @param {(value: Constant) => string} format @returns {Field} */
export function textField(label, commit, format) {
  const input = html("input", {
    "aria-label": label,
    spellcheck: false,
    autocomplete: "off",
    placeholder: "–",
  });
  let shown = "";
  const draw = () => {
    input.value = input.title = shown;
    delete input.dataset.typed;
  };
  input.addEventListener("input", () => (input.dataset.typed = ""));
  const enter = () => {
    if (!("typed" in input.dataset)) return;
    delete input.dataset.typed;
    if (input.value !== shown) commit((shown = input.value));
  };
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Escape") draw();
    else if (key === "Enter" && !isComposing) enter();
  });
  input.addEventListener("blur", enter);
  return {
    elements: [input],
    show(value) {
      shown = value === null ? "" : format(value);
      if (!("typed" in input.dataset)) draw();
    },
  };
}

/** An array is too big to edit by hand. @returns {Field} */
function countField() {
  const text = html("span", { class: "type" });
  return {
    elements: [text],
    show: (count) => (text.textContent = count ? `${count.toLocaleString()} elements` : "empty"),
  };
}
