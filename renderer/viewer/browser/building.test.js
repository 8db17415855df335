// A shot is built and lit with the mouse, and the command renders the same picture from the saved file.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { open, openDemo, projectFile } from "./desk.js";
import { startBrowser } from "./viewer.js";

const browser = await startBrowser();
after(() => browser.close());

/** @typedef {Awaited<ReturnType<typeof open>>} Desk */

const MODEL = await projectFile("tests/suite/importing/compressed/plain.glb");

/** @param {Desk} desk @param {string} name What it will be called. @param {string[]} choices */
async function add(desk, name, ...choices) {
  await desk.page.locator("#add").click();
  for (const choice of choices) await desk.choose(choice);
  await desk.selected(name);
  await desk.settle();
}

/** Drags a handle by some pixels. @param {Desk} desk @param {string} name @param {number[]} by @param {() => Promise<unknown>} [beforeRelease] */
async function dragHandle(desk, name, [right, down], beforeRelease) {
  await desk.page.locator(`#${name.split(" ")[0]}-tool`).click();
  await desk.settle();
  const onHandle = (/** @type {SVGGElement} */ handle) => {
    const [solid, outline] = [".solid", ".outline"].map((part) => handle.querySelector(part));
    const [box, { x, y }] = [solid.getBoundingClientRect(), handle.ownerSVGElement.getBoundingClientRect()];
    if (solid.getAttribute("d")) return [box.x + box.width / 2, box.y + box.height / 2];
    const points = [0.5, 0.3, 0.7].map((share) => outline.getPointAtLength(outline.getTotalLength() * share));
    const point = points.find((it) => handle.contains(document.elementFromPoint(x + it.x, y + it.y)));
    return [x + point.x, y + point.y];
  };
  const [x, y] = await desk.page.locator(`[data-handle="${name}"]`).evaluate(onHandle);
  await desk.drag([x, y], [x + right, y + down], beforeRelease);
  await desk.settle();
}

/** @param {Desk} desk */
async function makeSmall({ select, enter }) {
  await select("settings");
  for (const [name, value] of Object.entries({ samples: "3", width: "96", height: "72" }))
    await enter(name, value);
}

/** Saves, checks the command's picture against the page's, and gives the text and the picture. @param {Desk} desk */
async function checkRender(desk) {
  await desk.field("Resolution").selectOption("Scene size");
  await desk.page.locator("#save").click();
  await desk.says("Saved");
  const [shown, rendered] = [await desk.pixels(), await desk.rendered()];
  assert.equal(rendered.length, 96 * 72 * 4);
  assert.equal(shown.filter((byte, index) => byte !== rendered[index]).length, 0);
  const share = (/** @type {(rgb: number[]) => boolean} */ isSo) =>
    shown.filter((_, at) => at % 4 === 0 && isSo(shown.slice(at, at + 3))).length / (96 * 72);
  return { text: await desk.save(), share };
}

test("from an empty scene", async (context) => {
  const desk = await open(context, browser, { "thing.glb": MODEL }, ["shot.toml", "--new"]);
  const { page, field, enter, row, spot, drag, inPicture } = desk;
  await page.locator("#hint").getByText("The scene is empty").waitFor();
  await makeSmall(desk);
  await add(desk, "rectangle", "rectangle");
  await add(desk, "sphere", "sphere");
  await page.locator("#hint").getByText("no light").waitFor();
  await dragHandle(desk, "move x", [-70, -15]);
  await add(desk, "sphere_material", "coated_diffuse");
  await enter("color green", "0.05");
  await enter("color blue", "0.05");
  await add(desk, "cube", "cube");
  await dragHandle(desk, "turn y", [35, 0]);
  await dragHandle(desk, "scale all", [-20, 20]);
  await dragHandle(desk, "move xz", [60, 10]);
  await add(desk, "thing", "model", "thing.glb");
  await add(desk, "rectangle_light", "rectangle_light");
  await dragHandle(desk, "move y", [0, -15]);
  await add(desk, "environment_light", "environment_light");
  await enter("intensity", "0.1");
  await drag(await spot(row("sphere_material")), await spot(row("cube")));
  await row("sphere_material").getByText("2 users").waitFor();

  await drag(await inPicture([0.9, 0.9]), await inPicture([0.85, 0.92]));
  await page.mouse.wheel(0, -200);
  await page.getByRole("button", { name: "Put the camera here" }).click();
  await page.locator("#own-view").waitFor({ state: "hidden" });
  await desk.select("framing_camera");
  await enter("aperture", "0.05");
  await desk.settle();
  await field("Focus").click();
  await page.mouse.click(...(await inPicture([0.5, 0.7])));
  await desk.says(/Focused at [\d.]+ m$/);

  const { text, share } = await checkRender(desk);
  for (const part of [
    /\[blocks.cube][^[]*material = "sphere_material"/,
    /path = "thing.glb"/,
    /focus_distance/,
  ])
    assert.match(text, part);
  assert.ok(share(([red, green]) => red > 60 && red > 2 * green) > 0.03, "the red things are lit");
  assert.ok(share(([, green]) => green > 100) > 0.15, "the floor is lit");
});

test("from a glTF model", async (context) => {
  const desk = await open(context, browser, { "thing.glb": MODEL }, ["thing.glb"]);
  const { page, field, row, spot, drag, inPicture } = desk;
  await makeSmall(desk);
  await desk.select("studio_key");
  await field("Delete").click();
  await row("studio").hover();
  await field("Hide studio").click();
  await page.locator("#hint").getByText("no light").waitFor();
  await add(desk, "spot_light", "spot_light");
  await add(desk, "point_light", "point_light");
  await field("Select spot_light").click();
  await desk.selected("spot_light");
  await dragHandle(desk, "move view", [20, 20]);

  await add(desk, "material", "principled");
  await drag(await spot(row("material")), await inPicture([0.5, 0.5]));
  await row("material").getByText("1 user").waitFor();
  await field("Duplicate").click();
  await row("material").getByText("2 users").waitFor();
  await dragHandle(desk, "move x", [50, 10]);
  await desk.enter("Name", "twin");
  await desk.selected("twin");
  await drag(await spot(row("point_light")), await spot(row("twin")));
  await page.locator('[aria-level="2"]').getByText("point_light").waitFor();
  await drag(await inPicture([0.05, 0.9]), await inPicture([0.1, 0.9]));
  await add(desk, "camera", "perspective_camera");

  const { text, share } = await checkRender(desk);
  assert.match(text, /camera = "camera"[^]*\[blocks.twin][^]*children = \["point_light"]/);
  assert.doesNotMatch(text, /studio_key/);
  assert.ok(share(([red]) => red > 40) > 0.01, "the model is lit");
});

test("Esc takes back a drag, and so does one Undo", async (context) => {
  const desk = await openDemo(context, browser);
  const { page, original, select, says, shows, save } = desk;
  await select("bead");
  await dragHandle(desk, "move y", [0, -30], () =>
    says("Moved by 0, ").then(() => page.keyboard.press("Escape")),
  );
  assert.deepEqual([await save(), await page.locator("#undo").isDisabled()], [original, true]);
  await dragHandle(desk, "move y", [0, -30]);
  assert.match(await save(), /translate = \[1.15, 0\.[5-9]\d*, 1.9]/);
  await page.keyboard.press("Control+z");
  await shows("translate y", "0.3");

  await select("ring");
  await page.keyboard.down("Shift");
  await dragHandle(desk, "turn y", [40, 0]);
  await page.keyboard.up("Shift");
  assert.equal(await save(), original.replace("[90, -32, 0]", "[90, -2.0, 0]"));
});

test("a shared material says so, and gives a copy", async (context) => {
  const { page, select, selected, field, enter, choose, row, shows, save } = await openDemo(context, browser);
  await select("bead");
  await field("Open material by itself").click();
  await selected("material");
  await enter("Name", "lacquer");
  await selected("lacquer");
  await select("bearing");
  await field("Connect material").click();
  await choose("lacquer");
  await row("lacquer").getByText("2 users").waitFor();
  await page.getByRole("button", { name: "lacquer is shared by 2" }).click();
  await row("lacquer").getByText("1 user").waitFor();
  await shows("Name", "bearing");
  assert.equal((await save()).match(/color = \[0.7, 0.04, 0.02]/g).length, 2);
});
