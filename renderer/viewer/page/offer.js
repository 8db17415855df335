// Offers back the edits that an earlier viewer left unsaved.

import { find } from "./dom.js";
import { complain, say } from "./messages.js";
import { send } from "./server.js";

/** @import { State } from "./types.js" */

let number = 0;
let isSceneOpen = true;

find("#discard").addEventListener("click", () => send("discard", { offer: number }).catch(complain));
find("#restore").addEventListener("click", () =>
  send("restore", { offer: number }).then(
    () => isSceneOpen || say("The edits are made once the file has loaded"),
    complain,
  ),
);

/** @param {State} state */
export function showOffer({ offer, isOpen }) {
  isSceneOpen = isOpen;
  find("#offer").hidden = !offer;
  if (!offer) return;
  const { count, edits, time } = offer;
  number = offer.number;
  const when = time === null ? "" : ` on ${new Date(time * 1000).toLocaleString()}`;
  find("#offer p").textContent = `${count === 1 ? "1 edit was" : `${count} edits were`} left unsaved${when}.`;
  const rest = count > edits.length ? [`and ${count - edits.length} more`] : [];
  find("#offer pre").textContent = [...edits, ...rest].join("\n");
}
