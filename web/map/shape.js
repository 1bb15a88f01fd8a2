// A zone's rings while they are edited. They stay in the definition's own coordinates, so its transform and
// its heights survive, and a vertex that is not touched is saved as it was.
/** @import { Definition, Detail, Position, Vec } from "../types.js" */
import { heightOf, toPlane, toPosition } from "./plane.js";
import { Placement } from "./transform.js";

/** @typedef {{ ring: number, index: number }} Vertex */

const SHAPE_FIELDS = ["polygon", "holes", "paths", "fill", "geometry", "wkt", "rect", "circle", "tiles"];

/**
 * @param {Definition} definition
 * @param {Partial<Definition>} shape
 * @returns {Definition}
 */
export function withShape(definition, shape) {
  const rest = Object.entries(definition).filter(([field]) => !SHAPE_FIELDS.includes(field));
  return { id: definition.id, ...Object.fromEntries(rest), ...shape };
}

/**
 * Whether a shape gives heights of its own. Otherwise those of its outline are only the foot of the zone's `height`.
 * @param {Detail} zone
 */
function givesHeights({ definition, plane }) {
  const { polygon = [], holes = [], paths = [], geometry, wkt, rect, circle } = definition;
  if (wkt) return /Z/i.test(wkt) || (/\([^(),\s]+(\s+[^(),\s]+){2}/.test(wkt) && !/M\s*\(/i.test(wkt));
  const parts = geometry?.type === "Polygon" ? [geometry.coordinates] : (geometry?.coordinates ?? []);
  const positions = [polygon, ...holes, ...paths, ...parts.flat()].flat();
  return [...positions, rect?.min, circle?.center].some((at) => at && heightOf(at, plane) !== undefined);
}

export class Shape {
  /**
   * @param {Detail} base
   * @param {{ fromOutline?: boolean }} [options] start from the repaired outline, as shapes without rings always do
   */
  constructor(base, { fromOutline = false } = {}) {
    const { definition, plane } = base;
    this.base = base;
    this.placement = new Placement(definition.transform, plane);
    this.hasHeights = givesHeights(base);
    const given = definition.polygon ? [definition.polygon, ...(definition.holes ?? [])] : definition.paths;
    if (given && !fromOutline) {
      this.isPolygon = Boolean(definition.polygon);
      this.fill = definition.fill;
      /** @type {Position[][]} */
      this.rings = given.map((ring) => this.#opened(ring));
    } else {
      const rings = base.rings.toSorted((a, b) => Number(a.hole) - Number(b.hole));
      const level = heightOf(definition.circle?.center ?? definition.rect?.min ?? {}, plane);
      const localHeight = (/** @type {Position} */ point) =>
        this.hasHeights ? (level ?? this.placement.toLocalHeight(heightOf(point, plane))) : undefined;
      this.isPolygon = rings.length === 1 || rings[1].hole;
      this.rings = rings.map(({ points }) =>
        points.map((point) => this.#position(toPlane(point, plane), localHeight(point))),
      );
    }
    /** The same rings in world coordinates. */
    this.world = this.rings.map((ring) =>
      ring.map((position) => this.placement.toWorld(toPlane(position, plane))),
    );
  }

  /**
   * A copy without a closing vertex, which would be left behind when the first is moved.
   * @param {Position[]} ring
   */
  #opened(ring) {
    const closed = ring.length > 3 && JSON.stringify(ring[0]) === JSON.stringify(ring.at(-1));
    return ring.slice(0, closed ? -1 : undefined);
  }

  /**
   * @param {Vec} world
   * @param {number | undefined} height local
   * @returns {Position}
   */
  #position(world, height) {
    return toPosition(this.placement.toLocal(world), this.base.plane, height);
  }

  /** @param {Vertex} vertex */
  #height({ ring, index }) {
    return heightOf(this.rings[ring][index % this.rings[ring].length], this.base.plane);
  }

  /**
   * The vertex `steps` further round the same ring, in the world.
   * @param {Vertex} vertex
   * @param {number} [steps]
   */
  at({ ring, index }, steps = 0) {
    const points = this.world[ring];
    return points[(index + steps + points.length) % points.length];
  }

  /**
   * The middle of the edge that leaves a vertex.
   * @param {Vertex} vertex
   * @returns {Vec}
   */
  middleAfter(vertex) {
    const [a, b] = [this.at(vertex), this.at(vertex, 1)];
    return [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
  }

  /**
   * @param {Vertex} vertex
   * @param {Vec} to
   */
  move(vertex, to) {
    this.rings[vertex.ring][vertex.index] = this.#position(to, this.#height(vertex));
    this.world[vertex.ring][vertex.index] = to;
  }

  /**
   * Splits the edge that leaves a vertex in half, in height too.
   * @param {Vertex} vertex
   * @returns {Vertex} the new one
   */
  split(vertex) {
    const added = { ring: vertex.ring, index: vertex.index + 1 };
    const [before, after] = [this.#height(vertex), this.#height(added)];
    const height = before === undefined || after === undefined ? undefined : (before + after) / 2;
    const middle = this.middleAfter(vertex);
    this.rings[added.ring].splice(added.index, 0, this.#position(middle, height));
    this.world[added.ring].splice(added.index, 0, middle);
    return added;
  }

  /**
   * Removes a vertex, or the whole of a ring that has only three. Returns false if the zone needs that ring.
   * @param {Vertex} vertex
   */
  remove({ ring, index }) {
    const whole = this.rings[ring].length <= 3;
    if (whole && (this.isPolygon ? ring === 0 : this.rings.length === 1)) return false;
    for (const rings of [this.rings, this.world]) {
      if (whole) rings.splice(ring, 1);
      else rings[ring].splice(index, 1);
    }
    return true;
  }

  /**
   * @param {Vertex} vertex
   * @returns {number | undefined} in the world
   */
  heightAt(vertex) {
    return this.placement.toWorldHeight(this.#height(vertex));
  }

  /**
   * @param {Vertex} vertex
   * @param {number | undefined} height in the world
   */
  setHeight({ ring, index }, height) {
    const { plane } = this.base;
    const local = toPlane(this.rings[ring][index], plane);
    this.rings[ring][index] = toPosition(local, plane, this.placement.toLocalHeight(height));
  }

  /**
   * @param {Vec[]} points
   * @param {(number | undefined)[]} heights in the world
   */
  toLocalRing(points, heights) {
    return points.map((point, i) => this.#position(point, this.placement.toLocalHeight(heights[i])));
  }

  /** Equal for two shapes with the same vertices in the same places. */
  fingerprint() {
    return JSON.stringify([this.rings, this.base.definition.transform]);
  }

  /** @returns {Partial<Definition>} */
  toFields() {
    const rings = this.rings.map((ring) => [...ring]);
    return this.isPolygon ? { polygon: rings[0], holes: rings.slice(1) } : { paths: rings, fill: this.fill };
  }
}
