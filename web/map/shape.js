// A zone's rings while they are edited. They stay in the definition's own coordinates, so its transform and
// its heights survive, and a vertex that is not touched is saved as it was.
/** @import { Definition, Detail, Position, Vec } from "../types.js" */
import { heightOf, toPlane, toPosition } from "./plane.js";
import { Placement } from "./transform.js";
import { polygonsInWkt } from "./wkt.js";

/** @typedef {{ ring: number, index: number }} Vertex */

/** @type {(keyof Definition)[]} */
export const SHAPE_FIELDS = [
  "polygon",
  "holes",
  "paths",
  "fill",
  "geometry",
  "wkt",
  "rect",
  "circle",
  "tiles",
  "link",
];

/**
 * @param {Definition} definition
 * @param {Partial<Definition>} shape
 * @returns {Definition}
 */
export function withShape(definition, shape) {
  return { ...definition, ...Object.fromEntries(SHAPE_FIELDS.map((field) => [field, undefined])), ...shape };
}

/**
 * Rings, and which are holes of the outer ring before them. Without `isHole`, a fill rule combines them.
 * @typedef {{ rings: Position[][], isHole?: boolean[] }} Rings
 */

/**
 * The rings that a definition spells out, as a rectangle, a circle or tiles do not. A link is a ring of its two ends.
 * @param {Definition} definition
 * @returns {Rings | undefined}
 */
export function givenRings({ polygon, holes = [], paths, geometry, wkt, link }) {
  if (link) return { rings: [[link.from, link.to]] };
  if (paths) return { rings: paths };
  const parts = geometry?.type === "Polygon" ? [geometry.coordinates] : geometry?.coordinates;
  const polygons = polygon ? [[polygon, ...holes]] : wkt ? polygonsInWkt(wkt) : parts;
  return (
    polygons && { rings: polygons.flat(), isHole: polygons.flatMap((rings) => rings.map((_, i) => i > 0)) }
  );
}

export class Shape {
  /** @param {Detail} base */
  constructor(base) {
    const { definition, plane } = base;
    this.base = base;
    this.placement = new Placement(definition.transform, plane);
    const { rings, isHole } = givenRings(definition) ?? this.#outline();
    this.rings = rings.map((ring) => this.#opened(ring));
    this.isHole = isHole;
    /** The same rings in world coordinates. */
    this.world = this.rings.map((ring) =>
      ring.map((position) => this.placement.toWorld(toPlane(position, plane))),
    );
  }

  /** @returns {Rings} */
  #outline() {
    const { rings = [], definition, plane } = this.base;
    const level = heightOf(definition.circle?.center ?? definition.rect?.min ?? {}, plane);
    return {
      rings: rings.map(({ points }) => points.map((point) => this.#position(toPlane(point, plane), level))),
      isHole: rings.every(({ hole }, i) => hole === i > 0) ? rings.map(({ hole }) => hole) : undefined,
    };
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
    const { rings, world, isHole } = this;
    if (rings[ring].length > 3) {
      for (const each of [rings, world]) each[ring].splice(index, 1);
      return true;
    }
    // An outer ring takes its holes along.
    let count = 1;
    while (!isHole?.[ring] && isHole?.[ring + count]) count++;
    if (count === rings.length) return false;
    for (const each of [rings, world, isHole]) each?.splice(ring, count);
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
    return JSON.stringify(this.world);
  }

  /** Each outer ring with its holes. */
  toPolygons() {
    /** @type {Position[][][]} */
    const polygons = [];
    for (const [index, ring] of this.rings.entries()) {
      if (!this.isHole?.[index]) polygons.push([]);
      polygons.at(-1)?.push([...ring]);
    }
    return polygons;
  }

  /** The zone's definition, with this shape. */
  toDefinition() {
    const { definition } = this.base;
    const [from, to] = this.rings[0];
    if (definition.link) return withShape(definition, { link: { ...definition.link, from, to } });
    if (this.isHole) return withShape(definition, fieldsOfPolygons(this.toPolygons()));
    return withShape(definition, { paths: this.toPolygons().flat(), fill: definition.fill });
  }
}

/**
 * @param {Position[][][]} polygons
 * @returns {Partial<Definition>}
 */
export const fieldsOfPolygons = (polygons) =>
  polygons.length === 1
    ? { polygon: polygons[0][0], holes: polygons[0].slice(1) }
    : { geometry: { type: "MultiPolygon", coordinates: polygons } };
