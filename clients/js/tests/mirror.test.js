import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Mirror, Zonekeeper } from "zonekeeper";
import { eventually, journey, KEYS } from "./support/journey.js";
import { SOUND } from "./support/questions.js";
import { FARM, startServer } from "./support/server.js";

const farm = readFileSync(FARM, "utf8");

test("a mirror has the server's answers through writes, lost replies, a restart and a wipe", async (t) => {
  await journey(await startServer(t, KEYS), farm);
});

test("every query is among those that are compared", () => {
  const writes = Object.getPrototypeOf(Mirror.prototype);
  const methods = Object.getOwnPropertyNames(Object.getPrototypeOf(writes));
  const untried = methods.filter((method) => !SOUND.some(([name]) => name === method));
  assert.deepEqual(untried, ["constructor", "json", "move"]);
});

test("a mirror follows a match from before it is copied until it is deleted, in another plane", async (t) => {
  const zones = new Zonekeeper((await startServer(t)).url);
  await zones.inWorld("island").putZone("gate", { plane: "xz", rect: { min: [0, 0], max: [2, 1] } });
  const match = await zones.mirror("match-1");
  t.after(() => match.close());
  assert.throws(() => match.contains("gate", { x: 1, z: 1 }), { code: "zone_not_found" });

  await zones.putWorld("match-1", { copy_of: "island" });
  await match.refresh();
  assert.deepEqual(match.getZone("gate"), await zones.inWorld("match-1").getZone("gate"));
  assert.deepEqual(
    [match.contains("gate", { x: 1, z: 1 }), match.contains("gate", { x: 1, y: 1, z: 2 })],
    [true, false],
  );
  assert.deepEqual(match.locatePacked(Float32Array.of(1, 9, 1, 1, 0, 2), { dims: 3 }), {
    starts: Uint32Array.of(0, 1, 1),
    zones: ["gate"],
  });

  await zones.deleteWorld("match-1");
  await eventually("the match is empty", () => match.listZones().zones.length === 0);
  match.close();
  await assert.rejects(match.refresh(), /closed/);
});

test("a mirror that cannot load its world says why", async (t) => {
  const { url } = await startServer(t, KEYS);
  await assert.rejects(new Zonekeeper(url).mirror(), { code: "unauthorized" });
  await assert.rejects(new Zonekeeper(url, { key: KEYS[1] }).mirror("no spaces"), { code: "invalid_request" });
  await assert.rejects(Mirror.fromExport("{"), { code: "invalid_request" });
  await assert.rejects(Mirror.fromExport(JSON.parse(farm)), { field: "file" });
  await assert.rejects(Mirror.fromExport('{"zones":[{"id":"a","world":"b","circle":{"radius":1}}]}'), /world "b"/);
  await assert.rejects(Mirror.fromExport('{"zones":[{"id":"a","circle":{}}]}'), { field: /^zones\[0\]/ });
});

test("an export of every world gives a mirror of a copy, with the zones that it shares", async () => {
  const circle = (id, world) => ({ id, world, circle: { radius: 1 } });
  const file = JSON.stringify({
    zones: [circle("pond", "level"), circle("door", "level"), circle("crate", "match")],
    worlds: [{ name: "level" }, { name: "match", copy_of: "level", like: "level", without: ["door"] }],
  });
  const mirror = await Mirror.fromExport(file, { world: "match" });
  assert.deepEqual(mirror.locate({ x: 0, y: 0 }).zones.toSorted(), ["crate", "pond"]);
});

test("the engine's address may be a string, and anything else that is no engine is named", async () => {
  for (const engine of [import.meta.resolve("zonekeeper/engine.wasm"), "node_modules/zonekeeper/dist/engine.wasm"]) {
    assert.equal((await Mirror.fromExport(farm, { engine })).contains("pond", { x: 15, y: 20 }), true);
  }
  await assert.rejects(Mirror.fromExport(farm, { engine: { default: "engine.wasm" } }), { field: "engine" });
});

test("faulty packed input is refused, and new seeds differ and repeat their points", async () => {
  const [mirror, other] = [await Mirror.fromExport(farm), await Mirror.fromExport(readFileSync(FARM))];
  assert.throws(() => mirror.locatePacked(Float64Array.of(1, 2, 3)), { field: "points" });
  assert.throws(() => mirror.locatePacked(Float64Array.of(1, 2, 3, NaN)), { field: /^points\[1\]/ });
  assert.throws(() => mirror.locatePacked([1, 2]), { field: "points" });
  assert.throws(() => mirror.raycastPacked("pnod", new Float64Array(4)), { code: "zone_not_found" });
  assert.throws(() => mirror.raycastPacked("pond", new Float64Array(4), { avoid: [1] }), { code: "invalid_request" });
  assert.deepEqual(mirror.locatePacked(new Float64Array(0)), { starts: Uint32Array.of(0), zones: [] });

  const samples = [mirror, mirror, other].map((source) => source.samplePacked("pond", 5));
  assert.equal(new Set(samples.map(({ seed }) => seed)).size, 3);
  assert.deepEqual(other.samplePacked("pond", 5, { seed: samples[0].seed }), samples[0]);
});

test("a reply that is cut short, or has a zone that cannot be read, changes nothing", async (t) => {
  const zone = (id, radius) => ({ id, world: "default", circle: { radius } });
  const reply = (revision, put) =>
    JSON.stringify({
      cursor: `${revision}`,
      revision,
      staleness: 40,
      reset: true,
      put,
      revisions: [1, 1],
      deleted: [],
    });
  const replies = [
    reply(1, [zone("a", 1)]),
    reply(2, [zone("b", 1)]).slice(0, -9),
    reply(3, [zone("c", 1), zone("d", -1)]),
  ];
  const fetch = async () => new Response(replies.shift() ?? "<h1>Bad gateway</h1>");
  const mirror = await new Zonekeeper("http://127.0.0.1:1", { fetch, retryDelay: 0.001 }).mirror();
  t.after(() => mirror.close());
  let errors = 0;
  mirror.onError(() => errors++);
  await eventually("every reply has been refused", () => errors >= 3);
  assert.deepEqual([mirror.revision, mirror.isConnected, mirror.locate({ x: 0, y: 0 }).zones], [1, false, ["a"]]);
  assert.ok(mirror.staleness >= 40, "the replica's own staleness counts");
});

test("the example game runs on the farm, and ends by itself", async (t) => {
  const { url } = await startServer(t, ["--zones", FARM]);
  const output = execFileSync(process.execPath, ["farm.mjs", url], { encoding: "utf8", timeout: 120_000 });
  assert.match(output, /entered/);
  assert.match(output, /changed: flood/);
});
