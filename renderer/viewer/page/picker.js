// A menu that is searched by typing.

import { clamp, find, findAs, html, labels, place } from "./dom.js";
import { badge } from "./icons.js";
import { reasonOf } from "./server.js";

/** @import { Candidate } from "./types.js" */

/**
 * @template T
 * @typedef {object} Choice
 * @property {string} section
 * @property {string} text What is searched.
 * @property {string} doc
 * @property {Node[]} parts
 * @property {T} answer
 * @property {string | null} [obstacle] Why it cannot be had.
 * @property {boolean} [isDrastic] Whether Enter takes it only when nothing else is meant.
 * @property {string} [leadsTo] What choosing it types, in place of closing the menu.
 */

const MOST_SHOWN = 300;
const dialog = findAs("#picker", HTMLDialogElement);
const search = findAs("#picker input", HTMLInputElement);
const list = find("#choices");

/** @type {(typed: string) => Choice<any>[] | Promise<Choice<any>[]>} */
let choicesFor = () => [];
/** @type {{ choice: Choice<unknown>, element: HTMLElement }[]} */
let shown = [];
let current = 0;
let drawing = Promise.resolve();
/** @type {(answer: any) => void} */
let finish = () => {};

/**
 * Block types under their categories. Backwards by name, surfaces and shaders come before controllers.
 * @template {Candidate} T
 * @param {T[]} types
 * @returns {Choice<T>[]}
 */
export function typeChoices(types) {
  const sorted = types.toSorted(
    (a, b) => b.category.localeCompare(a.category) || b.origin.localeCompare(a.origin),
  );
  return sorted.map((it) => ({
    section: `New ${it.category} · ${it.origin}`,
    text: it.type,
    doc: it.doc,
    parts: [badge(it.category), ...labels(it)],
    answer: it,
  }));
}

/** @param {number} index */
function highlight(index) {
  current = clamp(index, 0, shown.length - 1);
  shown.forEach(({ element }, at) => (element.ariaSelected = String(at === current)));
  search.setAttribute("aria-activedescendant", `choice-${current}`);
  const { doc = "", obstacle } = shown[current]?.choice ?? {};
  find("#choice-doc").textContent = obstacle ?? doc;
  find("#choice-doc").classList.toggle("error", Boolean(obstacle));
}

/** @param {Choice<unknown> | undefined} choice */
function take(choice) {
  if (!choice || choice.obstacle) return;
  if (choice.leadsTo === undefined) return close(choice.answer);
  search.value = choice.leadsTo;
  search.focus();
  drawing = draw();
}

/** @param {unknown} answer */
function close(answer) {
  dialog.close();
  finish(answer);
}

/** The higher, the likelier it is to be meant. @param {Choice<unknown>} choice @param {string} wanted @returns {number} */
function likelihood({ text, obstacle, isDrastic }, wanted) {
  if (text.toLowerCase() === wanted) return 4;
  return isDrastic ? 1 : obstacle ? 0 : text.toLowerCase().startsWith(wanted) ? 3 : 2;
}

async function draw() {
  const [typed, wanted] = [search.value, search.value.trim().toLowerCase()];
  let [choices, absence] = [/** @type {Choice<unknown>[]} */ ([]), "Nothing of that name fits here."];
  try {
    choices = await choicesFor(typed);
  } catch (error) {
    absence = reasonOf(error);
  }
  if (typed !== search.value) return;
  const matches = choices.filter(({ text }) => text.toLowerCase().includes(wanted)).slice(0, MOST_SHOWN);
  shown = matches.map((choice, index) => {
    const attributes = {
      role: "option",
      id: `choice-${index}`,
      "aria-disabled": choice.obstacle ? true : null,
    };
    const element = html("div", attributes, ...choice.parts);
    element.addEventListener("pointermove", () => highlight(index));
    element.addEventListener("click", () => take(choice));
    return { choice, element };
  });
  const rows = shown.flatMap(({ choice: { section }, element }, index) => {
    const isFirst = section && section !== matches[index - 1]?.section;
    return isFirst ? [html("div", { class: "heading" }, section), element] : [element];
  });
  list.replaceChildren(...(rows.length ? rows : [html("p", { class: "empty" }, absence)]));
  list.scrollTop = 0;
  const likelihoods = matches.map((choice) => likelihood(choice, wanted));
  highlight(likelihoods.indexOf(Math.max(...likelihoods)));
  shown[current]?.element.scrollIntoView({ block: "nearest" });
}

search.addEventListener("input", () => (drawing = draw()));
search.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
  if (step) highlight(current + step);
  else if (event.key === "Enter") drawing.then(() => take(shown[current]?.choice));
  else if (event.key === "Escape") close(null);
  else return;
  shown[current]?.element.scrollIntoView({ block: "nearest" });
  event.preventDefault();
  event.stopPropagation();
});
// The event comes late, when the next menu may be open.
dialog.addEventListener("close", () => dialog.open || finish(null));
dialog.addEventListener("click", (event) => event.target === dialog && close(null));

/**
 * Lets the user choose, in a menu beside `anchor`.
 * @template T
 * @param {HTMLElement | MouseEvent} anchor
 * @param {string} title
 * @param {(typed: string) => Choice<T>[] | Promise<Choice<T>[]>} choices
 * @param {string} [typed] What the search starts as.
 * @returns {Promise<T | null>}
 */
export function choose(anchor, title, choices, typed = "") {
  finish(null);
  choicesFor = choices;
  dialog.ariaLabel = search.placeholder = title;
  search.value = typed;
  list.replaceChildren();
  dialog.showModal();
  drawing = draw();
  const { left, right, bottom } =
    anchor instanceof MouseEvent
      ? new DOMRect(anchor.clientX, anchor.clientY)
      : anchor.getBoundingClientRect();
  place(dialog, {
    left: left + dialog.offsetWidth < innerWidth ? left : Math.max(right - dialog.offsetWidth, 4),
    top: clamp(bottom + 2, 4, innerHeight - dialog.offsetHeight - 4),
  });
  return new Promise((resolve) => (finish = resolve));
}
