// Zones' names, each on a roomy spot of its own zone that nothing else covers.
/** @import { Box, Vec, Zone } from "../types.js" */
/** @import { View } from "./view.js" */
import { isDrawnAt } from "./floor.js";
import { caption } from "./pen.js";
import { state } from "./state.js";
import { covers, crossings, overlap, titleOf } from "./zone.js";

/** With more zones than this on the screen, names would be clutter. */
const MOST_LABELLED = 250;
const LONGEST_LABEL = 28;
const LETTER_PIXELS = 7;
const SCAN_LINES = 9;
const MOST_SPOTS = 12;

/** @type {WeakMap<Zone, Vec[]>} */
const spotsByZone = new WeakMap();

/**
 * @param {Zone} zone
 * @param {Vec} point
 */
function nearestVertexDistance(zone, [u, v]) {
  let least = Infinity;
  for (const ring of zone.rings) {
    for (let i = 0; i < ring.length; i += 2)
      least = Math.min(least, (ring[i] - u) ** 2 + (ring[i + 1] - v) ** 2);
  }
  return Math.sqrt(least);
}

/**
 * The middles of the zone's widest level stretches, roomiest first.
 * @param {Zone} zone
 * @returns {Vec[]}
 */
function findSpots(zone) {
  const { min, max } = zone.box;
  /** @type {{ at: Vec, room: number }[]} */
  const stretches = [];
  for (let line = 1; line <= SCAN_LINES; line++) {
    const v = min[1] + ((max[1] - min[1]) * line) / (SCAN_LINES + 1);
    const ends = crossings(zone, v).sort((a, b) => a - b);
    for (let i = 0; i < ends.length; i += 2) {
      const room = Math.min((ends[i + 1] - ends[i]) / 2, 2 * (v - min[1]), 2 * (max[1] - v));
      stretches.push({
        at: [(ends[i] + ends[i + 1]) / 2, v],
        room: room + Math.min(v - min[1], max[1] - v) / 100,
      });
    }
  }
  return stretches
    .sort((a, b) => b.room - a.room)
    .slice(0, MOST_SPOTS)
    .map(({ at, room }) => ({ at, room: room / 4 + Math.min(room, nearestVertexDistance(zone, at)) }))
    .sort((a, b) => b.room - a.room)
    .map(({ at }) => at);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {View} view
 * @param {Zone[]} zones those on the screen, bottom to top
 */
export function paintLabels(pen, view, zones) {
  if (zones.length > MOST_LABELLED) return;
  /** @type {Box[]} */
  const taken = [];
  zones.forEach((zone, index) => {
    const title = titleOf(zone);
    const text = title.length > LONGEST_LABEL ? `${title.slice(0, LONGEST_LABEL)}…` : title;
    const half = (text.length * LETTER_PIXELS) / 2;
    if ((zone.box.max[0] - zone.box.min[0]) * view.scale < 1.5 * half) return;
    const spots = spotsByZone.get(zone) ?? findSpots(zone);
    spotsByZone.set(zone, spots);
    const above = zones.slice(index + 1);
    const shown = state.floor && !state.preview ? spots.filter((at) => isDrawnAt(zone, at)) : spots;
    const spot = shown.find((at) => !above.some((other) => covers(other, at))) ?? shown[0];
    if (!spot) return;
    const [x, y] = view.toScreen(spot);
    /** @type {Box} */
    const box = { min: [x - half, y - 8], max: [x + half, y + 8] };
    if (taken.some((other) => overlap(other, box))) return;
    taken.push(box);
    caption(pen, text, [x, y]);
  });
}
