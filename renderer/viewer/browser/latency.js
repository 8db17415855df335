// Times a material edit and a step of a drag, from the call that makes it to the first new pixels on the page.
//
//   node browser/latency.js SCENE

import { rm } from "node:fs/promises";
import { resolve } from "node:path";

import { makeFolder, startBrowser, startViewer } from "./viewer.js";

const EDITS = 30;

/** Runs in the page, on what is in the middle of the picture. @param {number} edits */
async function measure(edits) {
  const { ask, post } = await import("./server.js");
  const { readFrame } = await import("./frame.js");
  const canvas = document.querySelector("canvas");
  const pause = (/** @type {number} */ time) => new Promise((resume) => setTimeout(resume, time));
  const colorsOf = (/** @type {import("../page/types.js").Page} */ page) =>
    (page.params ?? []).flatMap(({ kind, address, entries }) =>
      entries[0]?.link ? colorsOf(entries[0].link) : kind === "color" ? [address] : [],
    );
  const { object, material } = await ask("pick", { x: 0.5, y: 0.5 });
  (await import("./selection.js")).select(object, material);
  const [at] = colorsOf(await ask("properties", { at: material }));
  const calls = {
    "material edits": (/** @type {number} */ share) =>
      ask("set", { at, to: { constant: [share, 0.5, 0.2] } }),
    "steps of a drag": (/** @type {number} */ share) =>
      ask("operate", {
        operation: { do: "transform", at: object, by: { move: [0.01 + share / 4, 0, 0] } },
        gesture: "drag",
      }),
  };
  const results = [];
  for (const [name, call] of Object.entries(calls)) {
    const [times, trees] = [[], []];
    for (let edit = 0; edit < edits; edit++) {
      await pause(500);
      const start = performance.now();
      const { order } = await call(edit / edits);
      while (Number(canvas.dataset.order) < order) await pause(1);
      times.push(performance.now() - start);
      trees.push(readFrame(await (await post("frame", { exposure: 0 })).arrayBuffer()).frame.treesBuilt);
    }
    results.push({
      name,
      times: times.sort((a, b) => a - b),
      trees: trees.reduce((sum, count) => sum + count),
    });
  }
  return results;
}

const folder = await makeFolder();
const [viewer, browser] = [await startViewer(folder, resolve(process.argv[2])), await startBrowser()];
try {
  const page = await browser.newPage({ viewport: { width: 1600, height: 950 } });
  await page.goto(viewer.address);
  await page.locator("canvas[data-order]").waitFor();
  for (const { name, times, trees } of await page.evaluate(measure, EDITS)) {
    const [median, worst] = [times[EDITS / 2], times[EDITS - 1]].map(Math.round);
    console.log(`${EDITS} ${name}: median ${median} ms, worst ${worst} ms, ${trees} trees built`);
  }
} finally {
  await viewer.stop();
  await browser.close();
  await rm(folder, { recursive: true });
}
