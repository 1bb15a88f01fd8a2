// What a zone will be after an edit, as far as the map can tell before the server has it.
/** @import { Definition, Detail, Plane, Vec } from "../types.js" */
import { fromPlane, toPlane } from "./plane.js";
import { givenRings, Shape, SHAPE_FIELDS } from "./shape.js";
import { Placement } from "./transform.js";
import { boxOfRing } from "./zone.js";

/** @param {Vec[]} ring */
export const signedArea = (ring) =>
  ring.reduce(
    (sum, [u, v], i) => sum + (ring[(i + 1) % ring.length][1] - v) * (ring[(i + 1) % ring.length][0] + u),
    0,
  ) / 2;

/**
 * @param {Detail} before
 * @param {Detail} after so far with the outline of `before`
 * @returns {Partial<Detail>}
 */
function placed(before, after) {
  const { definition, plane } = after;
  const isUnrepaired = Boolean(givenRings(definition));
  const shape = new Shape(isUnrepaired ? after : before);
  const placement = new Placement(definition.transform, plane);
  const rings = shape.rings.map((ring) =>
    ring.map((position) => placement.toWorld(toPlane(position, plane))),
  );
  const { min, max } = boxOfRing(rings.flat(2));
  const bounds = { min: fromPlane(min, plane), max: fromPlane(max, plane) };
  if (definition.link) {
    const [from, to] = rings[0].map((end, index) =>
      fromPlane(end, plane, shape.heightAt({ ring: 0, index })),
    );
    const { one_way = false, cost = before.link?.cost ?? 0, radius = 0 } = definition.link;
    return { bounds, link: { from, to, one_way, cost, radius } };
  }
  return {
    bounds,
    isUnrepaired,
    area: before.area || Math.abs(signedArea(rings[0])),
    rings: rings.map((ring, index) => ({
      hole: (isUnrepaired ? shape.isHole?.[index] : before.rings?.[index].hole) ?? false,
      points: ring.map((point) => fromPlane(point, plane)),
    })),
  };
}

/**
 * @param {Detail} before
 * @param {Definition} definition
 * @returns {Detail}
 */
export function drafted(before, definition) {
  const { id, name = "", tags = [], priority = "0", properties = "{}", compose } = definition;
  const labels = { id, name, tags, priority: Number(priority), properties: JSON.parse(properties) };
  const after = { ...before, ...labels, composed: Boolean(compose), definition };
  const isInPlace = [...SHAPE_FIELDS, /** @type {const} */ ("transform")].every(
    (field) => definition[field] === before.definition[field],
  );
  return compose || isInPlace ? after : { ...after, ...placed(before, after) };
}

/**
 * @param {string} world
 * @param {Plane} plane
 * @param {Definition} definition
 */
export function draftedAnew(world, plane, definition) {
  const { id } = definition;
  const labels = { id, name: "", world, plane, tags: [], priority: 0, properties: {}, warnings: [] };
  const size = { area: 0, bounds: { min: {}, max: {} }, vertex_count: 0, triangle_count: 0 };
  return drafted({ ...labels, ...size, revision: 0, definition: { id } }, definition);
}
