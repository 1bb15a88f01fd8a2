import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Zonekeeper } from "zonekeeper";
import { MORE_ZONES, outcome, SOUND } from "./support/questions.js";
import { requireTool } from "./support/repository.js";
import { FARM, startServer } from "./support/server.js";

const BOX = { rect: { min: [0, 0], max: [4, 4] } };

/** Pages for people, and routes whose `POST` takes all that the `GET` does. */
const NEEDS_NO_METHOD = ["GET /", "GET /docs", "GET /sample", "GET /zones/{id}/sample"];

/** A client whose requests are noted, and whose next ones meet the faults in `faults`. */
async function connect(t, options = {}) {
  const server = await startServer(t);
  const [requests, faults] = [[], []];
  function spoiled(url, request) {
    requests.push({ path: new URL(url).pathname, ...request });
    const send = () => fetch(url, request);
    return faults.length > 0 ? faults.shift()(send, request.signal) : send();
  }
  const zones = new Zonekeeper(server.url, { fetch: spoiled, retryDelay: 0.001, ...options });
  return { server, zones, requests, faults };
}

const loseReply = async (send) => {
  await (await send()).arrayBuffer();
  throw new TypeError("the connection was reset");
};
const silence = (_, signal) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
const answer = (status, body, headers) => async () => new Response(body, { status, headers });

test("every route of the spec has a method", async (t) => {
  const { zones, requests } = await connect(t);
  const events = zones.events();
  assert.deepEqual((await events.next()).value, { revision: 0, change: "reset" });
  assert.equal((await zones.createZone({ name: "Yard", ...BOX })).id, "Yard");
  assert.deepEqual((await events.next()).value, { revision: 1, world: "default", id: "Yard", change: "put" });
  await events.return();

  assert.ok((await zones.importFile(readFileSync(FARM))).created > 5);
  assert.equal((await zones.createZones(MORE_ZONES)).zones.length, MORE_ZONES.length);
  for (const [method, ...parameters] of SOUND) await zones[method](...parameters);
  await zones.batch((batch) => Promise.all([batch.getZone("pond"), batch.listWorlds()]));
  assert.equal((await zones.putZone("box", BOX)).area, 16);
  assert.deepEqual((await zones.patchZone("box", { tags: ["old"] })).tags, ["old"]);
  assert.deepEqual(await zones.patchZones([{ id: "Yard", priority: 3 }]), { changed: 1 });
  assert.deepEqual(await zones.editZone({ to: { id: "crate", ...BOX } }), { changed: true });
  const { cursor } = await zones.changes();
  assert.deepEqual(await zones.deleteTagged(["old"]), { deleted: 1 });
  await zones.deleteZone("Yard");
  assert.deepEqual((await zones.changes({ after: cursor, wait: 1 })).deleted.sort(), ["Yard", "box"]);
  await zones.putWorld("match", { copy_of: "default", ttl: 600 });
  assert.equal((await zones.getWorld("match")).copy_of, "default");
  assert.match(await zones.inWorld("match").exportZones({ tag: ["water"] }), /"id":"pond".*"world":"match"/);
  await zones.deleteWorld("match");
  assert.equal((await zones.listWorlds()).worlds.length, 1);
  assert.equal((await zones.ready()).revision, zones.revision);
  assert.ok((await zones.health()).version);
  assert.match(await zones.metrics(), /^zonekeeper_/m);

  const { paths } = requireTool("yaml").parse(await zones.spec());
  const routes = Object.entries(paths).flatMap(([path, item]) =>
    Object.keys(item).map((m) => `${m.toUpperCase()} ${path}`),
  );
  const wasCalled = (route) => {
    const pattern = new RegExp(`^${route.replace(/\{\w+\}/, "[^/]+")}$`);
    return requests.some(({ method, path }) => pattern.test(`${method} ${path}`));
  };
  assert.deepEqual(routes.filter((route) => !wasCalled(route)).sort(), NEEDS_NO_METHOD);
});

test("a call that is safe to repeat is retried, and any other says that it may have written", async (t) => {
  const { zones, requests, faults } = await connect(t);
  faults.push(loseReply, answer(502, "<h1>Bad gateway</h1>"), answer(503, "", { "Retry-After": "0" }));
  const { revision } = await zones.putZone("box", BOX);
  assert.equal(requests.splice(0).length, 4);

  faults.push(loseReply);
  await assert.rejects(zones.createZone({ id: "new", ...BOX }), {
    code: "unreachable",
    status: 0,
    mayHaveWritten: true,
  });
  faults.push(loseReply);
  await assert.rejects(zones.patchZone("box", { priority: 1 }, { ifRevision: revision }), { mayHaveWritten: true });
  await assert.rejects(zones.deleteZone("box", { ifRevision: revision }), { status: 412, mayHaveWritten: false });
  faults.push(loseReply);
  await assert.rejects(zones.patchZones([{ id: "box", priority: 2 }]), { mayHaveWritten: true });
  assert.equal(requests.splice(0).length, 4);

  faults.push(loseReply);
  await zones.deleteZone("box");
  faults.push(loseReply, loseReply, loseReply, loseReply);
  await assert.rejects(zones.listZones(), { code: "unreachable", mayHaveWritten: false });
  faults.push(answer(503, '{"code":"overloaded","detail":"busy"}', { "Retry-After": "3600" }));
  await assert.rejects(zones.listZones(), { code: "overloaded", retryAfter: 3600 });
  assert.deepEqual(
    (await zones.listZones()).zones.map(({ id }) => id),
    ["new"],
  );
});

test("a tick has the same answer or error, packed or in JSON", async (t) => {
  const { server, zones, requests } = await connect(t);
  const inJson = new Zonekeeper(server.url);
  inJson.askPacked = async (_pack, build) => inJson.json(build);
  await zones.createZones([
    { id: "floor", plane: "xz", ...BOX, height: { min: 0, max: 2 }, tags: ["a,b c"] },
    { id: "écluse", plane: "xz", rect: { min: [3, 0], max: [9, 9] } },
  ]);
  const [inside, both, outside] = [1, 3.5, 20].map((x) => ({ x, z: 1 }));
  const moves = [
    { id: "cat", from: inside, to: outside, zones: ["floor", 'say "gone"\n'] },
    { id: 7, from: inside, to: both },
    { from: inside, to: both, zones: [] },
    { to: both },
    { to: { x: 4.25, z: 1 }, zones: ["floor"] },
  ];
  const packable = [
    ["locateEach", []],
    ["locateEach", [inside, both, outside], { details: true, limit: 1 }],
    ["locateEach", [[3.5, 1]], { tag: ["a,b c", "lava"] }],
    ["locateEach", [[3.5, 1, 1], { x: 3.5, y: 5, z: 1 }]],
    ["locateEach", [{ x: 1, y: 1 }]],
    ["transitions", []],
    ["transitions", moves, { exit_margin: 0.5, tag: ["a,b c", "lava"] }],
    ["transitions", moves],
  ];
  const others = [
    ["locateEach", [inside, [3.5, 1]]],
    ["locateEach", [inside], { tag: [""] }],
    ["locateEach", [inside], { tag: Array.from({ length: 5000 }, (_, index) => `tag-${index}`) }],
    ["locateEach", [inside], { limt: 1 }],
    ["locateEach", [inside, { x: NaN, z: 1 }]],
    ["locateEach", [inside, null]],
    ["transitions", [{ to: both, zone: ["floor"] }]],
    ["transitions", [{ to: both, zones: "floor" }]],
    ["transitions", [{ to: both, id: {} }]],
    ["transitions", [null]],
  ];
  for (const question of [...packable, ...others]) {
    assert.equal(await outcome(zones, question), await outcome(inJson, question));
    assert.equal(typeof requests.at(-1).body !== "string", packable.includes(question), JSON.stringify(question));
  }
});

test("a silent server is a timeout, and a signal ends a call", async (t) => {
  const { zones, faults } = await connect(t, { timeout: 0.05, maxRetries: 1 });
  faults.push(silence, silence);
  await assert.rejects(zones.listZones(), { code: "unreachable", message: /no reply came in time/ });

  const cancel = new AbortController();
  faults.push(silence);
  const call = zones.withSignal(cancel.signal).listZones();
  cancel.abort();
  await assert.rejects(call, { name: "AbortError" });
});

test("a client reads its own writes, and recovers when the store is wiped", async (t) => {
  const { server, zones, requests } = await connect(t, { maxRetries: 0 });
  await zones.putZone("box", BOX);
  await zones.inWorld("other").putZone("box", BOX);
  await zones.contains("box", { x: 1, y: 1 });
  assert.deepEqual(
    requests.map(({ headers }) => headers?.["Zonekeeper-Min-Revision"]),
    [undefined, undefined, "2"],
  );

  await server.stop();
  server.wipe();
  await server.start();
  await assert.rejects(zones.listZones(), { code: "not_ready" });
  assert.deepEqual(await zones.listZones(), { zones: [] });
});

test("an argument that would reach other zones than were meant is refused", async (t) => {
  const { zones } = await connect(t);
  await zones.putZone("box", { ...BOX, priority: 2 });
  for (const id of ["", ".", "..", undefined]) await assert.rejects(zones.deleteZone(id), { field: "id" });
  for (const tags of [[], [""], [undefined]]) await assert.rejects(zones.deleteTagged(tags), { field: "tag" });
  await assert.rejects(zones.patchZone("box", { priority: NaN }), { field: "priority" });
  assert.throws(() => zones.inWorld(""), { field: "world" });
  assert.equal((await zones.getZone("box")).priority, 2);
});
