// The demo on the page, and what tests do there.

import { copyFile, readFile, rm } from "node:fs/promises";
import { join } from "node:path";

import { makeFolder, startViewer } from "./viewer.js";

/**
 * A page on a copy of the demo, opened by a relative path. It all goes when the test ends.
 * @param {import("node:test").TestContext} context
 * @param {import("playwright-core").Browser} browser
 * @param {string} [scene] Another scene than the demo, from the top of the project.
 * @param {string[]} flags
 */
export async function openDemo(context, browser, scene = "renderer/app/demo.toml", ...flags) {
  const [folder, page] = [await makeFolder(), await browser.newPage()];
  const file = join(folder, "demo.toml");
  await copyFile(new URL(`../../../${scene}`, import.meta.url), file);
  const start = () => startViewer(folder, "demo.toml", "--samples", "1", "--threads", "1", ...flags);
  const demo = {
    page,
    file,
    original: await readFile(file, "utf8"),
    viewer: await start(),
    /** @param {NodeJS.Signals} signal */
    async restart(signal) {
      await demo.viewer.stop(signal);
      demo.viewer = await start();
      await page.goto(demo.viewer.address);
    },
    /** @param {string} name */
    async select(name) {
      await page.getByRole("treeitem").getByText(name, { exact: true }).first().click();
      await page.locator("#properties h2").getByText(name, { exact: true }).waitFor();
    },
    /** @param {string} label */
    field: (label) => page.getByLabel(label, { exact: true }).filter({ visible: true }).first(),
    /** @param {string} label @param {string} text */
    async enter(label, text) {
      await demo.field(label).fill(text);
      await page.keyboard.press("Enter");
    },
    /** @param {string} label @param {string} value */
    shows: (label, value) =>
      page.waitForFunction(
        ([label, value]) => document.querySelector(`input[aria-label="${label}"]`)?.value === value,
        [label, value],
      ),
    /** Saves, and gives the file's text. */
    async save() {
      const isSave = (/** @type {import("playwright-core").Response} */ response) =>
        response.request().postData() === '{"call":"save"}';
      await Promise.all([page.waitForResponse(isSave), page.keyboard.press("Control+s")]);
      return readFile(file, "utf8");
    },
  };
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  context.after(async () => {
    await page.close();
    await demo.viewer.stop();
    await rm(folder, { recursive: true });
    if (errors.length) throw errors[0];
  });
  // A small picture leaves the cores to the browser.
  await page.setViewportSize({ width: 900, height: 700 });
  await page.goto(demo.viewer.address);
  return demo;
}
