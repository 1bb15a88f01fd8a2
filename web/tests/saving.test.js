// The queue of writes, through a proxy that delays, drops and fails them.
import assert from "node:assert/strict";
import { box, EDITS, eventually, mapTest, POND, rounded } from "./map-page.js";

mapTest(
  "edits that follow each other faster than they are saved all happen",
  { zones: [POND], isMain: true },
  async ({ map, page, server, proxy }) => {
    await map.choose("pond");
    await map.press("Edit");
    const slow = proxy.holdReply(EDITS);
    await page.locator("#field-tags").fill("ice");
    await map.drag([40, 40], [35, 35]);
    await map.drag([0, 40], [5, 35]);
    await map.press("Hole");
    await map.click([2, 2], [8, 2], [8, 8], [2, 2]);
    await map.shows("#saving-text", "Saving…");
    slow.end();
    await map.at(5);
    const { tags, polygon, holes } = await server.definition("pond");
    assert.deepEqual([tags, rounded(polygon.slice(2)).flat(), holes.length], [["ice"], [35, 35, 5, 35], 2]);
    await map.saved();
    await map.hides("#notice");
  },
);

mapTest(
  "a tag and a deletion are both saved, and undone from another world",
  { zones: [POND, box("crypt", 0, { world: "night" })] },
  async ({ map, page, server, proxy }) => {
    await map.choose("pond");
    const slow = proxy.hold(EDITS);
    await page.locator("#field-tags").fill("ice");
    await map.press("Delete zone");
    await map.shows("#notice-text", "Deleted pond.");
    await page.locator("#world").selectOption("night");
    slow.end();
    await map.saved();
    assert.deepEqual(await server.ids(), []);
    await map.press("Undo");
    await map.shows("#zone-name", "pond");
    await map.saved();
    assert.deepEqual((await server.zone("pond")).tags, ["ice"]);
  },
);

mapTest(
  "a save that fails says so, keeps the text, and is tried again",
  { zones: [POND] },
  async ({ map, server, proxy }) => {
    await map.choose("pond");
    const failing = proxy.fail(EDITS);
    await map.type("#field-name", "Duck pond");
    await map.shows("#saving-text", /^Not saved yet. The server answered 502/);
    await map.press("Stop trying");
    await map.shows("#field-name-error", /may not be saved/);
    await map.holds("#field-name", "Duck pond");
    await map.type("#field-name", "Duck pond");
    await map.shows("#saving-text", /^Not saved yet/);
    failing.end();
    await map.shows("#zone-name", "Duck pond");
    await map.saved();
    assert.equal((await server.zone("pond")).name, "Duck pond");
  },
);

mapTest(
  "a save is waited for as long as the server may take, and is then sent again",
  { zones: [POND], hasClock: true, flags: ["--compute-timeout", "100"] },
  async ({ map, page, server, proxy }) => {
    await map.choose("pond");
    const hung = proxy.holdReply(EDITS);
    await map.type("#field-name", "Duck pond");
    await hung.met;
    await page.clock.fastForward(99_000);
    await map.shows("#connection", "Offline");
    await map.shows("#saving-text", "Saving…");
    await page.clock.fastForward(7000);
    await map.shows("#saving-text", /^Not saved yet. The server does not answer/);
    hung.end();
    await map.saved();
    await map.hides("#field-name-error");
    assert.equal((await server.zone("pond")).revision, 2);
  },
);

for (const fault of ["failReply", "dropReply"]) {
  mapTest(`a write is made once, and can be undone, after ${fault}`, {}, async ({ map, server, proxy }) => {
    async function withLostReply(edit) {
      const lost = proxy[fault](EDITS);
      await edit();
      await lost.met;
      lost.end();
      await map.saved();
    }
    await map.press("Draw");
    await map.click([10, 10], [30, 10], [30, 30], [10, 10]);
    await withLostReply(() => map.type("#new-name", "Yard"));
    await map.at(1);
    await withLostReply(() => map.type("#field-tags", "paved"));
    await map.hides("#field-tags-error");
    await withLostReply(() => map.press("Delete zone"));
    await map.shows("#notice-text", "Deleted Yard.");
    await map.keys("Control+z", "Control+z");
    await map.at(5);
    assert.deepEqual([await server.ids(), (await server.zone("Yard")).tags], [["Yard"], []]);
  });
}

mapTest(
  "a write that another client overtakes is refused, and Enter then saves it over theirs",
  { zones: [POND] },
  async ({ map, server, proxy }) => {
    await map.choose("pond");
    const slow = proxy.hold(EDITS);
    await map.type("#field-name", "Mine");
    await slow.met;
    await server.call("PATCH", "/zones/pond", { name: "Theirs", priority: 4 });
    slow.end();
    await map.shows("#field-name-error", /Someone else changed this zone/);
    await map.shows("#zone-name", "Theirs");
    // Typing on is no consent.
    await map.keys("End", "!", "Enter");
    await map.shows("#field-name-error", /Someone else changed this zone/);
    assert.equal((await server.zone("pond")).name, "Theirs");
    await map.keys("Enter");
    await eventually(async () => (await server.zone("pond")).name, "Mine!");
    assert.equal((await server.zone("pond")).priority, 4);
  },
);

mapTest(
  "an edit that is overtaken after its reply was lost is said to be in doubt",
  { zones: [POND] },
  async (t) => {
    const { map, server, proxy } = t;
    await map.choose("pond");
    const lost = proxy.failReply(EDITS);
    await map.type("#field-tags", "mine");
    await lost.met;
    await server.call("PATCH", "/zones/pond", { tags: ["mine", "theirs"] });
    lost.end();
    await map.shows("#field-tags-error", /changed this zone. An earlier try may have been saved first/);
  },
);
