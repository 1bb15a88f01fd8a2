// Which other zones Path and Play keep out of.
/** @import { Step, Zone } from "../types.js" */
import { readStep } from "./compose.js";
import { state } from "./state.js";
import { covers, overlap } from "./zone.js";

export const OBSTACLE_TAGS = ["solid", "water", "building", "fenced"];

/**
 * Whether a zone stands on another, as a bridge on a pond or a coop in a yard, rather than being blocked by it.
 * @param {Zone} zone
 * @param {Zone} other
 */
function standsOn(zone, other) {
  if (other.area <= zone.area) return false;
  const { min, max } = zone.box;
  const isInBox = [0, 1].every(
    (axis) => other.box.min[axis] <= min[axis] && max[axis] <= other.box.max[axis],
  );
  const isInside = () => zone.rings.every((ring) => covers(other, [ring[0], ring[1]]));
  return other.priority < zone.priority || (isInBox && isInside());
}

/**
 * The other zones that reach into a zone's bounds.
 * @param {Zone} zone
 */
export const neighboursOf = (zone) =>
  [...(state.zones?.values() ?? [])].filter(
    (other) => !other.composed && other.id !== zone.id && overlap(other.box, zone.box),
  );

/**
 * The obstacle tags that a composed zone's steps have settled already, as by taking out water and putting back a bridge.
 * @param {Step[]} steps
 */
function settledTags(steps) {
  return steps.map(readStep).flatMap(({ byTag, names }) => {
    if (byTag) return names;
    const parts = names.flatMap((id) => state.zones?.get(id) ?? []);
    // The steps of a composed part are not at hand, so it is trusted to have settled everything.
    return parts.flatMap(({ composed, tags }) => (composed ? OBSTACLE_TAGS : tags));
  });
}

/**
 * The tags of the obstacles in a zone.
 * @param {Zone} zone if it is composed, with its `detail`
 */
export function obstacleTags(zone) {
  const neighbours = neighboursOf(zone);
  // A duck is at home in the water, and in any other pond that overlaps its own.
  const harmless = [...zone.tags, ...settledTags(zone.detail?.definition.compose ?? [])];
  return OBSTACLE_TAGS.filter((tag) => {
    const tagged = neighbours.filter(({ tags }) => tags.includes(tag));
    return tagged.length && !harmless.includes(tag) && !tagged.some((other) => standsOn(zone, other));
  });
}
