// Programs written against the manual of release 1ca6a4f. They must pass unchanged.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Mirror, Zonekeeper, ZonekeeperError } from "zonekeeper";
import { startServer } from "./support/server.js";

async function farm(t) {
  const zones = new Zonekeeper((await startServer(t)).url, { world: "farm", timeout: 20, maxRetries: 1 });
  await zones.putZone("field", { rect: { min: [0, 0], max: [40, 30] } });
  await zones.createZone({ id: "pond", tags: ["water"], circle: { center: [20, 15], radius: 6 } });
  return zones;
}

test("the released queries answer as they did, from the server and from a mirror", async (t) => {
  const zones = await farm(t);
  const mirror = await zones.mirror("farm", { heartbeat: 1 });
  t.after(() => mirror.close());
  const [wet, dry] = [20, 2].map((x) => ({ x, y: 15 }));
  const shore = { margin: 0.5, exclude_tag: ["water"] };
  for (const source of [zones, mirror]) {
    assert.equal(await source.contains("pond", wet), true);
    assert.equal((await source.classify("field", { x: 0, y: 9 })).location, "boundary");
    assert.deepEqual((await source.containsEach("pond", [wet, [2, 15]])).inside, [true, false]);
    assert.deepEqual(await source.containsPacked("pond", Float32Array.of(20, 15, 2, 15)), Uint8Array.of(1, 0));

    const sheep = { x: 36.901658901830466, y: 21.86231273189623 };
    assert.deepEqual((await source.sample("field", 1, { ...shore, seed: "flock" })).points, [sheep]);
    const { numbers } = await source.samplePacked("field", 1, { ...shore, seed: "flock" });
    assert.deepEqual(numbers, Float64Array.of(sheep.x, sheep.y));
    assert.equal((await source.sampleTagged(["water"], 1)).points[0].zone, "pond");

    assert.deepEqual((await source.locate(wet)).zones, ["pond", "field"]);
    assert.deepEqual((await source.locateEach([dry])).results[0].zones, ["field"]);
    assert.deepEqual((await source.transitions([{ from: dry, to: wet }])).results[0].entered, ["pond"]);
    assert.equal((await source.nearby({ x: 43, y: 34 })).zones[0].distance, 5);
    assert.deepEqual((await source.overlap([{ circle: { center: [-1, 0], radius: 1 } }])).results[0].zones, ["field"]);

    assert.equal((await source.nearest("field", { x: 43, y: 34 })).distance, 5);
    assert.equal((await source.raycast("field", dry, wet, shore)).hit, true);
    assert.equal((await source.path("field", dry, wet)).length, 18);
    assert.deepEqual((await source.wander("field", dry, { radius: 3 })).points[0], dry);
    assert.equal((await source.pathEach("field", [{ from: dry, to: wet }])).results[0].found, true);
    assert.equal((await source.pathAcross([{ zone: "pond", from: dry, to: wet }])).results[0].error, "outside_zone");

    assert.equal((await source.getZone("field")).area, 1200);
    assert.equal((await source.getMesh("field")).triangles.length, 6);
    assert.equal((await source.listZones()).zones.length, 2);
    await assert.rejects(
      async () => source.getZone("pnod"),
      (error) => error instanceof ZonekeeperError && error.code === "zone_not_found" && error.status === 404,
    );
  }
  const { starts, zones: ids } = mirror.locatePacked(Float64Array.of(20, 15, 2, 15));
  assert.deepEqual(ids.slice(starts[0], starts[1]), ["pond", "field"]);
  assert.deepEqual([...mirror.raycastPacked("field", Float64Array.of(2, 2, -2, 2))], [0.5]);
});

test("the released writes run a match, which a mirror follows", async (t) => {
  const zones = await farm(t);
  const match = zones.inWorld("match-7").withSignal(t.signal);
  assert.equal((await zones.putWorld("match-7", { copy_of: "farm", ttl: 120 })).copy_of, "farm");
  const mirror = await zones.mirror("match-7");
  t.after(() => mirror.close());
  const deleted = [];
  mirror.onChange((change) => deleted.push(...change.deleted));

  await match.createZones([{ id: "storm", circle: { radius: 8 } }]);
  await match.patchZones([{ id: "storm", transform: { position: [70, 0] } }]);
  await match.patchZone("storm", { priority: 3 });
  assert.equal((await match.deleteTagged(["water"])).deleted, 1);
  await mirror.refresh();
  assert.deepEqual([deleted, mirror.revision, mirror.isConnected], [["pond"], match.revision, true]);
  assert.equal(mirror.contains("storm", { x: 70, y: 1 }), true);

  await match.deleteZone("storm");
  await match.importFile(await zones.exportZones());
  assert.equal((await match.changes()).put.length, 2);
  await zones.deleteWorld("match-7");
  assert.equal((await zones.listWorlds()).worlds.length, 1);
  for await (const event of zones.events()) {
    assert.equal(event.change, "reset");
    break;
  }
});

test("the released mirror runs from an export, with its engine given as a URL or as bytes", async (t) => {
  const text = await (await farm(t)).exportZones();
  const url = new URL(import.meta.resolve("zonekeeper/engine.wasm"));
  for (const engine of [undefined, url, readFileSync(url)]) {
    const mirror = await Mirror.fromExport(text, { world: "farm", engine });
    assert.equal(mirror.contains("pond", { x: 20, y: 15 }), true);
  }
});
