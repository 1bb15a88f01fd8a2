// A level that has been dropped or chosen: first a preview, then the import of exactly what it showed.
/** @import { Call, Imported } from "../types.js" */
/** @import { Level } from "./level-picker.js" */
import { ApiError, ask, hasStatus, isTemporary } from "./api.js";
import { fit, setDirection, showDirection } from "./camera.js";
import { showCurl } from "./curl.js";
import { byId, counted, element, showLines } from "./dom.js";
import * as options from "./import-options.js";
import { countsByWorld, effectsOf, notesOn } from "./import-summary.js";
import { showError } from "./inputs.js";
import { nameOf } from "./level-files.js";
import { startLevelPicker } from "./level-picker.js";
import { messageOf, notify } from "./notice.js";
import { question } from "./question.js";
import { view } from "./stage.js";
import { choose, openWorld, state, update } from "./state.js";
import { reload } from "./sync.js";
import { allSent } from "./writes.js";
import { overlap, toZone } from "./zone.js";

/** These count y downward, in their 2D levels. */
const Y_DOWN_FORMATS = ["tiled", "godot", "ldtk"];
/** A dry run of this says how a file was last imported, even if the file would now be refused without those options. */
const NO_ZONES = new File(['{"zones":[],"worlds":[]}'], "empty.json");

const accept = byId("preview-accept", HTMLButtonElement);
const fields = byId("preview-options", HTMLFieldSetElement);

/** `isNew` says that it has had no preview yet. @typedef {Level & { isNew: boolean }} Opened */

/** @type {Opened | null} */
let opened = null;
/** The import that the panel shows, if it shows one. @type {{ call: Call, preview: Imported } | null} */
let previewed = null;
let drawnWorld = "";
/** The view that the last preview was given. Any other is the user's own. */
let framed = view;
/** The world in which the file's last import has been looked up. @type {string | null} */
let recalledWorld = null;

/** @returns {Call | null} */
function importCall() {
  const query = options.currentOptions();
  if (!opened || !query) return null;
  // A backup's zones keep their own sources.
  const source = opened.isBackup ? undefined : nameOf(opened.path);
  const file = opened.count > 1 ? opened.path : undefined;
  return { method: "POST", path: "import", query: { ...query, source, file }, file: opened.file };
}

/** @type {(call: Call, query: Call["query"]) => Call} */
const withQuery = (call, query) => ({ ...call, query: { ...call.query, ...query } });

/**
 * Sets the fields as they were at the file's last import into the chosen world, whoever made it.
 * @param {Call} call
 * @param {AbortSignal} signal
 */
async function recallOptions(call, signal) {
  const { world, source } = call.query ?? {};
  const chosen = options.inputs.world.value;
  if (!source || chosen === recalledWorld) return;
  /** @type {Imported} */
  const reply = await ask({ ...call, query: { world, source, dry_run: true }, file: NO_ZONES }, signal);
  signal.throwIfAborted();
  recalledWorld = chosen;
  if (!reply.earlier_options) return;
  options.restoreOptions(reply.earlier_options);
  optionsChanged();
  signal.throwIfAborted();
}

/**
 * @param {Call} call
 * @param {AbortSignal} signal
 * @returns {Promise<Imported>}
 */
async function askForPreview(call, signal) {
  await recallOptions(call, signal);
  try {
    return await ask(call, signal);
  } catch (error) {
    // A refusal lists no layers or marks, yet it may be for want of one, or for a layer that the file no longer has.
    const isAboutLayers = error instanceof ApiError && (error.status === 422 || error.field === "tile_layer");
    const everyLayer = withQuery(call, { tile_layer: "*", walkable: undefined, rings: undefined });
    const layered = isAboutLayers && (await ask(everyLayer, signal).catch(() => null));
    if (layered && !signal.aborted) {
      options.showMarks(layered.candidates);
      if (options.showTileLayers(layered)) askForAnother();
    }
    throw error;
  }
}

/**
 * Draws the preview's zones of one world, since worlds would lie on top of each other.
 * @param {Imported} preview
 * @param {string} world
 */
function draw({ zones }, world) {
  drawnWorld = world;
  update({ preview: zones.filter((zone) => zone.world === world).map(toZone) });
  for (const row of byId("preview-worlds").querySelectorAll("button"))
    row.ariaPressed = String(row.value === world);
}

function frame() {
  fit(state.preview ?? []);
  framed = view;
}

/** @param {Imported} preview */
function show(preview) {
  const call = importCall();
  if (!opened || !call) return "";
  if (!preview.zones.length) return "This file has no zones.";
  const { isNew } = opened;
  const effects = effectsOf(preview);
  const worlds = countsByWorld(preview, effects);
  const rows = worlds.map(({ world, counts }) => {
    const onclick = () => {
      draw(preview, world);
      frame();
    };
    return element(
      "button",
      { type: "button", value: world, onclick },
      element("strong", {}, world),
      ` ${counts}`,
    );
  });
  byId("preview-worlds").replaceChildren(...rows);
  const notes = notesOn(preview, effects);
  showLines(byId("preview-notes"), notes);
  options.showTileLayers(preview);
  options.showMarks(preview.candidates);
  draw(preview, (worlds.find(({ world }) => world === state.world) ?? worlds[0]).world);
  const isYDown = Y_DOWN_FORMATS.includes(preview.format) && preview.zones[0].plane === "xy";
  if (isNew) showDirection(isYDown ? false : undefined);
  else showDirection(view.yUp);
  const isInSight = state.preview?.some(({ box }) => overlap(box, view.box()));
  if (isNew || view === framed || !isInSight) frame();

  opened.isNew = false;
  previewed = { call, preview };
  accept.disabled = false;
  if (isNew && !fields.contains(document.activeElement)) accept.focus();
  const remarks = notes.length ? `, with ${counted(notes.length, "note")}` : "";
  return `${counted(preview.zones.length, "zone")} to import${remarks}. Nothing is stored yet.`;
}

const askForAnother = question({
  status: byId("preview-result"),
  calls() {
    const call = importCall();
    // The body of several files is made here, so no command could name it.
    showCurl(byId("preview-curl"), ...(call && opened?.count === 1 ? [call] : []));
    return call ? [withQuery(call, { dry_run: true, rings: true })] : [];
  },
  read: askForPreview,
  show: ([preview]) => show(preview),
  clear() {
    previewed = null;
    accept.disabled = true;
    byId("preview-worlds").replaceChildren();
    showLines(byId("preview-notes"), []);
    if (state.preview?.length) update({ preview: [] });
  },
  explain(error) {
    if (isTemporary(error)) return undefined;
    const field = error instanceof ApiError ? error.field : undefined;
    if (hasStatus(error, 409) && field === "source") options.offerSameFile();
    const [, input] = Object.entries(options.inputs).find(([name]) => name === field) ?? [];
    if (input) showError(input, messageOf(error));
    else showLines(byId("preview-notes"), [messageOf(error)]);
    return "This file cannot be imported with these options.";
  },
});

function optionsChanged() {
  for (const input of Object.values(options.inputs)) showError(input, "");
  askForAnother();
}

/** @param {Opened | null} next */
function setOpened(next) {
  // Another level of the folder, or the same one with its tile sets, is still meant for the world that was typed.
  const world = opened && !opened.isBackup ? options.inputs.world.value : state.world;
  opened = next;
  recalledWorld = null;
  fields.disabled = false;
  byId("preview").hidden = !opened;
  byId("preview-title").textContent = nameOf(opened?.path ?? "");
  byId("preview-files").textContent =
    opened && opened.count > 1 ? `With ${counted(opened.count - 1, "file")} that it needs.` : "";
  options.inputs.world.placeholder = opened?.isBackup ? "as in the file" : "default";
  options.resetOptions(opened?.isBackup ? "" : world);
  options.showTileLayers({ tile_layers: [], format: "" });
  options.showMarks([]);
  update({ preview: opened && [], playing: false });
  optionsChanged();
}

export function cancelPreview() {
  if (fields.disabled) return;
  setOpened(null);
  showDirection();
  fit(state.listed);
}

async function store() {
  if (!previewed || !opened) return;
  const [{ call, preview }, importing, into, { yUp }] = [previewed, opened, drawnWorld, view];
  accept.disabled = fields.disabled = true;
  byId("preview-result").textContent = "Importing…";
  try {
    await allSent();
    // The chosen zone is about to go, and it is not someone else's doing.
    const isChosen = (/** @type {Imported["changes"][0]} */ { world, id }) =>
      world === state.world && id === state.chosen;
    if (preview.changes.find(isChosen)?.change === "deleted") choose(null);
    /** @type {Imported} */
    const { zones, deleted } = await ask(withQuery(call, { plan: preview.plan }));
    const worlds = new Set(zones.map(({ world }) => world));
    const place = worlds.size > 1 ? counted(worlds.size, "world") : into;
    const gone = deleted.length
      ? ` It deleted ${deleted.length > 3 ? counted(deleted.length, "zone") : deleted.join(", ")}.`
      : "";
    notify(`Imported ${counted(zones.length, "zone")} into ${place}.${gone}`);
    if (opened !== importing) return;
    setOpened(null);
    openWorld(into);
    setDirection(yUp);
    reload();
  } catch (error) {
    notify(failureOf(error), { isError: true });
    fields.disabled = false;
    askForAnother();
  }
}

/** @param {unknown} error */
function failureOf(error) {
  if (hasStatus(error, 412))
    return "The stored zones changed after that preview. Check this one, and import again.";
  if (!isTemporary(error)) return messageOf(error);
  return `${messageOf(error)} The import may or may not have happened: the preview shows what is left to do.`;
}

export function startImporter() {
  startLevelPicker((level) => setOpened({ ...level, isNew: true }));
  fields.oninput = optionsChanged;
  accept.onclick = store;
  byId("preview-cancel").onclick = cancelPreview;
}
