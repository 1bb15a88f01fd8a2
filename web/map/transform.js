// A zone's transform, both ways: world = position + rotate(scale * (local + offset)).
/** @import { Plane, Position, Transform, Vec } from "../types.js" */
import { heightOf, toPlane } from "./plane.js";

/**
 * Drops the noise that a rotation and its inverse leave in the last digits.
 * @param {number} value
 */
const tidy = (value) => Number(value.toPrecision(13));

export class Placement {
  /**
   * @param {Transform | undefined} transform
   * @param {Plane} plane
   */
  constructor(transform, plane) {
    const { position = {}, offset = {}, scale = 1, rotation = 0 } = transform ?? {};
    /** @type {Position} */
    const scales = typeof scale === "number" ? [scale, scale, scale] : scale;
    this.isIdentity = !transform;
    this.position = toPlane(position, plane);
    this.offset = toPlane(offset, plane);
    this.scale = toPlane(scales, plane, 1);
    this.heights = {
      position: heightOf(position, plane) ?? 0,
      offset: heightOf(offset, plane) ?? 0,
      scale: heightOf(scales, plane) ?? 1,
    };
    // In the xz plane a rotation turns z toward x, which is from the second axis to the first.
    const radians = ((plane === "xz" ? -rotation : rotation) * Math.PI) / 180;
    const exact = rotation % 90 === 0 ? Math.round : Number;
    this.cos = exact(Math.cos(radians));
    this.sin = exact(Math.sin(radians));
  }

  /**
   * @param {Vec} local
   * @returns {Vec}
   */
  toWorld(local) {
    const u = this.scale[0] * (local[0] + this.offset[0]);
    const v = this.scale[1] * (local[1] + this.offset[1]);
    return [this.position[0] + this.cos * u - this.sin * v, this.position[1] + this.sin * u + this.cos * v];
  }

  /**
   * @param {Vec} world
   * @returns {Vec}
   */
  toLocal(world) {
    if (this.isIdentity) return world;
    const u = world[0] - this.position[0];
    const v = world[1] - this.position[1];
    return [
      tidy((this.cos * u + this.sin * v) / this.scale[0] - this.offset[0]),
      tidy((this.cos * v - this.sin * u) / this.scale[1] - this.offset[1]),
    ];
  }

  /** @param {number | undefined} height local */
  toWorldHeight(height) {
    if (height === undefined || this.isIdentity) return height;
    const { position, offset, scale } = this.heights;
    return tidy(position + scale * (height + offset));
  }

  /** @param {number | undefined} height in the world */
  toLocalHeight(height) {
    if (height === undefined || this.isIdentity) return height;
    const { position, offset, scale } = this.heights;
    return scale === 0 ? 0 : tidy((height - position) / scale - offset);
  }
}
