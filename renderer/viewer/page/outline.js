// The outline of the scene.

import { clamp, counted, find, findAs, html, keyOf, labels, under } from "./dom.js";
import { badge, icon } from "./icons.js";
import { operate } from "./operations.js";
import { dragRow } from "./outline-drag.js";
import { smallButton } from "./rows.js";

/** @import { Address, Row } from "./types.js" */
/** @typedef {{ row: Row, key: string, element: HTMLElement, parent?: Item }} Item */

const tree = find("#outline");
export const filter = findAs("#filter", HTMLInputElement);

export class Outline {
  /** @type {Item[]} */
  #items = [];
  #drawn = "";
  /** @type {Set<string>} */
  #folded = new Set();
  /** @type {Item | undefined} */
  #current;
  #select;

  /** @param {(address: Address) => void} select @param {() => void} enter Goes on to the selected block's page. @param {() => void} rename */
  constructor(select, enter, rename) {
    this.#select = select;
    tree.addEventListener("dblclick", (event) => under(event, ".name") && rename());
    tree.addEventListener("keydown", (event) => {
      if (event.key === "Enter") enter();
      else if (!this.#press(event.key)) return;
      event.preventDefault();
    });
    filter.addEventListener("keydown", (event) => {
      if (event.key !== "ArrowDown" && event.key !== "Enter") return;
      event.preventDefault();
      tree.focus();
      this.#press("Home");
    });
  }

  /** @param {{ rows: Row[], leftOut: number }} outline */
  show(outline) {
    const text = JSON.stringify([outline.rows, outline.leftOut]);
    if (text === this.#drawn) return;
    this.#drawn = text;
    const { rows, leftOut } = outline;
    /** @type {Item[]} */
    const ancestors = [];
    const elements = [];
    this.#items = [];
    for (const [index, row] of rows.entries()) {
      if (row.section !== rows[index - 1]?.section)
        elements.push(html("div", { class: "heading" }, row.section));
      const item = this.#item(row, index, rows[index + 1]?.depth > row.depth, ancestors[row.depth - 1]);
      ancestors[row.depth] = item;
      this.#items.push(item);
      elements.push(item.element);
    }
    if (leftOut)
      elements.push(html("p", { class: "empty" }, `${leftOut.toLocaleString()} more. Find them by name.`));
    tree.replaceChildren(
      ...(rows.length ? elements : [html("p", { class: "empty" }, "No block has that name.")]),
    );
    this.#fold();
  }

  /** Marks the selected block, or the named one that it is part of, and its material. @param {Address} selected @param {Address | null} related */
  mark(selected, related) {
    const find = (/** @type {Address} */ address) => this.#items.find(({ key }) => key === keyOf(address));
    const current = find(selected) ?? find({ root: selected.root, path: [] });
    const hasMoved = current?.key !== this.#current?.key;
    this.#current = current;
    for (const { key, element } of this.#items) {
      element.ariaSelected = String(key === current?.key);
      element.classList.toggle("related", key === keyOf(related));
    }
    tree.setAttribute("aria-activedescendant", current?.element.id ?? "");
    if (!hasMoved) return;
    for (let above = current?.parent; above; above = above.parent) this.#folded.delete(above.key);
    this.#fold();
    current?.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {Row} row @param {number} index @param {boolean} hasChildren @param {Item | undefined} parent */
  #item(row, index, hasChildren, parent) {
    const twist = html("span", { class: "twist" }, ...(hasChildren ? [icon("twist")] : []));
    const attributes = {
      role: "treeitem",
      id: `row-${index}`,
      "aria-level": row.depth + 1,
      "aria-expanded": hasChildren || null,
    };
    const { name, type, address, isHidden, hasError, users } = row;
    const [title, detail] = labels(row);
    if (users !== undefined) detail.textContent = users ? counted(users, "user") : "unused";
    const element = html(
      "div",
      { ...attributes, title: name },
      twist,
      badge(hasError ? "error" : row.category),
      title,
      detail,
    );
    element.classList.toggle("faulty", hasError);
    element.classList.toggle("dimmed", Boolean(isHidden || parent?.element.classList.contains("dimmed")));
    element.style.setProperty("--depth", String(row.depth));
    if (isHidden !== undefined) {
      const label = `${isHidden ? "Show" : "Hide"} ${name ?? type}`;
      const eye = smallButton(isHidden ? "hidden" : "shown", label, "eye", () =>
        operate({ do: "hide", at: address }),
      );
      element.append(Object.assign(eye, { tabIndex: -1 }));
    }
    const item = { row, key: keyOf(address), element, parent };
    element.addEventListener("pointerdown", (press) => {
      if (press.button !== 0 || under(press, ".eye")) return;
      if (hasChildren && press.composedPath().includes(twist)) return this.#toggle(item);
      const rowOf = (/** @type {Element | null} */ target) =>
        this.#items.find((it) => it.element === target)?.row;
      dragRow(press, row, rowOf, () => this.#select(address));
    });
    return item;
  }

  /** @param {Item} item */
  #toggle({ key }) {
    if (!this.#folded.delete(key)) this.#folded.add(key);
    this.#fold();
  }

  #fold() {
    for (const { key, element, parent } of this.#items) {
      element.hidden = Boolean(parent && (parent.element.hidden || this.#folded.has(parent.key)));
      if (element.ariaExpanded) element.ariaExpanded = String(!this.#folded.has(key));
    }
  }

  /** Whether the key means anything here. @param {string} key */
  #press(key) {
    const current = this.#current;
    const visible = this.#items.filter(({ element }) => !element.hidden);
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, Home: -Infinity, End: Infinity }[
      key
    ];
    const toggles = { ArrowRight: "false", ArrowLeft: "true" }[key];
    let next;
    if (step)
      next =
        visible[clamp(visible.findIndex((item) => item.key === current?.key) + step, 0, visible.length - 1)];
    else if (current && toggles && current.element.ariaExpanded === toggles) this.#toggle(current);
    else if (key === "ArrowLeft") next = current?.parent;
    if (next) this.#select(next.row.address);
    return Boolean(step || toggles);
  }
}
