// Errors and warnings over the picture, and passing remarks in the top bar.

import { find, html } from "./dom.js";
import { reasonOf, send } from "./server.js";

/** @typedef {{ errors?: string[], warnings?: string[], dropped?: string[], hasPicture?: boolean }} Messages */

const panel = find("#messages");
/** @type {Map<string, Messages>} */
const bySource = new Map();
let drawn = "";
let timer = 0;

/** @param {"errors" | "warnings" | "dropped"} kind @param {string} one @param {string} many */
function group(kind, one, many) {
  const texts = [...bySource.values()].flatMap((messages) => messages[kind] ?? []);
  if (!texts.length) return [];
  const summary = html("summary", {}, `${texts.length} ${texts.length === 1 ? one : many}`);
  const details = html("details", { class: kind }, summary, ...texts.map((text) => html("pre", {}, text)));
  details.open = kind !== "warnings" || panel.querySelector(".warnings[open]") !== null;
  if (kind === "dropped") {
    const dismiss = details.appendChild(html("button", { class: "plain" }, "Dismiss"));
    dismiss.addEventListener("click", () => send("dismiss").catch(complain));
  }
  return [details];
}

/** Replaces the messages that came from `source`. @param {string} source @param {Messages} messages */
export function showMessages(source, { errors, warnings, dropped, hasPicture }) {
  bySource.set(source, { errors, warnings, dropped, hasPicture });
  const text = JSON.stringify([...bySource]);
  if (text === drawn) return;
  drawn = text;
  const note = bySource.get("scene")?.hasPicture === false ? "" : ". The picture is the last good one.";
  panel.replaceChildren(
    ...group("errors", `error${note}`, `errors${note}`),
    ...group("dropped", "edit gave way to the file", "edits gave way to the file"),
    ...group("warnings", "warning", "warnings"),
  );
  panel.hidden = !panel.childElementCount;
}

/** @param {string} text @param {boolean} [isError] */
export function say(text, isError = false) {
  const output = find("#said");
  output.textContent = output.title = text.replaceAll("\n", "; ");
  output.classList.toggle("error", isError);
  clearTimeout(timer);
  timer = setTimeout(() => output.replaceChildren(), isError ? 15_000 : 4000);
}

/** @param {unknown} error */
export function complain(error) {
  say(reasonOf(error), true);
}
