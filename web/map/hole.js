// Cuts a hole in a zone, whatever its shape was given as. The server does the cutting, in a dry run.
/** @import { Definition, Detail, Named, Vec } from "../types.js" */
import { ask, zoneCall } from "./api.js";
import { dryRun } from "./definition.js";
import { heightOf } from "./plane.js";
import { Shape, withShape } from "./shape.js";
import { boxOfRing, covers } from "./zone.js";

/** Areas that differ by less than this share are one area, rounded twice. */
const SAME_AREA = 1e-9;

/**
 * The heights of the zone's surface under some points.
 * @param {Detail} zone
 * @param {Vec[]} points
 * @param {AbortSignal} signal
 */
async function surfaceHeights({ id, world, plane }, points, signal) {
  const json = { queries: points.map((point) => ({ point })) };
  /** @type {{ results: { point: Named }[] }} */
  const { results } = await ask({ ...zoneCall(id, "/nearest", { world }), method: "POST", json }, signal);
  return results.map(({ point }) => heightOf(point, plane));
}

/**
 * Sorts an outline's rings into polygons. Returns the indices of each outer ring and then of its holes.
 * @param {Vec[][]} rings outer ones first
 * @param {number} outerCount
 */
function polygonsOf(rings, outerCount) {
  const outers = rings.slice(0, outerCount).map((points, index) => {
    const ring = points.flat();
    return { rings: [ring], box: boxOfRing(ring), members: [index] };
  });
  // An island may lie in a hole of another, so a hole belongs to the narrowest ring around it.
  outers.sort((a, b) => a.box.max[0] - a.box.min[0] - (b.box.max[0] - b.box.min[0]));
  for (let index = outerCount; index < rings.length; index++) {
    // A hole may touch its outer ring at a vertex, but not along an edge.
    const [a, b] = rings[index];
    /** @type {Vec} */
    const middle = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
    outers.find((outer) => covers(outer, middle))?.members.push(index);
  }
  return outers.map(({ members }) => members);
}

/**
 * @param {Detail} zone
 * @param {Vec[]} hole
 * @param {AbortSignal} signal
 * @returns {Promise<Definition>}
 */
export async function withHole(zone, hole, signal) {
  // Among `paths`, one more ring adds area wherever it leaves the zone. A polygon's hole only ever takes area away.
  const shape = new Shape(zone, { fromOutline: Boolean(zone.definition.paths) });
  const heights = shape.hasHeights ? await surfaceHeights(zone, hole, signal) : [];
  const cut = shape.toLocalRing(hole, heights);
  /** @type {Definition} */
  let definition;
  if (shape.isPolygon) {
    definition = withShape(zone.definition, {
      polygon: shape.rings[0],
      holes: [...shape.rings.slice(1), cut],
    });
  } else {
    const polygons = polygonsOf(shape.world, zone.rings.filter((ring) => !ring.hole).length);
    const coordinates = polygons.map((members) => [...members.map((index) => shape.rings[index]), cut]);
    definition = withShape(zone.definition, { geometry: { type: "MultiPolygon", coordinates } });
  }

  const { summary } = await dryRun(zone.world, definition, signal);
  if (summary.vertex_count === zone.vertex_count && summary.area > zone.area * (1 - SAME_AREA))
    throw new Error("This hole is wholly outside the zone, so it would cut nothing.");
  if (shape.isPolygon) return definition;
  return withShape(definition, new Shape({ ...summary, definition }).toFields());
}
