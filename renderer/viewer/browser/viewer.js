// Starts `raymason view`, and a browser on its page.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/**
 * Runs the command that RAYMASON names, or else the one on the path. Its unsaved edits are kept in
 * `folder`, which it runs in.
 * @param {string} folder
 * @param {string[]} words The scene, and any flags.
 * @returns {Promise<{ address: string, stop: (signal?: NodeJS.Signals) => Promise<unknown> }>}
 */
export async function startViewer(folder, ...words) {
  const program = process.env.RAYMASON ?? "raymason";
  const server = spawn(program.includes("/") ? resolve(program) : program, ["view", "--no-open", ...words], {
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

/** Starts the browser that CHROMIUM names, or else the one on the path. */
export function startBrowser() {
  const onPath = () => execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath() });
}
