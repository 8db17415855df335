// What is done to whole blocks.

import { keyOf } from "./dom.js";
import { pickFile } from "./file-picker.js";
import { complain, say } from "./messages.js";
import { choose, typeChoices } from "./picker.js";
import { select, selection } from "./selection.js";
import { ask, send } from "./server.js";

/** @import { Addition, Address } from "./types.js" */

const SECTIONS = {
  light: "Lights",
  shape: "Shapes",
  camera: "Cameras",
  model: "Models",
  group: "Groups",
  material: "Materials, for the selected object",
};

/** That of the outline on show, which is where most addresses come from. */
let layout = /** @type {number | undefined} */ (undefined);

/** @param {number} shown */
export function noteLayout(shown) {
  layout = shown;
}

/**
 * Makes an operation, and selects what comes of it. A refusal shows in the top bar.
 * @param {{ do: string } & Record<string, unknown>} operation
 * @param {{ gesture?: string, layout?: number, tree?: Address }} [options] The `tree` stays on show.
 * @returns {Promise<boolean>} Whether it was made.
 */
export async function operate(operation, { tree, ...options } = {}) {
  try {
    const { selected, remark } = await send("operate", {
      operation,
      ...(options.gesture ? {} : { layout }),
      ...options,
    });
    if (selected) select(selected, tree);
    say(remark ?? "");
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

/** @param {"duplicate" | "hide" | "lookThrough"} name */
export const onSelection = (name) => () => operate({ do: name, at: selection.address });

/** The tree that the block was selected in stays on show. */
export async function deleteSelection() {
  const { address, material } = selection;
  const isInTree =
    material && document.querySelector('#graph [aria-current="true"]') && keyOf(material) !== keyOf(address);
  if ((await operate({ do: "delete", at: address })) && isInTree) select(material);
}

/** @returns {Promise<Addition[]>} */
const additions = () => ask("additions");

/** The menu opens before its entries have come, so that what is typed goes into it. @param {HTMLElement} anchor */
export async function addToScene(anchor) {
  const choices = additions().then((all) =>
    Object.entries(SECTIONS).flatMap(([sort, section]) =>
      typeChoices(all.filter((it) => it.sort === sort)).map((choice) => ({ ...choice, section })),
    ),
  );
  const chosen = await choose(anchor, "Add", () => choices);
  const path = chosen?.sort === "model" ? await pickFile(anchor, null, "") : undefined;
  if (!chosen || path === null) return;
  await operate({ do: "add", what: { sort: chosen.sort, type: chosen.type, path }, to: selection.address });
}

/** Adds a block that is not yet wired in. @param {HTMLElement} anchor @param {Address} tree */
export async function addToTree(anchor, tree) {
  const choices = additions().then((all) => typeChoices(all.filter(({ sort }) => sort === "shader")));
  const chosen = await choose(anchor, "Add a block", () => choices);
  if (chosen) await operate({ do: "add", what: { sort: "shader", type: chosen.type } }, { tree });
}
