// Between a plane's two axes, which the map draws, and the x, y and z that the server speaks.
/** @import { Axis, Named, Plane, Position, Vec } from "../types.js" */

/** The axes drawn across and up, then the height axis. @type {Record<Plane, [Axis, Axis, Axis]>} */
export const AXES = { xy: ["x", "y", "z"], xz: ["x", "z", "y"], yz: ["y", "z", "x"] };

/**
 * Two bare numbers are in the plane's axes; three are x, y and z.
 * @param {Position} position
 * @param {Plane} plane
 * @returns {Named}
 */
function toNamed(position, plane) {
  if (!Array.isArray(position)) return position;
  const [x, y, z] = position;
  return position.length === 2 ? fromPlane([x, y], plane) : { x, y, z };
}

/**
 * @param {Position} position
 * @param {Plane} plane
 * @param {number} [absent]
 * @returns {Vec}
 */
export function toPlane(position, plane, absent = 0) {
  const named = toNamed(position, plane);
  return [named[AXES[plane][0]] ?? absent, named[AXES[plane][1]] ?? absent];
}

/**
 * @param {Position} position
 * @param {Plane} plane
 */
export const heightOf = (position, plane) => toNamed(position, plane)[AXES[plane][2]];

/**
 * @param {Vec} point
 * @param {Plane} plane
 * @param {number} [height]
 * @returns {Named}
 */
export function fromPlane([u, v], plane, height) {
  const [across, up, out] = AXES[plane];
  return height === undefined ? { [across]: u, [up]: v } : { [across]: u, [up]: v, [out]: height };
}

/**
 * A position as the server writes it in a definition: the plane's two axes, or x, y and z.
 * @param {Vec} point
 * @param {Plane} plane
 * @param {number} [height]
 */
export function toPosition(point, plane, height) {
  const { x = 0, y = 0, z = 0 } = fromPlane(point, plane, height);
  return height === undefined ? point : [x, y, z];
}

/**
 * A point as query parameters, such as `from_x` and `from_z`.
 * @param {Named} point
 * @param {string} [prefix]
 */
export const toParameters = (point, prefix = "") =>
  Object.fromEntries(Object.entries(point).map(([axis, value]) => [prefix + axis, value]));

/**
 * @param {Vec} point
 * @param {Plane} plane
 * @param {number} [height]
 */
export const describePoint = (point, plane, height) =>
  Object.entries(fromPlane(point, plane, height))
    .map(([axis, value]) => `${axis} ${Number(value.toPrecision(12))}`)
    .sort()
    .join(", ");

/**
 * @param {Named[]} points
 * @param {Plane} plane
 */
export function flatten(points, plane) {
  const [across, up] = AXES[plane];
  const flat = new Float64Array(points.length * 2);
  points.forEach((point, i) => {
    flat[2 * i] = point[across] ?? 0;
    flat[2 * i + 1] = point[up] ?? 0;
  });
  return flat;
}
