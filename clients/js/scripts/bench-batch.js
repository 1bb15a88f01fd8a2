// Times the tick of benches/src/suites/territories.rs as one batch, and as separate requests that are all sent at once.
// Usage: node bench-batch.js URL KEY MARGIN LEASH QUESTION...
import assert from "node:assert/strict";
import { Zonekeeper } from "../dist/index.js";

const TURNS = 31;

const [url, key, margin, leash, ...texts] = process.argv.slice(2);
const client = new Zonekeeper(url, { key });
const area = { within: ["walkable"], margin: Number(margin) };
const leashed = { ...area, max_length: Number(leash) };

const questions = texts.map((text) => {
  const [kind, world, zone, ...numbers] = text.split(",");
  const [from, to] = [0, 2].map((at) => ({ x: Number(numbers[at]), y: Number(numbers[at + 1]) }));
  return {
    Roam: (zones) => zones.inWorld(world).wander(zone, from, { ...leashed, seed: "b" }),
    Look: (zones) => zones.inWorld(world).raycast(zone, from, to, area),
    Chase: (zones) => zones.inWorld(world).path(zone, from, to, leashed),
    Spawn: (zones) => zones.inWorld(world).sample(zone, 1, { ...area, seed: "b" }),
  }[kind];
});
const askAll = (zones) => Promise.all(questions.map((ask) => ask(zones)));

const [together, apart] = [[], []];
for (let turn = 0; turn < TURNS; turn++) {
  const start = performance.now();
  const gathered = await client.batch(askAll);
  const middle = performance.now();
  const separate = await askAll(client);
  apart.push(performance.now() - middle);
  together.push(middle - start);
  assert.deepEqual(gathered, separate);
}
const median = (times) => times.sort((a, b) => a - b)[TURNS >> 1] / 1000;
console.log(JSON.stringify({ together: median(together), apart: median(apart) }));
