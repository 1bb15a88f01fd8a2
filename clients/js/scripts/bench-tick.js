// Times a game's tick through the client, packed and in JSON, for benches/src/suites/clients.rs. It writes seconds as JSON.
// Usage: node bench-tick.js URL KEY SIDE_OF_THE_FIELD POINTS TICKS
import assert from "node:assert/strict";
import { Zonekeeper } from "../dist/index.js";

const [url, key, ...numbers] = process.argv.slice(2);
const [side, count, ticks] = numbers.map(Number);

/** Sends every tick as the client sends one that it cannot pack. */
class JsonClient extends Zonekeeper {
  askPacked(_pack, build) {
    return this.json(build);
  }
}

const packed = new Zonekeeper(url, { key });
const json = new JsonClient(url, { key });

const inputs = [];
while (inputs.length < ticks) {
  const points = Array.from({ length: count }, () => ({ x: side * Math.random(), y: side * Math.random() }));
  const { results } = await packed.locateEach(points);
  const near = ({ x, y }) => ({ x: x + 4 * Math.random() - 2, y: y + 4 * Math.random() - 2 });
  inputs.push({ points, moves: points.map((from, id) => ({ id, from, to: near(from), zones: results[id].zones })) });
}

/** Each form has all its ticks in a row, so that it pays for collecting its own garbage. The first round warms up. */
async function compare(ask) {
  async function median(client) {
    const times = [];
    for (const input of [...inputs, ...inputs]) {
      const start = performance.now();
      await ask(client, input);
      times.push((performance.now() - start) / 1000);
    }
    return times.slice(ticks).sort((a, b) => a - b)[ticks >> 1];
  }
  assert.deepEqual(await ask(packed, inputs[0]), await ask(json, inputs[0]));
  return { packed: await median(packed), json: await median(json) };
}

const locate = await compare((client, { points }) => client.locateEach(points));
const transitions = await compare((client, { moves }) => client.transitions(moves, { exit_margin: 0.5 }));
console.log(JSON.stringify({ locate, transitions }));
