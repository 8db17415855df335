// Starts `raymason view`, and a browser on its page.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/**
 * Runs the command that RAYMASON names, or else the one on the path.
 * @param {string} scene
 * @returns {Promise<{ address: string, stop: () => void }>}
 */
export async function startViewer(scene) {
  const server = spawn(process.env.RAYMASON ?? "raymason", ["view", "--no-open", scene], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const hasEnded = once(server, "exit").then(() => Promise.reject(new Error("the viewer has ended")));
  hasEnded.catch(() => {});
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), hasEnded]);
  return { address, stop: () => void server.kill() };
}

/** Starts the browser that CHROMIUM names, or else the one on the path. */
export function startBrowser() {
  const onPath = () => execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath() });
}
