import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { eventually, mapTest, POND } from "./map-page.js";
import { inRepository } from "./server.js";

/** Runs the last curl command of a panel, as a user who pasted it would. */
async function runCurl(page, panel) {
  const command = await page.locator(`#${panel}-curl pre`).last().innerText();
  return JSON.parse(execFileSync("sh", ["-c", `${command} --silent --noproxy '*'`], { maxBuffer: 1e7 }));
}

const layer = (page, name) =>
  page.evaluate(async (field) => [...((await import("/map/state.js")).state[field] ?? [])], name);

mapTest(
  "samples follow their controls, and the curl command gives the same points",
  { zones: [POND] },
  async ({ map, page }) => {
    await map.choose("pond");
    await map.press("10,000");
    await map.shows("#sample-result", "10,000 points.");
    await page.getByLabel("Spacing").fill("3");
    await map.shows("#sample-result", /no room for more/);
    await page.getByLabel("Spacing").fill("");
    await page.getByLabel("Margin").fill("2.5");
    await map.press("100");
    await map.shows("#sample-result", "100 points.");
    const { points } = await runCurl(page, "sample");
    await eventually(
      () => layer(page, "samples"),
      points.flatMap(({ x, y }) => [x, y]),
    );
    assert.ok(points.every(({ x, y }) => Math.min(x, y, 40 - x, 40 - y) >= 2.5));
    assert.deepEqual(await map.colourAt([points[0].x, points[0].y]), [0xd6, 0x33, 0x6c]);
  },
);

const BOW_TIE = {
  id: "bow",
  polygon: [
    [0, 0],
    [10, 10],
    [10, 0],
    [0, 10],
  ],
};

mapTest(
  "a twisted zone shows its warnings and triangles",
  { zones: [BOW_TIE] },
  async ({ map, page, server }) => {
    await map.choose("bow");
    await map.shows("#zone-warnings", (await server.call("GET", "/zones/bow")).warnings.join("\n"));
    await page.getByLabel("Show triangles").check();
    await eventually(async () => (await layer(page, "triangles")).length, 12);
    assert.equal((await runCurl(page, "triangles")).triangles.length, 6);
  },
);

mapTest("the probe gives a point's zones and its angle sum", { zones: [POND] }, async ({ map, page }) => {
  await map.click([5, 5]);
  await map.shows("#zone-name", "pond");
  await map.press("Probe");
  await page.mouse.move(...(await map.pixel([20, 20])));
  await map.shows("#probe-result", /none\s+Location\s+exterior of pond\s+Angle sum\s+0°/);
  await map.click([5, 30]);
  await page.mouse.move(...(await map.pixel([20, 20])));
  await map.shows("#probe-result", /pond\s+Location\s+interior of pond\s+Angle sum\s+360°/);
  assert.equal((await runCurl(page, "probe")).inside, true);
});

mapTest("two clicks give the path round the hole", { zones: [POND] }, async ({ map, page }) => {
  await map.press("Path");
  await map.click([5, 21], [35, 21]);
  await map.shows("#path-result", /^31\.\d+ long, through 4 points/);
  assert.deepEqual((await runCurl(page, "path")).points.slice(1, 3), [
    { x: 15, y: 25 },
    { x: 25, y: 25 },
  ]);
});

mapTest(
  "on the example farm every animal wanders in its own zone",
  { flags: ["--zones", inRepository("examples/farm.json")] },
  async ({ map, page, server }) => {
    const ways = new Map();
    page.on("response", async (response) => {
      const zone = /zones\/(.*)\/wander/.exec(response.url())?.[1];
      if (zone && !ways.has(zone)) ways.set(zone, response.json());
    });
    const picture = () => page.evaluate(() => document.getElementById("overlay").toDataURL());
    const blank = await picture();
    await map.press("Play");
    const homes = (await server.call("GET", "/zones")).zones.filter(({ properties }) => properties.animal);
    await eventually(
      () => [...ways.keys()].sort(),
      homes.map(({ id }) => id),
    );
    for (const { id, properties } of homes) {
      const { results } = await ways.get(id);
      assert.equal(results.length, properties.count);
      const { inside } = await server.call("POST", `/zones/${id}/contains`, {
        points: results.flatMap(({ points }) => points),
      });
      assert.ok(inside.length > results.length && inside.every(Boolean));
    }
    // They ask again only once they have walked the whole way.
    ways.clear();
    await eventually(() => ways.size > 0, true);
    assert.notEqual(await picture(), blank);
    await map.press("Play");
    await eventually(async () => (await picture()) === blank, true);
  },
);
