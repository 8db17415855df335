// Builds elements. Text is only ever added as text, never as markup.

/** @import { Address } from "./types.js" */

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** An element of index.html. @param {string} selector */
export function find(selector) {
  return findAs(selector, HTMLElement);
}

/**
 * @template {Element} E
 * @param {string} selector
 * @param {new () => E} type
 */
export function findAs(selector, type) {
  const element = document.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the page has no ${selector}`);
}

/** @param {HTMLElement} element @param {Record<string, number>} pixels */
export function place(element, pixels) {
  for (const [name, value] of Object.entries(pixels)) element.style.setProperty(name, `${value}px`);
}

/** A block's name and type, or its type alone. @param {{ name: string | null, type: string }} block */
export function labels({ name, type }) {
  return [
    html("span", { class: "name" }, name ?? type),
    html("span", { class: "type" }, name && name !== type ? type : ""),
  ];
}

/** @param {Address | null} address */
export function keyOf(address) {
  return JSON.stringify(address && [address.root, address.path]);
}

/** @param {number} value @param {number} least @param {number} most */
export function clamp(value, least, most) {
  return Math.min(Math.max(value, least), most);
}

/** "1 sample", "2 samples". @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Follows a pointer from `start` until it is let go. A few pixels of jitter are still a click.
 * @param {HTMLElement} element
 * @param {PointerEvent} start
 * @param {(event: PointerEvent, x: number, y: number) => void} move Gets how far it has come since the last call.
 * @param {(hasMoved: boolean, event: PointerEvent) => void} [end]
 * @param {() => void} [cancel] With this, Esc ends the drag.
 */
export function drag(element, start, move, end, cancel) {
  const listeners = new AbortController();
  const { signal } = listeners;
  let last = start;
  element.setPointerCapture(start.pointerId);
  const follow = (/** @type {PointerEvent} */ event) => {
    const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
    if (last === start && Math.hypot(x, y) < 3) return;
    last = event;
    move(event, x, y);
  };
  const finish = () => {
    listeners.abort();
    end?.(last !== start, last);
  };
  const escape = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Escape") return;
    event.stopPropagation();
    listeners.abort();
    cancel?.();
  };
  element.addEventListener("pointermove", follow, { signal });
  for (const type of ["pointerup", "lostpointercapture"]) element.addEventListener(type, finish, { signal });
  if (cancel) addEventListener("keydown", escape, { signal, capture: true });
}

/** What is under the pointer, even during a drag. @param {MouseEvent} event @param {string} selector */
export function under({ clientX, clientY }, selector) {
  return document.elementFromPoint(clientX, clientY)?.closest(selector) ?? null;
}

/** Marks what a drag would end on. @param {Element | null} target */
export function markDrop(target) {
  document.querySelector(".drop")?.classList.remove("drop");
  target?.classList.add("drop");
}
