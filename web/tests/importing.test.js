import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { box, mapTest, POND } from "./map-page.js";
import { inRepository } from "./server.js";

const level = (...objects) => `<?xml version="1.0"?>
<map version="1.10" orientation="orthogonal" width="10" height="10" tilewidth="16" tileheight="16">
<objectgroup id="1" name="areas">${objects.join("")}</objectgroup></map>`;
const LAKE = '<object id="1" name="lake" x="100" y="100" width="60" height="40"/>';
const CAVE = '<object id="2" name="cave" x="200" y="100"><polygon points="0,0 50,0 0,50"/></object>';
const ROAD = '<object id="3" name="road" x="0" y="0"><polyline points="0,0 9,9"/></object>';

mapTest(
  "a dropped level is previewed, imported, and imported again",
  { zones: [POND], isMain: true },
  async ({ map, page, server }) => {
    const ids = () => server.ids("level-1");
    await map.drop("level.tmx", level(LAKE, CAVE, ROAD, ROAD.replace('id="3"', 'id="4"')));
    await map.shows("#preview-result", /^2 zones to import/);
    await map.shows("#preview-notes", /^Skips road and 1 more: [^\n]+$/);
    assert.notDeepEqual(
      await map.colourAt([207, 107]),
      await map.colourAt([243, 143]),
      "the cave is drawn as a triangle",
    );
    assert.ok((await map.pixel([0, 140]))[1] > (await map.pixel([0, 100]))[1], "y runs down, as in Tiled");
    await page.locator("#preview-world").fill("level-1");
    await map.shows("#preview-worlds", "level-1 2 new");
    assert.deepEqual(await ids(), []);
    await map.press("Import");
    await map.lists(["cave", "lake"]);

    await page
      .locator("#file")
      .setInputFiles({ name: "level.tmx", mimeType: "text/xml", buffer: Buffer.from(level(LAKE)) });
    await map.shows("#preview-notes", /Deletes cave/);
    await map.keys("Escape");
    await map.hides("#preview");
    assert.deepEqual(await ids(), ["cave", "lake"]);
  },
);

mapTest("a file that is no level says why, and cannot be imported", {}, async ({ map, page }) => {
  await map.drop("notes.txt", "buy more ducks");
  await map.shows("#preview-result", /cannot be imported/);
  await map.shows("#preview-notes", /\w+/);
  assert.ok(await page.locator("#preview-accept").isDisabled());
});

mapTest(
  "nothing is imported that was not previewed, when the world is retyped or the zones change",
  { zones: [POND] },
  async ({ map, page, server, proxy }) => {
    const importOld = (...objects) =>
      server.call("POST", "/import?source=level.tmx&world=old", level(...objects));
    await importOld(LAKE, CAVE);
    await map.drop("level.tmx", level(LAKE));
    await map.shows("#preview-worlds", "default 1 new");
    const slow = proxy.hold(/dry_run/);
    await page.locator("#preview-world").fill("old");
    await page.locator("#preview-accept").click({ force: true });
    await map.shows("#preview-result", /^Waiting/);
    slow.end();
    await map.shows("#preview-worlds", "old 1 deleted, 1 unchanged");

    await importOld(LAKE, CAVE, CAVE.replace('id="2" name="cave"', 'id="5" name="unlisted"'));
    await map.press("Import");
    await map.shows("#notice-text", /changed after that preview/);
    await map.shows("#preview-notes", /Deletes cave.*Deletes unlisted/s);
    assert.deepEqual(await server.ids("old"), ["cave", "lake", "unlisted"]);

    const lost = proxy.failReply(/plan=/);
    await map.press("Import");
    await map.shows("#notice-text", /may or may not have happened/);
    lost.end();
    await map.shows("#preview-worlds", "old 1 unchanged");
  },
);

mapTest(
  "importing again keeps the prefix, and names the edits that would be lost",
  {},
  async ({ map, server }) => {
    await server.call("POST", "/import?source=level.tmx&prefix=l1-", level(LAKE));
    await map.shows("#camera", "y down");
    await map.drop("level.tmx", level(LAKE, CAVE));
    await map.shows("#preview-worlds", "default 1 new, 1 unchanged");
    await map.holds("#preview-prefix", "l1-");
    await map.type("#preview-prefix", "l 1");
    await map.shows("#preview-prefix-error", /letters, digits/);
    await map.type("#preview-prefix", "l1-");
    await map.press("Import");
    await map.choose("lake");
    await map.type("#field-tags", "deep");
    await map.at(3);

    await map.drop("level.tmx", level(LAKE, CAVE.replace('x="200"', 'x="210"')));
    await map.shows("#preview-worlds", "default 1 changed, 1 overwritten");
    await map.shows("#preview-notes", "Overwrites l1-lake: any edits to it are lost.");
    await map.press("Import");
    await map.at(4);
    assert.deepEqual(await server.ids(), ["l1-cave", "l1-lake"]);
  },
);

mapTest(
  "a backup goes back to its own worlds, and is counted by world",
  { zones: [POND, box("pond", 0, { world: "night" }), box("crypt", 20, { world: "night" })] },
  async ({ map, server }) => {
    const backup = await server.text("GET", "/export?world=*");
    await server.call("PATCH", "/zones/pond", { name: "Puddle" });
    await server.call("DELETE", "/zones/crypt?world=night");
    await map.drop("backup.json", backup);
    await map.shows("#preview-worlds", "default 1 overwritten\nnight 1 new, 1 unchanged");
    await map.press("Import");
    await map.shows("#notice-text", "Imported 3 zones into 2 worlds.");
    assert.equal(await server.text("GET", "/export?world=*"), backup);
  },
);

const tileLayer = (id, name, data) => ({
  type: "tilelayer",
  id,
  name,
  width: 3,
  height: 2,
  x: 0,
  y: 0,
  data,
});
const tiledJson = (...layers) =>
  JSON.stringify({
    type: "map",
    orientation: "orthogonal",
    width: 3,
    height: 2,
    tilewidth: 10,
    tileheight: 10,
    tilesets: [{ firstgid: 1, name: "tiles", tilewidth: 10, tileheight: 10, tilecount: 1, columns: 1 }],
    layers,
  });
const WATER = tileLayer(1, "Water", [1, 1, 0, 0, 0, 0]);

mapTest(
  "tile layers are ticked, and the options are kept for the next import",
  {},
  async ({ map, page, server }) => {
    await map.drop("lake.json", tiledJson(WATER));
    await map.shows("#preview-result", /cannot be imported/);
    await page.getByRole("checkbox", { name: "Water" }).check();
    await map.shows("#preview-worlds", "default 1 new");
    assert.ok((await map.pixel([0, 10]))[1] > (await map.pixel([0, 0]))[1], "y runs down, as in Tiled");

    const points = {
      type: "objectgroup",
      id: 3,
      name: "Marks",
      objects: [{ id: 1, name: "Spawn", point: true, x: 5, y: 15 }],
    };
    const file = tiledJson(WATER, tileLayer(2, "Collision", [0, 0, 1, 0, 0, 1]), points);
    await map.drop("town.json", file);
    await page.getByRole("checkbox", { name: "Water" }).check();
    await page.getByLabel("Compose the walkable ground").check();
    await page.getByLabel("Radius of points").fill("2");
    await page.locator("#preview-plane").selectOption("xz");
    await map.shows("#preview-worlds", "default 5 new");
    await map.press("Import");
    await map.lists(["Collision", "Spawn", "walkable", "walkable-extent", "Water"]);
    const { area, plane } = await server.zone("walkable");
    assert.deepEqual([area, plane], [400, "xz"]);
    await map.drop("town.json", file);
    await map.shows("#preview-worlds", "default 5 unchanged");
    await map.drop("town.json", tiledJson(tileLayer(2, "Collision", [0, 0, 1, 0, 0, 1]), points));
    await map.shows("#preview-worlds", "default 1 deleted, 4 unchanged");
  },
);

mapTest("a file that another program imported is previewed with the options that it had", {}, async (t) => {
  const file = tiledJson(WATER, tileLayer(2, "Collision", [0, 0, 1, 0, 0, 1]));
  await t.server.call("POST", "/import?source=town.json&walkable=true&tile_layer=Water&tag=a&tag=b", file);
  await t.map.drop("town.json", file);
  await t.map.shows("#preview-worlds", "default 4 unchanged");
  await t.map.holds("#preview-tags", "a, b");
  await t.page.getByRole("checkbox", { name: "Water" }).uncheck();
  await t.map.shows("#preview-notes", /Deletes Water/);
});

mapTest("another file of the same name deletes nothing, unless it is said to be the same", {}, async (t) => {
  await t.server.call("POST", "/import?source=level.tmx", level(LAKE));
  await t.map.drop("level.tmx", level(CAVE));
  await t.map.shows("#preview-notes", /has zones from "level.tmx"/);
  await t.page.getByLabel("It is the same file").check();
  await t.map.shows("#preview-worlds", "default 1 new, 1 deleted");
});

mapTest("an import that deletes the chosen zone says so itself", {}, async ({ map, server }) => {
  await server.call("POST", "/import?source=level.tmx", level(LAKE, CAVE));
  await map.choose("cave");
  await map.drop("level.tmx", level(LAKE));
  await map.shows("#preview-notes", /Deletes cave/);
  await map.press("Import");
  await map.lists(["lake"]);
  await map.shows("#notice-text", "Imported 1 zone into default. It deleted cave.");
});

mapTest("what blocks is chosen among the file's marks, and is kept", {}, async ({ map, page, server }) => {
  const file = tiledJson(WATER, tileLayer(2, "Collision", [0, 0, 1, 0, 0, 1]));
  await map.drop("town.json", file);
  await page.getByLabel("Compose the walkable ground").check();
  await page.getByRole("combobox", { name: "Collision" }).selectOption("Open");
  await map.shows("#preview-notes", /no walls; choose them under What blocks/);
  await page.getByRole("combobox", { name: "Water" }).selectOption("Blocks");
  await map.press("Import");
  await map.lists(["walkable", "walkable-extent", "Water"]);
  const { inside } = await server.call("POST", "/zones/walkable/contains", {
    points: [
      [5, 5],
      [25, 5],
    ],
  });
  assert.deepEqual(inside, [false, true]);
  await map.drop("town.json", file);
  await map.shows("#preview-worlds", "default 3 unchanged");
  await map.holds("select[aria-label=Water]", "solid");
});

for (const [folder, path] of Object.entries({
  unity: "Assets/Scenes/Valley.unity",
  godot3: "village.tscn",
  tiled: "market.tmx",
  ldtk: "keep.ldtk",
})) {
  mapTest(`a dropped ${folder} folder gives the zones that the command line does`, {}, async (t) => {
    const { map, page, server } = t;
    await server.command("import", inRepository(`tests/levels/${folder}/${path}`), "--world", "wanted");
    await page.locator("#world").selectOption("wanted");
    await map.dropFolder(inRepository(`tests/levels/${folder}`));
    await map.shows("#preview-result", /./);
    if ((await page.locator("#preview-level").inputValue()) !== `${folder}/${path}`)
      await page.locator("#preview-level").selectOption(`${folder}/${path}`);
    await map.shows("#preview-title", path.split("/").at(-1));
    await map.shows("#preview-files", /^With \d+ files? that it needs/);
    await page.locator("#preview-world").fill("dropped");
    await map.shows("#preview-worlds", /^dropped \d+ new$/);
    assert.doesNotMatch(await page.locator("#preview-notes").innerText(), /--\w|\w\[\d/);
    if (folder === "ldtk") await map.shows("#preview-layers", /Cellar › /);
    await map.press("Import");
    await map.holds("#world", "dropped");
    const shapes = async (world) =>
      (await server.text("GET", `/export?world=${world}`)).split('"worlds"')[0].replaceAll(world, "");
    assert.equal(await shapes("dropped"), await shapes("wanted"));
  });
}

mapTest(
  "a level finds the loose files that are dropped with it, or asks for them",
  { isMain: true },
  async ({ map }) => {
    const read = (path) => readFileSync(inRepository(`tests/levels/tiled/${path}`), "utf8");
    await map.drop("market.tmx", read("market.tmx"));
    await map.shows("#preview-notes", /it needs [^;]*stall.tx; drop that file with it, or their folder/);
    await map.dropFiles({ "stall.tx": read("templates/stall.tx"), "market.tmx": read("market.tmx") });
    await map.shows("#preview-files", "With 1 file that it needs.");
    await map.shows("#preview-result", /zones to import/);
    await map.shows("#preview-curl", "");
    await map.shows("#preview-notes", /^(?!.*stall\.tx)/s);
  },
);

mapTest("what an import would delete is in view, however many options the level has", {}, async (t) => {
  const layers = Array.from({ length: 12 }, (_, i) => tileLayer(i + 2, `Collision ${i}`, [0, 0, 1, 0, 0, 1]));
  await t.server.call("POST", "/import?source=town.json&tile_layer=*", tiledJson(WATER, ...layers));
  await t.map.drop("town.json", tiledJson(...layers));
  await t.map.shows("#preview-notes", /^Deletes Water/);
  const isUncovered = (note) => {
    const { left, top } = note.getBoundingClientRect();
    return document.elementFromPoint(left + 10, top + 10) === note;
  };
  assert.ok(await t.page.locator("#preview-notes li").first().evaluate(isUncovered));
});

mapTest("a world that was typed stays when another level is chosen", {}, async ({ map, page }) => {
  await map.dropFiles({ "both.tmx": level(LAKE, CAVE), "lake.tmx": level(LAKE) });
  await page.locator("#preview-world").fill("valley");
  await map.shows("#preview-worlds", "valley 2 new");
  await page.locator("#preview-level").selectOption("lake.tmx");
  await map.shows("#preview-worlds", "valley 1 new");
  await map.press("Cancel");
  await map.drop("lake.tmx", level(LAKE));
  await map.shows("#preview-worlds", "default 1 new");
});

mapTest("a preview that was zoomed stays so when an option changes", {}, async ({ map, page }) => {
  await map.drop("level.tmx", level(LAKE, CAVE));
  await map.shows("#preview-worlds", "default 2 new");
  const framed = await map.pixel([0, 0]);
  await page.getByLabel("Compose the walkable ground").check();
  await map.shows("#preview-worlds", "default 4 new");
  assert.notDeepEqual(await map.pixel([0, 0]), framed, "a view that was left alone takes in the new zones");

  await map.press("Zoom in");
  const zoomed = await map.pixel([0, 0]);
  await page.getByLabel("Compose the walkable ground").uncheck();
  await map.shows("#preview-worlds", "default 2 new");
  assert.deepEqual(await map.pixel([0, 0]), zoomed);
});
