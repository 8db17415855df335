// The real command never leaves a file that does not open, and never loses an unsaved edit.

import assert from "node:assert/strict";
import { readFile, rm, writeFile } from "node:fs/promises";
import { after, test } from "node:test";

import { openDemo } from "./desk.js";
import { startBrowser } from "./viewer.js";

const browser = await startBrowser();
after(() => browser.close());

/** @param {string} scene */
const withBigBead = (scene) => scene.replace("radius = 0.3 ", "radius = 0.5 ");

test("Save is refused while there is an error, and goes to it", async (context) => {
  const { page, original, select, selected, field, enter, save } = await openDemo(context, browser);
  await select("bead");
  await field("Connect color").click();
  await enter("Search", "image");
  await enter("path", "nope.png");
  await select("floor");
  assert.equal(await save(), original);
  await page
    .locator("#said")
    .getByText(/not saved.*bead\.material\.surface\.color.*nope\.png/)
    .waitFor();
  await selected("image");
  await page.locator("#properties .refusal").getByText("nope.png").waitFor();
});

test("a broken file opens with its errors, and is mended on the page", async (context) => {
  const { page, file, original, restart, select, field, save } = await openDemo(context, browser);
  await writeFile(file, original.replace("[7, 4, -2],", "[7, 4, -2], rotate = [0, 9, 0],"));
  await restart("SIGTERM");
  await page
    .locator("#messages")
    .getByText(/rim\.transform.*demo\.toml:27/)
    .waitFor();
  await select("rim");
  await field("rotate x").hover();
  await field("Reset rotate").click();
  await page.locator("canvas[data-order]").waitFor();
  assert.equal(await save(), original);
});

test("a saved edit is undone", async (context) => {
  const { page, original, select, enter, shows, save } = await openDemo(context, browser);
  await select("bead");
  await enter("radius", "0.5");
  assert.equal(await save(), withBigBead(original));
  // Time enough for the viewer to notice its own file.
  await page.waitForTimeout(1000);
  await page.keyboard.press("Control+z");
  await shows("radius", "0.3");
  assert.equal(await save(), original);
});

test("unsaved edits are offered back however the viewer ends", async (context) => {
  const { page, original, restart, select, enter, save } = await openDemo(context, browser);
  await select("bead");
  await enter("radius", "0.5");
  for (const signal of ["SIGINT", "SIGHUP", "SIGKILL"]) {
    await page.locator("#unsaved").waitFor();
    await restart(signal);
    await page.locator("#offer").getByText("bead.object.radius = 0.5").waitFor();
    await page.getByRole("button", { name: "Restore" }).click();
  }
  assert.equal(await save(), withBigBead(original));
});

test("a deleted file comes back, from this viewer or the next", async (context) => {
  const { page, file, original, restart, select, enter, save } = await openDemo(context, browser);
  await rm(file);
  await page.locator("#messages").getByText("Save writes it again").waitFor();
  await page.getByRole("button", { name: "Save", exact: true }).click();
  await page.locator("#messages").waitFor({ state: "hidden" });
  assert.equal(await readFile(file, "utf8"), original);

  await select("bead");
  await enter("radius", "0.5");
  await page.locator("#unsaved").waitFor();
  await rm(file);
  await restart("SIGINT");
  await page.getByRole("button", { name: "Restore" }).click();
  await page.locator("#unsaved").waitFor();
  assert.equal(await save(), withBigBead(original));
});
