// What the map shows, and who wants to hear when it changes.
/** @import { Detail, Plane, Tool, Zone } from "../types.js" */

const linked = new URLSearchParams(location.hash.slice(1));

const initial = {
  /** @type {{ name: string, plane: Plane }[]} */
  worlds: [],
  world: linked.get("world") || "default",
  /** The world's zones by id; null until they have loaded. */
  zones: /** @type {Map<string, Zone> | null} */ (null),
  /** The zones of a file that is not imported yet. While there are any, they alone are drawn. */
  preview: /** @type {Zone[] | null} */ (null),
  /** The zones that pass the search and the tag filter, by title. */
  listed: /** @type {Zone[]} */ ([]),
  chosen: linked.get("zone"),
  /** The chosen zone with its definition, once that has loaded. */
  detail: /** @type {Detail | null} */ (null),
  /** Corners of the chosen zone's triangles, six coordinates each. */
  triangles: /** @type {Float64Array | null} */ (null),
  samples: /** @type {Float64Array | null} */ (null),
  tool: /** @type {Tool | null} */ (null),
  playing: false,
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
  if (id !== state.chosen) update({ chosen: id, detail: null });
}

/** @param {string} world */
export function openWorld(world) {
  if (world !== state.world) update({ world, zones: null, chosen: null, detail: null, playing: false });
}

export const chosenZone = () =>
  state.chosen === null || state.preview ? undefined : state.zones?.get(state.chosen);

/** @returns {Plane} */
export const currentPlane = () =>
  state.preview?.[0]?.plane ?? state.worlds.find(({ name }) => name === state.world)?.plane ?? "xy";

watch(["world", "chosen"], () => {
  const link = new URLSearchParams({ world: state.world });
  if (state.chosen !== null) link.set("zone", state.chosen);
  history.replaceState(null, "", `#${link}`);
});
