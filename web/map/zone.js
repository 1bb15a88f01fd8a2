// A zone as the map holds it, and what picking and framing need to know about one.
/** @import { Box, Detail, Summary, Vec, Zone } from "../types.js" */
import { hueOf } from "./palette.js";
import { flatten, toPlane } from "./plane.js";

/**
 * @param {Summary | Detail} summary
 * @returns {Zone}
 */
export function toZone(summary) {
  const { rings = [], bounds, ...facts } = summary;
  const { plane } = facts;
  return {
    ...facts,
    rings: rings.map(({ points }) => flatten(points, plane)),
    box: { min: toPlane(bounds.min, plane), max: toPlane(bounds.max, plane) },
    hue: hueOf(facts),
    detail: "definition" in summary ? summary : undefined,
  };
}

/**
 * The zone that another has become, if it was renamed: one that is new, and lies just where it did or has its name.
 * @param {Zone} gone
 * @param {Map<string, Zone> | null} before
 * @param {Iterable<Zone>} now
 */
export function successorOf(gone, before, now) {
  const placeOf = (/** @type {Zone} */ { box, composed }) =>
    [Boolean(composed), ...[...box.min, ...box.max].map((value) => value.toPrecision(9))].join();
  const isNamesake = (/** @type {Zone} */ zone) => zone.id !== gone.id && zone.name === gone.name;
  // A level may have a hundred zones called Coin.
  const isKnownByName = gone.name && ![...(before?.values() ?? [])].some(isNamesake);
  const isAlike = (/** @type {Zone} */ zone) =>
    placeOf(zone) === placeOf(gone) || (isKnownByName && isNamesake(zone));
  return [...now].find((zone) => !before?.has(zone.id) && isAlike(zone));
}

/** @param {{ id: string, name?: string }} zone */
export const titleOf = (zone) => zone.name || zone.id;

/**
 * Sorts the zone that `/locate` names first to the end, where it is drawn on top. Of equal storeys, that is the highest.
 * @param {Zone} a
 * @param {Zone} b
 */
export const bottomToTop = (a, b) =>
  a.priority - b.priority ||
  b.area - a.area ||
  (a.ground?.max ?? 0) - (b.ground?.max ?? 0) ||
  (a.id < b.id ? 1 : -1);

/**
 * @param {Zone} zone
 * @returns {Vec[]} none unless it is a link
 */
export const endsOf = ({ link, plane }) => (link ? [toPlane(link.from, plane), toPlane(link.to, plane)] : []);

/**
 * @param {Vec} point
 * @param {Vec[]} segment
 */
export function distanceToSegment([u, v], [from, to]) {
  const [du, dv] = [to[0] - from[0], to[1] - from[1]];
  const along = ((u - from[0]) * du + (v - from[1]) * dv) / (du * du + dv * dv) || 0;
  const share = Math.min(Math.max(along, 0), 1);
  return Math.hypot(from[0] + du * share - u, from[1] + dv * share - v);
}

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
