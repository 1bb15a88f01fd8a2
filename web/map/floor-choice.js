// The choice of a floor, or of any range of heights, and the key to the ground's shades.
/** @import { Zone } from "../types.js" */
import { byId, element, measure } from "./dom.js";
import { readNumber, showError } from "./inputs.js";
import { messageOf } from "./notice.js";
import { darkMode, shadeOf } from "./palette.js";
import { state, update, watch } from "./state.js";

/** Two floors are at least this far apart, which is room for someone to stand. */
const HEADROOM = 1.8;
/** A floor begins this far below its ground, which is never quite level. */
const STEP = 0.5;
/** Level ground of less than this share of the largest floor is a landing or a table. */
const LEAST_SHARE = 0.02;
/** Ground of which less than this share is level is hills, and has no floors. */
const LEAST_LEVEL_SHARE = 0.25;
const MOST_FLOORS = 100;

const menu = byId("floor", HTMLSelectElement);
const ends = [byId("floor-min", HTMLInputElement), byId("floor-max", HTMLInputElement)];

/** @type {NonNullable<typeof state.floor>[]} */
let floors = [];

/**
 * Where a zone gives room to stand. One with only a range of heights does so at its foot, unless it is an obstacle.
 * @param {Zone} zone
 */
function levelsOf({ id, composed, ground, height, area, tags }) {
  if (composed) return [];
  const faces = state.grounds.get(id)?.levelFaces();
  if (faces) return faces.reduce((sum, face) => sum + face.area, 0) < area * LEAST_LEVEL_SHARE ? [] : faces;
  const foot = ground ? ground.min === ground.max && ground.min : !tags.includes("solid") && height?.min;
  return typeof foot === "number" ? [{ height: foot, area }] : [];
}

/** The heights that have the most level ground, each with the range up to the next. */
function findFloors() {
  /** @type {Map<number, { height: number, area: number }>} */
  const steps = new Map();
  for (const { height, area } of [...(state.zones?.values() ?? [])].flatMap(levelsOf)) {
    const step = steps.get(Math.round(height / STEP)) ?? { height, area: 0 };
    step.area += area;
    step.height += ((height - step.height) * area) / step.area || 0;
    steps.set(Math.round(height / STEP), step);
  }
  const largestFirst = [...steps.values()].sort((a, b) => b.area - a.area);
  /** @type {number[]} */
  const levels = [];
  for (const { height, area } of largestFirst) {
    if (area < largestFirst[0].area * LEAST_SHARE || levels.length === MOST_FLOORS) break;
    if (levels.every((level) => Math.abs(level - height) >= HEADROOM)) levels.push(Number(height.toFixed(6)));
  }
  levels.sort((a, b) => a - b);
  return levels.map((level, i) => ({
    level,
    min: i ? tidy(level - STEP) : -Infinity,
    max: tidy((levels[i + 1] ?? Infinity) - STEP),
  }));
}

const tidy = (/** @type {number} */ height) => Number(height.toFixed(2));

const indexOfChosen = () =>
  floors.findIndex(({ min, max }) => min === state.floor?.min && max === state.floor.max);

function show() {
  const found = findFloors();
  floors = found.length > 1 ? found : [];
  const names = ["All floors", ...floors.map(({ level }, i) => `Floor ${i + 1}, at ${measure(tidy(level))}`)];
  if (state.floor && indexOfChosen() < 0) names.push("These heights");
  // The menu may be open.
  if (String(names) !== String([...menu.options].map(({ text }) => text)))
    menu.replaceChildren(...names.map((name) => element("option", {}, name)));
  menu.selectedIndex = !state.floor ? 0 : indexOfChosen() + 1 || names.length - 1;
  const hasHeights = [...(state.zones?.values() ?? [])].some(({ height }) => height);
  byId("floors").hidden = !state.relief && !hasHeights && !state.floor;
}

function showShades() {
  const { relief } = state;
  byId("shades").hidden = !relief;
  if (!relief) return;
  byId("shades-min").textContent = measure(tidy(relief.min));
  byId("shades-max").textContent = measure(tidy(relief.max));
  byId("shades-bar").style.background = `linear-gradient(90deg, ${[0, 0.25, 0.5, 0.75, 1].map(shadeOf)})`;
}

/** @param {typeof state.floor | undefined} floor */
function chooseFloor(floor = null) {
  [floor?.min, floor?.max].forEach((end, i) => (ends[i].value = Number.isFinite(end) ? String(end) : ""));
  showError(ends[0], "");
  update({ floor });
}

/**
 * Goes up or down a floor. Above the top one is the view of all.
 * @param {1 | -1} direction
 */
export function stepFloor(direction) {
  const index = indexOfChosen() < 0 ? floors.length : indexOfChosen();
  chooseFloor(floors[Math.max(index + direction, 0)]);
}

function takeTypedRange() {
  try {
    const [min = -Infinity, max = Infinity] = ends.map(({ value }) => readNumber(value));
    if (min > max) throw new Error(`${min} is above ${max}.`);
    const level = [(min + max) / 2, min, max].find(Number.isFinite);
    showError(ends[0], "");
    update({ floor: level === undefined ? null : { min, max, level } });
  } catch (error) {
    showError(ends[0], messageOf(error));
  }
}

export function startFloorChoice() {
  menu.onchange = () => chooseFloor(floors[menu.selectedIndex - 1]);
  for (const input of ends) input.oninput = takeTypedRange;
  watch(["zones", "grounds", "floor", "relief"], show);
  watch(["relief"], showShades);
  darkMode.addEventListener("change", showShades);
  watch(["world"], () => chooseFloor());
}
