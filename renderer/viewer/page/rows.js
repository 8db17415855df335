// The rows of a property page. They know kinds of parameters, and no block type.

import { html, keyOf, labels } from "./dom.js";
import { fieldFor, freshValue } from "./fields.js";
import { badge, icon } from "./icons.js";
import { pickBlock } from "./picker.js";

/** @import { Address, Commit, Constant, Entry, Input, Page, Param } from "./types.js" */

/**
 * What the rows need from the page that holds them.
 * @typedef {object} Sheet
 * @property {(address: Address, name: string, values: Record<string, unknown>) => Promise<unknown>} edit
 * @property {(address: Address, update: (param: Param, entry?: Entry) => void) => void} watch
 * @property {(address: Address) => HTMLElement} refusalLine
 * @property {(param: Param) => void} explain
 * @property {(address: Address) => void} select
 * @property {Map<string, boolean>} folds Whether each page that the user has toggled is open.
 */

/** @param {string} name @param {string} label @param {string} className @param {(button: HTMLElement) => unknown} act */
function smallButton(name, label, className, act) {
  const button = html(
    "button",
    { class: `small ${className}`, title: label, "aria-label": label },
    icon(name),
  );
  button.addEventListener("click", () => act(button));
  return button;
}

/** @param {Sheet} sheet @param {Page} page @returns {HTMLElement[]} */
export function rowsOf(sheet, page) {
  const rows = (page.params ?? []).flatMap((param) =>
    param.isList ? listRows(sheet, param) : entryRows(sheet, param, param.entries[0], param.name),
  );
  return [sheet.refusalLine({ ...page.address, path: [...page.address.path, ["", null]] }), ...rows];
}

/** @param {Sheet} sheet @param {Param} param @param {Address} address @param {string} name @param {HTMLElement[]} cells */
function row(sheet, param, address, name, cells) {
  const element = html(
    "div",
    { class: "row", "data-key": keyOf(address) },
    html("span", { class: "name", title: name }, name),
    ...cells,
  );
  for (const type of ["pointerenter", "focusin"]) element.addEventListener(type, () => sheet.explain(param));
  sheet.watch(address, ({ isSet }) =>
    element.classList.toggle("set", isSet || (address !== param.address && param.isList)),
  );
  return [element, sheet.refusalLine(address)];
}

/** @param {Sheet} sheet @param {Param} param */
function resetButton(sheet, { address, name }) {
  return smallButton("reset", `Reset ${name}`, "reset", () => sheet.edit(address, "reset", {}));
}

/** @param {Sheet} sheet @param {Param} param */
function listRows(sheet, param) {
  const { address, name, length, entries } = param;
  const add = async (/** @type {HTMLElement} */ button) => {
    const to =
      param.kind === "ref" ? await pickBlock(address, button, false) : { constant: freshValue(param) };
    if (to) await sheet.edit(address, "push", { to });
  };
  const count =
    length > entries.length
      ? `the first ${entries.length} of ${length}`
      : length === 1
        ? "1 item"
        : `${length} items`;
  const control = html("div", { class: "control" }, html("span", { class: "type" }, count));
  const elements = entries.flatMap((entry, index) => entryRows(sheet, param, entry, String(index)));
  return [
    ...row(sheet, param, address, name, [
      control,
      smallButton("add", `Add to ${name}`, "", add),
      resetButton(sheet, param),
    ]),
    ...(length ? [html("div", { class: "inner" }, ...elements)] : []),
  ];
}

/** @param {Sheet} sheet @param {Param} param @param {Entry} entry @param {string} name */
function entryRows(sheet, param, { address, link }, name) {
  const label = param.isList ? `${param.name} ${name}` : name;
  const remove = () => sheet.edit(address, "remove", {});
  const set = (/** @type {Input} */ to, /** @type {string | undefined} */ gesture = undefined) =>
    sheet.edit(address, "set", { to, gesture });
  const disconnect = () => {
    if (param.isList && param.kind === "ref") return remove();
    return sheet.edit(address, "disconnect", { to: param.isList ? { constant: freshValue(param) } : null });
  };
  const connect = async (/** @type {HTMLElement} */ button) => {
    const answer = await pickBlock(address, button, socket.classList.contains("connected"));
    if (answer === "disconnect") return disconnect();
    if (!answer) return;
    sheet.folds.set(keyOf(address), "new" in answer);
    await set(answer);
  };

  const canConnect = param.isInput || param.isAnimatable;
  const socket = canConnect
    ? smallButton("socket", `Connect ${label}`, param.isInput ? "" : "drive", connect)
    : html("span");
  socket.dataset.category = link?.category ?? "";
  sheet.watch(address, (_, entry) =>
    socket.classList.toggle("connected", Boolean(entry?.link && !entry.link.isImplied)),
  );

  const control = html("div", { class: param.kind === "transform" ? "control matrix" : "control" });
  const inner = [];
  if (link) {
    inner.push(...linkControl(sheet, control, link, address, !param.isList && !param.isAnimatable));
  } else if (param.kind === "ref") {
    const vacant = html("button", { class: "link vacant", "aria-label": `${label}: nothing` }, "nothing");
    vacant.addEventListener("click", () => connect(vacant));
    control.append(vacant);
  } else {
    /** @type {Commit<Constant>} */
    const commit = (constant, gesture) => {
      if (constant === null && !param.isList) sheet.edit(address, "reset", {});
      else set({ constant }, gesture);
    };
    const field = fieldFor(param, label, commit, (part, gesture) => set({ part }, gesture));
    control.append(...field.elements);
    sheet.watch(address, (_, entry) => field.show(entry?.value ?? null));
  }
  const last = param.isList
    ? smallButton("remove", `Remove ${label}`, "reset", remove)
    : resetButton(sheet, param);
  return [...row(sheet, param, address, name, [control, socket, last]), ...inner];
}

/**
 * Fills `control` with the block that is connected, and gives its page, which the block folds out.
 * @param {Sheet} sheet @param {HTMLElement} control @param {Page} link @param {Address} address @param {boolean} startsOpen
 */
function linkControl(sheet, control, link, address, startsOpen) {
  const { category } = link;
  const button = html(
    "button",
    { class: "link", "data-category": category },
    icon(link.params ? "twist" : "open"),
    badge(category),
    ...labels(link),
  );
  control.append(button);
  if (!link.params) {
    button.addEventListener("click", () => sheet.select(link.address));
    return [];
  }
  const open = smallButton("open", `Open ${link.name ?? link.type} by itself`, "", () =>
    sheet.select(link.address),
  );
  control.append(open);
  sheet.watch(address, (_, entry) => {
    open.hidden = Boolean(entry?.link?.isImplied);
    button.classList.toggle("vacant", open.hidden);
    const users = entry?.link?.users ?? 0;
    button.title = users > 1 ? `Shared by ${users} blocks` : "";
  });
  const inner = html("div", { class: "inner", "data-category": category }, ...rowsOf(sheet, link));
  const fold = (/** @type {boolean} */ isOpen) => {
    button.ariaExpanded = String(isOpen);
    inner.hidden = !isOpen;
  };
  fold(sheet.folds.get(keyOf(address)) ?? ((startsOpen || link.category === "surface") && !link.isImplied));
  button.addEventListener("click", () => {
    sheet.folds.set(keyOf(address), Boolean(inner.hidden));
    fold(Boolean(inner.hidden));
  });
  return [inner];
}
