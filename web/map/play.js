// The play button: a herd for each zone whose properties name an `animal` and a `count`.
/** @import { Zone } from "../types.js" */
import { hasStatus } from "./api.js";
import { Herd } from "./herd.js";
import { notify, report } from "./notice.js";
import { paintAnimal } from "./paint-animal.js";
import { ink } from "./palette.js";
import { stroke, traceLine } from "./pen.js";
import { overlayPainters, redrawOverlay, view } from "./stage.js";
import { chosenZone, state, update, watch } from "./state.js";

const MOST_HERDS = 40;
const MOST_IN_A_HERD = 100;
const USUAL_COUNT = 5;
const PLAN_EVERY_MS = 300;
/** After a stall, such as a hidden tab, the animals go on from where they were. */
const LONGEST_STEP_SECONDS = 0.1;
const LEAST_ANIMAL_PIXELS = 9;

/** @type {Herd[]} */
let herds = [];
let lastFrame = 0;
let lastPlan = 0;

/** The zones that name an animal; failing that the chosen zone, or else all that are listed. */
function homes() {
  const stocked = [...(state.zones?.values() ?? [])].filter(
    ({ properties }) => typeof properties?.animal === "string",
  );
  const chosen = chosenZone();
  return (stocked.length ? stocked : chosen ? [chosen] : state.listed).slice(0, MOST_HERDS);
}

/**
 * @param {Zone} zone
 * @param {number} size
 */
function herdFor(zone, size) {
  const { animal = "sheep", count } = zone.properties ?? {};
  const wanted = typeof count === "number" ? Math.min(Math.floor(count), MOST_IN_A_HERD) : USUAL_COUNT;
  const kept = herds.find(
    (herd) => herd.zone.id === zone.id && herd.species === animal && herd.count === wanted,
  );
  if (!kept) return new Herd(zone, String(animal), wanted, size);
  // A path through the zone's old shape may now lead outside.
  if (kept.zone.revision !== zone.revision) for (const { way } of kept.animals) way.length = 0;
  kept.zone = zone;
  return kept;
}

function gather() {
  const zones = state.playing && !state.preview ? homes() : [];
  const middling = zones.map(({ area }) => area).sort((a, b) => a - b)[zones.length >> 1];
  herds = zones.map((zone) => herdFor(zone, Math.sqrt(middling) / 9));
  if (state.playing && !zones.length) {
    notify("There is no zone for animals to wander in.");
    update({ playing: false });
  }
}

/** @param {unknown} error */
function stumble(error) {
  // The zone was just deleted, or just lost its room: the next gathering sees to it.
  if (hasStatus(error, 404, 422)) return;
  report(error);
  update({ playing: false });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} now
 */
function paint(pen, now) {
  if (!state.playing) return;
  if (now - lastPlan > PLAN_EVERY_MS) {
    lastPlan = now;
    for (const herd of herds) herd.plan().catch(stumble);
  }
  for (const herd of herds) {
    herd.advance(Math.min((now - lastFrame) / 1000, LONGEST_STEP_SECONDS));
    for (const { at, way } of herd.animals) {
      traceLine(pen, view, [at, ...way]);
      stroke(pen, `${ink().text}30`, 1);
    }
  }
  for (const { animals, species, size } of herds) {
    const pixels = Math.max(size * view.scale, LEAST_ANIMAL_PIXELS);
    for (const { at, heading } of animals)
      paintAnimal(pen, species, view.toScreen(at), view.yUp ? -heading : heading, pixels);
  }
  lastFrame = now;
  redrawOverlay();
}

export function startPlay() {
  overlayPainters.unshift(paint);
  watch(["playing", "zones"], gather);
}
