// A zone as the map holds it, and what picking and framing need to know about one.
/** @import { Box, Summary, Vec, Zone } from "../types.js" */
import { hueOf } from "./palette.js";
import { flatten, toPlane } from "./plane.js";

/**
 * @param {Summary} summary
 * @returns {Zone}
 */
export function toZone({ rings = [], bounds, ...facts }) {
  const { plane } = facts;
  return {
    ...facts,
    rings: rings.map(({ points }) => flatten(points, plane)),
    box: { min: toPlane(bounds?.min ?? {}, plane), max: toPlane(bounds?.max ?? {}, plane) },
    hue: hueOf(facts),
  };
}

/** @param {{ id: string, name?: string }} zone */
export const titleOf = (zone) => zone.name || zone.id;

/**
 * Sorts the zone that `/locate` names first to the end, where it is drawn on top.
 * @param {Zone} a
 * @param {Zone} b
 */
export const bottomToTop = (a, b) => a.priority - b.priority || b.area - a.area || (a.id < b.id ? 1 : -1);

/**
 * Where the zone's boundary crosses the level line at `v`, in no order.
 * @param {{ rings: ArrayLike<number>[] }} zone
 * @param {number} v
 */
export function crossings(zone, v) {
  const found = [];
  for (const ring of zone.rings) {
    for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
      if (ring[i + 1] > v === ring[j + 1] > v) continue;
      found.push(ring[i] + ((v - ring[i + 1]) / (ring[j + 1] - ring[i + 1])) * (ring[j] - ring[i]));
    }
  }
  return found;
}

/**
 * Good enough to pick with a pointer; the server has the exact answer.
 * @param {{ rings: ArrayLike<number>[], box: Box }} zone
 * @param {Vec} point
 */
export function covers(zone, [u, v]) {
  const { min, max } = zone.box;
  if (u < min[0] || u > max[0] || v < min[1] || v > max[1]) return false;
  return crossings(zone, v).filter((at) => at > u).length % 2 === 1;
}

/**
 * The zones at a point, topmost first. A composed zone is no place, and is left out.
 * @param {Zone[]} zones
 * @param {Vec} point
 */
export const zonesAt = (zones, point) =>
  zones.filter((zone) => !zone.composed && covers(zone, point)).sort((a, b) => bottomToTop(b, a));

/**
 * @param {Box} a
 * @param {Box} b
 */
export const overlap = (a, b) =>
  a.min[0] <= b.max[0] && b.min[0] <= a.max[0] && a.min[1] <= b.max[1] && b.min[1] <= a.max[1];

/**
 * @param {ArrayLike<number>} ring flat coordinates
 * @returns {Box}
 */
export function boxOfRing(ring) {
  /** @type {Box} */
  const box = { min: [Infinity, Infinity], max: [-Infinity, -Infinity] };
  for (let i = 0; i < ring.length; i++) {
    box.min[i % 2] = Math.min(box.min[i % 2], ring[i]);
    box.max[i % 2] = Math.max(box.max[i % 2], ring[i]);
  }
  return box;
}

/**
 * @param {Zone[]} zones at least one
 * @returns {Box}
 */
export const boxAround = (zones) =>
  zones
    .map(({ box }) => box)
    .reduce((a, b) => ({
      min: [Math.min(a.min[0], b.min[0]), Math.min(a.min[1], b.min[1])],
      max: [Math.max(a.max[0], b.max[0]), Math.max(a.max[1], b.max[1])],
    }));
