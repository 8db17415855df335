// Starts `raymason view`, and a browser on its page.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

const named = process.env.RAYMASON ?? "raymason";
/** The command that RAYMASON names, or else the one on the path. */
export const RAYMASON = named.includes("/") ? resolve(named) : named;

/**
 * Its unsaved edits are kept in `folder`, which it runs in.
 * @param {string} folder
 * @param {string[]} words The scene, and any flags.
 * @returns {Promise<{ address: string, stop: (signal?: NodeJS.Signals) => Promise<unknown> }>}
 */
export async function startViewer(folder, ...words) {
  const server = spawn(RAYMASON, ["view", "--no-open", ...words], {
    cwd: folder,
    env: { ...process.env, XDG_STATE_HOME: join(folder, "state") },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const end = once(server, "exit");
  const hasEnded = end.then(() => Promise.reject(new Error("the viewer has ended")));
  hasEnded.catch(() => {});
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), hasEnded]);
  const stop = (/** @type {NodeJS.Signals} */ signal = "SIGTERM") => {
    server.kill(signal);
    return end;
  };
  return { address, stop };
}

export function makeFolder() {
  return mkdtemp(join(tmpdir(), "viewer-"));
}

/** Starts the Chromium or the Firefox that VIEWER_BROWSER names, or else `chromium` on the path. */
export function startBrowser() {
  const name = process.env.VIEWER_BROWSER ?? "chromium";
  const executablePath = execFileSync("which", [name], { encoding: "utf8" }).trim();
  // This channel speaks WebDriver BiDi, so it needs no patched build. Playwright 1.65 on asks more of that than Firefox 153 has.
  return name.includes("firefox")
    ? firefox.launch({ executablePath, channel: "moz-firefox" })
    : chromium.launch({ executablePath });
}

/** One red pixel, as an uncompressed TGA. */
export const RED_TGA = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 0, 255]);
