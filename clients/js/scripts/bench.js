// Times a mirror and its peers, for benches/src/suites/mirror.rs. It reads the inputs as JSON, and writes seconds.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import turfContains from "@turf/boolean-point-in-polygon";
import Flatbush from "flatbush";
import preprocessPolygon from "point-in-big-polygon";
import { Mirror, Zonekeeper } from "../dist/index.js";

const TURNS = 31;
const WRITES = 2000;
const WRITES_A_TURN = 250;

const job = JSON.parse(readFileSync(0, "utf8"));
const zones = new Zonekeeper(job.url, { key: job.key });

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

async function seconds(work) {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** The median seconds of each contender, which take turns, for each of the `count` things that a turn does. */
async function race(contenders, count) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [name, work] of Object.entries(contenders)) times[name].push((await seconds(work)) / count);
  }
  return Object.fromEntries(Object.entries(times).map(([name, list]) => [name, quantile(list, 0.5)]));
}

async function contains({ ring, points }) {
  const mirror = await Mirror.fromExport(JSON.stringify({ id: "outline", polygon: ring }));
  const objects = points.map(([x, y]) => ({ x, y }));
  const ours = () => {
    let inside = 0;
    for (const point of objects) inside += mirror.contains("outline", point) ? 1 : 0;
    return inside;
  };
  if (ring.length === 3) {
    const polygon = { type: "Polygon", coordinates: [[...ring, ring[0]]] };
    const turf = () => {
      let inside = 0;
      for (const point of points) inside += turfContains(point, polygon) ? 1 : 0;
      return inside;
    };
    assert.equal(turf(), ours());
    return race({ ours, turf }, points.length);
  }
  // This peer takes the inside to be on the right of a ring.
  const twiceArea = ring.reduce((sum, [x, y], index) => sum + ring.at(index - 1)[0] * y - x * ring.at(index - 1)[1], 0);
  const classify = preprocessPolygon([twiceArea > 0 ? ring.toReversed() : ring]);
  const bigPolygon = () => {
    let inside = 0;
    for (const point of points) inside += classify(point) <= 0 ? 1 : 0;
    return inside;
  };
  assert.equal(bigPolygon(), ours());
  return race({ ours, bigPolygon }, points.length);
}

/** The crossing-number test, on a ring whose coordinates are laid end to end. */
function ringHolds(ring, x, y) {
  let inside = false;
  for (let at = 0, before = ring.length - 2; at < ring.length; before = at, at += 2) {
    const y0 = ring[at + 1];
    const y1 = ring[before + 1];
    if (y0 > y !== y1 > y && x < ((ring[before] - ring[at]) * (y - y0)) / (y1 - y0) + ring[at]) inside = !inside;
  }
  return inside;
}

async function tick() {
  const mirror = await zones.mirror();
  mirror.close();
  const ticks = job.ticks.map((points) => Float64Array.from(points.flat()));
  const rings = job.rings.map((ring) => Float64Array.from(ring.flat()));
  const ids = rings.map((_, index) => `zone-${index}`);
  const index = new Flatbush(rings.length);
  for (const ring of job.rings) {
    const [xs, ys] = [0, 1].map((axis) => ring.map((point) => point[axis]));
    index.add(Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
  }
  index.finish();

  // It gives what `locatePacked` does, but does not put each point's zones in order.
  function locate(points) {
    const found = { starts: new Uint32Array(points.length / 2 + 1), zones: [] };
    for (let at = 0; at < points.length; at += 2) {
      const x = points[at];
      const y = points[at + 1];
      for (const zone of index.search(x, y, x, y)) if (ringHolds(rings[zone], x, y)) found.zones.push(ids[zone]);
      found.starts[at / 2 + 1] = found.zones.length;
    }
    return found;
  }
  const [expected, actual] = [locate(ticks[0]), mirror.locatePacked(ticks[0])];
  assert.deepEqual([actual.starts, actual.zones.toSorted()], [expected.starts, expected.zones.toSorted()]);
  const ours = () => ticks.forEach((points) => mirror.locatePacked(points));
  return race({ ours, theirs: () => ticks.forEach(locate) }, ticks.length);
}

async function sight() {
  const world = zones.inWorld("sight");
  await world.putZone("outline", { polygon: job.outlines[1].ring });
  const mirror = await world.mirror();
  mirror.close();
  const ends = mirror.samplePacked("outline", 10_000, { seed: "sight" }).numbers;
  const point = (at) => [ends[at], ends[at + 1]];
  const queries = Array.from({ length: 5000 }, (_, index) => ({ from: point(4 * index), to: point(4 * index + 2) }));
  const [ours, theirs] = [() => mirror.raycastPacked("outline", ends), () => world.raycastEach("outline", queries)];
  assert.deepEqual(
    [...ours()],
    (await theirs()).results.map((step) => step.fraction),
  );
  return race({ ours, theirs }, 1);
}

async function write() {
  let moves = 0;
  const move = () =>
    zones.patchZone(`zone-${++moves % job.rings.length}`, { transform: { position: [moves / 100, 0] } });
  const times = { ours: [], theirs: [] };
  while (times.ours.length < WRITES) {
    for (let count = 0; count < WRITES_A_TURN; count++) times.theirs.push(await seconds(move));
    const mirror = await zones.mirror();
    let heard;
    mirror.onChange(() => heard());
    for (let count = 0; count < WRITES_A_TURN; count++) {
      let written;
      const moveAndHear = (resolve) => ([heard, written] = [resolve, move()]);
      times.ours.push(await seconds(() => new Promise(moveAndHear)));
      await written;
    }
    mirror.close();
  }
  return { ours: quantile(times.ours, 0.99), theirs: quantile(times.theirs, 0.99) };
}

const measured = { contains: [] };
for (const outline of job.outlines) measured.contains.push(await contains(outline));
measured.tick = await tick();
measured.sight = await sight();
measured.write = await write();
measured.gzippedBytes = gzipSync(readFileSync(new URL("../dist/engine.wasm", import.meta.url))).length;
console.log(JSON.stringify(measured));
