// Dragging in the outline: a node onto its new parent, and a material onto an object there or in the picture.

import { drag, find, html, keyOf, markDrop, place, under } from "./dom.js";
import { complain } from "./messages.js";
import { operate } from "./operations.js";
import { pickAt, pointOf } from "./viewport.js";

/** @import { Row } from "./types.js" */

const tree = find("#outline");

/** @param {Row | undefined} row */
const isPlaced = (row) => row?.isHidden !== undefined;

/**
 * @param {PointerEvent} press @param {Row} row
 * @param {(element: Element | null) => Row | undefined} rowOf
 * @param {() => void} click For when it was no drag.
 */
export function dragRow(press, row, rowOf, click) {
  const isMaterial = row.section === "Materials";
  const ghost = html("div", { id: "ghost" }, row.name ?? row.type);
  const targetAt = (/** @type {PointerEvent} */ event) => {
    const element = under(event, '[role="treeitem"]');
    const other = rowOf(element);
    if (keyOf(other?.address ?? null) === keyOf(row.address) || !(isMaterial || isPlaced(row))) return null;
    return isPlaced(other) ? element : under(event, isMaterial ? "#plate" : "#outline");
  };
  const follow = (/** @type {PointerEvent} */ event) => {
    if (!isMaterial && !isPlaced(row)) return;
    document.body.append(ghost);
    place(ghost, { left: event.clientX + 10, top: event.clientY + 6 });
    markDrop(targetAt(event));
  };
  const clear = () => {
    ghost.remove();
    markDrop(null);
  };
  const drop = async (/** @type {PointerEvent} */ event) => {
    const other = rowOf(targetAt(event))?.address;
    if (!isMaterial) return operate({ do: "reparent", at: row.address, parent: other ?? null });
    const to = other ?? (await pickAt(pointOf(event))).object;
    return to && operate({ do: "give", material: row.address, to });
  };
  const end = (/** @type {boolean} */ hasMoved, /** @type {PointerEvent} */ event) => {
    if (!hasMoved) click();
    else if (targetAt(event)) drop(event).catch(complain);
    clear();
  };
  drag(tree, press, follow, end, clear);
}
