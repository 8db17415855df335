// A shader crate is edited and built again while its page is open.

import assert from "node:assert/strict";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { open, run } from "./desk.js";
import { RAYMASON, makeFolder, startBrowser } from "./viewer.js";

const browser = await startBrowser();
after(() => browser.close());

const PROJECT = fileURLToPath(new URL("../../..", import.meta.url));
/** The command's tests of new crates build here too, so `scene-core` is built once. */
const TARGET = resolve(PROJECT, "target/tmp/new-crates");
const SCENE = `format = 1
settings = { width = 8, height = 8, samples = 1 }
blocks.paint = { type = "ribbons", count = 0 }
blocks.card = { type = "node", object = { type = "rectangle" }, material.surface = "paint" }
`;

test("a rebuilt plugin changes the picture and the page, and the edits stay", async (context) => {
  const home = await makeFolder();
  context.after(() => rm(home, { recursive: true }));
  await run(RAYMASON, ["new", "ribbons", "--source", PROJECT], { cwd: home });
  const [cwd, source] = [join(home, "ribbons"), join(home, "ribbons/src/lib.rs")];
  const build = () => run("cargo", ["build"], { cwd, env: { ...process.env, CARGO_TARGET_DIR: TARGET } });
  await build();
  const words = ["card.toml", "--view", "srgb", "--plugin", join(TARGET, "debug/libribbons.so")];
  const { page, select, enter, shows, says, pixels, save } = await open(
    context,
    browser,
    { "card.toml": SCENE },
    words,
  );
  const middle = async () => {
    const rgba = await pixels();
    const side = Math.sqrt(rgba.length / 4);
    return rgba.slice(4 * (side + 1) * (side >> 1)).slice(0, 3);
  };
  await select("paint");
  for (const [part, value] of Object.entries({ red: "0", green: "0", blue: "1" }))
    await enter(`ground ${part}`, value);
  assert.ok((await middle())[0] > 200);

  const code = await readFile(source, "utf8");
  const withWidth = code
    .replace("phase < 0.5", "phase < self.width")
    .replace("Input<f32>,", "Input<f32>,\n    /// Of a stripe.\n    width: f32,");
  await writeFile(source, withWidth);
  await build();
  await says("Reloaded from disk");
  await shows("width", "0");
  assert.deepEqual(await middle(), [0, 0, 255]);
  await enter("width", "0.5");
  assert.ok((await middle())[0] > 200);
  assert.equal(await page.locator("#messages").isVisible(), false);
  assert.match(await save(), /ground = \[0.0, 0.0, 1.0], width = 0.5/);
});
