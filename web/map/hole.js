// Cuts a hole in a zone, whatever its shape was given as. It needs no server, so it can wait in the queue as any edit does.
/** @import { Definition, Detail, Position, Vec } from "../types.js" */
import { signedArea } from "./draft.js";
import { heightsAt } from "./floor.js";
import { heightOf, toPlane } from "./plane.js";
import { fieldsOfPolygons, Shape, withShape } from "./shape.js";
import { boxOfRing, covers, overlap, toZone } from "./zone.js";

/** Positive if `point` is to the left of the line. @type {(from: Vec, to: Vec, point: Vec) => number} */
const side = (from, to, point) =>
  (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0]);

/** @type {(ring: Vec[]) => [Vec, Vec][]} */
const edgesOf = (ring) => ring.map((point, i) => [point, ring[(i + 1) % ring.length]]);

/** How often a ring goes round a point. @type {(ring: Vec[], point: Vec) => number} */
const winding = (ring, point) =>
  edgesOf(ring).reduce((turns, [from, to]) => {
    const rises = Number(to[1] > point[1]) - Number(from[1] > point[1]);
    return rises * side(from, to, point) > 0 ? turns + rises : turns;
  }, 0);

/** Whether a hole crosses a ring, or goes round it. @type {(hole: Vec[], ring: Vec[]) => boolean} */
function meets(hole, ring) {
  if (!overlap(boxOfRing(hole.flat()), boxOfRing(ring.flat()))) return false;
  const cuts = edgesOf(hole);
  const crosses = (/** @type {[Vec, Vec]} */ [a, b]) =>
    cuts.some(([c, d]) => side(a, b, c) * side(a, b, d) <= 0 && side(c, d, a) * side(c, d, b) < 0);
  return ring.some((point) => winding(hole, point)) || edgesOf(ring).some(crosses);
}

/**
 * The repaired outline, as polygons in the definition's coordinates.
 * @param {Shape} shape
 * @returns {Position[][][]}
 */
function outlineOf(shape) {
  const { rings = [], plane, isUnrepaired } = shape.base;
  if (isUnrepaired)
    throw new Error("A hole can cross this zone's edge once its last edit is saved. Press Finish then.");
  // The outline's own heights are clamped to the zone's range, so those that were drawn come first.
  const keyOf = (/** @type {Vec} */ point) => point.map((value) => value.toPrecision(10)).join();
  const drawn = new Map(
    shape.world.flatMap((points, ring) =>
      points.map((at, index) => [keyOf(at), shape.heightAt({ ring, index })]),
    ),
  );
  const all = rings.map(({ hole, points }) => {
    const world = points.map((point) => toPlane(point, plane));
    const heights = world.map(
      (at, i) => drawn.get(keyOf(at)) ?? (shape.base.ground && heightOf(points[i], plane)),
    );
    const flat = world.flat();
    return { hole, world, rings: [flat], box: boxOfRing(flat), polygon: [shape.toLocalRing(world, heights)] };
  });
  // An island may lie in a hole of another, so a hole belongs to the narrowest ring around it.
  const outers = all.filter(({ hole }) => !hole);
  outers.sort((a, b) => a.box.max[0] - a.box.min[0] - (b.box.max[0] - b.box.min[0]));
  for (const { world, polygon } of all.filter(({ hole }) => hole)) {
    // A hole may touch its outer ring at a vertex, but not along an edge.
    /** @type {Vec} */
    const middle = [(world[0][0] + world[1][0]) / 2, (world[0][1] + world[1][1]) / 2];
    outers.find((outer) => covers(outer, middle))?.polygon.push(polygon[0]);
  }
  return outers.map(({ polygon }) => polygon);
}

/**
 * Throws words for the user if the hole cannot be cut.
 * @param {Detail} zone
 * @param {Vec[]} hole
 * @returns {Definition}
 */
export function withHole(zone, hole) {
  const shape = new Shape(zone);
  const drawn = toZone(zone);
  const heights = hole.map((at) => heightsAt(drawn, at).at(-1));
  const cut = shape.toLocalRing(hole, heights);
  const isClear = !shape.world.some((ring) => meets(hole, ring));
  const outside = new Error("This hole is wholly outside the zone, so it would cut nothing.");

  if (!shape.isHole && isClear) {
    // Among `paths`, one more ring adds area wherever the others fill none.
    const turns = shape.world.reduce((sum, ring) => sum + winding(ring, hole[0]), 0);
    const isNonZero = zone.definition.fill === "nonzero";
    if (!(isNonZero ? turns : turns % 2)) throw outside;
    if (!isNonZero || Math.abs(turns) === 1) {
      shape.rings.push(turns * signedArea(hole) > 0 ? cut.toReversed() : cut);
      return shape.toDefinition();
    }
  }

  // A polygon's hole only ever takes area away, so each polygon that it reaches gets one.
  const polygons = shape.isHole ? shape.toPolygons() : outlineOf(shape);
  const inWorld = (/** @type {Position[]} */ ring) =>
    ring.map((at) => shape.placement.toWorld(toPlane(at, zone.plane)));
  const reached = polygons.filter((polygon) => {
    const [outer, ...holes] = polygon.map(inWorld);
    const isInside = winding(outer, hole[0]) && !holes.some((ring) => winding(ring, hole[0]));
    return isInside || [outer, ...holes].some((ring) => meets(hole, ring));
  });
  if (!reached.length) throw outside;
  for (const polygon of reached) polygon.push(cut);
  return withShape(zone.definition, fieldsOfPolygons(polygons));
}
