import assert from "node:assert/strict";
import { box, eventually, FARM, mapTest, square } from "./map-page.js";

/** Each herd's zone and margin, and the way that each of its animals has left to walk. */
const herdsOf = (page) =>
  page.evaluate(async () =>
    (await import("/map/play.js")).herds.map(({ zone, area, animals }) => ({
      id: zone.id,
      area,
      ways: animals
        .filter(({ way }) => way.length)
        .map(({ at, way }) => [at, ...way.map(({ x, y }) => [x, y])]),
    })),
  );

mapTest(
  "on the example farm every animal wanders in its own zone",
  { flags: FARM, isMain: true },
  async ({ map, page, server }) => {
    const picture = () => page.evaluate(() => document.getElementById("overlay").toDataURL());
    const blank = await picture();
    await map.press("Play");
    const homes = (await server.call("GET", "/zones")).zones.filter(({ properties }) => properties.animal);
    let herds;
    await eventually(
      async () => (herds = await herdsOf(page)).filter(({ ways }) => ways.length).map(({ id }) => id),
      homes.map(({ id }) => id),
    );
    for (const { id, ways } of herds) {
      const { inside } = await server.call("POST", `/zones/${id}/contains`, { points: ways.flat() });
      assert.ok(inside.every(Boolean), id);
    }
    await map.shows("#herd-list", /Duck pond: 6 × duck, margin/);
    assert.equal((await map.state("playAreas")).length, homes.length);
    assert.notEqual(await picture(), blank);

    // The cats' margin and exclusions leave them the bridge, which is the only way to the island.
    const { area } = herds.find(({ id }) => id === "cat-ground");
    assert.deepEqual(area.exclude_tag, ["building", "fenced"]);
    const isOnBridge = async ([x, y]) =>
      (await server.call("GET", `/zones/bridge/contains?x=${x}&y=${y}`)).inside;
    const [first] = herds.find(({ id }) => id === "cat-ground").ways;
    assert.ok(await isOnBridge(first[0]), "the first cat sets out over the bridge");
    const toIsland = { ...area, queries: [{ from: [45, 38], to: [26, 21] }] };
    assert.equal((await server.call("POST", "/zones/cat-ground/path", toIsland)).results[0].found, true);
    await map.press("Play");
    await eventually(async () => (await picture()) === blank, true);
  },
);

const stocked = (zone) => ({ ...zone, properties: { animal: "sheep", count: 20 } });

mapTest(
  "a small, thin or enclosed zone has animals, and one with no room says why",
  {
    zones: [
      stocked({ id: "field", polygon: square(0, 100, 300) }),
      stocked({ id: "lawn", polygon: square(400, 100, 300) }),
      stocked({ id: "plain", polygon: square(800, 100, 300) }),
      stocked({ id: "steppe", polygon: square(1200, 100, 300) }),
      stocked({ id: "thin", rect: { min: [0, 50], max: [300, 51] } }),
      stocked({ id: "coop", polygon: square(2, 2, 4) }),
      box("yard", 0, { tags: ["fenced"] }),
      stocked(box("flooded", 20)),
      box("flood", 20, { tags: ["water"] }),
    ],
  },
  async ({ map }) => {
    await map.press("Play");
    await map.shows(
      "#herd-list",
      /coop: 20 × sheep.*flooded: No room: zones tagged water.*thin: 20 × sheep/s,
    );
  },
);

mapTest(
  "animals walk round a building that is added while they play, and outlast a failure",
  { zones: [stocked({ id: "field", priority: 1, polygon: square(0, 0, 40) })] },
  async ({ map, page, server, proxy }) => {
    await map.press("Play");
    await map.shows("#herd-list", /20 × sheep/);
    const failing = proxy.fail(/mesh/);
    await server.call("PUT", "/zones/wall", { rect: { min: [19, 6], max: [21, 34] }, tags: ["building"] });
    await map.shows("#herd-list", /502/);
    assert.deepEqual((await herdsOf(page))[0].ways, []);
    failing.end();
    await map.shows("#herd-list", /20 × sheep/);
    // One that the wall was built on first steps out of it, so each way is judged from its second point on.
    const { ways } = (await herdsOf(page))[0];
    const queries = ways.flatMap((way) => way.slice(2).map((to, i) => ({ from: way[i + 1], to })));
    const { results } = await server.call("POST", "/zones/field/raycast", { exclude: "wall", queries });
    assert.ok(results.length >= 5 && results.every(({ hit }) => hit === false), JSON.stringify(results));
  },
);
