// The property page of the selected block.

import { find, html, keyOf } from "./dom.js";
import { badge } from "./icons.js";
import { rowsOf } from "./rows.js";
import { reasonOf, send } from "./server.js";

/** @import { Address, Entry, Page, Param } from "./types.js" */
/** @import { Sheet } from "./rows.js" */

const container = find("#properties");

/** What calls for new rows. Other changes are shown in place, so that a drag or typing goes on. @param {Page} page @returns {unknown[]} */
function shapeOf({ address, type, params }) {
  const shapes = params?.map(({ name, kind, doc, min, max, choices, length, entries }) => [
    [name, kind, doc, min, max, choices, length],
    entries.map(({ link }) => link && shapeOf(link)),
  ]);
  return [address, type, shapes];
}

/** @param {Param} param */
function explain({ name, doc, unit, kind, min, max, default: usual }) {
  const range =
    min !== null && max !== null
      ? `${min} to ${max}`
      : min !== null
        ? `at least ${min}`
        : max !== null && `at most ${max}`;
  const hasDefault = usual !== null && usual !== "" && kind !== "array";
  const facts = [unit, range, hasDefault && `default ${[usual].flat().join(", ")}`]
    .filter(Boolean)
    .join(" · ");
  find("#help").replaceChildren(
    html("b", {}, name),
    html("span", { class: "type" }, facts),
    html("p", {}, doc),
  );
}

export class Properties {
  /** @type {Page | null} */
  #page = null;
  #shape = "";
  /** @type {Map<string, ((param: Param, entry?: Entry) => void)[]>} */
  #watchers = new Map();
  /** @type {[string, HTMLElement][]} */
  #refusalLines = [];
  /** The last edit, if it was refused. @type {{ key: string, reason: string } | null} */
  #refused = null;
  /** @type {Sheet} */
  #sheet;

  /** @param {(address: Address) => void} select */
  constructor(select) {
    this.#sheet = {
      select,
      explain,
      folds: new Map(),
      edit: (address, name, values) => this.#edit(address, name, values),
      watch: (address, update) =>
        this.#watchers.set(keyOf(address), [...(this.#watchers.get(keyOf(address)) ?? []), update]),
      refusalLine: (address) => {
        const line = html("p", { class: "refusal", role: "alert" });
        this.#refusalLines.push([keyOf(address), line]);
        return line;
      },
    };
  }

  /** @param {Page} page */
  show(page) {
    const shape = JSON.stringify(shapeOf(page));
    if (shape !== this.#shape) this.#build(page);
    [this.#page, this.#shape] = [page, shape];
    this.#update(page);
  }

  focus() {
    /** @type {HTMLElement | null} */ (
      container.querySelector(".control > :is(input, select, button)")
    )?.focus();
  }

  /** @param {Address} address @param {string} name @param {Record<string, unknown>} values */
  async #edit(address, name, values) {
    const hadRefusal = this.#refused !== null;
    this.#refused = await send(name, { at: address, ...values }).then(
      () => null,
      (error) => ({ key: keyOf(address), reason: reasonOf(error) }),
    );
    // An edit that was made comes back as news from the server. A refused one shows the old value again.
    if (this.#page && this.#refused) this.#update(this.#page);
    else if (hadRefusal) this.#refusalLines.forEach(([, line]) => (line.textContent = ""));
  }

  /** @param {Page} page */
  #build(page) {
    const isSameBlock = keyOf(page.address) === keyOf(this.#page?.address ?? null);
    const scrolled = container.querySelector(".sheet")?.scrollTop ?? 0;
    const focused = document.activeElement;
    const hadFocus = container.contains(focused);
    const [focusedKey, focusedLabel] = [
      focused?.closest(".row")?.getAttribute("data-key"),
      focused?.ariaLabel,
    ];
    this.#watchers.clear();
    this.#refusalLines = [];
    this.#refused = null;

    const title = [
      html("h2", { class: "name" }, page.name ?? page.type),
      html("span", { class: "type" }, page.name === page.type || !page.name ? "" : page.type),
    ];
    const strip = html(
      "div",
      { class: "strip" },
      badge(page.category),
      ...title,
      html("span", { class: "place name" }),
    );
    const doc = html(
      "p",
      { class: "doc", title: `${page.doc}\n\nFrom ${page.origin}` },
      page.doc?.split("\n\n")[0] ?? "",
    );
    const sheet = html("div", { class: "sheet" }, doc, ...rowsOf(this.#sheet, page));
    container.replaceChildren(strip, sheet);
    this.#update(page);
    if (isSameBlock) sheet.scrollTop = scrolled;
    else find("#help").replaceChildren();
    if (!hadFocus) return;
    const row = [...sheet.querySelectorAll(".row")].find(
      (row) => row.getAttribute("data-key") === focusedKey,
    );
    const controls = /** @type {HTMLElement[]} */ ([
      ...(row?.querySelectorAll("input, select, button") ?? []),
    ]);
    const control = controls.find(({ ariaLabel }) => ariaLabel === focusedLabel) ?? controls[0];
    if (control && isSameBlock) control.focus({ preventScroll: true });
    else this.focus();
  }

  /** @param {Page} top */
  #update(top) {
    const reasons = new Map(this.#refused ? [[this.#refused.key, this.#refused.reason]] : []);
    const tell = (
      /** @type {Address} */ address,
      /** @type {Param} */ param,
      /** @type {Entry | undefined} */ entry = undefined,
    ) => this.#watchers.get(keyOf(address))?.forEach((update) => update(param, entry));
    const visit = (/** @type {Page} */ { address, params = [], refusals = [] }) => {
      for (const { param, message, help } of refusals) {
        const name = params.find(({ name }) => name === param)?.name ?? "";
        reasons.set(
          keyOf({ ...address, path: [...address.path, [name, null]] }),
          [message, help].filter(Boolean).join("\n"),
        );
      }
      for (const param of params) {
        if (param.isList) tell(param.address, param);
        for (const entry of param.entries) {
          tell(entry.address, param, entry);
          if (entry.link) visit(entry.link);
        }
      }
    };
    visit(top);
    for (const [key, line] of this.#refusalLines) {
      const reason = reasons.get(key) ?? "";
      if (line.textContent !== reason) line.textContent = reason;
    }
    const users = top.users && top.users > 1 && `${top.users} users`;
    find("#properties .place").textContent = [users, top.place].filter(Boolean).join(" · ");
  }
}
