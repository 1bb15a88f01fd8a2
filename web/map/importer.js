// A level file that is dropped on the page or chosen: first a preview, then the import.
/** @import { Call, Summary } from "../types.js" */
import { ask } from "./api.js";
import { fit, setDirection, showDirection } from "./camera.js";
import { showCurl } from "./curl.js";
import { byId, counted, showLines } from "./dom.js";
import { latest } from "./latest.js";
import { messageOf, notify } from "./notice.js";
import { view } from "./stage.js";
import { openWorld, state, update } from "./state.js";
import { titleOf, toZone } from "./zone.js";

/** @typedef {{ zones: Summary[], deleted: string[], skipped: { name: string, reason: string }[] }} Imported */

/** Tiled and Godot count y downward. */
const Y_DOWN_FILE = /\.(tmx|tmj|tscn)$/i;
const MOST_NOTES = 50;

const picker = byId("file", HTMLInputElement);
const world = byId("preview-world", HTMLInputElement);
const prefix = byId("preview-prefix", HTMLInputElement);
const accept = byId("preview-accept", HTMLButtonElement);

/** @type {File | undefined} */
let file;

const targetWorld = () => world.value.trim() || "default";

/**
 * @param {Call["query"]} [extra]
 * @returns {Call}
 */
const importCall = (extra) => ({
  method: "POST",
  path: "import",
  query: { world: targetWorld(), source: file?.name, prefix: prefix.value.trim() || undefined, ...extra },
  file,
});

/**
 * @param {string} text
 * @param {string[]} [notes]
 */
function showResult(text, notes = []) {
  byId("preview-result").textContent = text;
  const more = notes.length > MOST_NOTES ? [`And ${notes.length - MOST_NOTES} more.`] : [];
  showLines(byId("preview-notes"), [...notes.slice(0, MOST_NOTES), ...more]);
}

/**
 * One note for each reason, since a level may skip a hundred coins for the same one.
 * @param {Imported["skipped"]} skipped
 */
function skipNotes(skipped) {
  /** @type {Map<string, { first: string, more: number }>} */
  const byReason = new Map();
  for (const { name, reason } of skipped) {
    const group = byReason.get(reason);
    if (group) group.more++;
    else byReason.set(reason, { first: name, more: 0 });
  }
  return [...byReason].map(
    ([reason, { first, more }]) => `Skips ${first}${more ? ` and ${more} more` : ""}: ${reason}`,
  );
}

/** @param {unknown} error */
const showRefusal = (error) => showResult("This file cannot be imported.", [messageOf(error)]);

const preview = latest(async (outdated) => {
  if (!file) return;
  accept.disabled = true;
  showResult("Reading…");
  showCurl(byId("preview-curl"), importCall());
  /** @type {Imported} */
  const { zones, deleted, skipped } = await ask(importCall({ dry_run: true, rings: true }));
  if (outdated()) return;
  const drawn = zones.map(toZone);
  update({ preview: drawn });
  showDirection(view.yUp);
  fit(drawn);
  showResult(`${counted(zones.length, "zone")} to import. Nothing is stored yet.`, [
    ...deleted.map((id) => `Deletes ${id}, which this file no longer has.`),
    ...skipNotes(skipped),
    ...zones.flatMap((zone) => zone.warnings.map((warning) => `${titleOf(zone)}: ${warning}`)),
  ]);
  accept.disabled = false;
  if (document.activeElement?.tagName !== "INPUT") accept.focus();
}, showRefusal);

/** @param {File | undefined} chosen none ends the preview */
function open(chosen) {
  file = chosen;
  byId("preview").hidden = !file;
  byId("preview-title").textContent = file?.name ?? "";
  world.value = state.world;
  prefix.value = picker.value = "";
  update({ preview: file ? [] : null, playing: false });
  showDirection(file && Y_DOWN_FILE.test(file.name) ? false : undefined);
  preview();
}

async function store() {
  accept.disabled = true;
  const [into, { yUp }] = [targetWorld(), view];
  /** @type {Imported} */
  const { zones } = await ask(importCall());
  notify(`Imported ${counted(zones.length, "zone")} into ${into}.`);
  open(undefined);
  openWorld(into);
  setDirection(yUp);
}

export const chooseFile = () => picker.click();

export function startImporter() {
  byId("import").onclick = chooseFile;
  picker.onchange = () => open(picker.files?.[0]);
  world.onchange = prefix.onchange = preview;
  accept.onclick = () =>
    store()
      .catch(showRefusal)
      .finally(() => (accept.disabled = false));
  byId("preview-cancel").onclick = () => {
    open(undefined);
    fit(state.listed);
  };

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      byId("stage").classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      const { files } = event.dataTransfer;
      if (files.length > 1) notify(`One file at a time: this is ${files[0].name}.`);
      open(files[0]);
    });
  }
}
