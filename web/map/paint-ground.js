// Ground that is shaded by height, and the links between its parts.
/** @import { Range, Vec } from "../types.js" */
/** @import { Ground } from "./ground.js" */
/** @import { View } from "./view.js" */
import { PATH_WORK } from "./paint-rings.js";
import { shadeOf } from "./palette.js";
import { dot, sidesBeyond, stroke, traceLine } from "./pen.js";
import { state } from "./state.js";

/** The most pieces in one path, so that a large mesh is drawn over several frames. */
const PIECES_AT_ONCE = 1000;
const ARROW_PIXELS = 9;

/** @type {(height: number, relief: Range) => string} */
export const shadeAt = (height, { min, max }) => shadeOf((height - min) / (max - min));

/**
 * Traces those of some pieces that are on the screen, and has them drawn.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {number[][]} pieces
 * @param {() => void} draw
 */
function* paintPieces(pen, view, pieces, draw) {
  for (let first = 0; first < pieces.length; first += PIECES_AT_ONCE) {
    let work = PATH_WORK;
    pen.beginPath();
    for (const piece of pieces.slice(first, first + PIECES_AT_ONCE)) {
      let sides = ~0;
      for (let i = 0; i < piece.length; i += 2)
        sides &= sidesBeyond(view.screenX(piece[i]), view.screenY(piece[i + 1]), view);
      work += sides ? 0.5 : piece.length / 2;
      if (sides) continue;
      pen.moveTo(view.screenX(piece[0]), view.screenY(piece[1]));
      for (let i = 2; i < piece.length; i += 2)
        pen.lineTo(view.screenX(piece[i]), view.screenY(piece[i + 1]));
    }
    draw();
    yield work;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Ground} ground
 * @param {Range} relief
 * @param {string} line
 */
export function* paintGround(pen, view, ground, relief, line) {
  for (const { height, faces, edges } of ground.bands(relief, state.floor)) {
    pen.fillStyle = shadeAt(height, relief);
    yield* paintPieces(pen, view, faces, () => pen.fill());
    yield* paintPieces(pen, view, edges, () => stroke(pen, line, 1 / devicePixelRatio));
  }
}

/**
 * A dashed line, with an arrow's head at each end that it leads to.
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Vec[]} ends
 * @param {{ isOneWay?: boolean, colour: string }} style
 */
export function paintLink(pen, view, ends, { isOneWay, colour }) {
  const [from, to] = ends.map((end) => view.toScreen(end));
  traceLine(pen, view, ends);
  pen.setLineDash([5, 4]);
  stroke(pen, colour, 1.5);
  pen.setLineDash([]);
  pen.beginPath();
  const arrows = view.pixelsBetween(ends[0], ends[1]) < 2 * ARROW_PIXELS ? 0 : isOneWay ? 1 : 2;
  for (const [tail, head] of [
    [from, to],
    [to, from],
  ].slice(0, arrows)) {
    const back = Math.atan2(tail[1] - head[1], tail[0] - head[0]);
    for (const angle of [back - 0.45, back + 0.45]) {
      pen.moveTo(head[0] + 4 * Math.cos(back), head[1] + 4 * Math.sin(back));
      pen.lineTo(
        head[0] + (4 + ARROW_PIXELS) * Math.cos(angle),
        head[1] + (4 + ARROW_PIXELS) * Math.sin(angle),
      );
    }
  }
  stroke(pen, colour, 1.5);
  for (const end of [from, to]) dot(pen, end, 4, colour);
}
