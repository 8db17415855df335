// A scene on the page, and what tests do there.

import { execFile } from "node:child_process";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";

import { RAYMASON, makeFolder, startViewer } from "./viewer.js";

/** @typedef {import("playwright-core").Locator} Locator */

export const run = promisify(execFile);

/** @param {string} path From the top of the project. */
export const projectFile = (path) => readFile(new URL(`../../../${path}`, import.meta.url));

/**
 * A page on a copy of the example of shaders.
 * @param {import("node:test").TestContext} context
 * @param {import("playwright-core").Browser} browser
 * @param {string} [scene] Another scene than that, from the top of the project.
 * @param {string[]} flags
 */
export async function openDemo(context, browser, scene = "examples/scenes/shaders.toml", ...flags) {
  const original = String(await projectFile(scene));
  const desk = await open(context, browser, { "demo.toml": original }, [
    "demo.toml",
    "--samples",
    "1",
    ...flags,
  ]);
  return Object.assign(desk, { original });
}

/**
 * A page on a folder of `files`. It all goes when the test ends.
 * @param {import("node:test").TestContext} context
 * @param {import("playwright-core").Browser} browser
 * @param {Record<string, string | Buffer>} files
 * @param {string[]} words The scene, by a relative path, and any flags.
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function open(context, browser, files, words, options = {}) {
  // A small picture leaves the cores to the browser.
  const profile = await browser.newContext({ viewport: { width: 1100, height: 700 }, ...options });
  const [folder, page] = [await makeFolder(), await profile.newPage()];
  for (const [name, content] of Object.entries(files)) await writeFile(join(folder, name), content);
  const file = join(folder, words[0].replace(/\.\w+$/, ".toml"));
  const start = (/** @type {string[]} */ ...more) => startViewer(folder, ...words, "--threads", "1", ...more);
  const desk = {
    page,
    folder,
    file,
    start,
    viewer: await start(),
    /** @param {NodeJS.Signals} signal */
    async restart(signal) {
      await desk.viewer.stop(signal);
      desk.viewer = await start();
      await page.goto(desk.viewer.address);
    },
    /** @param {string} name */
    row: (name) =>
      page
        .getByRole("treeitem")
        .filter({ has: page.locator(".name").getByText(name, { exact: true }) })
        .first(),
    /** Waits until the page is that of a block. @param {string} name */
    selected: (name) => page.locator(`#properties [data-block="${name}"]`).waitFor(),
    /** @param {string} name */
    async select(name) {
      await desk.row(name).locator(".name").click();
      await desk.selected(name);
    },
    /** @param {string} label */
    field: (label) => page.getByLabel(label, { exact: true }).filter({ visible: true }).first(),
    /** @param {string} label @param {string} text */
    async enter(label, text) {
      await desk.field(label).fill(text);
      await page.keyboard.press("Enter");
    },
    /** Clicks an entry of the open menu. @param {string} name */
    choose: (name) =>
      page.locator("#choices .name, #choices span").getByText(name, { exact: true }).first().click(),
    /** @param {string} label @param {string} value */
    shows: (label, value) =>
      page.waitForFunction(
        ([label, value]) => document.querySelector(`input[aria-label="${label}"]`)?.value === value,
        [label, value],
      ),
    /** Waits for words in the top bar. @param {string | RegExp} words */
    says: (words) => page.locator("#said").getByText(words).waitFor(),
    /** Makes a call, after all that the page has made. @param {string} name @param {object} [values] */
    call: (name, values = {}) =>
      page.evaluate(
        async ([name, values]) => (await import("./server.js")).send(name, values),
        [name, values],
      ),
    /** Waits until the picture is finished, and what is drawn over it has caught up. */
    async settle() {
      const isSettled = (/** @type {number} */ order) => {
        const [{ dataset }, guides] = [document.querySelector("canvas"), document.querySelector("#guides")];
        return (
          Number(dataset.order) >= order &&
          dataset.isFinished === "true" &&
          guides.dataset.revision === dataset.revision
        );
      };
      for (let order = -1, latest; (latest = (await desk.call("state")).order) !== order; order = latest) {
        await page.waitForFunction(isSettled, latest);
        // The page may be about to say its size.
        await page.waitForTimeout(200);
      }
    },
    /** The middle of an element, or a point given in fractions of it. @param {Locator} locator */
    async spot(locator, [across, down] = [0.5, 0.5]) {
      await locator.waitFor({ state: "attached" });
      const { x, y, width, height } = await locator.evaluate((it) => it.getBoundingClientRect().toJSON());
      return [x + width * across, y + height * down];
    },
    /** @param {number[]} fractions */
    inPicture: (fractions) => desk.spot(page.locator("#plate"), fractions),
    /** @param {number[]} from @param {number[]} to @param {() => Promise<unknown>} [beforeRelease] */
    async drag(from, to, beforeRelease) {
      await page.mouse.move(from[0], from[1]);
      await page.mouse.down();
      await page.mouse.move(to[0], to[1], { steps: 4 });
      await beforeRelease?.();
      await page.mouse.up();
    },
    /** The RGBA of the finished picture. */
    async pixels() {
      await desk.settle();
      return page
        .locator("#picture")
        .evaluate((canvas) => [
          ...canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data,
        ]);
    },
    /** The RGBA that `raymason render` makes of the saved file. */
    async rendered() {
      await run(RAYMASON, ["render", file, "-o", "out.png"], { cwd: folder });
      const decode = async (/** @type {number[]} */ png) => {
        const bitmap = await createImageBitmap(new Blob([new Uint8Array(png)]), {
          colorSpaceConversion: "none",
        });
        const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d");
        context.drawImage(bitmap, 0, 0);
        return [...context.getImageData(0, 0, bitmap.width, bitmap.height).data];
      };
      return page.evaluate(decode, [...(await readFile(join(folder, "out.png")))]);
    },
    /** Saves, and gives the file's text. */
    async save() {
      await page.keyboard.press("Control+s");
      await desk.call("state");
      return readFile(file, "utf8");
    },
  };
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  context.after(async () => {
    await profile.close();
    await desk.viewer.stop();
    await rm(folder, { recursive: true });
    if (errors.length) throw errors[0];
  });
  await page.goto(desk.viewer.address);
  return desk;
}
