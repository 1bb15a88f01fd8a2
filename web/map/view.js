// The camera: which part of the world is on the screen.
/** @import { Box, Vec } from "../types.js" */

/** Room left beside fitted zones for the rulers, and above and below them for the toolbars. */
const FIT_PADDING = [36, 64];

/** A view never changes, so a picture can remember the one that it was drawn with. */
export class View {
  /**
   * @param {Vec} centre
   * @param {number} scale pixels to a world unit
   * @param {Vec} size in pixels
   * @param {boolean} yUp
   */
  constructor(centre, scale, size, yUp) {
    // Any closer, and doubles could no longer tell one pixel from the next.
    const closest = 1e13 / Math.max(1e3, Math.abs(centre[0]), Math.abs(centre[1]));
    this.centre = centre;
    this.scale = Math.min(Math.max(scale, 1e-13), closest);
    this.size = size;
    this.yUp = yUp;
    this.scaleY = yUp ? -this.scale : this.scale;
  }

  /** @param {number} u */
  screenX(u) {
    return (u - this.centre[0]) * this.scale + this.size[0] / 2;
  }

  /** @param {number} v */
  screenY(v) {
    return (v - this.centre[1]) * this.scaleY + this.size[1] / 2;
  }

  /**
   * @param {Vec} point
   * @returns {Vec}
   */
  toScreen([u, v]) {
    return [this.screenX(u), this.screenY(v)];
  }

  /**
   * @param {Vec} pixel
   * @returns {Vec}
   */
  toWorld([x, y]) {
    return [
      this.centre[0] + (x - this.size[0] / 2) / this.scale,
      this.centre[1] + (y - this.size[1] / 2) / this.scaleY,
    ];
  }

  /**
   * Drops the digits that are finer than a pixel.
   * @param {Vec} point
   * @returns {Vec}
   */
  round([u, v]) {
    const digits = Math.max(0, Math.ceil(Math.log10(this.scale)));
    return [Number(u.toFixed(digits)), Number(v.toFixed(digits))];
  }

  /**
   * @param {Vec} a
   * @param {Vec} b
   */
  pixelsBetween(a, b) {
    return Math.hypot(a[0] - b[0], a[1] - b[1]) * this.scale;
  }

  /**
   * What is on the screen.
   * @returns {Box}
   */
  box() {
    const [u, v] = this.centre;
    const [across, up] = this.size.map((pixels) => pixels / 2 / this.scale);
    return { min: [u - across, v - up], max: [u + across, v + up] };
  }

  /** @param {Partial<Pick<View, "centre" | "scale" | "size" | "yUp">>} changes */
  with({ centre = this.centre, scale = this.scale, size = this.size, yUp = this.yUp }) {
    return new View(centre, scale, size, yUp);
  }

  /**
   * Moves the picture by so many pixels.
   * @param {Vec} pixels
   */
  panned([x, y]) {
    return this.with({ centre: [this.centre[0] - x / this.scale, this.centre[1] - y / this.scaleY] });
  }

  /**
   * @param {number} factor
   * @param {Vec} [fixed] the point of the world that stays where it is
   */
  zoomed(factor, fixed = this.centre) {
    const { scale } = this.with({ scale: this.scale * factor });
    const toward = (/** @type {0 | 1} */ axis) =>
      fixed[axis] + ((this.centre[axis] - fixed[axis]) * this.scale) / scale;
    return this.with({ scale, centre: [toward(0), toward(1)] });
  }

  /** @param {Box} box */
  fitted({ min, max }) {
    const room = this.size.map((pixels, axis) => Math.max(pixels - 2 * FIT_PADDING[axis], pixels / 2));
    const scale = Math.min(room[0] / (max[0] - min[0]), room[1] / (max[1] - min[1]));
    // A ladder has no size as seen from above.
    return this.with({
      scale: Number.isFinite(scale) ? scale : this.scale,
      centre: [(min[0] + max[0]) / 2, (min[1] + max[1]) / 2],
    });
  }
}
