// The files of a dropped folder: which are levels, and which of the rest a level refers to.
// A project may hold gigabytes, so only those are uploaded. A file that is sent needlessly does no harm.

/** Files by their paths, such as `game/maps/town.tmx`. @typedef {Map<string, File>} Folder */

/** The likeliest kinds first. */
const LEVELS = [
  /\.(unity|tscn|escn|scn|tmx|tmj|ldtk)$/i,
  /\.(obj|geojson|wkt|csv|ldtkl)$/i,
  /\.json$/i,
  /\.(prefab|tres|res)$/i,
];
const PARTS = /\.(prefab|tscn|escn|scn|tres|res|tsx|tsj|tx|tj|json|xml|ldtkl)$/i;
const IMAGES = /\.(png|psd|jpe?g|tga|gif|bmp)$/i;
const SETTINGS =
  /(^|\/)(project\.godot|ProjectSettings\/(TagManager|Physics2DSettings|DynamicsManager)\.asset)$/;
/** The editors' own caches, and version control. Unity keeps packages in `Library/PackageCache`. */
const IGNORED = /\/(\.[^/]+|node_modules|Temp|Logs|Library\/(?!PackageCache)[^/]+)\//;
/** A Unity asset's GUID, or a Godot resource's uid. */
const KEY = /(?<=guid: )[0-9a-f]{32}|uid:\/\/\w+/g;
/** What holds a file's own key, a Godot scene's references, or an image's size. */
const HEAD_BYTES = { key: 1024, references: 16_384, png: 64, image: 65_536 };

export const nameOf = (/** @type {string} */ path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * @param {FileSystemEntry} entry
 * @param {Folder} folder
 */
async function gather(entry, folder) {
  if (entry.isFile) {
    const file = await new Promise((read, fail) =>
      /** @type {FileSystemFileEntry} */ (entry).file(read, fail),
    );
    folder.set(entry.fullPath.slice(1), file);
  } else if (!IGNORED.test(`${entry.fullPath.slice(1)}/`)) {
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    // It gives a hundred or so at a time, and then none.
    for (;;) {
      /** @type {FileSystemEntry[]} */
      const entries = await new Promise((read, fail) => reader.readEntries(read, fail));
      if (!entries.length) break;
      await Promise.all(entries.map((each) => gather(each, folder)));
    }
  }
}

/** @type {(files: Iterable<File>) => Folder} */
export const folderOfChosen = (files) =>
  new Map(
    [...files]
      .map((file) => /** @type {const} */ ([file.webkitRelativePath || file.name, file]))
      .filter(([path]) => !IGNORED.test(path)),
  );

/** @param {DataTransfer} transfer */
export async function folderOfDropped({ items, files }) {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return folderOfChosen(files);
  /** @type {Folder} */
  const folder = new Map();
  await Promise.all(entries.map((entry) => gather(entry, folder)));
  return folder;
}

/**
 * The paths that may be levels: the likeliest kinds first, and of each the largest. In Godot a sword is a scene too, so
 * there those come first that hold the most other scenes.
 * @param {Folder} folder
 */
export async function levelsIn(folder) {
  const own = [...folder].filter(([path]) => !path.includes("/PackageCache/"));
  const weighed = await Promise.all(
    own.map(async ([path, file]) => {
      const head = path.endsWith(".tscn") ? await file.slice(0, HEAD_BYTES.references).text() : "";
      return { path, size: file.size, scenes: head.split('type="PackedScene"').length };
    }),
  );
  const paths = weighed.sort((a, b) => b.scenes - a.scenes || b.size - a.size).map(({ path }) => path);
  const levels = LEVELS.flatMap((kind) => paths.filter((path) => kind.test(path)));
  return levels.length ? levels : paths;
}

/**
 * The paths that each name or key may stand for.
 * @param {Folder} folder
 */
async function indexOf(folder) {
  /** @type {Map<string, string[]>} */
  const index = new Map();
  /** @type {(word: string | undefined, ...paths: string[]) => unknown} */
  const add = (word, ...paths) => word && index.set(word, [...(index.get(word) ?? []), ...paths]);
  const keyIn = async (/** @type {File} */ file) =>
    (await file.slice(0, HEAD_BYTES.key).text()).match(KEY)?.[0];
  await Promise.all(
    [...folder].map(async ([path, file]) => {
      const asset = path.replace(/\.meta$/, "");
      if (asset !== path && (IMAGES.test(asset) || asset.endsWith(".prefab")))
        add(await keyIn(file), path, asset);
      if (/\.(tscn|tres)$/.test(path)) add(await keyIn(file), path);
      if (PARTS.test(path) && !path.endsWith(".prefab")) add(nameOf(path), path);
    }),
  );
  return index;
}

/** @type {WeakMap<Folder, ReturnType<typeof indexOf>>} */
const indexes = new WeakMap();

/** @param {Blob} content */
function toBase64(content) {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([content]));
  return new Promise((read, fail) => {
    reader.onload = () => read(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => fail(reader.error);
  });
}

/**
 * The body of an import of one level. It is held in memory, so that saving in an editor cannot change what is imported.
 * @param {Folder} folder
 * @param {string} level
 * @returns {Promise<{ file: File, count: number }>} with more than one file, it is the JSON that holds them all
 */
export async function uploadFor(folder, level) {
  indexes.set(folder, indexes.get(folder) ?? indexOf(folder));
  const index = (await indexes.get(folder)) ?? new Map();
  const isAround = (/** @type {string} */ path) =>
    SETTINGS.test(path) || (/\.ldtkl$/.test(level) && /\.ldtk$/.test(path));
  const settings = [...folder.keys()].filter(isAround);
  /** @type {Map<string, Blob>} */
  const sent = new Map();
  const wanted = new Set([level]);
  for (const path of wanted) {
    const file = folder.get(path);
    if (!file) continue;
    const size = IMAGES.test(path) ? HEAD_BYTES[/png$/i.test(path) ? "png" : "image"] : file.size;
    const content = new Blob([await file.slice(0, size).arrayBuffer()]);
    sent.set(path, content);
    const text = await content.text();
    // A compressed Godot file hides what it refers to.
    const isOpaque = text.startsWith("RSCC");
    const keys = new Set(text.match(KEY));
    for (const [word, paths] of index) {
      const isName = PARTS.test(word);
      if (isName ? (isOpaque && /\.t?(scn|res)$/.test(word)) || text.includes(word) : keys.has(word))
        for (const each of paths) wanted.add(each);
    }
  }
  for (const path of settings) sent.set(path, folder.get(path) ?? new Blob());
  if (sent.size === 1) return { file: new File([...sent.values()], nameOf(level)), count: 1 };
  const files = await Promise.all([...sent].map(async ([path, content]) => [path, await toBase64(content)]));
  return {
    file: new File([JSON.stringify({ files: Object.fromEntries(files) })], "files.json"),
    count: sent.size,
  };
}
