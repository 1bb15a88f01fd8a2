// Floors, and the links between them.
import assert from "node:assert/strict";
import { carPark } from "./car-park.js";
import { box, EDITS, eventually, mapTest, rounded, square } from "./map-page.js";

const room = (id, left, min) => ({ ...box(id, left), plane: "xz", height: { min, max: min + 3 } });
const zones = [carPark(3), room("lobby", 24, 0), room("shop", 24, 4)];

const chooseFloor = (page, label) => page.locator("#floor").selectOption({ label });

mapTest(
  "each floor is shaded by its height, and shows only what is on it",
  { zones, isMain: true },
  async (t) => {
    const { map, page } = t;
    const floors = ["Floor 1, at 0", "Floor 2, at 4", "Floor 3, at 8"];
    await eventually(() => page.locator("#floor option").allTextContents(), ["All floors", ...floors]);
    const fromAbove = await map.colourAt([50, 30]);
    const shades = [];
    for (const [index, names] of [["lobby", "park"], ["park", "shop"], ["park"]].entries()) {
      await chooseFloor(page, floors[index]);
      await map.lists(names);
      shades.push(await map.colourAt([50, 30]));
    }
    assert.equal(new Set(shades.map(String)).size, 3);
    assert.deepEqual(shades[2], fromAbove);

    // The lower ramp is at 1 where x is 25, and at 3 where it is 35.
    const paper = await map.colourAt([6, -6]);
    await page.locator("#floor-min").fill("0");
    await page.locator("#floor-max").fill("2");
    assert.notDeepEqual(await map.colourAt([25, -6]), paper);
    assert.deepEqual(await map.colourAt([35, -6]), paper);
  },
);

mapTest("Probe, Path, Play and Draw work on the chosen floor", { zones }, async ({ map, page, server }) => {
  await chooseFloor(page, "Floor 2, at 4");
  await map.click([50, 30]);
  await map.press("Probe");
  await map.click([28, 4]);
  await map.shows(
    "#probe-result",
    /y 4, z [\d.]+\s+Ground\s+0, 4, 8\s+Zones\s+shop, park\s+Location\s+interior of park/,
  );

  await map.press("Path");
  await map.click([2, 2], [14, 2]);
  await map.shows("#path-result", /^1[12][\d.]* long/);
  await map.shows("#path-curl", /from_y=4.*to_y=4/s);
  await map.click([2, 2]);
  await map.keys("PageDown");
  await map.click([14, 2]);
  await map.shows("#path-result", /^[78]\d[\d.]* long/);

  await chooseFloor(page, "Floor 3, at 8");
  await map.press("Play");
  const heights = () =>
    page.evaluate(async () => {
      const [herd] = (await import("/map/play.js")).herds;
      return herd.animals.flatMap(({ way }) => way.map(({ y }) => y));
    });
  await eventually(async () => (await heights()).length >= 6, true);
  assert.ok((await heights()).every((y) => y >= 7.5));

  await chooseFloor(page, "Floor 2, at 4");
  await map.press("Draw");
  await map.click([2, 14], [6, 14], [6, 18], [2, 14]);
  await map.name("spill");
  const zonesAt = async (y) => (await server.call("GET", `/locate?x=5&y=${y}&z=15`)).zones.includes("spill");
  assert.deepEqual(await Promise.all([0, 4, 8].map(zonesAt)), [false, true, false]);
});

mapTest(
  "a link is drawn between two floors, edited, and taken by a path",
  { zones, isMain: true },
  async (t) => {
    const { map, page, server } = t;
    const link = async () => rounded((await server.definition("ladder")).link);
    await chooseFloor(page, "Floor 1, at 0");
    await map.press("Link");
    await map.click([2, 30]);
    await chooseFloor(page, "Floor 3, at 8");
    await map.click([2, 36]);
    await map.name("ladder");
    assert.deepEqual(await link(), { from: [2, 0, 30], to: [2, 8, 36] });

    await map.press("Select");
    await map.click([50, 30], [2, 33]);
    await map.shows("#zone-name", "ladder");
    await map.press("Edit");
    await map.drag([2, 36], [14, 36]);
    await map.type("#field-cost", "0");
    await map.shows("#field-cost-error", /above 0/);
    await map.type("#field-cost", "3");
    await page.getByLabel("One way").check();
    await eventually(link, { from: [2, 0, 30], to: [14, 8, 36], one_way: true, cost: 3 });

    await map.press("Path");
    await chooseFloor(page, "Floor 1, at 0");
    await map.click([2, 26]);
    await chooseFloor(page, "Floor 3, at 8");
    await map.click([18, 36]);
    await map.shows("#path-result", /It takes ladder. It costs 1[01]/);
    await page.getByLabel("Take links").uncheck();
    await map.shows("#path-result", /^1\d\d[\d.]* long, through \d+ points.$/);
  },
);

/** Two islands, and a link that leads only from the west one to the east one. */
const ISLANDS = [
  { id: "islands", paths: [square(0, 0, 8), square(12, 0, 8)] },
  { id: "slide", link: { from: [7, 7], to: [13, 7], one_way: true } },
];

mapTest("a path against a one-way link says that no link leads that way", { zones: ISLANDS }, async (t) => {
  await t.map.press("Path");
  await t.map.click([16, 2], [4, 2]);
  await t.map.shows("#path-result", /different islands, and no link leads from the start's to the goal's/);
  await t.page.getByLabel("Take links").uncheck();
  await t.map.shows("#path-result", /different islands\.$/);
});

mapTest(
  "a cost typed for a link that is then deleted is listed as not saved",
  { zones: ISLANDS },
  async (t) => {
    await t.map.choose("slide");
    const held = t.proxy.hold(EDITS);
    await t.map.type("#field-cost", "3");
    await held.met;
    await t.server.call("DELETE", "/zones/slide");
    held.end();
    await t.map.shows("#notice-text", /^Not saved: a change to the link slide\./);
  },
);

const deck = (left, side, y) => square(left, 0, side).map(([x, z]) => [x, y, z]);
const DECKS = {
  id: "decks",
  plane: "xz",
  mesh: {
    vertices: [...deck(0, 40, 0), ...deck(50, 20, 4)],
    triangles: [0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7],
  },
};

mapTest("a zone's name is written on the floor that is in view", { zones: [DECKS] }, async ({ page }) => {
  await page.evaluate(() => {
    const { prototype } = CanvasRenderingContext2D;
    const { fillText } = prototype;
    prototype.fillText = function (text, x, y) {
      if (text === "decks") window.nameAt = x;
      fillText.call(this, text, x, y);
    };
  });
  const isNameOnUpperDeck = () =>
    page.evaluate(async () => window.nameAt > (await import("/map/stage.js")).view.screenX(50));
  await chooseFloor(page, "Floor 2, at 4");
  await eventually(isNameOnUpperDeck, true);
  await chooseFloor(page, "Floor 1, at 0");
  await eventually(isNameOnUpperDeck, false);
});
