// The menu of files. A browser's own would not say where on the server's disk a file is.

import { html } from "./dom.js";
import { icon } from "./icons.js";
import { choose } from "./picker.js";
import { ask } from "./server.js";

/** @import { Address } from "./types.js" */

/** @param {string} path */
const folderOf = (path) => path.replace(/[^/\\]*$/, "");

/**
 * A path for the parameter `at`, or else for a new model.
 * @param {HTMLElement} anchor @param {Address | null} at @param {string} present
 */
export function pickFile(anchor, at, present) {
  const choicesFor = async (/** @type {string} */ typed) => {
    const folder = folderOf(typed);
    /** @type {{ name: string, isFolder: boolean }[]} */
    const entries = await ask("files", { folder, at });
    const isNamed = /[^./\\][/\\]$/.test(folder);
    const above = isNamed ? folderOf(folder.slice(0, -1)) : `${folder}../`;
    return [...entries, { name: "..", isFolder: true }].map(({ name, isFolder }) => ({
      section: folder || "Beside the scene",
      text: folder + name,
      doc: "Choose a file, or type its path.",
      parts: [icon(isFolder ? "folder" : "file"), html("span", { class: "name" }, name)],
      answer: folder + name,
      leadsTo: name === ".." ? above : isFolder ? `${folder}${name}/` : undefined,
    }));
  };
  return choose(anchor, "File", choicesFor, folderOf(present));
}
