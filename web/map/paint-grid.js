// The grid under the zones, and its numbers along two edges.
/** @import { View } from "./view.js" */
import { FONT, ink } from "./palette.js";

const LEAST_SPACING_PIXELS = 70;

/**
 * The round coordinates that are on the screen.
 * @param {View} view
 * @param {0 | 1} axis
 */
function ticks(view, axis) {
  const least = LEAST_SPACING_PIXELS / view.scale;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const { min, max } = view.box();
  const first = Math.ceil(min[axis] / step);
  const length = Math.floor(max[axis] / step) - first + 1;
  return Array.from({ length }, (_, i) => Number(((first + i) * step).toPrecision(15)));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 */
export function paintGrid(pen, view) {
  const [width, height] = view.size;
  pen.fillStyle = ink().paper;
  pen.fillRect(0, 0, width, height);
  for (const u of ticks(view, 0)) {
    pen.fillStyle = u === 0 ? ink().axis : ink().grid;
    pen.fillRect(Math.round(view.screenX(u)), 0, 1, height);
  }
  for (const v of ticks(view, 1)) {
    pen.fillStyle = v === 0 ? ink().axis : ink().grid;
    pen.fillRect(0, Math.round(view.screenY(v)), width, 1);
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 */
export function paintRulers(pen, view) {
  const bottom = view.size[1] - 5;
  Object.assign(pen, {
    font: `10px ${FONT}`,
    textAlign: "left",
    textBaseline: "alphabetic",
    fillStyle: ink().muted,
  });
  for (const u of ticks(view, 0)) pen.fillText(String(u), view.screenX(u) + 4, bottom);
  for (const v of ticks(view, 1)) {
    if (view.screenY(v) < bottom - 10) pen.fillText(String(v), 5, view.screenY(v) - 4);
  }
}
