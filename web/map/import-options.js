// The fields of the import preview, and what they were at each file's last import.
/** @import { Call, Imported, TileLayer } from "../types.js" */
import { byId, counted, element } from "./dom.js";
import { lengthIn, readTags } from "./inputs.js";
import { state } from "./state.js";

/** By the parameter that each sets. */
export const inputs = {
  world: byId("preview-world", HTMLInputElement),
  prefix: byId("preview-prefix", HTMLInputElement),
  plane: byId("preview-plane", HTMLSelectElement),
  tag: byId("preview-tags", HTMLInputElement),
  point_radius: byId("preview-radius", HTMLInputElement),
};
const walkable = byId("preview-walkable", HTMLInputElement);

/** The `source_object` of each tile layer that is ticked. @type {Set<string>} */
let tileLayers = new Set();
let shownLayers = "";

/**
 * The fields as parameters, or null if one is refused.
 * @returns {Call["query"] | null}
 */
export function currentOptions() {
  const radius = lengthIn(inputs.point_radius);
  if (radius === null) return null;
  return {
    world: inputs.world.value.trim() || undefined,
    prefix: inputs.prefix.value.trim() || undefined,
    plane: inputs.plane.value || undefined,
    tag: readTags(inputs.tag.value),
    point_radius: radius,
    walkable: walkable.checked || undefined,
    tile_layer: [...tileLayers],
  };
}

/** @typedef {{ texts: Record<string, string>, walkable: boolean, tileLayers: string[], revision: number }} LastImport */

/** @type {(world: string, source: string) => string} */
const storedAs = (world, source) => `zonekeeper.import.${world}/${source}`;

/** @type {(world: string, source: string) => LastImport | null} */
export const lastImport = (world, source) =>
  JSON.parse(localStorage.getItem(storedAs(world, source)) ?? "null");

/**
 * @param {string} world
 * @param {string} source
 * @param {number} revision that the import made
 */
export function rememberImport(world, source, revision) {
  const texts = Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, input.value]));
  /** @type {LastImport} */
  const last = { texts, walkable: walkable.checked, tileLayers: [...tileLayers], revision };
  localStorage.setItem(storedAs(world, source), JSON.stringify(last));
}

/**
 * Sets the fields as they were when this file was last imported into this world.
 * @param {string} world empty for the worlds that the file names
 * @param {string} source
 */
export function restoreOptions(world, source) {
  const last = lastImport(world, source);
  for (const [name, input] of Object.entries(inputs)) input.value = last?.texts[name] ?? "";
  inputs.world.value = world;
  // A world that was started with a plane gets its first file in that plane.
  if (!last && world === state.world && !state.zones?.size && state.emptyPlane !== "xy")
    inputs.plane.value = state.emptyPlane;
  walkable.checked = last?.walkable ?? false;
  tileLayers = new Set(last?.tileLayers);
  shownLayers = "";
}

/**
 * The prefix of an earlier import, by any client, as a preview with none betrays it: the zones that it would delete
 * have the ids of those that it would create, after the prefix. Empty if there was none.
 * @param {Imported} preview
 */
export function earlierPrefix({ zones, changes }) {
  const idsOf = (/** @type {string} */ wanted) =>
    changes.flatMap(({ id, change }) => (change === wanted ? id : []));
  const [created, deleted] = [new Set(idsOf("created")), idsOf("deleted")];
  if (created.size < zones.length) return "";
  /** @type {Map<string, number>} */
  const votes = new Map();
  for (const id of deleted) {
    for (let length = 1; length < id.length; length++) {
      const prefix = id.slice(0, length);
      if (created.has(id.slice(length))) votes.set(prefix, (votes.get(prefix) ?? 0) + 1);
    }
  }
  const shared = [...votes].filter(([prefix]) => deleted.every((id) => id.startsWith(prefix)));
  return shared.sort((a, b) => b[1] - a[1])[0]?.[0] ?? "";
}

/** @param {TileLayer} layer */
function layerRow({ name, source_object: key, tiles, solid }) {
  const box = element("input", { type: "checkbox", checked: tileLayers.has(key) });
  box.oninput = () => (box.checked ? tileLayers.add(key) : tileLayers.delete(key));
  const facts = element("span", { className: "muted" }, (solid ? "solid, " : "") + counted(tiles, "tile"));
  return element("label", { className: "check" }, box, element("span", {}, name), facts);
}

/**
 * Leaves the boxes alone if they are already right, since one may have the focus.
 * @param {TileLayer[]} layers
 */
export function showTileLayers(layers) {
  const listing = JSON.stringify(layers.map(({ name, source_object: key }) => [name, key]));
  if (listing !== shownLayers) byId("preview-layers").replaceChildren(...layers.map(layerRow));
  shownLayers = listing;
  byId("preview-tiles").hidden = !layers.length;
}

/**
 * Returns whether any other layer was ticked.
 * @param {TileLayer[]} layers
 */
export function untickAllBut(layers) {
  const ticked = tileLayers.size;
  tileLayers = new Set(layers.map((layer) => layer.source_object).filter((key) => tileLayers.has(key)));
  return tileLayers.size < ticked;
}
