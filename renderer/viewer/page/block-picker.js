// The menu of blocks and types that can be connected to a parameter.

import { html, labels } from "./dom.js";
import { badge, icon } from "./icons.js";
import { choose, typeChoices } from "./picker.js";
import { ask } from "./server.js";

/** @import { Address, Candidate, Input } from "./types.js" */
/** @typedef {import("./picker.js").Choice<Input | "disconnect">} Choice */

/** @returns {Choice} */
const disconnection = () => ({
  section: "",
  text: "disconnect",
  doc: "Goes back to the constant that was there, or to the default.",
  parts: [icon("remove"), html("span", {}, "Disconnect")],
  answer: "disconnect",
  isDrastic: true,
});

/** @param {Address} address @param {HTMLElement | MouseEvent} anchor @param {boolean} isConnected */
export function pickBlock(address, anchor, isConnected) {
  const choices = choicesFor(address, isConnected);
  return choose(anchor, "Connect", () => choices);
}

/** @param {Address} address @param {boolean} isConnected */
async function choicesFor(address, isConnected) {
  /** @type {Candidate[]} */
  const candidates = await ask("candidates", { at: address });
  /** @type {Choice[]} */
  const choices = isConnected ? [disconnection()] : [];
  for (const candidate of candidates) {
    const { name, category, doc, obstacle } = candidate;
    const parts = [badge(category), ...labels(candidate)];
    if (name !== null)
      choices.push({ section: "In this scene", text: name, doc, parts, obstacle, answer: { block: name } });
  }
  for (const choice of typeChoices(candidates.filter(({ name }) => name === null)))
    choices.push({ ...choice, answer: { new: choice.text } });
  return choices;
}
