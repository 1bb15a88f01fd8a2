// A zone's rings while they are edited. They stay in the definition's own coordinates, so its transform and
// its heights survive, and a vertex that is not touched is saved as it was.
/** @import { Definition, Detail, Position, Vec } from "../types.js" */
import { fromPlane, heightOf, toPlane } from "./plane.js";
import { Placement } from "./transform.js";

/** @typedef {{ ring: number, index: number }} Vertex */

const SHAPE_FIELDS = ["polygon", "holes", "paths", "fill", "geometry", "wkt", "rect", "circle"];

export class Shape {
  /**
   * @param {Detail} base
   * @param {boolean} [fromOutline] start from the repaired outline, as shapes without vertices of their own must
   */
  constructor(base, fromOutline = false) {
    const { definition, plane } = base;
    this.base = base;
    this.placement = new Placement(definition.transform, plane);
    const given = definition.polygon ? [definition.polygon, ...(definition.holes ?? [])] : definition.paths;
    if (given && !fromOutline) {
      this.isPolygon = Boolean(definition.polygon);
      this.fill = definition.fill;
      /** @type {Position[][]} */
      this.rings = given.map((ring) => this.#opened(ring));
    } else {
      const rings = base.rings.toSorted((a, b) => Number(a.hole) - Number(b.hole));
      this.isPolygon = rings.length === 1 || rings[1].hole;
      this.rings = rings.map(({ points }) =>
        points.map((point) =>
          this.#position(toPlane(point, plane), this.placement.toLocalHeight(heightOf(point, plane))),
        ),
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
    const local = this.placement.toLocal(world);
    return height === undefined ? local : fromPlane(local, this.base.plane, height);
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
   * @param {Vec[]} points
   * @param {(number | undefined)[]} heights in the world
   */
  addRing(points, heights) {
    this.rings.push(
      points.map((point, i) => this.#position(point, this.placement.toLocalHeight(heights[i]))),
    );
    this.world.push(points);
  }

  hasHeights() {
    return this.#height({ ring: 0, index: 0 }) !== undefined;
  }

  /** @returns {Definition} */
  toDefinition() {
    const rest = Object.fromEntries(
      Object.entries(this.base.definition).filter(([field]) => !SHAPE_FIELDS.includes(field)),
    );
    const rings = this.rings.map((ring) => [...ring]);
    return this.isPolygon
      ? { ...rest, polygon: rings[0], holes: rings.slice(1) }
      : { ...rest, paths: rings, fill: this.fill };
  }
}
