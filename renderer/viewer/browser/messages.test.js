// A message names its cause, and stands by the block that it is of.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";

import { openDemo } from "./desk.js";
import { RED_TGA, startBrowser } from "./viewer.js";

const browser = await startBrowser();
after(() => browser.close());

test("an error belongs to its own block, marks it, and clears on undo", async (context) => {
  const { page, folder, select, field, choose, row } = await openDemo(context, browser);
  await writeFile(join(folder, "red.tga"), RED_TGA);
  for (const name of ["bead", "floor"]) {
    await select(name);
    await field("Connect color").click();
    await choose("image");
  }
  await field("Choose path").click();
  await choose("red.tga");
  await row("floor").and(page.locator(":not(.faulty)")).waitFor();
  await page.locator("#messages").getByText("1 error").waitFor();
  assert.deepEqual(await page.locator("#outline .faulty .name").allTextContents(), ["bead"]);
  assert.equal(await page.locator(".refusal:not(:empty)").count(), 0);
  await select("bead");
  await page.locator(".refusal").getByText("path").waitFor();
  for (let edit = 0; edit < 3; edit++) await page.locator("#undo").click();
  await page.locator("#outline .faulty").waitFor({ state: "detached" });
  await page.locator("#messages").waitFor({ state: "hidden" });
});

test("what is no number is called that", async (context) => {
  const { page, select, field, enter, choose, shows, says, save } = await openDemo(context, browser);
  const refusal = page.locator(".refusal").getByText('expected a number, found "abc"');
  await select("bead");
  await enter("radius", "0.4");
  await enter("roughness", "abc");
  await refusal.waitFor();
  await page.locator("#undo").click();
  await refusal.waitFor({ state: "hidden" });

  await field("translate x").hover();
  await field("Connect translate").click();
  await choose("keyframes");
  await page
    .locator("#properties")
    .getByRole("button", { name: "keyframes", exact: true })
    .and(page.locator('[aria-expanded="true"]'))
    .waitFor();
  await field("Add to times").click();
  await field("Add to values").click();
  await enter("values 0", "1, abc, 0");
  await refusal.waitFor();
  await enter("values 0", "[0, 1, 0]");
  await shows("values 0", "0, 1, 0");
  assert.match(await save(), /values = \[\[0.0, 1.0, 0.0]]/);

  for (const text of ["1.5", "abc"]) {
    await enter("Frame", text);
    await says(`Frame: expected a whole number, found "${text}"`);
    await shows("Frame", "1");
  }
});

test("an old tab says that the address has changed", async (context) => {
  const desk = await openDemo(context, browser);
  await desk.page
    .locator("#samples")
    .getByText(/^1 sample ·/)
    .waitFor();
  await desk.viewer.stop();
  await desk.page
    .locator("#messages")
    .getByText("If it was started again, its address has changed")
    .waitFor();
  desk.viewer = await desk.start("--port", new URL(desk.viewer.address).port);
  await desk.page
    .locator("#messages")
    .getByText("The viewer was started again, and its address has changed")
    .waitFor();
});
