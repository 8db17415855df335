// The handles that move, turn and scale the selected block: their shapes, and what a drag of each means.

import { svg } from "./dom.js";
import { AXES, across, cross, dot, minus, plus, scaled, unit } from "./space.js";

/** @import { Projection, Vector } from "./space.js" */
/** @import { Handles, Movement } from "./types.js" */
/** @typedef {"move" | "turn" | "scale"} Tool */

/**
 * What a drag `from` one pixel `to` another does, in round steps if it `snaps`. Nothing if it has gone
 * over the horizon.
 * @typedef {(from: Vector, to: Vector, snaps: boolean) => Movement | null} Grip
 */
/** @typedef {{ name: string, outline: string, solid?: string, grip: Grip }} Handle */

/** In pixels. */
const REACH = 72;
const SNAP_DEGREES = 15;
const NAMES = ["x", "y", "z"];

/** @param {number} value @param {number} step */
const stepped = (value, step) => Number((Math.round(value / step) * step).toPrecision(12));
/** @param {Vector} pixel @param {number} radius */
const disc = ([x, y], radius) =>
  `M${x - radius} ${y}a${radius} ${radius} 0 1 0 ${2 * radius} 0a${radius} ${radius} 0 1 0 ${-2 * radius} 0`;
/** @param {Vector} pixel @param {number} half */
const square = ([x, y], half) => `M${x - half} ${y - half}h${2 * half}v${2 * half}h${-2 * half}z`;

class Gizmo {
  /** @param {Projection} projection @param {Handles} handles @param {Vector} middle The pivot's pixel. */
  constructor(projection, { pivot, axes }, middle) {
    this.projection = projection;
    this.pivot = pivot;
    this.axes = axes;
    this.middle = middle;
    this.pixel = projection.pixelSize(pivot);
    this.sight = projection.ray(middle).direction;
  }

  /** The pixel of a point that lies `offset` reaches from the pivot. @param {Vector} offset */
  at(offset) {
    return this.projection.pixelOf(plus(this.pivot, offset, REACH * this.pixel)) ?? this.middle;
  }

  /** @param {Vector[]} offsets */
  path(...offsets) {
    return `M${offsets.map((offset) => this.at(offset).join(" ")).join("L")}`;
  }

  /** From the pivot to where a pixel shows the plane through it. @param {Vector} pixel @param {Vector} normal */
  offset(pixel, normal) {
    const hit = this.projection.onPlane(pixel, this.pivot, normal);
    return hit && minus(hit, this.pivot);
  }

  /** The normal of the plane along `axis` that faces the camera most. @param {Vector} axis */
  facing(axis) {
    return cross(axis, cross(this.sight, axis));
  }

  /** The axes that are not seen end on. @param {Vector[]} axes */
  visible(axes) {
    const named = axes.map((axis, index) => ({ axis, index, name: NAMES[index] }));
    return named.filter(({ axis }) => Math.abs(dot(axis, this.sight)) < 0.995);
  }

  /** @param {Vector} normal Of the plane that it moves in. @param {Vector} [axis] That it keeps to. @returns {Grip} */
  sliding(normal, axis) {
    return (from, to, snaps) => {
      const [start, end] = [from, to].map((pixel) => this.offset(pixel, normal));
      if (!start || !end) return null;
      const way = axis ? scaled(axis, dot(minus(end, start), axis)) : minus(end, start);
      const step = 10 ** Math.floor(Math.log10(this.pixel * (snaps ? 60 : 1)));
      return { move: way.map((part) => stepped(part, step)) };
    };
  }

  /** @returns {Handle[]} */
  move() {
    const arrows = this.visible(AXES).map(({ axis, name }) => {
      const tip = this.at(axis);
      const [x, y] = unit(minus(tip, this.middle));
      const head = [plus(tip, [x, y], 11), plus(tip, [-y, x], 4.5), plus(tip, [y, -x], 4.5)];
      const [outline, solid] = [this.path(scaled(axis, 0.2), axis), `M${head.join("L")}z`];
      return { name, outline, solid, grip: this.sliding(this.facing(axis), axis) };
    });
    const planes = AXES.flatMap((normal, index) => {
      const [first, second] = [1, 2].map((step) => AXES[(index + step) % 3]);
      const corner = (/** @type {Vector} */ [a, b]) => plus(scaled(first, a), second, b);
      const solid = `${this.path(
        ...[
          [0.3, 0.3],
          [0.5, 0.3],
          [0.5, 0.5],
          [0.3, 0.5],
        ].map(corner),
      )}z`;
      const name = NAMES.filter((_, other) => other !== index).join("");
      return Math.abs(dot(normal, this.sight)) < 0.1
        ? []
        : [{ name, outline: "", solid, grip: this.sliding(normal) }];
    });
    return [
      ...arrows,
      ...planes,
      { name: "view", outline: "", solid: disc(this.middle, 6), grip: this.sliding(this.sight) },
    ];
  }

  /** @param {Vector} axis @returns {Grip} */
  turning(axis) {
    const isEdgeOn = Math.abs(dot(axis, this.sight)) < 0.2;
    // A ring that is seen from its edge is rolled by its near side.
    const along = minus(this.at(scaled(cross(this.sight, axis), 0.01)), this.middle);
    let degrees = 0;
    return (from, to, snaps) => {
      const [start, end] = [from, to].map((pixel) => this.offset(pixel, axis));
      if (isEdgeOn) {
        degrees = (dot(minus(to, from), unit(along)) / REACH) * (180 / Math.PI);
      } else if (start && end) {
        const angle = Math.atan2(dot(cross(start, end), axis), dot(start, end)) * (180 / Math.PI);
        degrees = angle + 360 * Math.round((degrees - angle) / 360);
      }
      return { turn: { axis, degrees: stepped(degrees, snaps ? SNAP_DEGREES : 0.5) } };
    };
  }

  /** @returns {Handle[]} */
  turn() {
    const rings = AXES.map((axis, index) => {
      const [first, second] = across(axis);
      const points = Array.from({ length: 65 }, (_, step) => {
        const angle = (step * Math.PI) / 32;
        return plus(scaled(first, Math.cos(angle)), second, Math.sin(angle));
      });
      const isNear = (/** @type {Vector} */ point) => dot(point, this.sight) < 0.25;
      const arcs = points
        .slice(1)
        .map((point, step) => (isNear(point) ? this.path(points[step], point) : ""));
      return { name: NAMES[index], outline: arcs.join(""), grip: this.turning(axis) };
    });
    return [
      { name: "view", outline: disc(this.middle, REACH * 1.25), grip: this.turning(this.sight) },
      ...rings,
    ];
  }

  /** @returns {Handle[]} */
  scale() {
    const tidy = (/** @type {number} */ factor, /** @type {boolean} */ snaps) =>
      Number(Math.max(factor, 0.01).toPrecision(snaps ? (factor < 1 ? 1 : 2) : 3));
    const stretchers = this.visible(this.axes).map(({ axis, index, name }) => {
      /** @type {Grip} */
      const grip = (from, to, snaps) => {
        const [start, end] = [from, to].map((pixel) => this.offset(pixel, this.facing(axis)));
        if (!start || !end) return null;
        return { scale: [1, 1, 1].with(index, tidy(dot(end, axis) / dot(start, axis), snaps)) };
      };
      return { name, outline: this.path(scaled(axis, 0.2), axis), solid: square(this.at(axis), 4.5), grip };
    });
    /** @type {Grip} */
    const grip = (from, to, snaps) => ({
      scale: Array(3).fill(tidy(2 ** (dot(minus(to, from), [1, -1]) / 100), snaps)),
    });
    return [...stretchers, { name: "all", outline: "", solid: square(this.middle, 7), grip }];
  }
}

/**
 * @param {Tool} tool @param {Projection} projection @param {Handles} handles
 * @param {(press: PointerEvent, grip: Grip) => void} grab
 */
export function drawHandles(tool, projection, handles, grab) {
  const middle = projection.pixelOf(handles.pivot);
  if (!middle) return [];
  const gizmo = new Gizmo(projection, handles, middle);
  return gizmo[tool]().map(({ name, outline, solid, grip }) => {
    const element = svg(
      "g",
      { class: "handle", "data-handle": `${tool} ${name}`, "data-axis": name },
      svg("path", { class: "reach", d: outline }),
      svg("path", { class: "outline", d: outline }),
      svg("path", { class: "solid", d: solid ?? "" }),
    );
    element.addEventListener("pointerdown", (press) => grab(/** @type {PointerEvent} */ (press), grip));
    return element;
  });
}
