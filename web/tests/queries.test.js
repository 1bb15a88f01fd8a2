import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { box, eventually, FARM, mapTest, POND } from "./map-page.js";

/** Runs the last curl command of a panel, as a user who pasted it would. */
async function runCurl(page, panel) {
  const command = await page.locator(`#${panel}-curl pre`).last().innerText();
  const { stdout } = await promisify(execFile)("sh", ["-c", `${command} --silent --noproxy '*'`]);
  return JSON.parse(stdout);
}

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
    await page.getByLabel("Margin").fill("-2");
    await map.shows("#sample-margin-error", /not negative/);
    assert.equal(await map.state("samples"), null);
    await page.getByLabel("Margin").fill("2.5");
    await map.press("100");
    await map.shows("#sample-result", "100 points.");
    const { points } = await runCurl(page, "sample");
    await eventually(
      () => map.state("samples"),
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
    await eventually(async () => (await map.state("triangles")).length, 12);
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

mapTest("two clicks give the path round the hole", { zones: [POND], isMain: true }, async ({ map, page }) => {
  await map.press("Path");
  await map.click([5, 21], [35, 21]);
  await map.shows("#path-result", /^31\.\d+ long, through 4 points/);
  assert.deepEqual((await runCurl(page, "path")).points.slice(1, 3), [
    { x: 15, y: 25 },
    { x: 25, y: 25 },
  ]);
});

mapTest(
  "the probe is empty when it is opened in another world",
  { zones: [POND, box("crypt", 0, { world: "night" })] },
  async ({ map, page }) => {
    await map.press("Probe");
    await map.click([5, 5]);
    await map.shows("#probe-result", /pond/);
    await page.locator("#world").selectOption("night");
    await page.getByRole("button", { name: "Probe" }).press("Enter");
    await map.shows("#probe", /^point$/i);
  },
);

mapTest(
  "a path says which zone it uses, keeps out of its obstacles, and shows what a radius leaves",
  { zones: [{ ...POND, id: "yard", tags: [], holes: [] }, box("shed", 16, { tags: ["building"] })] },
  async ({ map, page }) => {
    await map.press("Path");
    await map.click([5, 4], [35, 4]);
    await map.shows("#path-zone", "Zone: yard");
    await map.holds("#path-exclude", "building");
    await map.shows("#path-result", /through 4 points/);
    await page.locator("#path-margin").fill("2");
    await eventually(async () => Math.round(Math.max(...(await map.state("pathArea")).flat())), 38);
    await page.locator("#path-margin").fill("30");
    await map.shows("#path-result", /leave no room/);
    await page.locator("#path-margin").fill("");
    await page.locator("#path-exclude").fill("");
    await map.shows("#path-result", /through 2 points/);
  },
);

mapTest(
  "a path says when an end was moved to where the mover fits",
  { zones: [POND] },
  async ({ map, page }) => {
    await map.press("Path");
    await page.locator("#path-margin").fill("4");
    await map.click([8, 8], [39, 8]);
    await map.shows("#path-result", /points\. The goal is not in the allowed area, and was moved [23]/);
  },
);

mapTest(
  "on the farm a path takes the composed ground over the bridge",
  { flags: FARM },
  async ({ map, page }) => {
    await map.press("Path");
    await map.click([20, 40], [25, 21]);
    await map.shows("#path-result", /long/);
    const { points } = await runCurl(page, "path");
    assert.match(await page.locator("#path-curl").innerText(), /cat-ground/);
    assert.ok(
      points.some(({ x, y }) => Math.hypot(x - 36.7, y - 36.3) < 2),
      JSON.stringify(points),
    );
  },
);

mapTest(
  "a path in the farm's spiral jumps no wall, however wide the mover",
  { flags: FARM },
  async ({ map, page }) => {
    await map.press("Path");
    await page.locator("#path-margin").fill("2.2");
    await map.click([60, 8], [76, 25]);
    await map.shows("#path-zone", "Zone: Pig pen");
    await map.shows("#path-result", /was moved|no room/);
  },
);

mapTest(
  "a path in the pen stays in the pen, though the cats' ground is chosen, and a mistyped tag is told",
  { flags: FARM },
  async ({ map, page }) => {
    await map.choose("Where cats walk");
    await map.press("Path");
    await map.click([60, 8], [76, 25]);
    await map.shows("#path-zone", "Zone: Pig pen");
    await page.locator("#path-exclude").fill("watr");
    await map.shows("#path-warnings", /did you mean "water"/);
  },
);

mapTest(
  "a path finds a composed zone where a part has moved to",
  { zones: [box("raft", 0), box("quay", 30), { id: "walk", compose: [{ add: ["raft", "quay"] }] }] },
  async ({ map, server }) => {
    await server.call("PATCH", "/zones/raft", { transform: { position: [22, 0] } });
    await map.choose("raft");
    await map.at(2);
    await map.keys("Escape");
    await map.press("Path");
    await map.click([24, 4], [36, 4]);
    await map.shows("#path-zone", "Zone: walk");
    await map.shows("#path-result", /through 2 points/);
  },
);

mapTest(
  "a path goes round what costs more",
  { zones: [{ ...POND, id: "yard", tags: [], holes: [] }, box("bog", 16, { tags: ["deep mud"] })] },
  async ({ map, page }) => {
    await map.press("Path");
    await map.click([5, 4], [35, 4]);
    await map.shows("#path-result", /through 2 points\.$/);
    for (const cost of ["deep mud: 9", "deep mud:9", "deep mud=9", "deep mud 9"]) {
      await page.locator("#path-costs").fill(cost);
      await map.shows("#path-result", /through 4 points\. It costs 31\./);
      await page.locator("#path-costs").fill("deep mud: 0");
      await map.shows("#path-result", /above 0/);
    }
  },
);

mapTest(
  "the probe's answer is in view however the panel is scrolled",
  { zones: [POND], device: { viewport: { width: 1280, height: 500 } } },
  async ({ map, page }) => {
    await map.choose("pond");
    await map.press("Probe");
    await page.locator("#zone-delete").scrollIntoViewIfNeeded();
    await map.click([5, 5]);
    await map.shows("#probe-result", /pond/);
    assert.ok((await page.locator("#inspector").evaluate((panel) => panel.scrollTop)) > 0);
    assert.ok((await page.locator("#probe-result").boundingBox()).y >= 0);
  },
);
