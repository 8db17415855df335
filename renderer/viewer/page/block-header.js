// The top of a property page: the block's name, and what can be done to the whole of it.

import { html } from "./dom.js";
import { textField } from "./fields.js";
import { badge } from "./icons.js";
import { deleteSelection, onSelection, operate } from "./operations.js";
import { smallButton } from "./rows.js";
import { SETTINGS, selection } from "./selection.js";

/** @import { TopPage } from "./types.js" */

/** @param {TopPage} page */
function nameField({ address, name, type, layout }) {
  const rename = async (/** @type {string} */ typed) => {
    const tree = selection.material?.root === address.root ? undefined : (selection.material ?? undefined);
    if (!(await operate({ do: "rename", at: address, name: typed }, { layout, tree }))) field.show(name);
  };
  const field = textField("Name", rename, String);
  field.show(name);
  field.elements[0].setAttribute("placeholder", `unnamed ${type}`);
  return field.elements[0];
}

/** @param {TopPage} page */
export function headerOf(page) {
  const { name, type, category, isCamera } = page;
  const isSettings = name === SETTINGS.root;
  const actions = [
    ...(isCamera ? [smallButton("camera", "Look through it", "", onSelection("lookThrough"))] : []),
    smallButton("duplicator", "Duplicate", "", onSelection("duplicate")),
    smallButton("delete", "Delete", "", deleteSelection),
  ];
  return html(
    "div",
    { class: "strip", "data-block": name ?? type },
    badge(category),
    html("h2", { class: "name" }, isSettings ? type : nameField(page)),
    html("span", { class: "type" }, name === type || !name ? "" : type),
    html("span", { class: "place name" }),
    ...(isSettings ? [] : actions),
  );
}
