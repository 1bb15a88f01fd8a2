// Worlds, and composed zones.
import assert from "node:assert/strict";
import { box, eventually, mapTest, POND, square } from "./map-page.js";

mapTest(
  "a world is started with its plane, copied and deleted",
  { zones: [POND] },
  async ({ map, page, server }) => {
    const worlds = async () =>
      (await server.call("GET", "/worlds")).worlds.map(({ name, plane }) => `${name} ${plane}`);
    await map.press("New world");
    await page.locator("#world-plane").selectOption("xz");
    await map.type("#world-name", "default");
    await map.shows("#world-name-error", /already/);
    await map.type("#world-name", "cave");
    await map.holds("#world", "cave");
    await page.reload();
    await map.press("Draw a zone");
    await map.click([10, 10], [30, 10], [30, 30], [10, 10]);
    await map.name("Hall");

    await map.press("Copy this world");
    await map.type("#world-name", "cave-2");
    await map.holds("#world", "cave-2");
    await map.choose("Hall");
    await map.type("#field-name", "Great hall");
    await map.lists(["Great hall"]);
    assert.deepEqual(await worlds(), ["cave xz", "cave-2 xz", "default xy"]);

    await map.press("Delete this world");
    await map.shows("#world-note", /deletes 1 zone, and cannot be undone/);
    await map.press("Delete world");
    await map.lists(["Hall"]);
    assert.deepEqual(await worlds(), ["cave xz", "default xy"]);
    await server.call("DELETE", "/worlds/cave");
    await map.lists([]);
    await server.call("PUT", "/worlds/cave", { copy_of: "default" });
    await map.lists(["pond"]);
  },
);

const PARTS = [
  { id: "ground", polygon: square(0, 0, 40) },
  { id: "river", tags: ["water"], rect: { min: [15, 0], max: [25, 40] } },
  { id: "bridge", rect: { min: [10, 18], max: [30, 22] } },
];

mapTest(
  "a composed zone is made by picking parts, is drawn when chosen, and follows its parts",
  { zones: PARTS, isMain: true },
  async ({ map, page, server }) => {
    const hasArea = (area) => map.shows("#zone-facts dd:first-of-type", area.toLocaleString("en"));
    const plain = await map.colourAt([6, 33]);
    await map.press("Compose");
    await map.click([5, 5]);
    await map.name("walk");
    await map.click([20, 5]);
    await hasArea(1200);
    await page.locator("#step-operation").selectOption("add");
    await map.click([20, 20]);
    await hasArea(1240);
    assert.notDeepEqual(await map.colourAt([6, 33]), plain);

    await page.locator("#step-operation").selectOption("subtract");
    await map.type("#step-part", "nowhere");
    await map.shows("#step-part-error", /nowhere/);
    await map.type("#step-part", "#rock");
    await map.shows("#zone-warnings", /rock/);
    await server.call("POST", "/zones", box("boulder", 0, { tags: ["rock"] }));
    await hasArea(1176);
    await map.press("Move step 3 up");
    await hasArea(1136);
    await map.press("Remove step 3");
    await hasArea(1536);
    const steps = (part) => [{ add: "ground" }, { add: part }, { subtract_tag: "rock" }];
    assert.deepEqual((await server.definition("walk")).compose, steps("bridge"));

    await map.choose("bridge");
    assert.deepEqual(await map.colourAt([6, 33]), plain);
    await map.type("#field-id", "ford");
    await eventually(async () => (await server.definition("walk")).compose, steps("ford"));

    await server.call("DELETE", "/zones/ground");
    await map.choose("walk");
    await map.shows("#zone-warnings", /ground/);
    await map.type("#field-name", "Walk");
    await map.shows("#zone-name", "Walk");
  },
);

mapTest(
  "an empty composed zone can be chosen, sampled and played in",
  { zones: [...PARTS, { id: "void", compose: [{ add: "river" }, { subtract: "ground" }] }] },
  async ({ map }) => {
    await map.choose("void");
    await map.press("100");
    await map.shows("#sample-result", /^0 points/);
    await map.press("Play");
    await map.shows("#herd-list", "void: No room.");
  },
);
