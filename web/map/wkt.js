// The polygons in well-known text that the server has accepted. Its outline would have their heights clamped.
/** @import { Position } from "../types.js" */

/** A geometry's keyword with what follows it, or a ring with the bracket before it if that opens a polygon. */
const PART = /POLYGON\s*(Z?M?)|(\()?\(([-+.\d][^()]*)\)/g;

/**
 * @param {string} text
 * @returns {Position[][][]}
 */
export function polygonsInWkt(text) {
  /** @type {Position[][][]} */
  const polygons = [];
  let axes = 3;
  for (const [, suffix, opening, points] of text.toUpperCase().replace(/\(\s+/g, "(").matchAll(PART)) {
    if (points === undefined) {
      axes = suffix === "M" ? 2 : 3;
      continue;
    }
    if (opening) polygons.push([]);
    polygons.at(-1)?.push(points.split(",").map((point) => point.trim().split(/\s+/, axes).map(Number)));
  }
  return polygons;
}
