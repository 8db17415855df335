// The keys, the controls and the region over the picture, in windows of any size and number.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { open, openDemo, projectFile } from "./desk.js";
import { startBrowser } from "./viewer.js";

const browser = await startBrowser();
after(() => browser.close());

const DEMO = "examples/scenes/shaders.toml";

/** @param {import("playwright-core").Page} page */
const widthOf = (page) => page.locator("#picture").evaluate((canvas) => canvas.width);
/** Waits until the picture has so many pixels for each of the page's. @param {import("playwright-core").Page} page @param {number} ratio */
const fits = (page, ratio) =>
  page.waitForFunction((ratio) => {
    const canvas = document.querySelector("canvas");
    return canvas.width && Math.abs(canvas.width - canvas.clientWidth * ratio) <= 2;
  }, ratio);

test("keys go where they are meant", async (context) => {
  const { page, original, select, field, settle, save } = await openDemo(context, browser);
  const ownView = page.locator("#own-view");
  await settle();
  await page.keyboard.press("ArrowLeft");
  await ownView.waitFor();
  await field("Resolution").focus();
  await page.keyboard.press("h");
  await ownView.waitFor({ state: "hidden" });
  assert.equal(await field("Resolution").inputValue(), "1");

  await select("eye");
  await page.keyboard.type("42");
  await page.keyboard.press("ArrowLeft");
  await page.locator("#properties").getByText("moving this one does not move the picture").waitFor();
  assert.equal(await save(), original);
});

test("the controls fit a small window, and the picture a fine screen", async (context) => {
  const options = { viewport: { width: 960, height: 720 }, deviceScaleFactor: 2 };
  const files = { "demo.toml": await projectFile(DEMO) };
  const { page, shows } = await open(
    context,
    browser,
    files,
    ["demo.toml", "--samples", "1", "--exposure", "2"],
    options,
  );
  await shows("Exposure", "2");
  await fits(page, 2);
  const isCovered = (/** @type {Element} */ control) => {
    const { right, top, height } = control.getBoundingClientRect();
    return !control.contains(document.elementFromPoint(right - 3, top + height / 2));
  };
  for (const id of ["#resolution", "#save-picture"])
    assert.equal(await page.locator(id).evaluate(isCovered), false);
});

test("the picture fits the largest window, and many windows do not stall", async (context) => {
  const { page, viewer, select, enter, settle } = await openDemo(context, browser);
  await fits(page, 1);
  const width = await widthOf(page);
  const others = [];
  // A browser has six connections to a server.
  for (let count = 0; count < 6; count++) {
    const other = await page.context().newPage();
    await other.setViewportSize({ width: 800, height: 500 });
    await other.goto(viewer.address);
    await other.getByRole("treeitem").first().waitFor({ timeout: 10_000 });
    others.push(other);
  }
  await page.bringToFront();
  await select("bead");
  await enter("radius", "0.5");
  for (const other of others) await other.locator("#unsaved").waitFor({ timeout: 10_000 });
  await settle();
  assert.equal(await widthOf(page), width);

  // It has been waiting for the news on behalf of them all.
  await page.goto("about:blank");
  await others[0].bringToFront();
  await fits(others[0], 1);
});

test("a slip makes no region, and Esc takes back one that is being dragged", async (context) => {
  const { page, drag, inPicture, settle } = await openDemo(context, browser);
  const region = page.locator("#region");
  const mark = async (/** @type {number[]} */ from, /** @type {number[]} */ to, beforeRelease) => {
    await page.keyboard.down("Control");
    await drag(await inPicture(from), await inPicture(to), () =>
      page.keyboard.up("Control").then(beforeRelease),
    );
    await settle();
  };
  await settle();
  await mark([0.2, -0.1], [0.6, -0.05]);
  assert.equal(await region.isVisible(), false);
  await mark([0.2, 0.2], [0.6, 0.6], () => region.waitFor().then(() => page.keyboard.press("Escape")));
  assert.equal(await region.isVisible(), false);
  await mark([0.2, 0.2], [0.6, 0.6]);
  assert.equal(await region.isVisible(), true);
  await page.keyboard.press("Escape");
  await region.waitFor({ state: "hidden" });
});

test("a view transform and a pass are chosen, and blocks show their cost", async (context) => {
  const { page, field, pixels } = await openDemo(context, browser);
  await field("Resolution").selectOption("Half size");
  const neutral = await pixels();
  await field("View transform").selectOption("agx");
  await page.waitForFunction(
    (old) => document.querySelector("canvas").getContext("2d").getImageData(0, 0, 1, 1).data[2] !== old,
    neutral[2],
  );
  await field("Pass").selectOption("normal");
  // The floor faces up.
  const [red, green, blue] = (await pixels()).slice(-4);
  assert.ok(green === 255 && Math.abs(red - 128) <= 1 && Math.abs(blue - 128) <= 1);

  await page.locator("#profile").click();
  await page.locator("#costs").getByText("marble").dispatchEvent("pointerdown");
  await page.locator('#graph [data-block="marble"][aria-current="true"]').getByText(/\d%/).waitFor();
});

const lacksDenoiser = !process.env.RAYMASON_OIDN && "RAYMASON_OIDN does not name Open Image Denoise";

test("denoising smooths the picture", { skip: lacksDenoiser }, async (context) => {
  const { page, field, pixels } = await openDemo(context, browser);
  await field("Resolution").selectOption("Half size");
  const roughness = (/** @type {number[]} */ rgba) =>
    rgba.reduce((sum, byte, at) => sum + Math.abs(byte - (rgba[at - 4] ?? byte)), 0);
  const noisy = roughness(await pixels());
  await page.locator("#denoise").click();
  await page.locator("#samples").getByText("denoised").waitFor();
  assert.ok(roughness(await pixels()) < noisy / 2);
});

test("a denoiser that is not there says how to get it", async (context) => {
  const { page, says } = await openDemo(context, browser, DEMO, "--oidn", "nowhere/liboidn.so");
  await page.locator("#denoise").click();
  await says(/cannot load Open Image Denoise.*install it with/);
  assert.equal(await page.locator("#denoise").getAttribute("aria-pressed"), "false");
});
