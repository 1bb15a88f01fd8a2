import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Walker, Zonekeeper } from "zonekeeper";
import { MORE_ZONES, outcome, SOUND } from "./support/questions.js";
import { FARM, startServer } from "./support/server.js";

/** A client of the farm, and the paths of its requests. */
async function onFarm(t, flags = []) {
  const { url } = await startServer(t, ["--zones", FARM, ...flags]);
  const paths = [];
  const noting = (address, request) => (paths.push(new URL(address).pathname), fetch(address, request));
  return { zones: new Zonekeeper(url, { fetch: noting }), paths };
}

test("every query settles in a batch as it does alone, and only packed ones leave it", async (t) => {
  const { zones, paths } = await onFarm(t);
  await zones.createZones(MORE_ZONES);
  await zones.inWorld("cave").putZone("lava", { circle: { radius: 1 } });
  const questions = [...SOUND, ["getZone", "pnod"], ["path", "pond", { x: 1 }, { x: 2 }], ["sample", "\ud800", 1]];
  const askAll = (client) =>
    Promise.all([
      ...questions.map((question) => outcome(client, question)),
      client.inWorld("cave").locate({ x: 0, y: 0 }),
    ]);
  const alone = await askAll(zones);
  paths.length = 0;
  assert.deepEqual(await zones.batch(askAll), alone);
  assert.deepEqual(alone.at(-1), { zones: ["lava"] });
  assert.equal(paths.length, 1 + questions.filter(([method]) => method.endsWith("Packed")).length);
});

test("writes and later calls go alone, and a batch that is too large is split", async (t) => {
  const { zones, paths } = await onFarm(t, ["--max-points", "100"]);
  await zones.batch(async (batch) => {
    await Promise.all([batch.putZone("pit", { circle: { radius: 1 } }), batch.exportZones(), batch.getZone("pond")]);
    await batch.getZone("pit");
  });
  assert.deepEqual(paths.splice(0), ["/zones/pit", "/export", "/zones/pond", "/zones/pit"]);

  const asked = zones.batch((batch) => [40, 40, 101, 40].map((count) => batch.sample("pond", count)));
  const settled = await Promise.allSettled([
    ...asked,
    ...zones.batch((batch) => [60, 60, 9].map((n) => batch.sample("pond", n))),
  ]);
  assert.deepEqual(
    settled.map(({ value, reason }) => value?.points.length ?? reason.code),
    [40, 40, "too_large", 40, 60, 60, 9],
  );
  assert.ok(paths.length > 2);

  const aborted = zones.withSignal(AbortSignal.abort()).batch((batch) => [batch.getZone("pond"), batch.listZones()]);
  await Promise.all(aborted.map((reply) => assert.rejects(reply, { name: "AbortError" })));
});

test("a walker goes just so far along its path, and keeps an axis that the path lacks", () => {
  const walker = new Walker({ x: 0, y: 7, z: 0 });
  walker.follow([
    { x: 0, z: 0 },
    { x: 3, z: 4 },
    { x: 3, z: 8 },
  ]);
  assert.deepEqual([walker.advance(6), walker.isWalking], [{ x: 3, y: 7, z: 5 }, true]);
  assert.deepEqual([walker.advance(99), walker.isWalking], [{ x: 3, y: 7, z: 8 }, false]);
});

test("a mirror takes a server's links and costs, and a walker says when it takes one", async (t) => {
  const zones = new Zonekeeper((await startServer(t)).url);
  await zones.putZone("banks", { tiles: { size: 10, rows: ["#.#"] } });
  await zones.putZone("mud", { rect: { min: [0, 0], max: [5, 10] }, tags: ["swamp"] });
  const mirror = await zones.mirror("default");
  t.after(() => mirror.close());
  await zones.putZone("ferry", { link: { from: [10, 5], to: [20, 5], cost: 1 } });
  await mirror.refresh();
  const [from, to, options] = [
    { x: 0, y: 5 },
    { x: 30, y: 5 },
    { links: true, costs: [{ tag: "swamp", cost: 3 }] },
  ];
  const path = mirror.path("banks", from, to, options);
  assert.deepEqual([path, path.cost], [await zones.path("banks", from, to, options), 31]);
  assert.deepEqual([...mirror.pathPacked("banks", Float64Array.of(0, 5, 30, 5), options).costs], [31]);

  const [walker, taken] = [new Walker(from), []];
  walker.onLink = (id, entry, exit) => taken.push([id, entry.x, exit.x]);
  walker.follow(path.points, path.links);
  assert.deepEqual([walker.advance(12).x, walker.advance(4).x, taken], [20, 24, [["ferry", 10, 20]]]);
});

test("the example game plays on several maps with one request a tick, and no monster enters a wall", async (t) => {
  const { url } = await startServer(t);
  const output = execFileSync(process.execPath, ["monsters.mjs", url], { encoding: "utf8", timeout: 120_000 });
  for (const event of [/spawns/, /notices/, /gives up/, /is slain/, /respawns/, /goes to caves/, /goes to crypt/]) {
    assert.match(output, event);
  }
  const [, ticks, requests] = /(\d+) ticks took (\d+) requests, and 0 steps/.exec(output).map(Number);
  assert.ok(requests <= ticks, output);
});
