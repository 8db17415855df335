// Times a material edit, from the call that makes it to the first new pixels on the page.
//
//   node browser/latency.js SCENE

import { rm } from "node:fs/promises";
import { resolve } from "node:path";

import { makeFolder, startBrowser, startViewer } from "./viewer.js";

const EDITS = 30;

/** Runs in the page. Edits the first colour of the material in the middle of the picture. @param {number} edits */
async function measure(edits) {
  const { ask, post } = await import("./server.js");
  const { readFrame } = await import("./frame.js");
  const canvas = document.querySelector("canvas");
  const pause = (/** @type {number} */ time) => new Promise((resume) => setTimeout(resume, time));
  const colorsOf = (/** @type {import("../page/types.js").Page} */ page) =>
    (page.params ?? []).flatMap(({ kind, address, entries }) =>
      entries[0]?.link ? colorsOf(entries[0].link) : kind === "color" ? [address] : [],
    );
  const { material } = await ask("pick", { x: 0.5, y: 0.5 });
  const [at] = colorsOf(await ask("properties", { at: material }));
  const [times, trees] = [[], []];
  for (let edit = 0; edit < edits; edit++) {
    await pause(500);
    const start = performance.now();
    const { order } = await ask("set", { at, to: { constant: [edit / edits, 0.5, 0.2] } });
    while (Number(canvas.dataset.order) < order) await pause(1);
    times.push(performance.now() - start);
    const answer = await post("frame", { seen: null, exposure: 0 });
    trees.push(readFrame(await answer.arrayBuffer()).frame.treesBuilt);
  }
  return { times: times.sort((a, b) => a - b), trees: trees.reduce((sum, count) => sum + count) };
}

const folder = await makeFolder();
const [viewer, browser] = [await startViewer(folder, resolve(process.argv[2])), await startBrowser()];
try {
  const page = await browser.newPage({ viewport: { width: 1600, height: 950 } });
  await page.goto(viewer.address);
  await page.locator("canvas[data-order]").waitFor();
  const { times, trees } = await page.evaluate(measure, EDITS);
  const [median, worst] = [times[EDITS / 2], times[EDITS - 1]].map(Math.round);
  console.log(`${EDITS} edits: median ${median} ms, worst ${worst} ms, ${trees} trees built`);
} finally {
  await viewer.stop();
  await browser.close();
  await rm(folder, { recursive: true });
}
