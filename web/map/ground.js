// Ground that is not level, as triangles with heights: how high it is at a point, and how it is cut up to be drawn.
/** @import { Plane, Range, Schemas, Vec } from "../types.js" */
import { heightOf, toPlane } from "./plane.js";
import { boxOfRing } from "./zone.js";

/** A point in the plane, and its height. @typedef {[number, number, number]} Corner */
/** What lies between two heights, as flat coordinates. @typedef {{ height: number, faces: number[][], edges: number[][] }} Band */

/** The ground is shaded in this many steps of height. */
const BANDS = 40;
/** Faces are found through a grid of this many cells each way. */
const CELLS = 48;
/** Ground lies beyond an edge if some is found this far out, as a share of the edge's length, and within a step's height. */
const BEYOND = { share: 1e-3, step: 0.5 };
/** Ground that rises less than this for each unit across is a floor, and not a ramp. */
const LEVEL_SLOPE = 0.06;

/**
 * The part of a face, or of an edge, that is on one side of a height.
 * @param {Corner[]} corners
 * @param {number} height
 * @param {1 | -1} side
 */
function clipped(corners, height, side) {
  const isKept = (/** @type {Corner} */ corner) => (corner[2] - height) * side >= 0;
  if (corners.every(isKept)) return corners;
  return corners.flatMap((from, i) => {
    const to = corners[(i + 1) % corners.length];
    const kept = isKept(from) ? [from] : [];
    if (isKept(from) === isKept(to)) return kept;
    const share = (height - from[2]) / (to[2] - from[2]);
    return [...kept, /** @type {Corner} */ (from.map((value, axis) => value + (to[axis] - value) * share))];
  });
}

/** Twice the signed area of a triangle. @type {(a: number[], b: number[], c: number[]) => number} */
const cross = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);

export class Ground {
  #box;
  /** The faces that may reach into each cell. @type {Corner[][][]} */
  #cells = [];
  #cut = { key: "", bands: /** @type {Band[]} */ ([]) };

  /**
   * Null for a mesh with no heights.
   * @param {Schemas["Mesh"]} mesh
   * @param {Plane} plane
   */
  static of(mesh, plane) {
    return mesh.vertices.some((vertex) => heightOf(vertex, plane) !== undefined)
      ? new Ground(mesh, plane)
      : null;
  }

  /**
   * @param {Schemas["Mesh"]} mesh
   * @param {Plane} plane
   */
  constructor({ vertices, triangles }, plane) {
    /** @type {Corner[]} */
    const corners = vertices.map((vertex) => [...toPlane(vertex, plane), heightOf(vertex, plane) ?? 0]);
    const names = corners.map(String);
    /** @type {Corner[][]} */
    this.faces = [];
    /** An edge that two faces share is no edge of the ground. @type {Map<string, Corner[]>} */
    const edges = new Map();
    for (let i = 0; i < triangles.length; i += 3) {
      const indices = triangles.slice(i, i + 3);
      this.faces.push(indices.map((index) => corners[index]));
      indices.forEach((from, k) => {
        const to = indices[(k + 1) % 3];
        if (!edges.delete(`${names[to]} ${names[from]}`))
          edges.set(`${names[from]} ${names[to]}`, [corners[from], corners[to]]);
      });
    }
    this.#box = boxOfRing(corners.flatMap(([u, v]) => [u, v]));
    for (const face of this.faces) {
      const [columns, rows] = [0, 1].map((axis) => face.map((corner) => this.#cellOf(corner, axis)));
      for (let column = Math.min(...columns); column <= Math.max(...columns); column++)
        for (let row = Math.min(...rows); row <= Math.max(...rows); row++)
          (this.#cells[column * CELLS + row] ??= []).push(face);
    }
    // Where ground has been cut, neighbours may share an edge and not its corners.
    this.edges = [...edges.values()].filter(([from, to]) => {
      const [u, v, height] = from.map((value, axis) => (value + to[axis]) / 2);
      const beyond = this.heightsAt([
        u + (to[1] - from[1]) * BEYOND.share,
        v - (to[0] - from[0]) * BEYOND.share,
      ]);
      return beyond.every((other) => Math.abs(other - height) > BEYOND.step);
    });
  }

  /**
   * @param {number[]} point
   * @param {number} axis
   */
  #cellOf(point, axis) {
    const { min, max } = this.#box;
    return Math.min(Math.floor((CELLS * (point[axis] - min[axis])) / (max[axis] - min[axis])), CELLS - 1);
  }

  /**
   * The height of each floor at a point, from the lowest up.
   * @param {Vec} point
   */
  heightsAt(point) {
    const near = this.#cells[this.#cellOf(point, 0) * CELLS + this.#cellOf(point, 1)] ?? [];
    const heights = near.flatMap(([a, b, c]) => {
      const shares = [cross(b, c, point), cross(c, a, point), cross(a, b, point)];
      const whole = shares[0] + shares[1] + shares[2];
      if (!whole || shares.some((share) => share < 0)) return [];
      return Number(((shares[0] * a[2] + shares[1] * b[2] + shares[2] * c[2]) / whole).toFixed(4));
    });
    return [...new Set(heights)].sort((a, b) => a - b);
  }

  /** The height and the area of each face that is about level. */
  levelFaces() {
    return this.faces.flatMap(([a, b, c]) => {
      const area = cross(a, b, c) / 2;
      const rises = [0, 1].map((axis) => cross([a[axis], a[2]], [b[axis], b[2]], [c[axis], c[2]]) / 2);
      return Math.hypot(...rises) < LEVEL_SLOPE * area ? { height: (a[2] + b[2] + c[2]) / 3, area } : [];
    });
  }

  /**
   * What is shown of it, in bands from the lowest up. Drawn in that order, each floor covers those below.
   * @param {Range} whole the heights that all bands span
   * @param {Range | null} shown
   */
  bands(whole, shown) {
    const key = JSON.stringify([whole, shown]);
    if (key === this.#cut.key) return this.#cut.bands;
    const step = (whole.max - whole.min) / BANDS;
    const { min = -Infinity, max = Infinity } = shown ?? {};
    const indexOf = (/** @type {number} */ height) =>
      Math.min(Math.max(Math.floor((height - whole.min) / step), 0), BANDS - 1);
    /** @type {Band[]} */
    const bands = Array.from({ length: BANDS }, (_, i) => ({
      height: whole.min + (i + 0.5) * step,
      faces: [],
      edges: [],
    }));
    for (const kind of /** @type {const} */ (["faces", "edges"])) {
      for (const corners of this[kind]) {
        const visible = clipped(clipped(corners, min, 1), max, -1);
        const indices = visible.map((corner) => indexOf(corner[2]));
        const [first, last] = [Math.min(...indices), Math.max(...indices)];
        for (let index = first; index <= last; index++) {
          // A face reaches under the next band, so that no seam shows between the two.
          const top = whole.min + (index + (kind === "faces" ? 1.5 : 1)) * step;
          const above = index > first ? clipped(visible, whole.min + index * step, 1) : visible;
          const piece = index < last ? clipped(above, top, -1) : above;
          if (piece.length) bands[index][kind].push(piece.flatMap(([u, v]) => [u, v]));
        }
      }
    }
    this.#cut = { key, bands };
    return bands;
  }
}
