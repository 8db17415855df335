// The rows of a property page. They know kinds of parameters, and no block type.

import { pickBlock } from "./block-picker.js";
import { counted, html, keyOf, labels } from "./dom.js";
import { fieldFor, freshValue } from "./fields.js";
import { pickFile } from "./file-picker.js";
import { badge, icon } from "./icons.js";
import { say } from "./messages.js";
import { operate } from "./operations.js";

/** @import { Address, Commit, Constant, Description, Entry, Input, Page, Param } from "./types.js" */

/**
 * What the rows need from the page that holds them.
 * @typedef {object} Sheet
 * @property {(address: Address, name: string, values: Record<string, unknown>) => Promise<unknown>} edit
 * @property {(address: Address, update: (param: Param, entry?: Entry) => void) => void} watch
 * @property {(address: Address) => HTMLElement} refusalLine
 * @property {(param: Param) => void} explain
 * @property {(address: Address) => void} select
 * @property {Map<string, boolean>} folds Whether each page or group that the user has toggled is open.
 */

/** @param {string} name @param {string} label @param {string} className @param {(button: HTMLElement) => unknown} act */
export function smallButton(name, label, className, act) {
  const button = html(
    "button",
    { class: `small ${className}`, title: label, "aria-label": label },
    icon(name),
  );
  // By the second click of a double one, the next row has moved under the pointer.
  button.addEventListener("click", ({ detail }) => detail > 1 || act(button));
  return button;
}

/** @param {Sheet} sheet @param {Page} page @returns {HTMLElement[]} */
export function rowsOf(sheet, page) {
  const refusal = sheet.refusalLine({ ...page.address, path: [...page.address.path, ["", null]] });
  return [refusal, ...groupedRows(sheet, page.address, page.params ?? [], "")];
}

/**
 * Those in no group come first.
 * @param {Sheet} sheet @param {Address} owner @param {Param[]} params
 * @param {string} outer What the controls' labels start with, since the fields of two structs have the same names.
 * @returns {HTMLElement[]}
 */
function groupedRows(sheet, owner, params, outer) {
  const rowsIn = (/** @type {string | null} */ group) =>
    params
      .filter((param) => param.group === group)
      .flatMap((param) => {
        // A list within a list has the name of the outer one.
        const label = param.address.path.at(-1)?.[0] ? `${outer}${param.name}` : outer.trim();
        return param.isList
          ? listRows(sheet, param, label)
          : entryRows(sheet, param, param.entries[0], param.label, label);
      });
  const groups = [...new Set(params.flatMap(({ group }) => group ?? []))].map((group) => {
    const key = `${keyOf(owner)} ${group}`;
    const summary = html("summary", {}, icon("twist"), group);
    const details = html("details", { class: "group" }, summary, ...rowsIn(group));
    details.open = sheet.folds.get(key) ?? true;
    details.addEventListener("toggle", () => sheet.folds.set(key, details.open));
    return details;
  });
  return [...rowsIn(null), ...groups];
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
  const isElement = address !== param.address && param.isList;
  sheet.watch(address, ({ isSet, isEntry, applies }) => {
    element.classList.toggle("set", isSet || isElement || Boolean(isEntry));
    element.classList.toggle("idle", !applies);
  });
  return [element, sheet.refusalLine(address)];
}

/** @param {Sheet} sheet @param {Param} param @param {string} label */
function resetButton(sheet, { address, isEntry }, label) {
  const reset = () => sheet.edit(address, "reset", {});
  if (!address.path.at(-1)?.[0]) return html("span");
  return smallButton(
    isEntry ? "remove" : "reset",
    `${isEntry ? "Remove" : "Reset"} ${label}`,
    "reset",
    reset,
  );
}

/**
 * What a new element starts as. Nothing if the user had to pick a block, and did not.
 * @param {Description} each @param {Address} address @param {Entry[]} entries @param {HTMLElement} button
 * @returns {Promise<Input | "disconnect" | null>}
 */
async function newElement(each, address, entries, button) {
  if (each.kind === "ref") return pickBlock(address, button, false);
  return ["struct", "map", "list"].includes(each.kind) ? "fresh" : { constant: freshValue(each, entries) };
}

/** @param {Sheet} sheet @param {Param} param @param {string} label @returns {HTMLElement[]} */
function listRows(sheet, param, label) {
  const { address, length, entries } = param;
  const add = async (/** @type {HTMLElement} */ button) => {
    const to = await newElement(param, address, entries, button);
    if (to) await sheet.edit(address, "push", { to });
  };
  const count =
    length > entries.length ? `the first ${entries.length} of ${length}` : counted(length, "item");
  const control = html("div", { class: "control" }, html("span", { class: "type" }, count));
  const elements = entries.flatMap((entry, index) =>
    entryRows(sheet, param, entry, String(index), `${label} ${index}`),
  );
  return [
    ...row(sheet, param, address, address.path.at(-1)?.[0] ? param.label : "", [
      control,
      param.isFixed ? html("span") : smallButton("add", `Add to ${label}`, "", add),
      resetButton(sheet, param, label),
    ]),
    ...(length ? [html("div", { class: "inner" }, ...elements)] : []),
  ];
}

/** Takes the key of a map's new entry. @param {Sheet} sheet @param {Description} each @param {Entry} map @param {string} label */
function keyField(sheet, each, { address, params }, label) {
  const input = html("input", {
    "aria-label": `New key of ${label}`,
    placeholder: "new key",
    spellcheck: false,
  });
  input.addEventListener("keydown", async ({ key, isComposing }) => {
    const name = input.value.trim();
    if (key !== "Enter" || isComposing || !name) return;
    if (params.some((entry) => entry.name === name)) return say(`${label} has ${name} already`, true);
    const written = /^[\w-]+$/.test(name) ? name : `"${name.replace(/["\\]/g, "\\$&")}"`;
    /** @type {Address} */
    const at = { ...address, path: [...address.path, [written, null]] };
    const to = each.isList ? "fresh" : await newElement(each, at, [], input);
    if (to) await sheet.edit(at, "set", { to });
  });
  return input;
}

/**
 * @param {Sheet} sheet @param {Param} param @param {Entry} entry @param {string} name @param {string} label
 * @returns {HTMLElement[]}
 */
function entryRows(sheet, param, entry, name, label) {
  const { address, link } = entry;
  const remove = () => sheet.edit(address, "remove", {});
  const set = (/** @type {Input} */ to, /** @type {string | undefined} */ gesture = undefined) =>
    sheet.edit(address, "set", { to, gesture });
  const disconnect = () => {
    if (param.isList && param.kind === "ref") return remove();
    const hasDefault = !(param.isList || param.isEntry) || param.kind === "ref";
    return sheet.edit(address, "disconnect", {
      to: hasDefault ? null : { constant: freshValue(param, param.entries) },
    });
  };
  const connect = async (/** @type {HTMLElement} */ button) => {
    const answer = await pickBlock(address, button, socket.classList.contains("connected"));
    if (answer === "disconnect") return disconnect();
    if (!answer) return;
    sheet.folds.set(keyOf(address), typeof answer === "object" && "new" in answer);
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
  } else if (param.kind === "map" && param.element) {
    control.append(keyField(sheet, param.element, entry, label));
  } else if (param.kind === "struct") {
    const vacant = html("button", { class: "link vacant", "aria-label": `${label}: nothing` }, "nothing");
    vacant.addEventListener("click", () => set("fresh"));
    control.append(vacant);
    sheet.watch(address, (_, entry) => (vacant.hidden = entry?.value !== null));
  } else if (param.kind !== "list") {
    /** @type {Commit<Constant>} */
    const commit = (constant, gesture) => {
      if (constant === null && !param.isList && !param.isEntry) sheet.edit(address, "reset", {});
      else set({ constant }, gesture);
    };
    const field = fieldFor(param, label, commit, (part, gesture) => set({ part }, gesture));
    control.append(...field.elements);
    const browse = async (/** @type {HTMLElement} */ button) => {
      const path = await pickFile(button, address, control.querySelector("input")?.value ?? "");
      if (path !== null) commit(path);
    };
    if (param.kind === "path") control.append(smallButton("folder", `Choose ${label}`, "", browse));
    sheet.watch(address, (_, entry) => field.show(entry?.value ?? null));
  }
  if (entry.params.length) {
    inner.push(html("div", { class: "inner" }, ...groupedRows(sheet, address, entry.params, `${label} `)));
  }
  const last = !param.isList
    ? resetButton(sheet, param, label)
    : param.isFixed
      ? html("span")
      : smallButton("remove", `Remove ${label}`, "reset", remove);
  return [...row(sheet, param, address, name, [control, socket, last]), ...inner];
}

/** Shows that a block is shared, and gives this parameter its own copy. @param {Sheet} sheet @param {Page} link @param {Address} address */
function usersButton(sheet, { name, type, category }, address) {
  const button = html("button", { class: "users" });
  button.addEventListener("click", () => operate({ do: "unshare", at: address }));
  sheet.watch(address, (_, entry) => {
    const users = entry?.link?.users ?? 0;
    // A copy of what stands by itself would be one more in the picture.
    button.hidden = users < 2 || ["node", "light", "camera"].includes(category);
    button.textContent = String(users);
    button.title =
      button.ariaLabel = `${name ?? type} is shared by ${users} blocks. Give this one its own copy`;
  });
  return button;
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
  control.append(button, usersButton(sheet, link, address));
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
