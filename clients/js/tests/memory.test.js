import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Zonekeeper } from "zonekeeper";
import { MORE_ZONES } from "./support/questions.js";
import { FARM } from "./support/server.js";

const ROUNDS = 1000;
const WARM_UP = 200;

/** A reply of /changes that makes 25 zones with new ids, deletes the last 25, and moves 50. */
function changes(round) {
  const box = (id, x) => ({ id, tags: [`of-${id}`], rect: { min: [x, 5], max: [x + 1, 6] } });
  const some = (count, make) => Array.from({ length: count }, (_, index) => make(index));
  const put = [
    ...some(25, (index) => box(`crate-${round}-${index}`, index)),
    ...some(50, (index) => box(`cart-${index}`, (round + index) % 90)),
    ...(round === 0 ? [...JSON.parse(readFileSync(FARM, "utf8")).zones, ...MORE_ZONES] : []),
  ];
  const deleted = some(25, (index) => `crate-${round - 1}-${index}`);
  const revisions = put.map(() => round + 1);
  return JSON.stringify({
    cursor: `${round}`,
    revision: round + 1,
    staleness: 0,
    reset: false,
    put,
    revisions,
    deleted,
  });
}

/** A thousand queries. Some build an area from a zone that moves, and some are refused. */
function ask(mirror, round) {
  for (let index = 0; index < 960; index++) mirror.contains(index % 2 ? "pond" : "cat-ground", { x: index / 9, y: 20 });
  const point = { x: 45, y: 10 };
  for (let index = 0; index < 8; index++) {
    mirror.path("barn", { x: 53, y: 50 }, { x: 62, y: 57 }, { exclude: ["cart-1"] });
    mirror.sample(`crate-${round}-${index}`, 3);
    mirror.locate(point, { details: true });
    mirror.locatePacked(new Float64Array(20));
    assert.throws(() => mirror.nearest("pnod", point));
  }
}

test("a mirror's memory does not grow over a million queries and 100,000 changes", async () => {
  let round = 0;
  // A request that would wait for a change never gets one, so each round is one refresh.
  const never = (signal) => new Promise((_, reject) => signal.addEventListener("abort", reject));
  const fetch = async (url, { signal }) => (url.endsWith("wait=0") ? new Response(changes(round)) : never(signal));
  const mirror = await new Zonekeeper("http://127.0.0.1:1", { fetch }).mirror();

  const readings = [];
  while (round < WARM_UP + ROUNDS) {
    round++;
    await mirror.refresh();
    ask(mirror, round);
    if (round === WARM_UP || round === WARM_UP + ROUNDS) {
      await new Promise((resume) => setTimeout(resume, 10));
      globalThis.gc();
      readings.push({ engine: mirror.engine.exports.memory.buffer.byteLength, heap: process.memoryUsage().heapUsed });
    }
  }
  mirror.close();
  assert.equal(mirror.revision, round + 1);
  const [warm, last] = readings;
  assert.ok(last.engine - warm.engine <= 256 << 10, `the engine grew from ${warm.engine} to ${last.engine} bytes`);
  assert.ok(last.heap - warm.heap <= 1 << 20, `the heap grew from ${warm.heap} to ${last.heap} bytes`);
});
