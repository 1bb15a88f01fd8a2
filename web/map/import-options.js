// The fields of the import preview.
/** @import { Call, EarlierOptions, TileLayer } from "../types.js" */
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
const sameFile = byId("preview-same-file", HTMLInputElement);

/**
 * The `source_object` of each tile layer that is ticked. Until the file's layers are known, it may hold names or `*`.
 * @type {Set<string>}
 */
let tileLayers = new Set();
let shownLayers = "";
/** @type {Pick<EarlierOptions, "solid" | "not_solid">} What blocks, as the file's last import said. */
let blocking = {};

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
    ...blocking,
    same_file: sameFile.checked || undefined,
    // The fields begin as the earlier options were, so one that is off has been turned off.
    forget_options: true,
  };
}

/** @param {string} world empty for the worlds that the file names */
export function resetOptions(world) {
  restoreOptions({});
  inputs.world.value = world;
  // A world that was started with a plane gets its first file in that plane.
  if (world === state.world && !state.zones?.size && state.emptyPlane !== "xy")
    inputs.plane.value = state.emptyPlane;
  sameFile.checked = false;
  byId("preview-namesake").hidden = true;
}

/** @param {EarlierOptions} earlier */
export function restoreOptions(earlier) {
  inputs.prefix.value = earlier.prefix ?? "";
  inputs.plane.value = earlier.plane ?? "";
  inputs.tag.value = earlier.tags?.join(", ") ?? "";
  inputs.point_radius.value = String(earlier.point_radius ?? "");
  walkable.checked = earlier.walkable ?? false;
  tileLayers = new Set(earlier.tile_layers);
  blocking = { solid: earlier.solid, not_solid: earlier.not_solid };
  shownLayers = "";
}

/** Shows the box that says that the file is the one of its name that was imported before. */
export function offerSameFile() {
  byId("preview-namesake").hidden = false;
}

/** @param {TileLayer} layer */
function layerRow({ name, source_object: key, tiles, solid }) {
  const box = element("input", { type: "checkbox", checked: tileLayers.has(key) });
  box.oninput = () => (box.checked ? tileLayers.add(key) : tileLayers.delete(key));
  const facts = element("span", { className: "muted" }, (solid ? "solid, " : "") + counted(tiles, "tile"));
  return element("label", { className: "check" }, box, element("span", {}, name), facts);
}

/**
 * Shows a box for each layer, and returns whether a layer that is not among them was ticked.
 * @param {TileLayer[]} layers
 */
export function showTileLayers(layers) {
  /** @type {(wanted: string) => string[]} */
  const keysOf = (wanted) =>
    layers.flatMap(({ name, source_object: key }) => (["*", name, key].includes(wanted) ? key : []));
  const ticked = [...tileLayers].map(keysOf);
  tileLayers = new Set(ticked.flat());

  // Boxes that are already right are left alone, since one may have the focus.
  const listing = JSON.stringify(layers.map(({ name, source_object: key }) => [name, key]));
  if (listing !== shownLayers) byId("preview-layers").replaceChildren(...layers.map(layerRow));
  shownLayers = listing;
  byId("preview-tiles").hidden = !layers.length;
  return ticked.some((keys) => !keys.length);
}
