// The fields of a zone's definition, and the names of new zones.
import assert from "node:assert/strict";
import { box, EDITS, eventually, mapTest, POND } from "./map-page.js";

mapTest(
  "every field of a definition can be set",
  { zones: [POND], isMain: true },
  async ({ map, server }) => {
    await map.choose("pond");
    await map.type("#field-name", "Duck pond", "Tab");
    await map.type("#field-id", "lake", "Tab");
    await map.type("#field-tags", "ice, deep", "Tab");
    await map.type("#field-priority", "-3", "Tab");
    await map.type("#field-min", "0.5", "Tab");
    await map.type("#field-max", "4", "Tab");
    await map.type("#field-properties", '{"fish": ["pike"]}', "Tab");
    await map.type("#field-transform", '{"rotation": 90}', "Control+Enter");
    const wanted = {
      ...POND,
      id: "lake",
      name: "Duck pond",
      world: "default",
      tags: ["ice", "deep"],
      priority: -3,
    };
    Object.assign(wanted, {
      height: { min: 0.5, max: 4 },
      properties: { fish: ["pike"] },
      transform: { rotation: 90 },
    });
    await eventually(() => server.definition("lake"), wanted);
    assert.deepEqual(await server.ids(), ["lake"]);

    for (let step = 0; step < 8; step++) await map.press("Undo");
    await eventually(() => server.definition("pond"), { ...POND, world: "default" });
    await map.holds("#field-id", "pond");
    assert.deepEqual(await server.ids(), ["pond"]);
  },
);

mapTest(
  "an invalid value is refused beside its field, with what was typed kept",
  { zones: [{ ...POND, height: { max: 5 } }, box("barn", 50)] },
  async ({ map, server }) => {
    const refusals = [
      ["id", "duck pond", /letters, digits/],
      ["id", "..", /letters, digits/],
      ["id", "barn", /Another zone has the id "barn"/],
      ["name", "x".repeat(2000), /name/],
      ["priority", "1.5", /whole number/],
      ["priority", "9".repeat(30), /priority/],
      ["min", "9", /9 is above 5/],
      ["max", "1,5", /Use a number/],
      ["properties", "{depth: 3}", /JSON object/],
      ["properties", "[3]", /JSON object/],
      ["transform", '{"rotate": 5}', /did you mean "rotation"/],
    ];
    await map.choose("pond");
    for (const [field, text, reason] of refusals) {
      await map.type(`#field-${field}`, text, "Tab");
      await map.shows(`#field-${field}-error`, reason);
    }
    await map.choose("barn");
    await map.hides("#field-max-error");
    await map.choose("pond");
    await map.holds("#field-min", "9");
    await map.type("#field-min", "9", "Escape");
    await map.holds("#field-min", "");
    assert.deepEqual([await server.ids(), (await server.zone("pond")).revision], [["barn", "pond"], 1]);
  },
);

mapTest(
  "an edit keeps the order and the digits of what it does not touch",
  { isMain: true },
  async ({ map, server }) => {
    const kept = ['"priority":9007199254740993', '"properties":{"b":[],"10":1.50,"2":{"9":"},\\":","1":{}}}'];
    await server.call("PUT", "/zones/pond", `{"rect":{"min":[0,0],"max":[9,9]},${kept}}`);
    await map.choose("pond");
    await map.holds("#field-properties", /^{\n {2}"b": \[\],\n {2}"10": 1.50,\n {2}"2": {\n {4}"9"/);
    await map.type("#field-name", "Pond");
    await map.at(2);
    const stored = await server.text("GET", "/export");
    for (const text of kept) assert.ok(stored.includes(text), stored);
  },
);

mapTest(
  "a new zone is offered an id that no zone has or had, and cannot take another's",
  { zones: [POND, box("barn", 50)] },
  async ({ map, page, server }) => {
    await server.call("DELETE", "/zones/barn");
    await map.lists(["pond"]);
    await map.press("Draw");
    await map.click([45, 10], [55, 10], [55, 30], [45, 10]);
    for (const [name, id] of Object.entries({ "Mill (old)": "Mill-old", pond: "pond-2", barn: "barn-2" })) {
      await page.locator("#new-name").fill(name);
      await map.holds("#new-id", id);
    }
    await map.type("#new-id", "pond");
    await map.shows("#new-id-error", /Another zone has the id/);
    // The drawing outlives the question.
    await map.keys("Escape");
    await map.press("Finish");
    await map.name("Old mill");
    assert.deepEqual([await server.ids(), (await server.zone("pond")).area], [["Old-mill", "pond"], 1500]);
  },
);

mapTest("typing goes on while a new id is saved", { zones: [POND] }, async ({ map, page, server, proxy }) => {
  await map.choose("pond");
  const slow = proxy.hold(EDITS);
  await map.type("#field-id", "lake", "Tab");
  await page.keyboard.type("de");
  slow.end();
  await map.shows("#zone-name", "lake");
  await page.keyboard.type("ep\n");
  await eventually(async () => (await server.zone("lake")).tags, ["deep"]);
});

mapTest(
  "a range of heights is raised past its own top in one edit",
  { zones: [{ ...POND, height: { min: 0, max: 3 } }] },
  async ({ map, server }) => {
    await map.choose("pond");
    await map.type("#field-min", "5", "Tab");
    await map.type("#field-max", "10");
    await map.at(2);
    assert.deepEqual((await server.definition("pond")).height, { min: 5, max: 10 });
    await map.hides("#field-min-error");
  },
);

mapTest(
  "leaving the page with text that is not saved asks first",
  { zones: [POND] },
  async ({ map, page }) => {
    const asksFirst = () =>
      page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await map.choose("pond");
    assert.equal(await asksFirst(), false);
    await page.locator("#field-properties").fill('{"depth": 3}');
    assert.equal(await asksFirst(), true);
    await map.keys("Control+Enter");
    await map.at(2);
    assert.equal(await asksFirst(), false);
  },
);
