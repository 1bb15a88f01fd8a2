// The base picture: grid, zones, and the chosen zone's triangles and samples.
// Each painter yields the work that it has just done, so that the stage can spread a picture over frames.
/** @import { Zone } from "../types.js" */
/** @import { View } from "./view.js" */
import { isOnFloor } from "./floor.js";
import { paintGrid, paintRulers } from "./paint-grid.js";
import { paintGround, paintLink, shadeAt } from "./paint-ground.js";
import { paintLabels } from "./paint-labels.js";
import { paintRings, PATH_WORK } from "./paint-rings.js";
import { fillOf, ink, lineOf } from "./palette.js";
import { sidesBeyond, stroke } from "./pen.js";
import { chosenZone, state } from "./state.js";
import { bottomToTop, endsOf, overlap } from "./zone.js";

/** A zone smaller than this is drawn as a speck. */
const SPECK_PIXELS = 3;

/** @type {WeakMap<Zone[], Zone[]>} */
const stacked = new WeakMap();

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Zone[]} zones
 */
function* paintZones(pen, view, zones) {
  const { relief, grounds, preview, chosen } = state;
  for (const zone of zones) {
    const { min, max } = zone.box;
    if (Math.max(max[0] - min[0], max[1] - min[1]) * view.scale < SPECK_PIXELS) {
      pen.fillStyle = lineOf(zone.hue);
      pen.fillRect(view.screenX((min[0] + max[0]) / 2) - 1, view.screenY((min[1] + max[1]) / 2) - 1, 2, 2);
      yield 2;
      continue;
    }
    const ground = relief && !preview && grounds.get(zone.id);
    if (ground) {
      yield* paintGround(pen, view, ground, relief, zone.id === chosen ? ink().accent : ink().edge);
      continue;
    }
    // A room or an obstacle, which has a range of heights, is told from the ground by its own colour.
    const isGround = relief && zone.ground && !zone.height;
    const fill = isGround ? shadeAt(zone.ground?.max ?? 0, relief) : fillOf(zone.hue);
    yield* paintRings(pen, view, zone.rings, { fill, line: lineOf(zone.hue) });
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Float64Array} corners
 */
function* paintTriangles(pen, view, corners) {
  for (let i = 0; i < corners.length; i += 6) {
    const [ax, bx, cx] = [0, 2, 4].map((k) => view.screenX(corners[i + k]));
    const [ay, by, cy] = [1, 3, 5].map((k) => view.screenY(corners[i + k]));
    const extent = Math.abs(ax - bx) + Math.abs(ax - cx) + Math.abs(ay - by) + Math.abs(ay - cy);
    if (
      extent < SPECK_PIXELS ||
      sidesBeyond(ax, ay, view) & sidesBeyond(bx, by, view) & sidesBeyond(cx, cy, view)
    ) {
      yield 0.5;
      continue;
    }
    pen.beginPath();
    pen.moveTo(ax, ay);
    pen.lineTo(bx, by);
    pen.lineTo(cx, cy);
    pen.closePath();
    stroke(pen, ink().mesh, 0.6 / devicePixelRatio);
    yield PATH_WORK + Math.min(extent, 2000) / 20;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Float64Array} points
 */
function* paintSamples(pen, view, points) {
  const radius = points.length > 2000 ? 0.9 : 2.4;
  pen.fillStyle = ink().mark;
  for (let i = 0; i < points.length; i += 2) {
    pen.beginPath();
    pen.arc(view.screenX(points[i]), view.screenY(points[i + 1]), radius, 0, 2 * Math.PI);
    pen.fill();
    yield 4;
  }
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @returns {Generator<number>}
 */
export function* paintBase(pen, view) {
  const { triangles, samples, pathArea, pathGround, relief } = state;
  const chosen = chosenZone();
  const all = state.preview ?? state.listed;
  const stack = stacked.get(all) ?? all.filter(({ composed }) => !composed).toSorted(bottomToTop);
  stacked.set(all, stack);
  const screen = view.box();
  const visible = stack.filter(({ box }) => overlap(box, screen));

  paintGrid(pen, view);
  // On ground that is not level, a composed zone or an allowed area is drawn as ground too, under what lies on that.
  const ground = relief && chosen && (pathGround ?? state.grounds.get(chosen.id));
  const places = visible.filter(({ link }) => !link);
  const above = places.findLastIndex(({ id }) => state.grounds.has(id)) + 1;
  yield* paintZones(pen, view, places.slice(0, above));
  if (ground && (pathGround || chosen.composed)) {
    pen.fillStyle = `${ink().paper}99`;
    pen.fillRect(0, 0, ...view.size);
    yield* paintGround(pen, view, ground, relief, ink().accent);
  }
  yield* paintZones(pen, view, places.slice(above));
  for (const rings of state.playAreas) yield* paintRings(pen, view, rings, { line: ink().mesh });
  if (chosen) {
    const [line, tint] = [ink().accent, `${ink().accent}2e`];
    if (pathArea && !ground) yield* paintRings(pen, view, pathArea, { fill: tint, line });
    if (triangles) yield* paintTriangles(pen, view, triangles);
    const fill = chosen.composed && !pathArea ? tint : undefined;
    if (!ground && isOnFloor(chosen)) yield* paintRings(pen, view, chosen.rings, { fill, line, width: 2.25 });
    if (samples) yield* paintSamples(pen, view, samples);
  }
  for (const zone of visible.filter(({ link }) => link)) {
    const colour = zone.id === chosen?.id ? ink().mark : ink().link;
    paintLink(pen, view, endsOf(zone), { isOneWay: zone.link?.one_way, colour });
    yield 6 * PATH_WORK;
  }
  paintLabels(pen, view, places);
  paintRulers(pen, view);
}
