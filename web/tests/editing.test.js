import assert from "node:assert/strict";
import { eventually, mapTest, POND } from "./map-page.js";

/** Clicks land on pixels, so coordinates are compared to the nearest unit. */
const rounded = (value) =>
  JSON.parse(JSON.stringify(value), (_, each) => (typeof each === "number" ? Math.round(each) + 0 : each));
const definitionOf = async (server, id) => (await server.call("GET", `/zones/${id}`)).definition;
const cornersOf = async (server, id) => rounded((await server.call("GET", `/zones/${id}/mesh`)).vertices);
const includes = (list, wanted) =>
  assert.ok(
    list.some((each) => JSON.stringify(each) === JSON.stringify(wanted)),
    JSON.stringify(list),
  );

mapTest(
  "a zone and its hole are drawn from the empty state, undone and redone",
  {},
  async ({ map, server }) => {
    await map.press("Draw a zone");
    await map.click([10, 10], [60, 10], [60, 40], [10, 40], [10, 10]);
    await map.at(1);
    await map.press("Hole");
    await map.click([20, 20], [30, 20], [30, 30]);
    await map.keys("Enter");
    await map.at(2);
    const drawn = await definitionOf(server, "zone-1");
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
    assert.deepEqual(await definitionOf(server, "zone-1"), drawn);
  },
);

mapTest("vertices are dragged, added and removed", { zones: [POND] }, async ({ map, page, server }) => {
  await map.choose("pond");
  await map.press("Edit");
  await map.drag([40, 40], [35, 38]);
  await map.at(2);
  await map.drag([20, 0], [20, 5]);
  await map.at(3);
  await page.mouse.dblclick(...(await map.pixel([15, 15])));
  await map.at(4);
  const { polygon, holes } = await definitionOf(server, "pond");
  assert.deepEqual(rounded(polygon), [
    [0, 0],
    [20, 5],
    [40, 0],
    [35, 38],
    [0, 40],
  ]);
  assert.deepEqual(holes, [POND.holes[0].slice(1)]);
});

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
  const before = await definitionOf(server, "ramp");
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
  const after = await definitionOf(server, "ramp");
  for (const field of ["transform", "plane", "height"]) assert.deepEqual(after[field], before[field]);
  assert.equal(
    after.polygon.filter((vertex) => JSON.stringify(before.polygon).includes(JSON.stringify(vertex))).length,
    3,
  );
});

const square = (left) => [
  [left, 0],
  [left + 20, 0],
  [left + 20, 20],
  [left, 20],
  [left, 0],
];
for (const [kind, shape, area] of [
  ["rect", { rect: { min: [0, 0], max: [10, 10] }, transform: { scale: 2 } }, 400],
  ["wkt", { wkt: "POLYGON((0 0, 20 0, 20 20, 0 20, 0 0))" }, 400],
  ["geometry", { geometry: { type: "MultiPolygon", coordinates: [[square(0)], [square(30)]] } }, 800],
  ["non-zero paths", { paths: [square(0), square(10)], fill: "nonzero" }, 600],
]) {
  mapTest(
    `a zone given as ${kind} takes a hole, and undo restores it`,
    { zones: [{ id: "z", ...shape }] },
    async ({ map, server }) => {
      const before = await definitionOf(server, "z");
      await map.choose("z");
      await map.press("Hole");
      await map.click([4, 4], [16, 4], [16, 14], [4, 4]);
      await map.at(2);
      assert.ok(Math.abs((await server.call("GET", "/zones/z")).area - (area - 60)) < 2);
      await map.press("Undo");
      await map.at(3);
      assert.deepEqual(await definitionOf(server, "z"), before);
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
    await page.locator("#zone-tags").focus();
    await map.keys("End");
    await page.keyboard.type(", deep water\n");
    await map.at(2);
    await map.press("Delete zone");
    await map.lists([]);
    await map.press("Undo");
    await map.at(4);
    assert.deepEqual((await definitionOf(server, "pond")).tags, ["a, b", "deep water"]);
    assert.ok((await server.text("GET", "/zones/pond")).includes(properties));
  },
);

mapTest(
  "a conflicting drag, tag edit or undo is reported, and overwrites nothing",
  { zones: [POND], logs: /412/ },
  async ({ map, page, server }) => {
    const interfere = async (priority) =>
      map.at((await server.call("PATCH", "/zones/pond", { priority })).revision);
    const refused = async (priority) => {
      await map.shows("#notice-text", /Someone else changed this zone/);
      await map.press("Dismiss");
      const zone = await server.call("GET", "/zones/pond");
      assert.deepEqual([zone.priority, zone.area, zone.tags], [priority, 1500, ["mine"]]);
    };
    await map.choose("pond");
    await page.locator("#zone-tags").fill("mine");
    await map.keys("Enter");
    await map.at(2);

    await map.press("Edit");
    await map.drag([40, 40], [30, 30], () => interfere(1));
    await refused(1);
    await page.locator("#zone-tags").fill("late");
    await interfere(2);
    await map.keys("Enter");
    await refused(2);
    await map.press("Undo");
    await refused(2);
  },
);

mapTest("the keyboard alone draws, finds and edits a zone", { zones: [POND] }, async ({ map, server }) => {
  await map.keys("3", "Space", "ArrowRight", "ArrowRight", "Space", "ArrowUp", "ArrowUp", "Space", "Enter");
  await map.at(2);
  assert.equal((await definitionOf(server, "zone-1")).polygon.length, 3);
  await map.keys("/", "p", "o", "Enter");
  await map.shows("#zone-name", "pond");
  await map.keys("2", "]", "]", "Space", "ArrowLeft", "Space");
  await map.at(3);
  const [x, y] = (await definitionOf(server, "pond")).polygon[1];
  assert.ok(x > 35 && x < 39 && y === 0, `${x}, ${y}`);
  await map.keys("Delete");
  await eventually(
    async () => (await definitionOf(server, "pond")).polygon,
    [
      [0, 0],
      [40, 40],
      [0, 40],
    ],
  );
});
