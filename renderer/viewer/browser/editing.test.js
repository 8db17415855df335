import assert from "node:assert/strict";
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";

import { RED_TGA, makeFolder, startBrowser, startViewer } from "./viewer.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const SCENE = `# A card with its edges drawn.
format = 1

[settings]
width = 96
height = 96
samples = 4

[blocks.edges] # Stays where it is.
type = "show_edges"
thickness = 0.02   # Metres.

[blocks."${MARKUP}"]
type = "node"
object = { type = "rectangle", size = [2, 2] }
material.surface = "edges"

[blocks.eye]
type = "node"
object = { type = "perspective_camera" }
transform.translate = [0, 0, 2]
`;

/**
 * Waits until the picture is finished and the shares of white and of red in it are within bounds.
 * @param {import("playwright-core").Page} page
 * @param {{ white: number[], red: number[] }} bounds
 */
function pictureBecomes(page, bounds) {
  const isSo = (/** @type {typeof bounds} */ { white, red }) => {
    const canvas = document.querySelector("canvas");
    if (canvas?.dataset.isFinished !== "true") return false;
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const shares = [0, 0];
    for (let at = 0; at < data.length; at += 4)
      if (data[at] > 200) shares[data[at + 1] > 200 ? 0 : 1] += 4 / data.length;
    return [white, red].every(([least, most], index) => least <= shares[index] && shares[index] <= most);
  };
  return page.waitForFunction(isSo, bounds, { polling: 100 });
}

test("a shader is edited, connected, undone and saved, and the comments stay", async (context) => {
  const folder = await makeFolder();
  const file = join(folder, "card.toml");
  await writeFile(file, SCENE);
  await writeFile(join(folder, "red.tga"), RED_TGA);
  const [viewer, browser] = [await startViewer(folder, file), await startBrowser()];
  context.after(async () => {
    await viewer.stop();
    await browser.close();
    await rm(folder, { recursive: true });
  });
  const page = await browser.newPage();
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("console", (line) => line.type() === "error" && complaints.push(line.text()));
  page.on("request", (asked) => asked.url().startsWith(viewer.address) || complaints.push(asked.url()));
  const type = async (/** @type {string} */ label, /** @type {string} */ text) => {
    await page.getByLabel(label, { exact: true }).fill(text);
    await page.keyboard.press("Enter");
  };
  const [thin, thick] = [
    [0.01, 0.15],
    [0.25, 0.7],
  ];

  await page.goto(viewer.address);
  await pictureBecomes(page, { white: thin, red: [0, 0] });
  await page.locator("#picture").click();
  await page.getByRole("treeitem", { name: MARKUP, selected: true }).waitFor();

  await page.getByRole("treeitem", { name: "edges" }).click();
  await type("thickness", "-1");
  await page.locator("#properties").getByText("at least 0").waitFor();
  await type("thickness", "0.2");
  await pictureBecomes(page, { white: thick, red: [0, 0] });

  await page.getByLabel("Connect incolor").click();
  await type("Search", "image");
  await type("path", "red.tga");
  await pictureBecomes(page, { white: thick, red: [0.25, 0.75] });

  await page.getByLabel("Undo").click();
  await page.getByLabel("Undo").click();
  await pictureBecomes(page, { white: thick, red: [0, 0] });

  await page.keyboard.press("Control+s");
  await page.getByText("Saved").waitFor();
  assert.equal(await readFile(file, "utf8"), SCENE.replace("0.02", "0.2"));
  assert.deepEqual(complaints, []);
});
