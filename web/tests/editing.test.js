import assert from "node:assert/strict";
import { isFirefox } from "./browser.js";
import { eventually, mapTest, POND, rounded, square } from "./map-page.js";

const cornersOf = async (server, id) => rounded((await server.call("GET", `/zones/${id}/mesh`)).vertices);
const includes = (list, wanted) =>
  assert.ok(
    list.some((each) => JSON.stringify(each) === JSON.stringify(wanted)),
    JSON.stringify(list),
  );

mapTest(
  "a zone and its hole are drawn from the empty state, undone and redone",
  { isMain: true },
  async ({ map, server }) => {
    await map.press("Draw a zone");
    await map.click([10, 10], [60, 10], [60, 40], [10, 40], [10, 10]);
    await map.name("Yard");
    await map.at(1);
    await map.press("Hole");
    await map.click([20, 20], [30, 20], [30, 30]);
    await map.keys("Enter");
    await map.at(2);
    const drawn = await server.definition("Yard");
    assert.deepEqual(rounded(drawn.polygon), [
      [10, 10],
      [60, 10],
      [60, 40],
      [10, 40],
    ]);
    assert.deepEqual(rounded(drawn.holes), [
      [
        [20, 20],
        [30, 20],
        [30, 30],
      ],
    ]);

    await map.keys("Control+z", "Control+z");
    await map.lists([]);
    await map.keys("Control+Shift+z", "Control+y");
    await map.at(6);
    assert.deepEqual(await server.definition("Yard"), drawn);
  },
);

mapTest(
  "vertices are dragged, added and removed",
  { zones: [POND], isMain: true },
  async ({ map, page, server }) => {
    await map.choose("pond");
    await map.press("Edit");
    await map.drag([40, 40], [35, 38]);
    await map.at(2);
    await map.drag([20, 0], [20, 5]);
    await map.at(3);
    await page.mouse.dblclick(...(await map.pixel([15, 15])));
    // Firefox's driver makes two single clicks of that.
    if (isFirefox) await map.press("Remove vertex");
    await map.at(4);
    const { polygon, holes } = await server.definition("pond");
    assert.deepEqual(rounded(polygon), [
      [0, 0],
      [20, 5],
      [40, 0],
      [35, 38],
      [0, 40],
    ]);
    assert.deepEqual(holes, [POND.holes[0].slice(1)]);
  },
);

const RAMP = {
  id: "ramp",
  plane: "xz",
  polygon: [
    [0, 0, 0],
    [10, 5, 0],
    [10, 5, 10],
    [0, 0, 10],
    [0, 0, 0],
  ],
  transform: { position: [100, 7, 50], rotation: 30, scale: { x: 4, y: 2, z: -3 }, offset: [1, 1, 2] },
  height: { min: -50, max: 50 },
};

mapTest("an edit keeps a zone's transform, plane and heights", { zones: [RAMP] }, async ({ map, server }) => {
  const before = await server.definition("ramp");
  const { vertices } = await server.call("GET", "/zones/ramp/mesh");
  const high = vertices.find(({ y }) => y === 19);
  const middle = ["x", "z"].map((axis) =>
    Math.round(vertices.reduce((sum, vertex) => sum + vertex[axis], 0) / 4),
  );
  const { point: surface } = await server.call("GET", `/zones/ramp/nearest?x=${middle[0]}&z=${middle[1]}`);
  await map.choose("ramp");
  await map.press("Hole");
  await map.click(middle, [middle[0] + 4, middle[1]], [middle[0], middle[1] + 4], middle);
  await map.at(2);
  const holeCorner = (await server.call("GET", "/zones/ramp/mesh")).rings
    .find(({ hole }) => hole)
    .points.find(({ x, z }) => Math.hypot(x - middle[0], z - middle[1]) < 0.2);
  assert.ok(Math.abs(holeCorner.y - surface.y) < 0.1, "the hole lies on the ramp");

  await map.press("Edit");
  const to = rounded([(high.x * 4 + middle[0]) / 5, (high.z * 4 + middle[1]) / 5]);
  await map.drag([high.x, high.z], to);
  await map.at(3);
  includes(await cornersOf(server, "ramp"), { x: to[0], y: 19, z: to[1] });
  const after = await server.definition("ramp");
  for (const field of ["transform", "plane", "height"]) assert.deepEqual(after[field], before[field]);
  assert.equal(
    after.polygon.filter((vertex) => JSON.stringify(before.polygon).includes(JSON.stringify(vertex))).length,
    3,
  );
});

for (const [kind, shape, area] of [
  ["rect", { rect: { min: [0, 0], max: [10, 10] }, transform: { scale: 2 } }, 400],
  ["wkt", { wkt: "POLYGON((0 0, 20 0, 20 20, 0 20, 0 0))" }, 400],
  [
    "geometry",
    { geometry: { type: "MultiPolygon", coordinates: [[square(0, 0, 20)], [square(30, 0, 20)]] } },
    800,
  ],
  ["non-zero paths", { paths: [square(0, 0, 20), square(10, 0, 20)], fill: "nonzero" }, 600],
]) {
  mapTest(
    `a zone given as ${kind} takes a hole, and undo restores it`,
    { zones: [{ id: "z", ...shape }] },
    async ({ map, server }) => {
      const before = await server.definition("z");
      await map.choose("z");
      await map.press("Hole");
      await map.click([4, 4], [16, 4], [16, 14], [4, 4]);
      await map.at(2);
      assert.ok(Math.abs((await server.call("GET", "/zones/z")).area - (area - 60)) < 2);
      await map.press("Undo");
      await map.at(3);
      assert.deepEqual(await server.definition("z"), before);
    },
  );
}

mapTest(
  "tags are edited and a deletion is undone, with no digit of the properties lost",
  {},
  async ({ map, page, server }) => {
    const properties = '{"owner":9007199254740993,"depth":1.50}';
    await server.call(
      "PUT",
      "/zones/pond",
      `{"rect":{"min":[0,0],"max":[9,9]},"tags":["a, b"],"properties":${properties}}`,
    );
    await map.choose("pond");
    await page.locator("#field-tags").focus();
    await map.keys("End");
    await page.keyboard.type(", deep water\n");
    await map.at(2);
    await map.press("Delete zone");
    await map.lists([]);
    await map.press("Undo");
    await map.at(4);
    assert.deepEqual((await server.definition("pond")).tags, ["a, b", "deep water"]);
    assert.ok((await server.text("GET", "/zones/pond")).includes(properties));
  },
);

mapTest(
  "a drag, a tag edit or an undo overwrites nothing: it joins another's change, or is reported",
  { zones: [POND] },
  async ({ map, page, server }) => {
    const interfere = async (patch) => map.at((await server.call("PATCH", "/zones/pond", patch)).revision);
    await map.choose("pond");
    await map.type("#field-tags", "mine");
    await map.at(2);

    await map.press("Edit");
    await map.drag([40, 40], [30, 30], () => interfere({ holes: null }));
    await map.shows(
      "#notice-text",
      "Not saved: a change to the shape of pond. Someone else changed this zone.",
    );
    await map.drag([40, 40], [40, 30], () => interfere({ priority: 1 }));
    await map.at(5);
    assert.deepEqual(rounded((await server.definition("pond")).polygon[2]), [40, 30]);

    await page.locator("#field-tags").fill("late");
    await interfere({ tags: ["theirs"] });
    await map.keys("Enter");
    await map.shows("#field-tags-error", /Someone else changed this zone/);
    await map.holds("#field-tags", "late");
    await map.press("Undo");
    await map.press("Undo");
    await map.shows("#notice-text", /the shape of pond.*\nNot saved: an undo \(a change to the tags of pond/);
    const zone = await server.zone("pond");
    assert.deepEqual([zone.priority, zone.area, zone.tags], [1, 1600, ["theirs"]]);
  },
);

mapTest("the keyboard alone draws, finds and edits a zone", { zones: [POND] }, async ({ map, server }) => {
  await map.keys("3", "Space", "ArrowRight", "ArrowRight", "Space", "ArrowUp", "ArrowUp", "Space", "Enter");
  await map.name("Yard");
  await map.at(2);
  assert.equal((await server.definition("Yard")).polygon.length, 3);
  await map.keys("/", "p", "o", "Enter");
  await map.shows("#zone-name", "pond");
  await map.keys("2", "]", "]", "Space", "ArrowLeft", "Space");
  await map.at(3);
  const [x, y] = (await server.definition("pond")).polygon[1];
  assert.ok(x > 35 && x < 39 && y === 0, `${x}, ${y}`);
  await map.keys("Delete");
  await eventually(
    async () => (await server.definition("pond")).polygon,
    [
      [0, 0],
      [40, 40],
      [0, 40],
    ],
  );
});

/** Two squares of side 20, from x = 0 and x = 30. The first has a hole from 4 to 10, with an island from 6 to 8. */
const TWO_PARTS = [square(0, 0, 20), square(4, 4, 6), square(6, 6, 2), square(30, 0, 20)];

mapTest(
  "a hole across an edge or another hole only takes area away, and one that is outside is refused",
  { zones: [{ id: "z", paths: TWO_PARTS, transform: { position: [0, 0] } }] },
  async ({ map, server }) => {
    const hasArea = async (area) => assert.ok(Math.abs((await server.zone("z")).area - area) < 3);
    await map.choose("z");
    await map.press("Hole");
    await map.click([15, 12], [35, 12], [35, 16], [15, 16], [15, 12]);
    await map.at(2);
    await hasArea(768 - 40);
    await map.click([7, 2], [12, 2], [12, 9], [7, 9], [7, 2]);
    await map.at(3);
    await hasArea(728 - (35 - 15 + 2));
    await map.click([22, 2], [28, 2], [28, 8], [22, 2]);
    await map.shows("#notice-text", /wholly outside/);
    assert.equal((await server.zone("z")).revision, 3);
  },
);

for (const [kind, shape, corner] of [
  ["circle", { circle: { center: [0, 0], radius: 20, segments: 4 } }, [0, 20]],
  ["circle with a height of its own", { circle: { center: [0, 0, 9], radius: 20, segments: 4 } }, [0, 20, 9]],
  ["wkt", { wkt: "POLYGON((20 0, 0 20, -20 0, 20 0))" }, [0, 20]],
  ["wkt with heights", { wkt: "POLYGON((20 0 3, 0 20 4, -20 0 3, 20 0 3))" }, [0, 20, 4]],
  [
    "wkt with heights outside its range",
    { wkt: "SRID=1;POLYGON Z ( (20 0 1, 0 20 9, -20 0 1, 20 0 1))" },
    [0, 20, 9],
  ],
  ["wkt with measures", { wkt: "multipolygon m (((20 0 3, 0 20 4, -20 0 3, 20 0 3)))" }, [0, 20]],
]) {
  const zone = { id: "z", ...shape, height: { min: 2, max: 5 } };
  mapTest(`a reshaped ${kind} keeps its heights as they were`, { zones: [zone] }, async ({ map, server }) => {
    await map.choose("z");
    await map.press("Edit");
    await map.drag([20, 0], [15, 0]);
    await map.at(2);
    const { polygon, height } = await server.definition("z");
    includes(rounded(polygon), corner);
    assert.deepEqual(height, zone.height);
  });
}

mapTest(
  "a hole across the edge of paths leaves the heights that lie outside the zone's range",
  { zones: [{ id: "z", paths: [square(0, 0, 20).map(([x, y]) => [x, y, x])], height: { min: 2, max: 5 } }] },
  async ({ map, server }) => {
    await map.choose("z");
    await map.press("Hole");
    await map.click([15, 8], [21, 8], [21, 12], [15, 8]);
    await map.at(2);
    const { polygon } = await server.definition("z");
    assert.deepEqual(
      polygon.map(([x, , z]) => z - x),
      [0, 0, 0, 0],
    );
  },
);

mapTest("Ctrl+Z takes back a vertex while drawing, and no saved zone", {}, async ({ map, server }) => {
  await map.press("Draw");
  await map.click([10, 10], [30, 10], [30, 30], [10, 10]);
  await map.name("First");
  await map.click([40, 10], [60, 10], [70, 20]);
  await map.keys("Control+z");
  await map.click([60, 30], [50, 40]);
  await map.press("Undo");
  // A click on a button over the map leaves the keys with the map.
  await map.press("Zoom out");
  await map.keys("Enter");
  await map.name("Second");
  assert.deepEqual(await server.ids(), ["First", "Second"]);
  assert.deepEqual(rounded((await server.definition("Second")).polygon).flat(), [40, 10, 60, 10, 60, 30]);
});

mapTest(
  "a click on an edge's middle saves nothing, and a vertex takes typed numbers",
  { zones: [POND] },
  async ({ map, server }) => {
    await map.choose("pond");
    await map.press("Edit");
    await map.click([20, 0], [40, 40]);
    await map.type("#vertex-0", "far");
    await map.shows("#vertex-0-error", /Use a number/);
    await map.type("#vertex-0", "41.25");
    await map.type("#vertex-2", "7");
    await map.at(3);
    assert.deepEqual((await server.definition("pond")).polygon, POND.polygon.with(2, [41.25, 40, 7]));
  },
);

mapTest(
  "a vertex is let go when someone else reshapes the zone, and a zone that they delete can be brought back",
  { zones: [POND] },
  async ({ map, server }) => {
    await map.choose("pond");
    await map.press("Edit");
    await map.click([40, 40]);
    const polygon = POND.polygon.toSpliced(1, 0, [20, -5]);
    await server.call("PATCH", "/zones/pond", { polygon });
    await map.shows("#notice-text", /Someone else reshaped this zone/);
    await map.keys("Delete");
    await map.press("Hole");
    await map.click([2, 2], [8, 2]);
    assert.equal((await server.zone("pond")).revision, 2);
    await server.call("DELETE", "/zones/pond");
    await map.shows("#notice-text", "Someone else deleted pond.");
    await map.press("Bring it back");
    await map.at(4);
    assert.deepEqual((await server.definition("pond")).polygon, polygon);
  },
);

mapTest(
  "on a phone a zone is drawn, finished and cancelled by touch, and nothing overflows",
  { zones: [POND], device: { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true } },
  async ({ map, page, server }) => {
    const tap = async (...points) => {
      for (const point of points) await page.touchscreen.tap(...(await map.pixel(point)));
    };
    await map.press("Draw");
    await tap([5, 35], [35, 35]);
    await map.press("Cancel");
    await map.hides("#drawing");
    await tap([5, 35], [35, 35], [35, 22]);
    await map.press("Finish");
    await map.name("Corner");
    assert.equal((await server.definition("Corner")).polygon.length, 3);
    for (const tab of ["Details", "Zones"]) {
      await map.press(tab);
      const cutOff = await page.evaluate(() =>
        [...document.querySelectorAll("button, input, select, textarea, h1, #hint")]
          .filter(
            (each) =>
              each.getBoundingClientRect().right > innerWidth || each.scrollWidth > each.clientWidth + 1,
          )
          .map((each) => each.id || each.ariaLabel || each.textContent),
      );
      assert.deepEqual(cutOff, []);
      const sizes = await page
        .locator("button:visible")
        .evaluateAll((all) => all.flatMap((each) => [each.offsetWidth, each.offsetHeight]));
      assert.ok(Math.min(...sizes) >= 44, String(sizes));
    }
  },
);
