// What is typed on a property page is not lost, and reaches no other value.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { openDemo } from "./desk.js";
import { startBrowser } from "./viewer.js";

const browser = await startBrowser();
after(() => browser.close());

/** Holds back each call that sets a value. @param {import("playwright-core").Page} page */
function delayEdits(page) {
  return page.evaluate(() => {
    const { fetch } = window;
    window.fetch = async (address, options) => {
      if (JSON.parse(options.body).call === "set") await new Promise((resume) => setTimeout(resume, 500));
      return fetch(address, options);
    };
  });
}

/** @param {import("playwright-core").Page} page @param {string[]} texts */
async function typeAndTab(page, ...texts) {
  for (const text of texts) {
    await page.keyboard.type(text);
    await page.keyboard.press("Tab");
  }
}

test("numbers that are typed or stepped faster than the server answers all arrive", async (context) => {
  const { page, original, select, field, save } = await openDemo(context, browser);
  await select("bead");
  await delayEdits(page);
  await field("translate x").focus();
  await typeAndTab(page, "1", "2");
  // The news of the 1 comes while the 2 is on its way.
  await page.locator("#unsaved").waitFor();
  await pause(200);
  assert.equal(await field("translate y").inputValue(), "2");
  await typeAndTab(page, "3");
  const moved = original.replace("[1.15, 0.3, 1.9]", "[1.0, 2.0, 3.0]");
  assert.equal(await save(), moved);

  await select("ring");
  await field("segments").focus();
  for (let step = 0; step < 4; step++) await page.keyboard.press("ArrowUp", { delay: 350 });
  assert.equal(await save(), moved.replace("segments = 128", "segments = 132"));
});

test("a refused number does not take the next one with it", async (context) => {
  const { page, original, select, field, save } = await openDemo(context, browser);
  await select("bead");
  await delayEdits(page);
  await field("translate x").focus();
  await typeAndTab(page, "far", "2");
  await page.locator("#said.error").waitFor();
  assert.equal(await save(), original.replace("[1.15, 0.3, 1.9]", "[1.15, 2.0, 1.9]"));
});

test("emptying one box of a vector leaves the others", async (context) => {
  const { original, select, enter, shows, save } = await openDemo(context, browser);
  await select("eye");
  await enter("translate y", "");
  await shows("translate y", "0");
  // This one has no default to go back to.
  await enter("look_at y", "");
  await shows("look_at y", "0.88");
  assert.equal(await save(), original.replace("[0, 2.9, 12]", "[0, 0.0, 12]"));
});

test("disconnecting brings back the constant", async (context) => {
  const { original, select, field, enter, shows, save } = await openDemo(context, browser);
  await select("bead");
  await field("Connect color").click();
  await enter("Search", "clouds");
  await field("cover").waitFor();
  await field("Connect color").click();
  await enter("Search", "disconnect");
  await shows("color red", "0.7");
  assert.equal(await save(), original);
});

test("Ctrl+Z in a box that is not the scene's undoes no edit", async (context) => {
  const { page, original, select, field, enter, save } = await openDemo(context, browser);
  await select("bead");
  await enter("radius", "0.5");
  await field("Find a block").pressSequentially("ri");
  await page.keyboard.press("Control+z");
  assert.notEqual(await field("Find a block").inputValue(), "ri");
  await field("Exposure").press("Control+z");
  assert.equal(await save(), original.replace("radius = 0.3 ", "radius = 0.5 "));
});

test("what is being typed outlasts a reload, but does not go to a block that has moved in", async (context) => {
  const { page, file, original, select, field, shows, save } = await openDemo(context, browser);
  await select("bead");
  await field("radius").fill("0.5");
  const moved = original.replace("[1.15, 0.3, 1.9]", "[7, 0.3, 1.9]");
  await writeFile(file, moved);
  await shows("translate x", "7");
  const saved = await save();
  assert.equal(saved, moved.replace("radius = 0.3 ", "radius = 0.5 "));

  await select("mix");
  await page.locator("#properties").getByRole("button", { name: "clouds", exact: true }).click();
  await field("seed").fill("7");
  const swapped = saved.replace(/( +\{ type = "clouds".*\n)(.*\n)/, "$2$1");
  await writeFile(file, swapped);
  await page.getByText("seed = 7 was not entered").waitFor();
  assert.equal(await save(), swapped);
});

test("a number that was typed is entered when another is dragged", async (context) => {
  const { select, field, spot, drag, save } = await openDemo(context, browser);
  await select("bead");
  await field("radius").fill("0.5");
  const [x, y] = await spot(field("roughness"));
  await drag([x, y], [x + 30, y]);
  assert.match(await save(), /radius = 0.5 [^]*0.02], roughness = 0.2/);
});

test("a double click on Remove takes out one item", async (context) => {
  const { page, select, field, spot } = await openDemo(context, browser);
  await select("mix");
  await page.mouse.move(...(await spot(field("Remove inputweight 0"))));
  await page.mouse.down();
  await page.mouse.up();
  await page.getByLabel("inputweight 1", { exact: true }).waitFor({ state: "detached" });
  await field("Remove inputweight 0").dispatchEvent("click", { detail: 2 });
  await page.waitForTimeout(300);
  assert.equal(await page.getByLabel("inputweight 0", { exact: true }).count(), 1);
});
