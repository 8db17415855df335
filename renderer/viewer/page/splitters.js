// The edges between panels, which can be dragged.

import { drag } from "./dom.js";

const LEAST_PIXELS = 120;

export function startSplitters() {
  for (const splitter of document.querySelectorAll(".splitter")) {
    if (!(splitter instanceof HTMLElement)) continue;
    const { size = "", edge = "" } = splitter.dataset;
    const resize = (/** @type {PointerEvent} */ { clientX, clientY }) => {
      const pixels = { right: clientX, left: innerWidth - clientX, top: innerHeight - clientY }[edge] ?? 0;
      document.body.style.setProperty(size, `${Math.max(pixels, LEAST_PIXELS)}px`);
    };
    splitter.addEventListener("pointerdown", (start) => drag(splitter, start, resize));
  }
}
