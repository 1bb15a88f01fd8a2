import assert from "node:assert/strict";
import { mapTest, POND } from "./map-page.js";

const level = (...objects) => `<?xml version="1.0"?>
<map version="1.10" orientation="orthogonal" width="10" height="10" tilewidth="16" tileheight="16">
<objectgroup id="1" name="areas">${objects.join("")}</objectgroup></map>`;
const LAKE = '<object id="1" name="lake" x="100" y="100" width="60" height="40"/>';
const CAVE = '<object id="2" name="cave" x="200" y="100"><polygon points="0,0 50,0 0,50"/></object>';
const ROAD = '<object id="3" name="road" x="0" y="0"><polyline points="0,0 9,9"/></object>';

mapTest(
  "a dropped level is previewed, imported, and imported again",
  { zones: [POND] },
  async ({ map, page, server }) => {
    const ids = async () => (await server.call("GET", "/zones?world=level-1")).zones.map(({ id }) => id);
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
    await map.keys("Enter");
    await map.shows("#preview-curl", /world=level-1/);
    assert.deepEqual(await ids(), []);
    await map.press("Import");
    await map.lists(["cave", "lake"]);

    await page
      .locator("#file")
      .setInputFiles({ name: "level.tmx", mimeType: "text/xml", buffer: Buffer.from(level(LAKE)) });
    await map.shows("#preview-notes", /Deletes cave/);
    await map.press("Cancel");
    assert.deepEqual(await ids(), ["cave", "lake"]);
  },
);

mapTest(
  "a file that is no level says why, and cannot be imported",
  { logs: /status of 4/ },
  async ({ map, page }) => {
    await map.drop("notes.txt", "buy more ducks");
    await map.shows("#preview-result", /cannot be imported/);
    await map.shows("#preview-notes", /\w+/);
    assert.ok(await page.locator("#preview-accept").isDisabled());
  },
);
