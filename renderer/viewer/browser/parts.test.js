// A plugin's list of structs and enum with data are edited on its page.

import assert from "node:assert/strict";
import { dirname, resolve } from "node:path";
import { after, test } from "node:test";

import { openDemo } from "./desk.js";
import { startBrowser } from "./viewer.js";

const browser = await startBrowser();
after(() => browser.close());

/** Cargo's tests build it beside the command. */
const PLUGIN = resolve(dirname(process.env.RAYMASON ?? "."), "deps/libstack_plugin.so");

test("layers are changed, added and removed, and a variant brings its own fields", async (context) => {
  const demo = await openDemo(context, browser, "examples/stack-plugin/paint.toml", "--plugin", PLUGIN);
  const { page, original, select, field, enter, shows, save } = demo;
  await select("paint");
  await shows("layers 0 weight", "0.5");
  await enter("layers 0 weight", "2");
  await field("Add to layers").click();
  await enter("layers 2 color green", "0.25");
  await field("layers 1 weight").hover();
  await field("Remove layers 1").click();
  await shows("layers 1 color green", "0.25");

  await field("response").selectOption("linear");
  await page.getByLabel("response exponent", { exact: true }).waitFor({ state: "detached" });
  await field("response").selectOption("power");
  await shows("response exponent", "2");
  await enter("response exponent", "-1");
  await page.getByRole("alert").getByText("at least 0").waitFor();
  await enter("response exponent", "4");

  const expected = original
    .replace('0.5 }, { color = { type = "checker" } }', "2.0 }, { color = [0.0, 0.25, 0.0] }")
    .replace("exponent = 3 }", "exponent = 4.0 }");
  assert.equal(await save(), expected);
});

test("a drag stops at the soft range, a group folds, and what has no effect is dimmed", async (context) => {
  const demo = await openDemo(context, browser, "examples/stack-plugin/paint.toml", "--plugin", PLUGIN);
  const { page, select, field, enter, shows } = demo;
  await select("paint");
  await field("layers 0 weight").hover();
  await page.mouse.down();
  await page.mouse.move(1095, 300, { steps: 4 });
  await page.mouse.up();
  await shows("layers 0 weight", "1");
  await page.locator("summary", { hasText: "Finish" }).click();
  await page.getByLabel("exposure", { exact: true }).waitFor({ state: "hidden" });

  await select("ball");
  const row = page.locator(".row", { has: page.getByLabel("coat_roughness", { exact: true }) });
  assert.match(String(await row.getAttribute("class")), /idle/);
  await enter("coat", "1");
  await row.and(page.locator(":not(.idle)")).waitFor();
});
