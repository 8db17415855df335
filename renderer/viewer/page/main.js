// Brings the panels up to date whenever the selection changes or the server has news.

import { showCosts } from "./costs.js";
import { find, keyOf } from "./dom.js";
import { focusGraph, showGraph } from "./graph.js";
import { setTool, showGuides, startGuides } from "./guides.js";
import { startKeys } from "./keys.js";
import { brighten, showControls, startControls } from "./look.js";
import { complain, say, showMessages } from "./messages.js";
import { followNews } from "./news.js";
import { showOffer } from "./offer.js";
import { addToTree, deleteSelection, noteLayout, onSelection } from "./operations.js";
import { Outline, filter } from "./outline.js";
import { letPictureGoFirst, showFrame } from "./picture.js";
import { Properties } from "./properties.js";
import { SETTINGS, onSelect, select, selection } from "./selection.js";
import { Refusal, ask, oneAtATime } from "./server.js";
import { startSplitters } from "./splitters.js";
import { add, adoptView, download, goHome, redo, save, showToolbar, startToolbar, undo } from "./toolbar.js";
import { escape, startViewport, toggleTool } from "./viewport.js";

/** @import { Address, State, TopPage, TreeNode } from "./types.js" */

const LOSSES = {
  moved: "The viewer was started again, and its address has changed. Open the one that it printed.",
  silent:
    "The viewer does not answer. If it was started again, its address has changed: open the one that it printed.",
};

/** @type {TreeNode[]} */
let tree = [];
let loads = 0;
/** The version of the state on show. */
let shown = -1;

const outline = new Outline(select, () => properties.focus(), rename);
const properties = new Properties(selectWithinTree);

/** The page of the selected block or, if that has gone, of what it was part of. @returns {Promise<TopPage>} */
async function pageOfSelection() {
  const at = selection.address;
  try {
    return await ask("properties", { at });
  } catch (error) {
    if (!(error instanceof Refusal) || at === SETTINGS) throw error;
    if (at === selection.address)
      select(at.path.length ? { root: at.root, path: at.path.slice(0, -1) } : SETTINGS);
    return pageOfSelection();
  }
}

const refresh = oneAtATime(async () => {
  const [page, rows] = await Promise.all([pageOfSelection(), ask("outline", { filter: filter.value })]);
  properties.show(page);
  outline.show(rows);
  noteLayout(rows.layout);
  const treeOf = (/** @type {Address} */ at) => ask("tree", { at });
  // The block may have gone meanwhile, and then another refresh follows.
  tree = await treeOf(selection.material ?? page.address)
    .catch(() => treeOf(page.address))
    .catch(() => treeOf(SETTINGS));
  outline.mark(selection.address, tree[0].address);
  showGraph(tree, selection.address, selectWithinTree);
});

function rename() {
  refresh().then(() => properties.editName(), complain);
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

const showState = oneAtATime(async () => {
  /** @type {State} */
  const state = await ask("state");
  if (loads && loads !== state.loads) say("Reloaded from disk");
  [loads, shown] = [state.loads, state.version];
  showToolbar(state);
  showControls(state);
  showCosts(state.isProfiled);
  showMessages("scene", { ...state, errors: [...noticesOf(state), ...state.errors] });
  showOffer(state);
  document.body.classList.toggle("vacant", !state.isOpen);
  if (!state.hasPicture) find("#samples").textContent = "No picture until the errors are mended";
  await letPictureGoFirst(state.order);
  await refresh();
});

onSelect(() => {
  outline.mark(selection.address, selection.material);
  refresh().catch(complain);
});
startToolbar();
startControls();
startSplitters();
startViewport();
startGuides();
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
  { keys: "A", does: "Add a light, a shape, a camera, a model or a material", acts: { a: add } },
  {
    keys: "F2, D, V, Delete",
    does: "Rename, duplicate, hide or delete the selection",
    acts: { f2: rename, d: onSelection("duplicate"), v: onSelection("hide"), delete: deleteSelection },
  },
  {
    keys: "G, T, S",
    does: "Handles that move, turn or scale. Shift snaps a drag, and Esc takes it back",
    acts: { g: () => setTool("move"), t: () => setTool("turn"), s: () => setTool("scale") },
  },
  { keys: "O", does: "Hide or show handles, lights and cameras", acts: { o: () => showGuides() } },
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
  { keys: "C", does: "Put the scene's camera at the view", acts: { c: adoptView } },
  { keys: "F then click", does: "Focus", acts: { f: () => toggleTool("focus") } },
  { keys: "Click, Enter", does: "Select an object and its material" },
  { keys: "R then drag, Ctrl+drag", does: "Render a region", acts: { r: () => toggleTool("region") } },
  { keys: "Esc", does: "Leave a field, put down a tool, or clear the region", acts: { escape } },
  { keys: "Drag, ↑  ↓ in a number", does: "Change it. Shift makes a drag finer and a step larger" },
]);
filter.addEventListener("input", () => refresh().catch(complain));
find("#add-block").addEventListener("click", () =>
  addToTree(find("#add-block"), tree[0].address).catch(complain),
);
followNews((news) => {
  if ("lost" in news) {
    shown = -1;
    return showMessages("scene", { errors: [`${LOSSES[news.lost]} It offers back what was not saved.`] });
  }
  showFrame(news.frame).catch(complain);
  if (news.state !== shown) showState().catch(complain);
});
