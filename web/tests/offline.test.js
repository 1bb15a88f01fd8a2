// Edits that are made while the server is away build on each other, and are all saved when it is back.
import assert from "node:assert/strict";
import { box, mapTest, POND, rounded, square } from "./map-page.js";

const isOffline = true;

/** Does `work` while every request fails, and waits until its edits have been sent. */
async function whileAway({ map, proxy }, work) {
  const away = proxy.fail(/./);
  proxy.cutStreams();
  await map.shows("#connection", "Offline");
  await work();
  away.end();
  await map.saved();
  await map.shows("#connection", "Live");
}

const { polygon, ...LABELS } = { ...POND, holes: undefined };
for (const [kind, shape] of Object.entries({
  polygon: { polygon },
  rect: { rect: { min: [0, 0], max: [40, 40] } },
  paths: { paths: [polygon], fill: "nonzero" },
  wkt: { wkt: "POLYGON((0 0, 40 0, 40 40, 0 40, 0 0))" },
})) {
  const options = { zones: [{ ...LABELS, ...shape }], isMain: kind === "polygon" };
  mapTest(`two holes, drags, an undo and a new id are all saved later: ${kind}`, options, async (t) => {
    const { map, server } = t;
    await map.choose("pond");
    await whileAway(t, async () => {
      await map.press("Hole");
      await map.click([10, 10], [20, 10], [20, 20], [10, 10]);
      await map.press("Edit");
      await map.drag([40, 40], [35, 35]);
      await map.drag([0, 40], [8, 30]);
      await map.press("Undo");
      await map.drag([0, 40], [5, 35]);
      await map.type("#field-id", "lake");
      await map.drag([20, 20], [20, 25]);
      await map.press("Hole");
      await map.click([25, 5], [30, 5], [30, 10], [25, 5]);
      await map.shows("#saving-text", /^Not saved yet.*8 edits/);
    });
    const corners = rounded((await server.call("GET", "/zones/lake/mesh")).vertices).map(
      ({ x, y }) => `${x},${y}`,
    );
    assert.equal(corners.sort().join(" "), "0,0 10,10 20,10 20,25 25,5 30,10 30,5 35,35 40,0 5,35");
    assert.deepEqual(await server.ids(), ["lake"]);
    await map.hides("#notice");
  });
}

mapTest(
  "new zones are drawn, composed and taken back, and what was cancelled is never made",
  { zones: [POND] },
  async (t) => {
    const { map, server } = t;
    await whileAway(t, async () => {
      await map.press("Draw");
      for (const [index, name] of ["A", "B", "C"].entries()) {
        await map.click(...square(10 * index, 28, 8), [10 * index, 28]);
        await map.name(name, { isOffline });
      }
      await map.press("Undo");
      await map.press("Compose");
      await map.click([4, 32]);
      await map.name("walk", { isOffline });
      await map.click([14, 32]);
      await map.choose("A");
      await map.type("#field-id", "first");
      await map.choose("walk");
      await map.press("Move step 2 up");

      await map.press("Copy this world");
      await map.type("#world-name", "copy");
      await map.press("Cancel");
    });
    assert.deepEqual(await server.ids(), ["B", "first", "pond", "walk"]);
    assert.deepEqual((await server.definition("walk")).compose, [{ subtract: "B" }, { add: "first" }]);
    assert.equal((await server.call("GET", "/worlds")).worlds.length, 1);
  },
);

mapTest(
  "a refused edit takes only those that need it along, and each is reported",
  { zones: [POND] },
  async (t) => {
    const { map, server } = t;
    await map.choose("pond");
    await whileAway(t, async () => {
      await map.type("#field-name", "x".repeat(2000));
      await map.type("#field-tags", "deep");
      await map.press("Draw");
      await map.click([2, 2], [12, 2], [12, 12], [2, 2]);
      await map.name("barn", { isOffline });
      await map.type("#field-tags", "mine");
      await server.call("POST", "/zones", box("barn", 50));
    });
    await map.shows(
      "#notice-text",
      /new zone barn. Another zone has the id.*barn. It builds on an edit that was not saved/s,
    );
    assert.deepEqual([(await server.zone("pond")).tags, (await server.zone("barn")).tags], [["deep"], []]);
    await map.press("Try again");
    await map.name("shed");
    assert.deepEqual(rounded((await server.definition("shed")).polygon).flat(), [2, 2, 12, 2, 12, 12]);
  },
);
