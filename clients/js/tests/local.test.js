// A mirror's calls on plain numbers, and its writes when it has no server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Mirror, Zonekeeper } from "zonekeeper";
import { FARM, startServer } from "./support/server.js";

const HILL = {
  plane: "xz",
  polygon: [
    [0, 0, 0],
    [40, 4, 0],
    [40, 4, 40],
    [0, 0, 40],
  ],
  holes: [
    [
      [10, 1, 10],
      [30, 3, 10],
      [30, 3, 30],
      [10, 1, 30],
    ],
  ],
};

const chunks = (list, size) =>
  Array.from({ length: list.length / size }, (_, at) => list.slice(at * size, (at + 1) * size));

for (const [world, zone, axes] of [
  ["default", "cat-ground", "xy"],
  ["hills", "hill", "xz"],
  ["hills", "hill", "xyz"],
]) {
  test(`moves on plain numbers are the server's, in ${axes}`, async (t) => {
    const zones = new Zonekeeper((await startServer(t, ["--zones", FARM])).url, { world });
    if (world === "hills") await zones.putZone("hill", HILL);
    const mirror = await zones.mirror();
    mirror.close();
    const dims = axes.length;
    const numbersOf = (point) => Array.from(axes, (axis) => (point ? (point[axis] ?? 0) : NaN));
    // The last start is outside the zone.
    const numbers = Float64Array.of(
      ...mirror.samplePacked(zone, 60, { seed: "ends", dims }).numbers,
      ...Array(2 * dims).fill(-50),
    );
    const points = chunks([...numbers], dims);
    const moves = chunks(points, 2).map(([from, to]) => ({ from, to }));
    const starts = points.map((point) => ({ point }));
    const options = { margin: 0.5, avoid: [{ point: points[0], radius: 0.25 }] };

    const nearest = (await zones.nearestEach(zone, starts, options)).results;
    assert.deepEqual(mirror.nearestPacked(zone, numbers, { ...options, dims }), {
      points: Float64Array.from(nearest.flatMap(({ point }) => numbersOf(point))),
      distances: Float64Array.from(nearest, ({ distance }) => distance),
    });

    const steps = (await zones.raycastEach(zone, moves, options)).results;
    const into = { ends: new Float64Array(moves.length * dims), normals: new Float64Array(moves.length * dims) };
    const fractions = mirror.raycastPacked(zone, numbers, { ...options, dims }, into);
    assert.deepEqual(
      fractions,
      Float64Array.from(steps, ({ fraction }) => fraction),
    );
    assert.deepEqual(
      [...into.ends],
      steps.flatMap(({ point }) => numbersOf(point)),
    );
    assert.deepEqual(
      [...into.normals],
      steps.flatMap(({ normal, error }) => numbersOf(error ? undefined : (normal ?? {}))),
    );
    assert.ok(steps.some(({ hit }) => hit) && steps.some(({ hit }) => hit === false) && steps.at(-1).error);

    const seeded = { ...options, seed: "walks", radius: 30 };
    for (const [ours, { results }] of [
      [mirror.pathPacked(zone, numbers, { ...options, dims }), await zones.pathEach(zone, moves, options)],
      [mirror.wanderPacked(zone, numbers, { ...seeded, dims }), await zones.wanderEach(zone, starts, seeded)],
    ]) {
      const way = (index) => [...ours.points.subarray(ours.starts[index] * dims, ours.starts[index + 1] * dims)];
      assert.deepEqual(
        results.map((_, index) => [way(index), ours.lengths[index], ours.found[index] === 1]),
        results.map(({ points = [], length = NaN, found, error }) => [
          points.flatMap(numbersOf),
          length,
          found ?? !error,
        ]),
      );
    }
  });
}

test("an answer that outgrows the first guess at its size is whole", async () => {
  const mirror = await Mirror.empty();
  const ids = Array.from({ length: 300 }, (_, index) => `a-ring-with-a-long-name-${index}`);
  mirror.createZones(ids.map((id, index) => ({ id, circle: { radius: index + 1, segments: 8 } })));
  assert.deepEqual(mirror.locatePacked(Float64Array.of(0, 0)).zones, ids);

  mirror.putZone("track", { circle: { radius: 20 } });
  const options = { exclude: [ids[9]], margin: 1 };
  const { points } = mirror.path("track", { x: -12, y: 1 }, { x: 12, y: 1 }, options);
  assert.ok(points.length > 8);
  assert.deepEqual(
    [...mirror.pathPacked("track", Float64Array.of(-12, 1, 12, 1), options).points],
    points.flatMap(({ x, y }) => [x, y]),
  );
});

test("a mirror with no server answers each write as a server does, and shows it at once", async (t) => {
  const zones = new Zonekeeper((await startServer(t)).url, { world: "farm" });
  const mirror = await Mirror.empty({ world: "farm" });
  const outcome = async (call) =>
    (async () => call())().catch(({ status, code, message }) => ({ status, code, message }));
  const writes = [
    ["putZone", "pond", { circle: { radius: 5 }, tags: ["water"] }],
    ["createZones", [{ id: "field", rect: { min: [-9, -9], max: [9, 9] } }]],
    ["createZone", { id: "dry", compose: [{ add: "field" }, { subtract_tag: "water" }] }],
    ["createZone", { id: "dry", circle: { radius: 1 } }],
    ["patchZone", "pond", { transform: { position: [20, 0] } }, { ifRevision: 1 }],
    ["patchZones", [{ id: "pond", transform: { position: [1, 0] } }]],
    ["deleteTagged", ["water"]],
    ["deleteZone", "pond"],
    [
      "putZone",
      "flat",
      {
        polygon: [
          [0, 0],
          [1, 1],
        ],
      },
    ],
    ["deleteZone", "dry"],
  ];
  const seen = new Set();
  for (const [method, ...given] of writes) {
    assert.deepEqual(
      await outcome(() => mirror[method](...given)),
      await outcome(() => zones[method](...given)),
      method,
    );
    for (const zone of ["pond", "dry"]) {
      const answer = await outcome(() => mirror.contains(zone, { x: 0, y: 0 }));
      assert.deepEqual(answer, await outcome(() => zones.contains(zone, { x: 0, y: 0 })));
      seen.add(`${zone} ${answer.code ?? answer}`);
    }
    assert.deepEqual(mirror.locatePacked(Float64Array.of(0, 0)).zones, (await zones.locate({ x: 0, y: 0 })).zones);
  }
  assert.equal(seen.size, 6, "each zone has been missing, around the point and beside it");
  assert.equal(mirror.revision, zones.revision);
});

test("a write goes on from an export, is guarded by its revision, and is refused by a follower", async (t) => {
  const local = await Mirror.fromExport(readFileSync(FARM));
  const { revision } = local.getZone("pond");
  assert.equal(local.patchZone("pond", { name: "Mere" }, { ifRevision: revision }).revision, revision + 1);
  assert.throws(() => local.deleteZone("pond", { ifRevision: revision }), { code: "revision_mismatch" });
  assert.throws(() => local.contains("pond\0", { x: 15, y: 20 }), { code: "zone_not_found" });

  const follower = await new Zonekeeper((await startServer(t)).url).mirror();
  follower.close();
  assert.throws(() => follower.putZone("pond", { circle: { radius: 1 } }), { code: "forbidden" });
});
