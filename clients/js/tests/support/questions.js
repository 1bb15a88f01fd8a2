// Every kind of query, sound and faulty, about the example farm. It runs in Node and in a browser.

const [inPond, onLand, farOff] = [
  { x: 15, y: 20 },
  { x: 50.1, y: 8.3 },
  { x: 500, y: -3 },
];
const acrossThePond = { x: 6, y: 30 };
const grid = Array.from({ length: 400 }, (_, index) => [(index % 20) * 5.3 - 1.7, Math.floor(index / 20) * 3.7 - 0.9]);
const steps = grid.slice(0, 120).map((from, index) => ({ from, to: grid[(index * 37 + 11) % grid.length] }));
const starts = steps.map(({ from }) => ({ point: from }));
const inZones = (queries) =>
  queries.map((query, index) => ({ ...query, zone: ["pond", "cat-ground", "gone"][index % 3] }));
const dry = { exclude_tag: ["water"], margin: 0.5 };
const boss = { avoid: [{ point: [30, 8], radius: 3 }, { zone: "pen" }] };

/** What the farm lacks: tiles, a turned circle, a ring that crosses itself, heights and floors. */
export const MORE_ZONES = [
  {
    id: "cave",
    tiles: { size: 3, rows: ["####.", "#..##", "#####"] },
    transform: { position: [40, 20], rotation: 17 },
  },
  { id: "storm", tags: ["weather"], circle: { radius: 9 }, transform: { position: [60, 30], scale: [1.3, 0.7] } },
  {
    id: "écluse",
    polygon: [
      [0, 0],
      [30, 31],
      [30, 0],
      [0, 29],
    ],
    properties: { 10: "ten", 2: [null] },
  },
  {
    id: "ramp",
    polygon: [
      [0, 0, 0],
      [20, 0, 5],
      [20, 20, 7],
      [0, 20, 1],
    ],
    height: { min: 0, max: 9 },
  },
  {
    id: "decks",
    mesh: {
      vertices: [
        [0, 0, 0],
        [40, 0, 0],
        [0, 40, 0],
        [10, 30, 9],
      ],
      triangles: [0, 1, 2, 0, 1, 3],
    },
    height: { min: 0, max: 2, relative: true },
  },
];

/** Each is a method's name and its arguments. */
export const SOUND = [
  ["sample", "decks", 20, { seed: "decks", margin: 0.5 }],
  ["sample", "ground", 9, { seed: "den", within: ["cat-ground"], reachable_from: [[45, 30]] }],
  ["wander", "ground", { x: 45, y: 30 }, { seed: "leash", within: ["cat-ground"], max_length: 9 }],
  ["contains", "decks", { x: 10, y: 10, z: 4 }],
  ["path", "decks", { x: 10, y: 10, z: 0 }, { x: 2, y: 30, z: 0 }],
  ...["pond", "cat-ground", "cave", "storm", "écluse", "ramp"].flatMap((zone) => [
    ["contains", zone, inPond],
    ["contains", zone, { ...onLand, z: 12 }],
    ["contains", zone, inPond, { margin: 2 }],
    ["classify", zone, { x: 9, y: 21.9 }],
    ["containsEach", zone, grid],
    ["containsPacked", zone, Float32Array.from(grid.flat())],
    ["sample", zone, 50, { seed: "ducks" }],
    ["samplePacked", zone, 50, { seed: 7, precision: "f32", margin: 0.25 }],
    ["nearest", zone, farOff],
    ["getZone", zone, { rings: true }],
    ["getMesh", zone],
  ]),
  ["contains", "ramp", { x: 5, y: 5, z: 10 }],
  ["classify", "pond", inPond, { method: "angle" }],
  ["containsEach", "ground", grid, { exclude_tag: ["watr"] }],
  ["containsPacked", "ramp", Float64Array.from(grid.flatMap(([x, y]) => [x, y, y - 3])), { dims: 3 }],
  ["sample", "ground", 200, { seed: "herd", min_distance: 2, ...dry, ...boss }],
  ["sample", "ground", 30, { seed: "near", near: onLand, radius: 6 }],
  ["sample", "ramp", 30, { seed: "birds", height: "uniform" }],
  ["samplePacked", "ramp", 70_000, { seed: "many", dims: 3 }],
  ["sample", "ground", 50, { seed: "rich", weights: [{ tag: "grass", weight: 5 }] }],
  ["sampleTagged", ["land"], 50, { seed: "grass" }],
  ["locate", inPond, { details: true, limit: Number.MAX_SAFE_INTEGER }],
  ["locateEach", grid, { tag: ["land", "weather"], limit: 2 }],
  ["transitions", steps.map((step, id) => ({ id, ...step })), { exit_margin: 0.5 }],
  ["overlap", grid.map((center) => ({ sector: { center, radius: 7, direction: 33, angle: 70 } }))],
  ["nearby", farOff, { limit: 3 }],
  ["nearbyEach", grid, { radius: 10, tag: ["water"] }],
  ["raycast", "cat-ground", onLand, acrossThePond],
  ["path", "cat-ground", onLand, acrossThePond, { margin: 0.5 }],
  ["path", "ground", onLand, acrossThePond, { ...dry, ...boss, partial: true }],
  ["path", "ramp", { x: 1, y: 2, z: 8 }, { x: 19, y: 17, z: 8 }, { height: "keep" }],
  ["wander", "ground", onLand, { seed: "cat", radius: 20, precision: "f32" }],
  ["nearestEach", "ground", starts, dry],
  ["raycastEach", "ground", steps, { ...dry, ...boss }],
  ["pathEach", "cat-ground", steps],
  ["wanderEach", "ground", starts, { seed: "cats", ...dry }],
  ["nearestAcross", inZones(starts)],
  ["raycastAcross", inZones(steps)],
  ["pathAcross", inZones(steps)],
  ["wanderAcross", inZones(starts), { seed: "all" }],
  ["listZones", { tag: ["land"], limit: 3 }],
];

/** Each of these is refused. */
export const FAULTY = [
  ["contains", "pnod", inPond],
  ["contains", "..", inPond],
  ["contains", "a/b?c#d\n", inPond],
  ["contains", "\ud800", inPond],
  ["contains", "pond", { x: 1 }],
  ["contains", "pond", { x: NaN, y: 1 }],
  ["contains", "pond", { x: 1, y: 1, z: NaN }],
  ["contains", "pond", { x: 1, y: Infinity }],
  ["contains", "cat-ground", { x: 1e16, y: 0 }],
  ["contains", "pond", { x: "1,5", y: 2 }],
  ["contains", "pond", undefined],
  ["contains", "pond", inPond, { margn: 1 }],
  ["containsEach", "pond", [[1, 2], [3]]],
  ["containsPacked", "pond", Float64Array.of(1, 2, 3)],
  ["containsPacked", "pond", Float64Array.of(1, NaN)],
  ["containsPacked", "pond", Int32Array.of(1, 2)],
  ["sample", "pond", -1],
  ["sample", "pond", 1e9],
  ["sample", "pond", 3, { margin: NaN }],
  ["sample", "pond", 3, { exclude: ["bran"] }],
  ["locate", inPond, { limit: 0 }],
  ["transitions", [{ from: inPond }]],
  [
    "overlap",
    [
      {
        polygon: [
          [0, 0],
          [1, 1],
        ],
      },
    ],
  ],
  ["nearby", inPond, { radius: -1 }],
  ["path", "pond", farOff, inPond],
  ["path", "pond", farOff, inPond, boss],
  ["path", "pond", inPond, inPond, { margin: 100 }],
  ["wanderEach", "pond", "not a list"],
];

/** The answer or the error, as text that tells any two doubles apart. */
export async function outcome(source, [method, ...parameters]) {
  const exactly = (_, value) => (Object.is(value, -0) ? "-0" : ArrayBuffer.isView(value) ? [...value] : value);
  try {
    return JSON.stringify({ answer: await source[method](...parameters) }, exactly);
  } catch (error) {
    if (error.name !== "ZonekeeperError") throw error;
    return JSON.stringify({ refusal: [error.status, error.code, error.field, error.message] });
  }
}

export function check(condition, message) {
  if (!condition) throw new Error(message);
}

function checkSame(what, ours, theirs) {
  const at = ours === theirs ? -1 : ours.split("").findIndex((letter, index) => letter !== theirs[index]);
  const near = (text) => text.slice(Math.max(at - 150, 0), at + 150);
  check(ours === theirs, `${what.slice(0, 200)}\nthe mirror: ${near(ours)}\nthe server: ${near(theirs)}`);
}

/** Throws unless the mirror answers, and refuses, just as the server does. */
export async function checkAgreement(client, mirror) {
  for (const [questions, kind] of [
    [FAULTY, "refusal"],
    [SOUND, "answer"],
  ]) {
    for (const question of questions) {
      const theirs = await outcome(client, question);
      check(theirs.startsWith(`{"${kind}"`), `${JSON.stringify(question).slice(0, 200)} gave ${theirs.slice(0, 300)}`);
      checkSame(JSON.stringify(question), await outcome(mirror, question), theirs);
    }
  }

  // The calls on plain numbers that only a mirror has.
  const found = mirror.locatePacked(Float64Array.from(grid.flat()), { limit: 3 });
  const lists = grid.map((_, index) => ({ zones: found.zones.slice(found.starts[index], found.starts[index + 1]) }));
  checkSame(
    "locatePacked",
    JSON.stringify(lists),
    JSON.stringify((await client.locateEach(grid, { limit: 3 })).results),
  );

  const fractions = mirror.raycastPacked(
    "ground",
    Float64Array.from(steps.flatMap(({ from, to }) => [...from, ...to])),
    dry,
  );
  const { results } = await client.raycastEach("ground", steps, dry);
  checkSame("raycastPacked", fractions.join(), results.map((step) => step.fraction ?? NaN).join());

  for (const { id } of (await client.listZones()).zones) {
    const inside = grid.map(([x, y]) => mirror.contains(id, { x, y }));
    checkSame(`contains in ${id}`, inside.join(), (await client.containsEach(id, grid)).inside.join());
  }
}
