// What the map shows, and who wants to hear when it changes.
/** @import { Detail, Edit, Plane, Range, Schemas, Tool, Trouble, Vec, Zone } from "../types.js" */
/** @import { Ground } from "./ground.js" */

const initial = {
  /** @type {Schemas["WorldSummary"][]} */
  worlds: [],
  world: "default",
  /** The open world's plane while it has no zone to say so. */
  emptyPlane: /** @type {Plane} */ ("xy"),
  /** What has become of the open world, if it was a match that is over. */
  fate: "",
  /** The world's zones by id, as the server has them; null until they have loaded. */
  stored: /** @type {Map<string, Zone> | null} */ (null),
  /** The edits that the server does not have yet, oldest first, and why the first has failed so far. */
  waiting: /** @type {Edit[]} */ ([]),
  saveTrouble: "",
  /** The stored zones after those edits, which is what the user sees and edits further. */
  zones: /** @type {Map<string, Zone> | null} */ (null),
  /** The zones of a file that is not imported yet. While there are any, they alone are drawn. */
  preview: /** @type {Zone[] | null} */ (null),
  /** The heights that are shown, and one among them to stand at. Null shows all. */
  floor: /** @type {(Range & { level: number }) | null} */ (null),
  /** The triangles of the zones that are not level, by id, and the range that all ground spans if it is not level. */
  grounds: /** @type {Map<string, Ground>} */ (new Map()),
  relief: /** @type {Range | null} */ (null),
  /** The zones on the floor that pass the search and the tag filter, by title. */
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
  /** Path's allowed area again, if it is not level. */
  pathGround: /** @type {Ground | null} */ (null),
  /** The vertex that the Edit tool is on, in world coordinates. */
  vertex: /** @type {{ at: Vec, height?: number } | null} */ (null),
  tool: /** @type {Tool | null} */ (null),
  playing: false,
  /** Why the event stream, or the fetching of what it announces, leaves the map out of date. */
  streamTrouble: /** @type {Trouble | null} */ (null),
  syncTrouble: /** @type {Trouble | null} */ (null),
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
  const unloaded = { stored: null, zones: null, chosen: null, detail: null, composed: null };
  update({ world, emptyPlane, ...unloaded, fate: "", floor: null, playing: false });
}

/** @type {(world: string, id: string) => string} */
export const keyOf = (world, id) => `${world}/${id}`;

export const chosenZone = () =>
  state.chosen === null || state.preview ? undefined : (state.composed ?? state.zones?.get(state.chosen));

/**
 * Whether a world is a copy or will expire. Any other exists only while it has a zone.
 * @param {Schemas["WorldSummary"]} world
 */
export const isMatch = (world) => Boolean(world.copy_of || world.expires_at);

/** The open world, if the server has it. */
export const storedWorld = () => state.worlds.find(({ name }) => name === state.world);

/** @returns {Plane} */
export const currentPlane = () => state.preview?.[0]?.plane ?? storedWorld()?.plane ?? state.emptyPlane;

// A world whose last zone goes keeps its plane for the next one.
watch(["worlds"], () => update({ emptyPlane: storedWorld()?.plane ?? state.emptyPlane }));
