// The menu of blocks and types that can be connected to a parameter.

import { clamp, find, findAs, html, labels, place } from "./dom.js";
import { badge, icon } from "./icons.js";
import { ask } from "./server.js";

/** @import { Address, Candidate, Input } from "./types.js" */
/** @typedef {{ section: string, text: string, doc: string, parts: Node[], answer: Input | "disconnect" }} Choice */

const MOST_SHOWN = 300;
const dialog = findAs("#picker", HTMLDialogElement);
const search = findAs("#picker input", HTMLInputElement);
const list = find("#choices");

/** @type {Choice[]} */
let choices = [];
/** @type {{ choice: Choice, element: HTMLElement }[]} */
let shown = [];
let current = 0;
/** @type {(answer: Choice["answer"] | null) => void} */
let finish = () => {};

/** @param {Candidate} candidate @returns {Choice} */
function choiceOf(candidate) {
  const { name, type, category, doc } = candidate;
  const parts = [badge(category), ...labels(candidate)];
  if (name === null) return { section: `New ${category}`, text: type, doc, parts, answer: { new: type } };
  return { section: "In this scene", text: name, doc, parts, answer: { block: name } };
}

/** @param {number} index */
function highlight(index) {
  current = clamp(index, 0, shown.length - 1);
  shown.forEach(({ element }, at) => (element.ariaSelected = String(at === current)));
  search.setAttribute("aria-activedescendant", `choice-${current}`);
  find("#choice-doc").textContent = shown[current]?.choice.doc ?? "";
}

/** @param {Choice | undefined} choice */
function choose(choice) {
  if (!choice) return;
  finish(choice.answer);
  dialog.close();
}

function draw() {
  const wanted = search.value.trim().toLowerCase();
  const matches = choices.filter(({ text }) => text.toLowerCase().includes(wanted)).slice(0, MOST_SHOWN);
  shown = matches.map((choice, index) => {
    const element = html("div", { role: "option", id: `choice-${index}` }, ...choice.parts);
    element.addEventListener("pointermove", () => highlight(index));
    element.addEventListener("click", () => choose(choice));
    return { choice, element };
  });
  const rows = shown.flatMap(({ choice: { section }, element }, index) => {
    const isFirst = section && section !== matches[index - 1]?.section;
    return isFirst ? [html("div", { class: "heading" }, section), element] : [element];
  });
  list.replaceChildren(
    ...(rows.length ? rows : [html("p", { class: "empty" }, "Nothing of that name fits here.")]),
  );
  list.scrollTop = 0;
  const exact = matches.findIndex(({ text }) => text.toLowerCase() === wanted);
  highlight(exact >= 0 ? exact : matches.findIndex(({ text }) => text.toLowerCase().startsWith(wanted)));
}

search.addEventListener("input", draw);
search.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10 }[event.key];
  if (step) highlight(current + step);
  else if (event.key === "Enter") choose(shown[current]?.choice);
  else if (event.key === "Escape") dialog.close();
  else return;
  shown[current]?.element.scrollIntoView({ block: "nearest" });
  event.preventDefault();
});
dialog.addEventListener("close", () => finish(null));
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());

/**
 * Lets the user choose for the parameter at `address`, in a menu beside `anchor`.
 * @param {Address} address
 * @param {HTMLElement} anchor
 * @param {boolean} isConnected
 * @returns {Promise<Choice["answer"] | null>}
 */
export async function pickBlock(address, anchor, isConnected) {
  /** @type {Candidate[]} */
  const candidates = await ask("candidates", { at: address });
  // The scene's own blocks come first. Backwards by category, surfaces and shaders come before controllers.
  const types = candidates
    .filter(({ name }) => name === null)
    .sort((a, b) => b.category.localeCompare(a.category));
  choices = [...candidates.filter(({ name }) => name !== null), ...types].map(choiceOf);
  if (isConnected) {
    const parts = [icon("remove"), html("span", {}, "Disconnect")];
    choices.unshift({
      section: "",
      text: "disconnect",
      doc: "Goes back to the constant that was there, or to the default.",
      parts,
      answer: "disconnect",
    });
  }
  search.value = "";
  dialog.showModal();
  draw();
  const { right, bottom } = anchor.getBoundingClientRect();
  place(dialog, {
    left: Math.max(right - dialog.offsetWidth, 4),
    top: clamp(bottom + 2, 4, innerHeight - dialog.offsetHeight - 4),
  });
  return new Promise((resolve) => (finish = resolve));
}
