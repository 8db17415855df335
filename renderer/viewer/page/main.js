// Keeps the selection, and brings the panels up to date whenever the server has news.

import { find, keyOf } from "./dom.js";
import { focusGraph, showGraph } from "./graph.js";
import { startKeys } from "./keys.js";
import { complain, say, showMessages } from "./messages.js";
import { showOffer } from "./offer.js";
import { Outline, filter } from "./outline.js";
import { followFrames, letPictureGoFirst } from "./picture.js";
import { Properties } from "./properties.js";
import { Refusal, ask, follow, oneAtATime } from "./server.js";
import { startSplitters } from "./splitters.js";
import { brighten, download, goHome, redo, save, showToolbar, startToolbar, undo } from "./toolbar.js";
import { clearRegion, startViewport, toggleRegionTool } from "./viewport.js";

/** @import { Address, State, TopPage, TreeNode } from "./types.js" */

/** @type {Address} */
const SETTINGS = { root: "settings", path: [] };
let selected = SETTINGS;
/** The block whose tree is drawn, where that does not follow from the selection. @type {Address | null} */
let material = null;
/** @type {TreeNode[]} */
let tree = [];
let loads = 0;

const outline = new Outline(select, () => properties.focus());
const properties = new Properties(selectWithinTree);

/** The page of the selected block or, if that has gone, of what it was part of. @returns {Promise<TopPage>} */
async function pageOfSelection() {
  const at = selected;
  try {
    return await ask("properties", { at });
  } catch (error) {
    if (!(error instanceof Refusal) || at === SETTINGS) throw error;
    if (at === selected) selected = at.path.length ? { root: at.root, path: at.path.slice(0, -1) } : SETTINGS;
    return pageOfSelection();
  }
}

const refresh = oneAtATime(async () => {
  const [page, rows] = await Promise.all([pageOfSelection(), ask("outline", { filter: filter.value })]);
  properties.show(page);
  outline.show(rows);
  tree = await ask("tree", { at: material ?? page.address }).catch(() => ask("tree", { at: page.address }));
  outline.mark(selected, tree[0].address);
  showGraph(tree, selected, selectWithinTree);
});

/** @param {Address} address @param {Address | null} [itsMaterial] */
function select(address, itsMaterial = null) {
  [selected, material] = [address, itsMaterial];
  outline.mark(selected, material);
  refresh().catch(complain);
}

/** A shader that several materials share stays in the tree that it was reached from. @param {Address} address */
function selectWithinTree(address) {
  select(address, tree.some((node) => keyOf(node.address) === keyOf(address)) ? tree[0].address : null);
}

/** What puts the user's work at risk. @param {State} state */
function noticesOf({ isMissing, notKept }) {
  return [
    ...(isMissing ? ["A scene file has gone from the disk. Save writes it again, with your edits."] : []),
    ...(notKept === null ? [] : [`Unsaved edits will be lost if the viewer stops: ${notKept}`]),
  ];
}

/** @param {number | null} seen */
async function followState(seen) {
  /** @type {State} */
  const state = await ask("state", { seen });
  if (state.version === seen) return seen;
  if (loads && loads !== state.loads) say("Reloaded from disk");
  loads = state.loads;
  showToolbar(state);
  showMessages("scene", { ...state, errors: [...noticesOf(state), ...state.errors] });
  showOffer(state);
  document.body.classList.toggle("vacant", !state.isOpen);
  if (!state.hasPicture) find("#samples").textContent = "No picture until the errors are mended";
  await letPictureGoFirst(state.order);
  await refresh();
  return state.version;
}

startToolbar(select);
startSplitters();
startViewport((object, itsMaterial) => select(object ?? itsMaterial ?? SETTINGS, itsMaterial));
startKeys([
  {
    keys: "1  2  3  4",
    does: "Go to the outline, picture, render tree or properties",
    acts: {
      1: () => find("#outline").focus(),
      2: () => find("#viewport").focus(),
      3: focusGraph,
      4: () => properties.focus(),
    },
  },
  { keys: "/", does: "Find a block", acts: { "/": () => filter.select() } },
  { keys: "M", does: "Select the material", acts: { m: () => select(tree[0].address) } },
  {
    keys: "Ctrl+Z, Ctrl+Shift+Z",
    does: "Undo, redo",
    acts: { "ctrl+z": undo, "ctrl+shift+z": redo, "ctrl+y": redo },
  },
  { keys: "Ctrl+S", does: "Save the scene", acts: { "ctrl+s": save } },
  { keys: "P", does: "Save the picture", acts: { p: download } },
  { keys: "[  ]", does: "Exposure", acts: { "[": () => brighten(-0.5), "]": () => brighten(0.5) } },
  { keys: "Drag, arrows", does: "Orbit. With Shift, pan" },
  { keys: "Wheel, +  −", does: "Zoom" },
  { keys: "H", does: "Go back to the scene's camera", acts: { h: goHome } },
  { keys: "Click, Enter", does: "Select an object and its material" },
  { keys: "R then drag, Ctrl+drag", does: "Render a region", acts: { r: toggleRegionTool } },
  { keys: "Esc", does: "Leave a field, or clear the region", acts: { escape: clearRegion } },
  { keys: "Drag, ↑  ↓ in a number", does: "Change it. Shift makes a drag finer and a step larger" },
]);
filter.addEventListener("input", () => refresh().catch(complain));
followFrames();
follow(followState, () =>
  showMessages("scene", {
    errors: ["The viewer does not answer. Start it again, and it offers back what was not saved."],
  }),
);
