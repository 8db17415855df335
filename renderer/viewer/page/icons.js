import { svg } from "./dom.js";

const CIRCLE = "M1.8 7a5.2 5.2 0 1 0 10.4 0a5.2 5.2 0 1 0-10.4 0";

/** Strokes in a box of 14 by 14. Those named after a category stand for its blocks. */
const STROKES = new Map(
  Object.entries({
    add: "M7 3v8M3 7h8",
    delete: "M2.5 4h9M5.5 4V2.5h3V4M3.7 4l.5 8h5.6l.5-8",
    download: "M7 2v7M4 6.5l3 3 3-3M2 12h10",
    error: `${CIRCLE}M7 4.3v3.2M7 9.6v.1`,
    file: "M3 1.5h5l3 3v8H3zM8 1.5v3h3",
    focus: "M2 5V2h3M9 2h3v3M12 9v3H9M5 12H2V9M5.3 7a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0",
    folder: "M1.5 3h4l1 1.5h6v7h-11z",
    guides: "M2 12L12 2M2 7V2h5M12 7v5H7",
    hidden: "M1.5 6.5c3 4 8 4 11 0M7 9.5v2M3.7 8.6l-1 1.6M10.3 8.6l1 1.6",
    keys: "M1 3.5h12v7.5H1zM4.5 8.7h5M3.5 6h.1M5.8 6h.1M8.1 6h.1M10.4 6h.1",
    move: "M7 1.5v11M1.5 7h11M5.5 3L7 1.5 8.5 3M5.5 11L7 12.5 8.5 11M3 5.5L1.5 7 3 8.5M11 5.5L12.5 7 11 8.5",
    open: "M4 10l6-6M5.5 4H10v4.5",
    redo: "M9 2l3 3-3 3M12 5H5.5a3.3 3.3 0 0 0 0 6.6H8",
    region: "M2 5V2.5h3M9 2.5h3V5M12 9v2.5H9M5 11.5H2V9",
    remove: "M4 4l6 6M10 4l-6 6",
    reset: "M3 2.5v3h3M3.2 5.5a4 4 0 1 1 .1 3.2",
    scale: "M2 7h5v5H2zM7 7l5-5M8.5 2H12v3.5",
    shown: "M1 7c3-5 9-5 12 0c-3 5-9 5-12 0zM5.5 7a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0",
    socket: "M4 7a3 3 0 1 0 6 0a3 3 0 1 0-6 0",
    turn: "M11.5 4.5a5 5 0 1 0 .5 3M12 1.5v3.2H8.8",
    twist: "M5.5 4l3 3-3 3",
    undo: "M5 2L2 5l3 3M2 5h6.5a3.3 3.3 0 0 1 0 6.6H6",

    block: "M3 3h8v8H3z",
    camera: "M1.5 4h7.5v6H1.5zM9 6l3.5-2v6L9 8",
    controller: "M7 3l4 4-4 4-4-4z",
    duplicator: "M2 5h7v7H2zM5 5V2h7v7H9",
    geometry: "M7 1.5l5 2.7v5.6l-5 2.7-5-2.7V4.2zM2 4.2L7 7l5-2.8M7 7v5.5",
    light: "M5.2 10c0-1.5-2-2.2-2-4.6a3.8 3.8 0 0 1 7.6 0c0 2.4-2 3.1-2 4.6zM5.7 12.3h2.6",
    material: `${CIRCLE}M4.2 6.6a3 3 0 0 1 2.4-2.4`,
    node: "M6 8V2M6 8h6M6 8l-3.5 3.5",
    settings: "M2 4.5h10M2 9.5h10M5 2.8v3.4M9 7.8v3.4",
    shader: "M2.5 2.5h9v9h-9zM2.5 7h9M7 2.5v9",
    surface: "M1.5 11h11M2.5 3.5L7 11l4.5-7.5",
    transform: "M7 2v10M2 7h10M5.5 3.3L7 1.8l1.5 1.5M10.7 5.5L12.2 7l-1.5 1.5",
  }),
);

/** @param {string} name */
export function icon(name) {
  const strokes = STROKES.get(name) ?? STROKES.get("block");
  return svg(
    "svg",
    { class: "icon", viewBox: "0 0 14 14", "aria-hidden": true },
    svg("path", { d: strokes }),
  );
}

/** The icon of a category, in its colour. @param {string} category */
export function badge(category) {
  const element = icon(category);
  element.classList.add("badge");
  element.dataset.category = category;
  return element;
}
