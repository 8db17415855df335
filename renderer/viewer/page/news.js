// Hears of the server's changes. A browser has only six connections to a server for all its windows,
// so one page at a time waits on one of them, and tells the others.

import { ask } from "./server.js";

/** @typedef {{ version: number, state: number, frame: number } | { lost: "moved" | "silent" }} News */

const RETRY_MILLISECONDS = 2000;

/** @param {(news: News) => void} hear */
export function followNews(hear) {
  // The path has the token, so a page of an earlier viewer on this port keeps to itself.
  const channel = new BroadcastChannel(location.pathname);
  channel.addEventListener("message", ({ data }) => hear(data));
  poll(null).then(hear);
  navigator.locks.request(location.pathname, async () => {
    for (let seen = null; ;) {
      const news = await poll(seen);
      channel.postMessage(news);
      hear(news);
      seen = "lost" in news ? null : news.version;
      if (seen === null) await new Promise((resume) => setTimeout(resume, RETRY_MILLISECONDS));
    }
  });
}

/** @param {number | null} seen @returns {Promise<News>} */
function poll(seen) {
  return ask("news", { seen }).catch((error) => ({ lost: error.cause === 403 ? "moved" : "silent" }));
}
