import assert from "node:assert/strict";
import { Zonekeeper, ZonekeeperError, type Point } from "zonekeeper";

const zones = new Zonekeeper(process.argv[2] ?? "");
const farm = await zones.mirror("default");

const remote: Promise<boolean> = zones.contains("pond", { x: 15, y: 20 });
const local: boolean = farm.contains("pond", { x: 15, y: 20 });
assert.equal(await remote, local);

const [from, to] = farm.sample("ground", 2, { seed: "cats", margin: 1, exclude_tag: ["water"] }).points;
assert.ok(from && to);
const way: Point[] = farm.path("ground", from, to, { margin: 0.5, avoid: [{ zone: "pond" }] }).points;
assert.ok(way.length > 0);
const floats: Float32Array = farm.samplePacked("pond", 3, { precision: "f32" }).numbers;
assert.equal(farm.locatePacked(floats, { tag: ["water"] }).zones.join(), "pond,pond,pond");
assert.equal(farm.overlap([{ circle: { center: from, radius: 1 } }]).results.length, 1);

// @ts-expect-error: an option that the route does not have.
assert.throws(() => farm.path("ground", from, to, { margn: 0.5 }), ZonekeeperError);
farm.close();
