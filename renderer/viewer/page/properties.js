// The property page of the selected block.

import { headerOf } from "./block-header.js";
import { find, html, keyOf } from "./dom.js";
import { say } from "./messages.js";
import { rowsOf } from "./rows.js";
import { reasonOf, send } from "./server.js";

/** @import { Address, Entry, Page, Param, TopPage } from "./types.js" */
/** @import { Sheet } from "./rows.js" */

const container = find("#properties");

/** What calls for new rows. Other changes are shown in place, so that a drag or typing goes on. @param {Page} page @returns {unknown[]} */
function shapeOf({ address, type, params }) {
  return [address, type, params?.map(shapeOfParam)];
}

/** @param {Param} param @returns {unknown[]} */
function shapeOfParam({
  name,
  label,
  group,
  kind,
  doc,
  min,
  max,
  softMin,
  softMax,
  choices,
  length,
  entries,
}) {
  return [
    [name, label, group, kind, doc, min, max, softMin, softMax, choices, length],
    entries.map(({ link, params }) => [link && shapeOf(link), params.map(shapeOfParam)]),
  ];
}

/** @param {Param} param */
function explain({ name, doc, unit, kind, min, max, condition, default: usual }) {
  const range =
    min !== null && max !== null
      ? `${min} to ${max}`
      : min !== null
        ? `at least ${min}`
        : max !== null && `at most ${max}`;
  const hasDefault = usual !== null && usual !== "" && !["array", "struct", "map"].includes(kind);
  const facts = [
    unit,
    range,
    hasDefault && `default ${[usual].flat().join(", ")}`,
    condition && `used if ${condition}`,
  ]
    .filter(Boolean)
    .join(" · ");
  find("#help").replaceChildren(
    html("b", {}, name),
    html("span", { class: "type" }, facts),
    html("p", {}, doc),
  );
}

/** A line for each named output. @param {TopPage} page */
function outputsOf({ name: block, outputs = [] }) {
  return outputs.map(({ name, kind, doc }) =>
    html("p", { class: "doc output" }, html("b", {}, `${block ?? ""}.${name}`), ` (${kind}) ${doc}`),
  );
}

/** What is typed in a field but not entered, which its removal then does not enter. @param {Element | null} field */
function takeTyped(field) {
  if (!(field instanceof HTMLInputElement && "typed" in field.dataset)) return null;
  delete field.dataset.typed;
  return field.value;
}

/** @param {HTMLInputElement} field @param {string} text */
function giveTyped(field, text) {
  field.value = text;
  field.dataset.typed = "";
}

/** Whether the key is of an address that counts its way to a block. @param {string | null | undefined} key */
function isPositional(key) {
  /** @type {[Address["root"], Address["path"]]} */
  const [root, path] = JSON.parse(key ?? '["", []]');
  return root.startsWith("@") || path.some(([, index]) => index !== null);
}

export class Properties {
  /** @type {TopPage | null} */
  #page = null;
  /**
   * For each value that has been edited: how many edits are on their way, and the version that has the
   * rest. An older page must not put the field back.
   * @type {Map<string, { unanswered: number, version: number }>}
   */
  #sent = new Map();
  /** The latest state that is known of. */
  #latest = 0;
  #shape = "";
  /** @type {Map<string, ((param: Param, entry?: Entry) => void)[]>} */
  #watchers = new Map();
  /** @type {[string, HTMLElement][]} */
  #refusalLines = [];
  /** The last edit, if it was refused, and the state that it was refused in. @type {{ key: string, reason: string, version: number } | null} */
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

  /** @param {TopPage} page */
  show(page) {
    const shape = JSON.stringify([page.layout, page.isCamera, shapeOf(page)]);
    if (shape !== this.#shape) this.#build(page);
    [this.#page, this.#shape, this.#latest] = [page, shape, Math.max(this.#latest, page.version)];
    // An undo, or the like, has come since.
    if (this.#refused && this.#refused.version < page.version) this.#refused = null;
    this.#update(page);
  }

  /** Tab goes on to the first field. That would take the next key for a value. */
  focus() {
    /** @type {HTMLElement | null} */ (container.querySelector(".sheet"))?.focus({ preventScroll: true });
  }

  editName() {
    const field = container.querySelector("h2")?.querySelector("input");
    field?.focus();
    field?.select();
  }

  /** @param {Address} address @param {string} name @param {Record<string, unknown>} values */
  async #edit(address, name, values) {
    const key = keyOf(address);
    const sent = this.#sent.get(key) ?? { unanswered: 0, version: 0 };
    this.#sent.set(key, sent);
    sent.unanswered++;
    const layout = this.#page?.layout;
    try {
      this.#latest = sent.version = (await send(name, { at: address, layout, ...values })).version;
      this.#refused = null;
    } catch (error) {
      this.#refused = { key, reason: reasonOf(error), version: this.#latest };
    }
    sent.unanswered--;
    // The reason would not stay under its field, or would be under another block's.
    const isOvertaken = [...this.#sent.values()].some(({ unanswered }) => unanswered > 0);
    if (this.#refused && (isOvertaken || layout !== this.#page?.layout)) say(this.#refused.reason, true);
    if (this.#page) this.#update(this.#page);
  }

  /** @param {TopPage} page */
  #build(page) {
    const isSameBlock = keyOf(page.address) === keyOf(this.#page?.address ?? null);
    const scrolled = container.querySelector(".sheet")?.scrollTop ?? 0;
    const focused = document.activeElement;
    const hadFocus = container.contains(focused);
    const [focusedKey, focusedLabel] = [
      focused?.closest(".row")?.getAttribute("data-key"),
      focused?.ariaLabel,
    ];
    const typed = hadFocus && isSameBlock ? takeTyped(focused) : null;
    const hasMoved = page.layout !== this.#page?.layout;
    if (this.#refused && hasMoved) say(this.#refused.reason, true);
    this.#watchers.clear();
    this.#refusalLines = [];
    this.#refused = null;

    const doc = html(
      "p",
      { class: "doc", title: `${page.doc}\n\nFrom ${page.origin}` },
      page.doc?.split("\n\n")[0] ?? "",
    );
    const note = html(
      "p",
      { class: "while-orbiting", hidden: page.isCamera ? null : "" },
      "The view has left the scene's camera, so moving this one does not move the picture. H goes back.",
    );
    const sheet = html(
      "div",
      { class: "sheet", tabindex: -1 },
      note,
      doc,
      ...rowsOf(this.#sheet, page),
      ...outputsOf(page),
    );
    container.replaceChildren(headerOf(page), sheet);
    this.#update(page, true);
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
    if (typed === null) return;
    const isSameField = control?.ariaLabel === focusedLabel && !(hasMoved && isPositional(focusedKey));
    if (isSameField && control instanceof HTMLInputElement) giveTyped(control, typed);
    else say(`${focusedLabel} = ${typed} was not entered, since the page has changed`, true);
  }

  /** @param {TopPage} top @param {boolean} [isNew] Whether the fields show nothing yet. */
  #update(top, isNew = false) {
    const isBehind = (/** @type {Address} */ address) => {
      const sent = this.#sent.get(keyOf(address));
      return !isNew && sent && (sent.unanswered > 0 || sent.version > top.version);
    };
    const reasons = new Map(this.#refused ? [[this.#refused.key, this.#refused.reason]] : []);
    const tell = (
      /** @type {Address} */ address,
      /** @type {Param} */ param,
      /** @type {Entry | undefined} */ entry = undefined,
    ) => this.#watchers.get(keyOf(address))?.forEach((update) => update(param, entry));
    const visit = (/** @type {Page} */ { address, params = [], refusals = [] }) => {
      for (const { param, path, message, help } of refusals) {
        const name = params.find(({ name }) => name === param)?.name ?? "";
        reasons.set(
          keyOf({ ...address, path: [...address.path, [name, null]] }),
          [path === param ? message : `${path}: ${message}`, help].filter(Boolean).join("\n"),
        );
      }
      params.forEach(visitParam);
    };
    const visitParam = (/** @type {Param} */ param) => {
      if (param.isList) tell(param.address, param);
      for (const entry of param.entries) {
        if (!isBehind(entry.address)) tell(entry.address, param, entry);
        if (entry.link) visit(entry.link);
        entry.params.forEach(visitParam);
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
