// The marks that everything on the canvases is made of.
/** @import { Vec } from "../types.js" */
/** @import { View } from "./view.js" */
import { FONT, ink } from "./palette.js";

/** Vertices closer than this to the last one drawn change nothing that can be seen. */
const FINEST_PIXELS = 0.8;
/** How far beyond the screen a stroke could still show on it. */
const BLEED = 4;

/**
 * One bit for each side of the screen that a pixel lies beyond.
 * @param {number} x
 * @param {number} y
 * @param {View} view
 */
export const sidesBeyond = (x, y, { size }) =>
  (x < -BLEED ? 1 : 0) | (x > size[0] + BLEED ? 2 : 0) | (y < -BLEED ? 4 : 0) | (y > size[1] + BLEED ? 8 : 0);

/**
 * Adds a ring to the pen's path, without the vertices that are too fine to see or that run along off the screen.
 * Returns how many it kept.
 * @param {CanvasRenderingContext2D} pen @param {View} view @param {ArrayLike<number>} ring flat coordinates
 */
export function traceRing(pen, view, ring) {
  let lastX = view.screenX(ring[0]);
  let lastY = view.screenY(ring[1]);
  let lastSides = sidesBeyond(lastX, lastY, view);
  let kept = 1;
  pen.moveTo(lastX, lastY);
  for (let i = 2; i < ring.length; i += 2) {
    const x = view.screenX(ring[i]);
    const y = view.screenY(ring[i + 1]);
    if (Math.abs(x - lastX) < FINEST_PIXELS && Math.abs(y - lastY) < FINEST_PIXELS) continue;
    const sides = sidesBeyond(x, y, view);
    if (sides & lastSides) {
      const next = (i + 2) % ring.length;
      if (sides & lastSides & sidesBeyond(view.screenX(ring[next]), view.screenY(ring[next + 1]), view))
        continue;
    }
    pen.lineTo(x, y);
    lastX = x;
    lastY = y;
    lastSides = sides;
    kept++;
  }
  pen.closePath();
  return kept;
}

/**
 * Begins a path through points of the world.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Vec[]} points
 */
export function traceLine(pen, view, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...view.toScreen(point));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 * @param {number} width
 */
export function stroke(pen, colour, width) {
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.lineJoin = "bevel";
  pen.stroke();
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Vec} pixel
 * @param {number} radius
 * @param {string} fill
 * @param {string} [rim]
 */
export function dot(pen, [x, y], radius, fill, rim = ink().paper) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
  stroke(pen, rim, 1.5);
}

/**
 * Centred text with a halo.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} text
 * @param {Vec} pixel
 * @param {string} [colour]
 */
export function caption(pen, text, [x, y], colour = ink().text) {
  Object.assign(pen, {
    font: `600 12px ${FONT}`,
    textAlign: "center",
    textBaseline: "middle",
    lineJoin: "round",
  });
  Object.assign(pen, { strokeStyle: `${ink().paper}99`, lineWidth: 3, fillStyle: colour });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
}
