// A level file that is dropped on the page or chosen: first a preview, then the import of exactly what it showed.
/** @import { Call, Imported } from "../types.js" */
import { ApiError, ask, hasStatus, isTemporary, send } from "./api.js";
import { fit, setDirection, showDirection } from "./camera.js";
import { showCurl } from "./curl.js";
import { byId, counted, element, showLines } from "./dom.js";
import * as options from "./import-options.js";
import { countsByWorld, effectsOf, notesOn } from "./import-summary.js";
import { showError } from "./inputs.js";
import { messageOf, notify, report } from "./notice.js";
import { question } from "./question.js";
import { view } from "./stage.js";
import { openWorld, state, update } from "./state.js";
import { reload } from "./sync.js";
import { enqueue } from "./writes.js";
import { toZone } from "./zone.js";

/** These count y downward, in their 2D levels. */
const Y_DOWN_FORMATS = ["tiled", "godot", "ldtk"];
/** A large level may take the server longer than a query does. */
const PATIENCE_MS = 120_000;
/** A dry run of this says how a file was last imported, even if the file would now be refused without those options. */
const NO_ZONES = new File(['{"zones":[],"worlds":[]}'], "empty.json");

const picker = byId("file", HTMLInputElement);
const accept = byId("preview-accept", HTMLButtonElement);
const fields = byId("preview-options", HTMLFieldSetElement);

/**
 * The file, held in memory so that saving it again in an editor cannot change what is imported. `isBackup` says that
 * its zones name their worlds, and `isNew` that it has had no preview yet.
 * @type {{ file: File, isBackup: boolean, isNew: boolean } | null}
 */
let opened = null;
/** The import that the panel shows, if it shows one. @type {{ call: Call, plan: string } | null} */
let previewed = null;
let drawnWorld = "";
/** The world in which the file's last import has been looked up. @type {string | null} */
let recalledWorld = null;

/** @returns {Call | null} */
function importCall() {
  const query = options.currentOptions();
  if (!opened || !query) return null;
  // A backup's zones keep their own sources.
  const source = opened.isBackup ? undefined : opened.file.name;
  return {
    method: "POST",
    path: "import",
    query: { ...query, source },
    file: opened.file,
    patience: PATIENCE_MS,
  };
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
    // A refusal lists no layers, yet it may be for want of a ticked one, or for one that the file no longer has.
    const isAboutLayers = error instanceof ApiError && (error.status === 422 || error.field === "tile_layer");
    const everyLayer = withQuery(call, { tile_layer: "*", rings: undefined });
    const layered = isAboutLayers && (await ask(everyLayer, signal).catch(() => null));
    if (layered && !signal.aborted && options.showTileLayers(layered.tile_layers)) askForAnother();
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
      fit(state.preview ?? []);
    };
    return element(
      "button",
      { type: "button", value: world, onclick },
      element("strong", {}, world),
      ` ${counts}`,
    );
  });
  byId("preview-worlds").replaceChildren(...rows);
  showLines(byId("preview-notes"), notesOn(preview, effects));
  options.showTileLayers(preview.tile_layers);
  draw(preview, (worlds.find(({ world }) => world === state.world) ?? worlds[0]).world);
  const isYDown = Y_DOWN_FORMATS.includes(preview.format) && preview.zones[0].plane === "xy";
  if (isNew) showDirection(isYDown ? false : undefined);
  else showDirection(view.yUp);
  fit(state.preview ?? []);

  opened.isNew = false;
  previewed = { call, plan: preview.plan };
  accept.disabled = false;
  if (isNew && !fields.contains(document.activeElement)) accept.focus();
  return `${counted(preview.zones.length, "zone")} to import. Nothing is stored yet.`;
}

const askForAnother = question({
  status: byId("preview-result"),
  calls() {
    const call = importCall();
    showCurl(byId("preview-curl"), ...(call ? [call] : []));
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

/**
 * Whether a file is an export, whose zones name their worlds.
 * @param {File} file
 */
async function namesWorlds(file) {
  try {
    /** @type {{ zones?: { world?: string }[], features?: { zonekeeper?: { world?: string } }[] }} */
    const { zones = [], features = [] } = JSON.parse(await file.text());
    return zones.some(({ world }) => world) || features.some(({ zonekeeper }) => zonekeeper?.world);
  } catch {
    return false;
  }
}

/** @param {typeof opened} next */
function setOpened(next) {
  opened = next;
  recalledWorld = null;
  fields.disabled = false;
  byId("preview").hidden = !opened;
  byId("preview-title").textContent = opened?.file.name ?? "";
  options.inputs.world.placeholder = opened?.isBackup ? "as in the file" : "default";
  options.resetOptions(opened?.isBackup ? "" : state.world);
  options.showTileLayers([]);
  update({ preview: opened && [], playing: false });
  optionsChanged();
}

/** @param {File | undefined} chosen */
async function open(chosen) {
  if (!chosen) return;
  const file = new File([await chosen.arrayBuffer()], chosen.name);
  picker.value = "";
  setOpened({ file, isBackup: await namesWorlds(file), isNew: true });
}

export function cancelPreview() {
  if (fields.disabled) return;
  setOpened(null);
  showDirection();
  fit(state.listed);
}

async function store() {
  if (!previewed || !opened) return;
  const [{ call, plan }, importing, into, { yUp }] = [previewed, opened, drawnWorld, view];
  accept.disabled = fields.disabled = true;
  byId("preview-result").textContent = "Importing…";
  try {
    let reply = "";
    await enqueue(() => send(withQuery(call, { plan }), (text) => (reply += text)));
    /** @type {Imported} */
    const { zones } = JSON.parse(reply);
    const worlds = new Set(zones.map(({ world }) => world));
    notify(
      `Imported ${counted(zones.length, "zone")} into ${worlds.size > 1 ? counted(worlds.size, "world") : into}.`,
    );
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

export const chooseFile = () => picker.click();

export function startImporter() {
  byId("import").onclick = chooseFile;
  picker.onchange = () => open(picker.files?.[0]).catch(report);
  fields.oninput = optionsChanged;
  accept.onclick = store;
  byId("preview-cancel").onclick = cancelPreview;

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      byId("stage").classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      const { files } = event.dataTransfer;
      if (files.length > 1) notify(`One file at a time: this is ${files[0].name}.`);
      open(files[0]).catch(report);
    });
  }
}
