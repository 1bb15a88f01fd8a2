// Times the cases of benches/src/suites/interfaces.rs, through the client or else in a mirror, by its fastest call.
// Usage: node bench-interfaces.js FOLDER [URL KEY]. It writes, as JSON, each one's seconds and what it counted.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Mirror, Zonekeeper } from "../dist/index.js";

const SECONDS_EACH = 0.03;
/** For so long, Node is still compiling its HTTP client, on the core that is being timed. */
const SECONDS_TO_START = 2;

const [folder, url, key] = process.argv.slice(2);
const read = (name) => readFileSync(join(folder, name));
const zones = url ? new Zonekeeper(url, { key }) : await Mirror.fromExport(read("level.json"));

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const countIf = (numbers, test) => numbers.filter(test).length;

/** For each route: its call, and how to count the answer if that is not the server's JSON. */
function calls({ zone, count, options, numbers, body, text }) {
  const shared = {
    contains: [() => zones.containsPacked(zone, numbers), sum],
    sample: [() => zones.samplePacked(zone, count, options), (sample) => sample.numbers.length / 2],
    transitions: [() => zones.transitions(body.moves)],
    overlap: [() => zones.overlap(body.shapes)],
    nearby: [() => zones.nearbyEach(body.points, options)],
    mesh: [() => zones.getMesh(zone)],
    zones: [() => zones.listZones(options)],
    put: [() => zones.putZone(zone, body)],
    patch: [() => zones.patchZones(body.zones)],
  };
  if (!url) {
    const corners = (paths) => paths.starts.at(-1);
    return {
      ...shared,
      locate: [() => zones.locatePacked(numbers), (found) => found.zones.length],
      nearest: [() => zones.nearestPacked(zone, numbers), (found) => countIf(found.distances, (gap) => gap === 0)],
      raycast: [() => zones.raycastPacked(zone, numbers), (fractions) => countIf(fractions, (part) => part < 1)],
      path: [() => zones.pathPacked(zone, numbers, options), corners],
      wander: [() => zones.wanderPacked(zone, numbers, options), corners],
    };
  }
  const points = Array.from({ length: numbers.length / 2 }, (_, at) => ({
    x: numbers[2 * at],
    y: numbers[2 * at + 1],
  }));
  return {
    ...shared,
    locate: [() => zones.locateEach(points)],
    nearest: [() => zones.nearestEach(zone, body.queries)],
    raycast: [() => zones.raycastEach(zone, body.queries)],
    path: [() => zones.pathEach(zone, body.queries, options)],
    wander: [() => zones.wanderEach(zone, body.queries, options)],
    batch: [() => zones.batch((all) => Promise.all(points.map((point) => all.contains(zone, point)))), sum],
    export: [() => zones.exportZones(), (file) => JSON.parse(file).zones.length],
    changes: [() => zones.changes()],
    import: [() => zones.importFile(text)],
    worlds: [() => zones.putWorld("match", body)],
  };
}

/** As `count` in cases.rs. */
function countIn(value, fields) {
  if (!Array.isArray(value)) return fields.length > 0 ? countIn(value[fields[0]], fields.slice(1)) : Number(value);
  return fields.length > 0 ? sum(value.map((item) => countIn(item, fields))) : countIf(value, (item) => item !== false);
}

async function medianSeconds(call, seconds = SECONDS_EACH) {
  const times = [];
  for (let total = 0; times.length < 3 || total < seconds; total += times.at(-1)) {
    const start = performance.now();
    await call();
    times.push((performance.now() - start) / 1000);
  }
  return times.sort((a, b) => a - b)[times.length >> 1];
}

const measured = {};
for (const line of read("cases.tsv").toString().trim().split("\n")) {
  const [name, route, zone, count, options, fields] = line.split("\t");
  const [numbers, text] = [new Float64Array(new Uint8Array(read(`${name}.points`)).buffer), `${read(`${name}.body`)}`];
  const given = {
    zone,
    count: Number(count),
    options: JSON.parse(options),
    numbers,
    body: JSON.parse(text || "{}"),
    text,
  };
  const [call, counter = (reply) => countIn(reply, fields.split("."))] = calls(given)[route] ?? [];
  if (!call) continue;
  const counted = counter(await call());
  // The first round lets the compiler optimise.
  await medianSeconds(call, Object.keys(measured).length === 0 ? SECONDS_TO_START : SECONDS_EACH);
  measured[name] = [await medianSeconds(call), counted];
}
console.log(JSON.stringify(measured));
