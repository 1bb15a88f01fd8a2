// Fills and strokes the rings of one area. Like every painter of the base picture, it yields the work that it has done.
/** @import { Box } from "../types.js" */
/** @import { View } from "./view.js" */
import { stroke, traceRing } from "./pen.js";
import { boxOfRing, overlap } from "./zone.js";

/** What filling and stroking a path costs before its first line. */
export const PATH_WORK = 8;
/** Wide strokes cost many times more than hairlines, so only outlines of up to this many lines get them. */
const MOST_WIDE_LINES = 2000;
/** An area with more rings than this, such as a map of tiles, is too much for one frame, and is drawn in strips. */
const MOST_RINGS_AT_ONCE = 200;
const STRIP_PIXELS = 128;

/** @typedef {{ fill?: string, line: string, width?: number }} Style the line is a hairline unless it has a width */

/** @type {WeakMap<Float64Array[], Box[]>} */
const boxesOfRings = new WeakMap();

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Float64Array[]} rings
 * @param {Style} style
 */
function paintAtOnce(pen, view, rings, { fill, line, width }) {
  pen.beginPath();
  const lines = rings.reduce((sum, ring) => sum + traceRing(pen, view, ring), 0);
  if (fill) {
    pen.fillStyle = fill;
    pen.fill("evenodd");
  }
  stroke(pen, line, width && lines <= MOST_WIDE_LINES ? width : 1 / devicePixelRatio);
  return lines + PATH_WORK;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Float64Array[]} rings
 * @param {Style} style
 */
export function* paintRings(pen, view, rings, style) {
  if (rings.length <= MOST_RINGS_AT_ONCE) {
    yield paintAtOnce(pen, view, rings, style);
    return;
  }
  const boxes = boxesOfRings.get(rings) ?? rings.map(boxOfRing);
  boxesOfRings.set(rings, boxes);
  /** A ring that does not reach a box changes nothing inside it. @param {Box} box */
  const reaching = (box) => rings.filter((_, i) => overlap(boxes[i], box));
  const screen = view.box();
  const visible = reaching(screen);
  if (visible.length <= MOST_RINGS_AT_ONCE) {
    yield paintAtOnce(pen, view, visible, style);
    return;
  }

  // Strips meet on whole device pixels, so no seam shows.
  const height = Math.round(STRIP_PIXELS * devicePixelRatio) / devicePixelRatio;
  for (let top = 0; top < view.size[1]; top += height) {
    const ends = [top - 1, top + height + 1].map((y) => view.toWorld([0, y])[1]);
    const inStrip = reaching({
      min: [screen.min[0], Math.min(...ends)],
      max: [screen.max[0], Math.max(...ends)],
    });
    pen.save();
    pen.beginPath();
    pen.rect(0, top, view.size[0], height);
    pen.clip();
    const work = paintAtOnce(pen, view, inStrip, { fill: style.fill, line: style.line });
    pen.restore();
    yield work;
  }
}
