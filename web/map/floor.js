// What is on the chosen floor, and how high the ground is there.
/** @import { Named, Vec, Zone } from "../types.js" */
import { heightOf } from "./plane.js";
import { currentPlane, state } from "./state.js";
import { bottomToTop, covers } from "./zone.js";

/** What has no height is on every floor. @param {number | undefined} height */
export const isShownHeight = (height) =>
  height === undefined || !state.floor || (state.floor.min <= height && height <= state.floor.max);

/**
 * Whether a point of the chosen zone is on the floor. A zone that is level is there as a whole.
 * @param {Named} point
 */
export const isShownPoint = (point) =>
  !state.grounds.has(state.chosen ?? "") || isShownHeight(heightOf(point, currentPlane()));

/** @param {Zone} zone */
export function isOnFloor({ link, height, ground, plane }) {
  if (!state.floor) return true;
  if (link) return [link.from, link.to].some((end) => isShownHeight(heightOf(end, plane)));
  const { min = -Infinity, max = Infinity } = height ?? ground ?? {};
  // A zone that ends where the floor begins belongs to the floor beneath.
  return min === max ? isShownHeight(min) : max > state.floor.min && min < state.floor.max;
}

/**
 * The heights of a zone's ground at a point, on all floors, from the lowest up.
 * @param {Zone} zone
 * @param {Vec} at
 */
export function heightsAt(zone, at) {
  const { min, max } = zone.ground ?? {};
  if (!zone.composed && !covers(zone, at)) return [];
  return state.grounds.get(zone.id)?.heightsAt(at) ?? (min !== undefined && min === max ? [min] : []);
}

/**
 * The same, of all zones.
 * @param {Vec} at
 */
export function allHeightsAt(at) {
  const grounded = [...(state.zones?.values() ?? [])].filter(({ ground }) => ground);
  return [...new Set(grounded.flatMap((zone) => heightsAt(zone, at)))].sort((a, b) => a - b);
}

/**
 * The height that a click means: that of the ground in sight, or else of the floor.
 * @param {Vec} at
 */
export const heightInSight = (at) => allHeightsAt(at).findLast(isShownHeight) ?? state.floor?.level;

/**
 * The height of the ground at a point that is nearest to some height, if it has any.
 * @param {Vec} at
 * @param {number} height
 * @returns {number | undefined}
 */
export const heightUnder = (at, height) =>
  allHeightsAt(at).sort((a, b) => Math.abs(a - height) - Math.abs(b - height))[0];

/**
 * Whether a zone is drawn at a point, on this floor.
 * @param {Zone} zone
 * @param {Vec} at
 */
export const isDrawnAt = (zone, at) =>
  covers(zone, at) &&
  (!state.floor || (state.grounds.get(zone.id)?.heightsAt(at).some(isShownHeight) ?? true));

/**
 * The listed zones at a point, topmost first. A composed zone is no place, and is left out.
 * @param {Vec} at
 */
export const zonesAt = (at) =>
  state.listed.filter((zone) => !zone.composed && isDrawnAt(zone, at)).sort((a, b) => bottomToTop(b, a));
