// Vectors, and the way between the world and the pixels of the picture on the page.

/** @typedef {number[]} Vector */

export const AXES = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

/** `a` and `times` of `b`. @param {Vector} a @param {Vector} b */
export const plus = (a, b, times = 1) => a.map((part, axis) => part + b[axis] * times);
/** @param {Vector} a @param {Vector} b */
export const minus = (a, b) => plus(a, b, -1);
/** @param {Vector} a @param {number} factor */
export const scaled = (a, factor) => a.map((part) => part * factor);
/** @param {Vector} a @param {Vector} b */
export const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
/** @param {Vector} a */
export const unit = (a) => scaled(a, 1 / Math.hypot(...a));
/** @param {Vector} a @param {Vector} b */
export const cross = ([x, y, z], [u, v, w]) => [y * w - z * v, z * u - x * w, x * v - y * u];

/** Two unit vectors that are square to `axis` and to each other. @param {Vector} axis */
export function across(axis) {
  const first = unit(cross(axis, AXES[Math.abs(axis[1]) < 0.9 ? 1 : 0]));
  return [first, cross(axis, first)];
}

export class Projection {
  #toPixels;
  #toWorld;

  /** @param {number[]} toPicture To 0,0 at the top left and 1,1. @param {number} width @param {number} height */
  constructor(toPicture, width, height) {
    this.#toPixels = new DOMMatrix().scale(width, height).multiply(new DOMMatrix(toPicture));
    this.#toWorld = this.#toPixels.inverse();
  }

  /** @param {Vector} point */
  #clip([x, y, z]) {
    const clipped = this.#toPixels.transformPoint({ x, y, z });
    return [clipped.x, clipped.y, clipped.z, clipped.w];
  }

  /** @param {Vector} pixel With its depth. */
  #unproject([x, y, z]) {
    const point = this.#toWorld.transformPoint({ x, y, z });
    return scaled([point.x, point.y, point.z], 1 / point.w);
  }

  /** `null` for a point behind the camera. @param {Vector} point */
  pixelOf(point) {
    const [x, y, , w] = this.#clip(point);
    return w > 1e-9 ? [x / w, y / w] : null;
  }

  /** The SVG path of what is before the camera of a line. @param {Vector} from @param {Vector} to */
  line(from, to) {
    const [near, far] = [this.#clip(from), this.#clip(to)].sort((a, b) => a[3] - b[3]);
    if (far[3] <= 0) return "";
    const least = far[3] * 1e-4;
    const start =
      near[3] < least ? plus(near, minus(far, near), (least - near[3]) / (far[3] - near[3])) : near;
    return [start, far].map(([x, y, , w], index) => `${"ML"[index]}${x / w} ${y / w}`).join("");
  }

  /** How long a pixel is in the world, at the depth of `point`. @param {Vector} point */
  pixelSize(point) {
    const [x, y, z, w] = this.#clip(point);
    const here = scaled([x, y, z], 1 / w);
    return Math.hypot(...minus(this.#unproject(plus(here, [1, 0, 0])), this.#unproject(here)));
  }

  /** The line of sight through a pixel. @param {Vector} pixel */
  ray([x, y]) {
    const origin = this.#unproject([x, y, 0]);
    return { origin, direction: unit(minus(this.#unproject([x, y, 0.5]), origin)) };
  }

  /** Where a pixel shows a plane, if it does. @param {Vector} pixel @param {Vector} point @param {Vector} normal */
  onPlane(pixel, point, normal) {
    const { origin, direction } = this.ray(pixel);
    const hit = plus(origin, direction, dot(minus(point, origin), normal) / dot(direction, normal));
    return hit.every(Number.isFinite) && this.pixelOf(hit) ? hit : null;
  }
}
