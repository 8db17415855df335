// The render tree is wired by dragging, and pickers offer what fits.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { openDemo } from "./desk.js";
import { startBrowser } from "./viewer.js";

const browser = await startBrowser();
after(() => browser.close());

const ROOMY = { width: 1500, height: 800 };

test("wires are made, moved and pulled off", async (context) => {
  const { page, select, selected, choose, spot, drag, save } = await openDemo(context, browser);
  await page.setViewportSize(ROOMY);
  const block = (/** @type {string} */ name) => page.locator(`#graph [data-block="${name}"]`);
  const port = (/** @type {string} */ name) => block("coated_diffuse").locator(`[data-port="${name}"]`);
  const isWired = (/** @type {string} */ name) => port(name).and(page.locator("[data-category]")).waitFor();
  await drag(await spot(page.locator('[data-size="--tree"]')), [700, 330]);
  await select("bead");
  await page.locator("#add-block").click();
  await choose("voronoi");
  await selected("voronoi");

  await drag(
    await spot(block("voronoi").locator('[data-output="distance"] .socket')),
    await spot(port("roughness")),
  );
  await isWired("roughness");
  assert.match(await save(), /color = \[0.7, 0.04, 0.02], roughness = "voronoi.distance" }/);
  await drag(await spot(port("roughness").locator(".socket")), await spot(port("color")));
  await isWired("color");
  assert.match(await save(), /color = "voronoi.distance", roughness = 0.08 }/);

  const [, top] = await spot(page.locator("#graph"), [0, 0.1]);
  await drag(await spot(port("color").locator(".socket")), [300, top]);
  await port("color").locator(".chip").waitFor();
  await drag(
    await spot(block("voronoi").locator(".title .socket")),
    await spot(block("coated_diffuse").locator(".title")),
  );
  await choose("Color");
  await isWired("color");
  await drag(await spot(port("roughness").locator(".socket")), [300, top]);
  await choose("clouds");
  await isWired("roughness");
  assert.match(await save(), /color = "voronoi", roughness = { type = "clouds" } }/);

  // The block that a wire replaces stays, and can be deleted.
  await drag(await spot(block("voronoi").locator(".title .socket")), await spot(port("roughness")));
  await page.locator("#outline").getByText("clouds").waitFor();
  await block("clouds").locator(".title .name").click();
  await selected("clouds");
  await page.keyboard.press("Delete");
  await block("clouds").waitFor({ state: "detached" });
  await selected("material");
  assert.match(await save(), /color = "voronoi", roughness = "voronoi" }/);
});

test("the tree shows every value that was changed, and keeps the selected block in view", async (context) => {
  const { page, select, selected, field, enter, choose } = await openDemo(context, browser);
  await select("bead");
  await field("Connect surface").click();
  await choose("principled");
  const values = { metallic: "0.1", roughness: "0.2", ior: "1.3", coat: "0.4", coat_roughness: "0.55" };
  for (const [name, value] of Object.entries(values)) await enter(name, value);
  for (const [name, value] of Object.entries(values))
    await page.locator(`#graph [data-port="${name}"]`).getByText(value).waitFor();

  await select("mix");
  await field("Open marble by itself").click();
  await selected("marble");
  await page.waitForFunction(() => {
    const [block, graph] = ['#graph [aria-current="true"][data-block="marble"]', "#graph"].map((it) =>
      document.querySelector(it)?.getBoundingClientRect(),
    );
    return block && block.left >= graph.left && block.right <= graph.right && block.bottom <= graph.bottom;
  });
});

test("a picker offers what fits, and says why a cycle cannot be had", async (context) => {
  const { page, original, select, field, save } = await openDemo(context, browser);
  await select("mix");
  await field("Connect input 0").click();
  await field("Search").fill("di");
  await page.locator('#choices [aria-selected="true"]').filter({ hasNotText: "Disconnect" }).waitFor();
  await field("Search").fill("edges");
  await page.locator("#choice-doc").getByText("edges already uses lambert, which uses mix").waitFor();
  await page.keyboard.press("Enter");
  await page.keyboard.press("Escape");
  assert.equal(await save(), original);

  await select("ball");
  await page.locator("#properties").getByRole("button", { name: "block_vector" }).click();
  await field("Add to items").click();
  await page.locator("#choices").getByText("point_light").waitFor();
  const categories = await page
    .locator("#choices .badge")
    .evaluateAll((all) => all.map((it) => it.dataset.category));
  assert.deepEqual([...new Set(categories)].sort(), ["camera", "light", "node"]);
});
