import assert from "node:assert/strict";
import { box, eventually, mapTest, POND } from "./map-page.js";
import { startServer } from "./server.js";

const isBlue = ([red, , blue]) => blue > red + 25;

mapTest("another client's changes arrive", { zones: [POND], isMain: true }, async ({ map, server }) => {
  assert.deepEqual([isBlue(await map.colourAt([7, 7])), isBlue(await map.colourAt([22, 22]))], [true, false]);
  await server.call("PATCH", "/zones/pond", { holes: null });
  await eventually(async () => isBlue(await map.colourAt([22, 22])), true);
  await map.choose("pond");
  await server.call("POST", "/zones", box("barn", 50));
  await server.call("DELETE", "/zones/pond");
  await map.lists(["barn"]);
  await map.shows("#welcome h2", "No zone chosen");
  await server.call("POST", "/zones", {
    zones: Array.from({ length: 2500 }, (_, i) => box(`plot-${i}`, i * 10)),
  });
  await map.shows("#count", "2,501 zones");
});

mapTest(
  "the map catches up with a server that restarted",
  { zones: [POND] },
  async ({ map, server, context }) => {
    await server.call("POST", "/zones", box("barn", 50));
    await map.lists(["barn", "pond"]);
    await server.stop();
    await map.shows("#connection", "Offline");
    const next = await startServer({ listen: server.address });
    context.after(next.stop);
    await next.call("POST", "/zones", box("shed", 0));
    await map.lists(["shed"]);
    await map.shows("#connection", "Live");
  },
);

const SCATTERED = [
  POND,
  box("barn", 50, { name: "Red barn", tags: ["building"] }),
  box("crypt", 0, { world: "night" }),
];

mapTest(
  "the list is narrowed by world, tag and search, and a link reopens it",
  { zones: SCATTERED },
  async ({ map, page }) => {
    await map.lists(["pond", "Red barn"]);
    await page.locator("#tag").selectOption("water");
    await map.lists(["pond"]);
    await page.locator("#tag").selectOption("");
    await page.locator("#search").fill("RED");
    await map.lists(["Red barn"]);
    await page.locator("#world").selectOption("night");
    await map.choose("crypt");
    await page.reload();
    await map.shows("#zone-name", "crypt");
  },
);

mapTest(
  "the view pans, zooms about the pointer, flips and fits",
  { zones: [POND] },
  async ({ map, page }) => {
    const pixels = async () =>
      (
        await Promise.all(
          [
            [0, 0],
            [40, 40],
          ].map(map.pixel),
        )
      )
        .flat()
        .map(Math.round);
    const [left, bottom, right, top] = await pixels();
    await page.mouse.move(left, bottom);
    await page.mouse.wheel(0, 300);
    await eventually(async () => (await pixels())[2] < right, true);
    assert.deepEqual((await pixels()).slice(0, 2), [left, bottom]);
    await map.drag([0, 0], [10, 0]);
    assert.ok((await pixels())[0] > left + 20);
    await map.press("Fit all zones");
    await map.press("Flip the vertical axis");
    assert.deepEqual(await pixels(), [left, top, right, bottom]);
  },
);

mapTest("the map follows the system into the dark", { zones: [POND] }, async ({ map, page }) => {
  const brightness = async () => Math.max(...(await map.colourAt([22, 22])));
  assert.ok((await brightness()) > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  await eventually(async () => (await brightness()) < 60, true);
});

const HTML = `<img src=x onerror="document.title='run'"><b>'&amp;`;

mapTest(
  "HTML in a name, a tag, properties or a file's name stays text",
  { zones: [box("x", 0, { name: HTML, tags: [HTML], properties: { [HTML]: HTML } })], isMain: true },
  async ({ map, page }) => {
    await map.choose(HTML);
    assert.deepEqual(JSON.parse(await page.locator("#field-properties").inputValue()), { [HTML]: HTML });
    assert.deepEqual(await page.locator("#tag option").allTextContents(), ["All", HTML]);
    await map.press("Play");
    await map.shows("#herd-list", /^<img src=x/);
    await map.drop(HTML, "POLYGON((0 0, 9 0, 0 9, 0 0))");
    await map.shows("#preview-result", /^1 zone/);
    await map.shows("#preview-title", HTML);
    assert.equal(await page.locator("img[src=x], b").count(), 0);
  },
);

mapTest(
  "the content security policy stops markup and inline scripts",
  { logs: /Trusted/ },
  async ({ page }) => {
    await assert.rejects(
      page.evaluate(() => new DOMParser().parseFromString("<b>", "text/html")),
      /TrustedHTML/,
    );
    await assert.rejects(
      page.evaluate(() => (document.createElement("script").text = "1")),
      /TrustedScript/,
    );
  },
);

const [READ, WRITE] = ["read-key-of-the-tests", "write-key-of-the-tests"];

mapTest(
  "a key is asked for when one is needed, is never shown, and is not lost to a wrong one",
  { zones: [POND], flags: ["--read-key", READ, "--write-key", WRITE], key: WRITE, isMain: true },
  async ({ map, page, server }) => {
    const give = async (key) => {
      await page.locator("#key").fill(key);
      await map.press("Use key");
    };
    await give("wrong");
    await map.shows("#key-reason", /\w/);
    await give(READ);
    await map.choose("pond");
    await map.shows("#zone-curl", /Bearer \$ZONEKEEPER_KEY/);
    assert.ok(!(await page.content()).includes(READ));
    await map.press("Delete zone");
    await give("wrong");
    await map.shows("#key-reason", /no such key/);
    await map.press("Cancel");
    await server.call("POST", "/zones", box("barn", 50));
    await map.lists(["barn", "pond"]);
    await map.shows("#connection", "Live");
    await map.press("Delete zone");
    await give(WRITE);
    await map.lists(["barn"]);
  },
);

mapTest(
  "the map follows its address to a world and a far zone, or says why not",
  { zones: [...SCATTERED, box("far", 1e6, { world: "night" })], isMain: true },
  async ({ map, page, server }) => {
    const go = (hash) => page.evaluate((to) => (location.hash = to), hash);
    await go("world=night&zone=far");
    await map.shows("#zone-name", "far");
    const [left, right] = await Promise.all(
      [
        [1e6, 0],
        [1e6 + 8, 0],
      ].map(map.pixel),
    );
    assert.ok(left[0] > 250 && right[0] - left[0] > 300, "the zone fills the view");
    await map.press("Draw");
    await map.click([1e6 + 1, 1], [1e6 + 5, 1], [1e6 + 5, 5], [1e6 + 1, 1]);
    await map.name("near");
    assert.deepEqual(await server.ids("night"), ["crypt", "far", "near"]);

    await go("world=default&zone=pnod");
    await map.shows("#notice-text", /cannot go there.*did you mean "pond"/);
    await go("world=no such/name");
    await map.shows("#notice-text", /No world can be called.*letters, digits/);
    await map.holds("#world", "default");
    await map.shows("#connection", "Live");
  },
);

/** 41 by 41 tiles of side 10, of which every second one in every second row is missing. */
const LATTICE = Array.from({ length: 41 }, (_, row) => (row % 2 ? "#.".repeat(20) + "#" : "#".repeat(41)));

mapTest(
  "a zone of hundreds of rings is drawn whole, with no seams",
  { zones: [{ id: "canals", tags: ["water"], tiles: { size: 10, rows: LATTICE } }] },
  async ({ map, page }) => {
    for (const y of [15, 195, 395]) assert.equal(isBlue(await map.colourAt([35, y])), false);
    const [[x, top], [, bottom]] = await Promise.all(
      [
        [25, 405],
        [25, 5],
      ].map(map.pixel),
    );
    const blueness = await page.evaluate(
      ([left, from, to]) => {
        const pen = new OffscreenCanvas(1, to - from).getContext("2d");
        const base = document.getElementById("base");
        pen.drawImage(base, Math.round(base.getBoundingClientRect().left - left), -from);
        const { data } = pen.getImageData(0, 0, 1, to - from);
        return Array.from({ length: to - from }, (_, i) => data[4 * i + 2] - data[4 * i]);
      },
      [x, Math.round(top), Math.round(bottom)],
    );
    assert.ok(
      Math.min(...blueness) > 25 && Math.max(...blueness) - Math.min(...blueness) < 10,
      String(blueness),
    );
  },
);

mapTest(
  "the search ignores accents, and does not hide a zone that is drawn",
  { zones: [POND, box("cafe1", 50, { name: "Café Ünter" })] },
  async ({ map, page }) => {
    await page.locator("#search").fill("cafe unt");
    await map.lists(["Café Ünter"]);
    await map.press("Draw");
    await map.click([10, 10], [30, 10], [30, 30], [10, 10]);
    await map.name("Yard");
    await map.lists(["Café Ünter", "pond", "Yard"]);
  },
);
