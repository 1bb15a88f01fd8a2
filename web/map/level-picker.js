// The ways to hand the map some files, and the choice of a level among them.
/** @import { Folder } from "./level-files.js" */
import { byId, element } from "./dom.js";
import { folderOfChosen, folderOfDropped, levelsIn, uploadFor } from "./level-files.js";
import { report } from "./notice.js";

/**
 * @typedef {object} Level
 * @property {string} path
 * @property {File} file the body that holds it
 * @property {number} count how many files that has in all
 * @property {boolean} isBackup whether its zones name their worlds
 */

const menu = byId("preview-level", HTMLSelectElement);

/** Counts the levels that were opened, so that one that is slow to read cannot replace a later one. */
let openings = 0;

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

/** @param {(level: Level) => void} onLevel */
export function startLevelPicker(onLevel) {
  /** @type {(folder: Folder, path: string) => Promise<void>} */
  async function openLevel(folder, path) {
    const opening = ++openings;
    const { file, count } = await uploadFor(folder, path);
    const isBackup = count === 1 && (await namesWorlds(file));
    if (opening === openings) onLevel({ path, file, count, isBackup });
  }

  /** @param {Folder} folder */
  async function openFolder(folder) {
    const levels = await levelsIn(folder);
    if (!levels.length) throw new Error("That folder has no files.");
    // Paths are long, and differ at their ends.
    const label = (/** @type {string} */ path) => path.replace(/^(.*)\/([^/]*)$/, "$2, in $1");
    menu.replaceChildren(...levels.map((value) => element("option", { value }, label(value))));
    byId("preview-levels").hidden = levels.length < 2;
    menu.onchange = () => openLevel(folder, menu.value).catch(report);
    await openLevel(folder, levels[0]);
  }

  for (const [button, input] of Object.entries({ import: "file", "import-folder": "folder" })) {
    const picker = byId(input, HTMLInputElement);
    byId(button).onclick = () => picker.click();
    picker.onchange = () => {
      if (picker.files?.length) openFolder(folderOfChosen(picker.files)).catch(report);
      picker.value = "";
    };
  }

  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      byId("stage").classList.toggle("dropping", type === "dragover");
      if (type !== "drop") return;
      folderOfDropped(event.dataTransfer).then(openFolder).catch(report);
    });
  }
}
