// Each edit and each undo happens whole, whatever else is missing; and the map gives the true cause when a zone goes.
import assert from "node:assert/strict";
import { box, EDITS, eventually, mapTest, square } from "./map-page.js";

const STEPS = [{ add: "ground" }, { subtract: "water" }, { add: "bridge" }];
const zones = [
  { id: "ground", polygon: square(0, 0, 40) },
  box("water", 10),
  box("bridge", 14),
  { id: "walk", compose: STEPS },
];

async function remove(map, id) {
  await map.choose(id);
  await map.press("Delete zone");
}

for (const button of ["Remove step 3", "Delete zone"]) {
  mapTest(
    `a deleted part and "${button}" on its composed zone are both undone`,
    { zones },
    async ({ map, server }) => {
      const before = await server.text("GET", "/export");
      await remove(map, "bridge");
      await map.choose("walk");
      await map.shows("#zone-warnings", /^step 3: no zone "bridge"/);
      await map.press(button);
      await map.saved();
      await map.press("Undo");
      await map.press("Undo");
      await map.saved();
      assert.equal(await server.text("GET", "/export"), before);
    },
  );
}

mapTest(
  "a part is renamed in one write, and a step is removed, while others are missing",
  { zones },
  async (t) => {
    const { map, server, proxy } = t;
    const steps = async () => (await server.definition("walk")).compose;
    await remove(map, "bridge");
    await map.choose("water");
    await map.type("#field-id", "bridge");
    await map.shows("#field-id-error", /"walk" still has a step for a deleted "bridge"/);
    proxy.requests.length = 0;
    await map.type("#field-id", "lake");
    await map.saved();
    assert.equal(proxy.requests.filter((request) => !request.startsWith("GET")).length, 1);
    assert.deepEqual(
      [await server.ids(), await steps()],
      [["ground", "lake", "walk"], STEPS.with(1, { subtract: "lake" })],
    );
    await remove(map, "lake");
    await map.choose("walk");
    await map.press("Remove step 2");
    await eventually(steps, STEPS.toSpliced(1, 1));
  },
);

mapTest(
  "the map follows a zone that someone else renames, and says which edit that cost",
  { zones },
  async (t) => {
    const { map, server, proxy } = t;
    const rename = async (id, to) => {
      const from = await server.definition(id);
      await server.call("POST", "/edit", { from, to: { ...from, id: to } });
    };
    await map.choose("water");
    await t.page.locator("#field-tags").fill("deep");
    await rename("water", "lake");
    await map.shows("#notice-text", "Someone else renamed water to lake.");
    await map.shows("#zone-name", "lake");
    await map.hides("#notice-action");
    await map.keys("Enter");
    await eventually(async () => (await server.zone("lake")).tags, ["deep"]);

    const slow = proxy.hold(EDITS);
    await map.press("Delete zone");
    await rename("lake", "sea");
    slow.end();
    await map.shows("#notice-text", /^Not saved: deleting lake. Someone else renamed this zone to sea/);
    await map.lists(["bridge", "ground", "sea", "walk"]);
    await map.press("Undo");
    await map.shows("#notice-text", /an undo \(.* tags of lake\). Someone else renamed this zone to sea/);
  },
);

mapTest(
  "a world's end is shown, and nothing brings its zones back",
  { zones },
  async ({ map, page, server }) => {
    await server.call("PUT", "/worlds/match", { copy_of: "default", ttl: 600 });
    await server.call("PUT", "/worlds/empty", { copy_of: "default", ttl: 600 });
    for (const { id } of zones) await server.call("DELETE", `/zones/${id}?world=empty`);
    await page.locator("#world").selectOption("match");
    await map.shows("#world-life", /^Expires at /);
    await remove(map, "bridge");
    await map.saved();
    await map.choose("water");
    await server.call("PUT", "/worlds/match", { ttl: 0.001 });
    await map.shows("#notice-text", "The world match has expired.");
    await map.hides("#notice-action");
    await map.shows("#world-life", "The world match has expired.");
    await eventually(() => page.getByRole("button", { name: "Undo" }).isDisabled(), true);

    await page.locator("#world").selectOption("default");
    await map.shows("#count", "4 zones");
    await server.call("PUT", "/worlds/empty", { ttl: 0.001 });
    await eventually(() => page.locator("#world option").allTextContents(), ["default"]);
  },
);

const coin = (id, left) => box(id, left, { name: "Coin" });

for (const [title, gone, come] of [
  ["Coin", "coin-1", coin("coin-3", 30)],
  ["walk", "walk", { id: "swim", compose: [{ add: "water" }] }],
]) {
  const options = { zones: [...zones, coin("coin-1", 0), coin("coin-2", 20)], path: `/#zone=${gone}` };
  mapTest(`${gone} is not said to be renamed when ${come.id} comes as it goes`, options, async (t) => {
    const { map, server, proxy } = t;
    await map.shows("#zone-name", title);
    const away = proxy.fail(/./);
    proxy.cutStreams();
    await server.call("DELETE", `/zones/${gone}`);
    await server.call("POST", "/zones", come);
    away.end();
    await map.shows("#notice-text", `Someone else deleted ${title}.`);
  });
}

mapTest(
  "undo does not start a match anew that has ended while another world is open",
  { zones },
  async (t) => {
    const { map, page, server } = t;
    const canUndo = () => page.getByRole("button", { name: "Undo" }).isEnabled();
    await server.call("PUT", "/worlds/match", { copy_of: "default", ttl: 600 });
    await page.locator("#world").selectOption("match");
    await remove(map, "bridge");
    await map.saved();
    await page.locator("#world").selectOption("default");
    await map.shows("#count", "4 zones");
    await eventually(canUndo, true);
    await server.call("DELETE", "/worlds/match");
    await eventually(canUndo, false);
  },
);
