// The fields of the import preview.
/** @import { Call, Schemas } from "../types.js" */
import { byId, counted, element } from "./dom.js";
import { lengthIn, readTags, writeTags } from "./inputs.js";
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
/** What the user says of each mark in the file. @type {Map<string, string>} */
let verdicts = new Map();
let shownMarks = "";

/** By the parameter that each puts a mark in. */
const VERDICTS = { "": "As read", solid: "Blocks", not_solid: "Open" };

/** @param {string} parameter */
const marksFor = (parameter) =>
  [...verdicts].flatMap(([mark, verdict]) => (verdict === parameter ? mark : []));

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
    solid: marksFor("solid"),
    not_solid: marksFor("not_solid"),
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

/** @param {Partial<Schemas["RecordedOptions"]>} earlier */
export function restoreOptions(earlier) {
  inputs.prefix.value = earlier.prefix ?? "";
  inputs.plane.value = earlier.plane ?? "";
  inputs.tag.value = writeTags(earlier.tags ?? []);
  inputs.point_radius.value = String(earlier.point_radius ?? "");
  walkable.checked = earlier.walkable ?? false;
  tileLayers = new Set(earlier.tile_layers);
  verdicts = new Map();
  for (const verdict of /** @type {const} */ (["solid", "not_solid"]))
    for (const mark of earlier[verdict] ?? []) verdicts.set(mark, verdict);
  shownLayers = shownMarks = "";
}

/** Shows the box that says that the file is the one of its name that was imported before. */
export function offerSameFile() {
  byId("preview-namesake").hidden = false;
}

/** @param {string} mark */
function markRow(mark) {
  const choices = Object.entries(VERDICTS).map(([value, name]) => element("option", { value }, name));
  const menu = element("select", { ariaLabel: mark }, ...choices);
  menu.value = verdicts.get(mark) ?? "";
  menu.oninput = () => verdicts.set(mark, menu.value);
  return element("label", { className: "mark" }, element("span", {}, mark), menu);
}

/**
 * Shows a choice for each mark that the file has, and for any other that has a verdict.
 * @param {string[]} candidates
 */
export function showMarks(candidates) {
  const marks = [...new Set([...candidates, ...verdicts.keys()])];
  // Menus that are already right are left alone, since one may have the focus.
  const listing = JSON.stringify(marks.toSorted());
  if (listing !== shownMarks) byId("preview-marks").replaceChildren(...marks.map(markRow));
  shownMarks = listing;
  byId("preview-blocking").hidden = !marks.length;
}

/**
 * @param {Schemas["TileLayer"]} layer
 * @param {string} format
 */
function layerRow({ name: own, source_object: key, tiles, solid }, format) {
  // Each level of an LDtk project has the same layers. The key starts with the level, and ends with any grid value.
  const name = format === "ldtk" ? key.replace(/\/\d+$/, `/${own}`).replaceAll("/", " › ") : own;
  const box = element("input", { type: "checkbox", checked: tileLayers.has(key) });
  box.oninput = () => (box.checked ? tileLayers.add(key) : tileLayers.delete(key));
  const facts = element("span", { className: "muted" }, (solid ? "solid, " : "") + counted(tiles, "tile"));
  return element("label", { className: "check" }, box, element("span", {}, name), facts);
}

/**
 * Shows a box for each layer, and returns whether a layer that is not among them was ticked.
 * @param {Pick<Schemas["Imported"], "tile_layers" | "format">} file
 */
export function showTileLayers({ tile_layers: layers, format }) {
  /** @type {(wanted: string) => string[]} */
  const keysOf = (wanted) =>
    layers.flatMap(({ name, source_object: key }) => (["*", name, key].includes(wanted) ? key : []));
  const ticked = [...tileLayers].map(keysOf);
  tileLayers = new Set(ticked.flat());

  // Boxes that are already right are left alone, since one may have the focus.
  const listing = JSON.stringify(layers.map(({ name, source_object: key }) => [name, key]));
  if (listing !== shownLayers)
    byId("preview-layers").replaceChildren(...layers.map((layer) => layerRow(layer, format)));
  shownLayers = listing;
  byId("preview-tiles").hidden = !layers.length;
  return ticked.some((keys) => !keys.length);
}
