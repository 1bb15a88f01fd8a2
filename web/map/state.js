// What the map shows, and who wants to hear when it changes.
/** @import { Detail, Plane, Tool, Trouble, Vec, Zone } from "../types.js" */

const initial = {
  /** @type {{ name: string, plane: Plane, zone_count: number }[]} */
  worlds: [],
  world: "default",
  /** The open world's plane while it has no zone to say so. */
  emptyPlane: /** @type {Plane} */ ("xy"),
  /** The world's zones by id; null until they have loaded. */
  zones: /** @type {Map<string, Zone> | null} */ (null),
  /** The zones of a file that is not imported yet. While there are any, they alone are drawn. */
  preview: /** @type {Zone[] | null} */ (null),
  /** The zones that pass the search and the tag filter, by title. */
  listed: /** @type {Zone[]} */ ([]),
  chosen: /** @type {string | null} */ (null),
  /** The chosen zone with its definition, once that has loaded. */
  detail: /** @type {Detail | null} */ (null),
  /** The chosen zone as it is now, if it is composed. Its entry in `zones` does not follow its parts. */
  composed: /** @type {Zone | null} */ (null),
  /** Corners of the chosen zone's triangles, six coordinates each. */
  triangles: /** @type {Float64Array | null} */ (null),
  samples: /** @type {Float64Array | null} */ (null),
  /** The rings of the allowed area that Path uses, and of each one that Play uses. */
  pathArea: /** @type {Float64Array[] | null} */ (null),
  playAreas: /** @type {Float64Array[][]} */ ([]),
  /** The vertex that the Edit tool is on, in world coordinates. */
  vertex: /** @type {{ at: Vec, height?: number } | null} */ (null),
  tool: /** @type {Tool | null} */ (null),
  playing: false,
  /** Why the event stream, or the fetching of what it announces, leaves the map out of date. */
  streamTrouble: /** @type {Trouble | null} */ (null),
  syncTrouble: /** @type {Trouble | null} */ (null),
  /** How many edits wait to be saved, and why the first of them has failed so far. */
  unsaved: 0,
  saveTrouble: "",
};

/** @typedef {typeof initial} State */

/** @type {Readonly<State>} */
export const state = initial;

/** @type {{ fields: (keyof State)[], listener: () => void }[]} */
const watchers = [];

/**
 * Calls `listener` after each update that changes any of `fields`.
 * @param {(keyof State)[]} fields
 * @param {() => void} listener
 */
export function watch(fields, listener) {
  watchers.push({ fields, listener });
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const changed = /** @type {(keyof State)[]} */ (Object.keys(changes)).filter(
    (field) => changes[field] !== state[field],
  );
  Object.assign(initial, changes);
  for (const { fields, listener } of watchers) {
    if (fields.some((field) => changed.includes(field))) listener();
  }
}

/** @param {string | null} id */
export function choose(id) {
  if (id !== state.chosen) update({ chosen: id, detail: null, composed: null });
}

/**
 * @param {string} world
 * @param {Plane} [emptyPlane]
 */
export function openWorld(world, emptyPlane = "xy") {
  if (world === state.world) return;
  update({ world, emptyPlane, zones: null, chosen: null, detail: null, composed: null, playing: false });
}

export const chosenZone = () =>
  state.chosen === null || state.preview ? undefined : (state.composed ?? state.zones?.get(state.chosen));

/** The open world as the server has it, which it does only while the world has a zone. */
export const storedWorld = () => state.worlds.find(({ name }) => name === state.world);

/** @returns {Plane} */
export const currentPlane = () => state.preview?.[0]?.plane ?? storedWorld()?.plane ?? state.emptyPlane;

// A world whose last zone goes keeps its plane for the next one.
watch(["worlds"], () => update({ emptyPlane: storedWorld()?.plane ?? state.emptyPlane }));
