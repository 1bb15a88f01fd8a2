// The play button: a herd for each zone whose properties name an `animal` and a `count`.
/** @import { Zone } from "../types.js" */
import { byId, showLines } from "./dom.js";
import { isOnFloor } from "./floor.js";
import { isUneven } from "./grounds.js";
import { Herd } from "./herd.js";
import { notify } from "./notice.js";
import { OBSTACLE_TAGS } from "./obstacles.js";
import { paintAnimal } from "./paint-animal.js";
import { ink } from "./palette.js";
import { stroke, traceLine } from "./pen.js";
import { toPlane } from "./plane.js";
import { overlayPainters, redrawOverlay, view } from "./stage.js";
import { state, update, watch } from "./state.js";
import { titleOf } from "./zone.js";

const MOST_HERDS = 40;
const MOST_IN_A_HERD = 100;
const USUAL_COUNT = 5;
const PLAN_EVERY_MS = 300;
/** After a stall, such as a hidden tab, the animals go on from where they were. */
const LONGEST_STEP_SECONDS = 0.1;
const LEAST_ANIMAL_PIXELS = 9;

/** @type {Herd[]} */
export let herds = [];
let lastFrame = 0;
let lastPlan = 0;

/** The zones that name an animal; failing that the chosen zone, the composed ones, or all listed but obstacles. */
function homes() {
  const chosen = state.zones?.get(state.chosen ?? "");
  const choices = [
    [...(state.zones?.values() ?? [])].filter(({ properties }) => typeof properties?.animal === "string"),
    chosen ? [chosen] : [],
    state.listed.filter(({ composed }) => composed),
    state.listed.filter(({ tags }) => !tags.some((tag) => OBSTACLE_TAGS.includes(tag))),
    state.listed,
  ];
  const places = choices.map((zones) => zones.filter((zone) => !zone.link && isOnFloor(zone)));
  return (places.find((zones) => zones.length) ?? []).slice(0, MOST_HERDS);
}

/**
 * A length for animals that suits a zone: a ninth of its width, or less if it is all corridors.
 * @param {Zone} zone
 */
function fittingSize({ area: onAllFloors, rings }) {
  let [perimeter, area] = [0, 0];
  for (const ring of rings) {
    for (let i = 0, j = ring.length - 2; i < ring.length; j = i, i += 2) {
      perimeter += Math.hypot(ring[i] - ring[j], ring[i + 1] - ring[j + 1]);
      area += ((ring[j] + ring[i]) * (ring[i + 1] - ring[j + 1])) / 2;
    }
  }
  area = Math.min(Math.abs(area), onAllFloors);
  return Math.min(Math.sqrt(area) / 9, area / perimeter) || 1;
}

/**
 * @param {Zone} zone
 * @param {number} size
 */
function herdFor(zone, size) {
  const { animal, count } = zone.properties ?? {};
  const species = typeof animal === "string" ? animal : "sheep";
  const wanted =
    typeof count === "number" ? Math.max(0, Math.min(Math.floor(count), MOST_IN_A_HERD)) : USUAL_COUNT;
  const kept = herds.find(
    (herd) => herd.zone.id === zone.id && herd.species === species && herd.count === wanted,
  );
  const herd = kept ?? new Herd(zone, species, wanted, size);
  herd.follow(zone);
  return herd;
}

function gather() {
  const zones = state.playing && !state.preview ? homes() : [];
  const middling = zones.map(fittingSize).sort((a, b) => a - b)[zones.length >> 1];
  herds = zones.map((zone) => herdFor(zone, middling));
  showHerds();
  if (state.playing && !zones.length) {
    notify("There is no zone for animals to wander in.");
    update({ playing: false });
  }
}

let shownLines = "";

/** Lists each herd, or why it is not walking, and has its allowed area drawn. */
function showHerds() {
  const lines = herds.map(({ zone, species, animals, area, trouble }) => {
    const margin = area ? `, margin ${area.margin}` : "";
    return `${titleOf(zone)}: ${trouble || `${animals.length} × ${species}${margin}`}`;
  });
  byId("herds").hidden = !herds.length;
  if (shownLines !== lines.join("\n")) showLines(byId("herd-list"), lines);
  shownLines = lines.join("\n");
  // Seen from above, the outline of several floors is that of none.
  const areas = herds.filter(({ zone }) => !isUneven(zone)).map(({ rings }) => rings);
  if (areas.length !== state.playAreas.length || areas.some((rings, i) => rings !== state.playAreas[i]))
    update({ playAreas: areas });
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number} now
 */
function paint(pen, now) {
  if (!state.playing) return;
  if (now - lastPlan > PLAN_EVERY_MS) {
    lastPlan = now;
    for (const herd of herds) herd.plan();
    showHerds();
  }
  for (const herd of herds) {
    herd.advance(Math.min((now - lastFrame) / 1000, LONGEST_STEP_SECONDS));
    for (const { at, way } of herd.animals) {
      traceLine(pen, view, [at, ...way.map((point) => toPlane(point, herd.zone.plane))]);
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
  watch(["floor"], () => {
    herds = [];
    gather();
  });
}
