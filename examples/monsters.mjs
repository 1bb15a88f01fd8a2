// An online game's server, in small. Monsters keep to their dens on three maps, and a tick is one request.
//
//   cargo run --release -- --store memory
//   node monsters.mjs http://127.0.0.1:8080      (in a project that has installed the package: see docs/javascript.md)
import { Walker, Zonekeeper } from "zonekeeper";

const TICKS = 600;
const [PLAYER_STRIDE, MONSTER_STRIDE, SWORD, SIGHT, LEASH, RESPAWN_TICKS] = [6, 4, 12, 90, 110, 10];
const BODY = { margin: 4 };
const IN_DEN = { ...BODY, within: ["walkable"] };

// Each map has the same plan, and a door to the next. No player can reach the cell in the top right corner.
const MAPS = ["meadow", "caves", "crypt"];
const ROWS = ["#########.##", "###..####.##", "###..####...", "############", "#####..#####", "############"];
const [ENTRANCE, EXIT] = [
  { x: 10, y: 70 },
  { x: 230, y: 110 },
];

let requests = 0;
const counting = (address, request) => (requests++, fetch(address, request));
const server = new Zonekeeper(process.argv[2] ?? "http://127.0.0.1:8080", { fetch: counting });
for (const [index, map] of MAPS.entries()) {
  const zones = server.inWorld(map);
  await zones.putZone("walkable", { tiles: { size: 20, rows: ROWS } });
  // A den is drawn roughly, over walls and past the edge. `within` cuts it to the ground.
  await zones.putZone("den", { rect: { min: [90, -50], max: [300, 90] } });
  const properties = { to: MAPS[(index + 1) % MAPS.length] };
  await zones.putZone("door", { tags: ["door"], circle: { center: EXIT, radius: 8 }, properties });
}

const player = { map: MAPS[0], walker: new Walker(ENTRANCE) };
const monsters = MAPS.flatMap((map) => [1, 2, 3, 4].map((number) => ({ name: `${map} rat ${number}`, map, dueAt: 0 })));
const gap = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
let [tick, stepsInWalls] = [0, 0];
const say = (news) => console.log(`${tick}: ${news}`);

// Each of these starts all its queries before its first `await`, so that they are in the tick's batch.

async function travel(zones) {
  const { walker } = player;
  const [{ details }, way] = await Promise.all([
    zones.locate(walker.position, { tag: ["door"], details: true }),
    walker.isWalking ? undefined : zones.path("walkable", walker.position, EXIT, BODY),
  ]);
  if (way) walker.follow(way.points);
  if (details.length === 0) return;
  Object.assign(player, { map: details[0].properties.to, walker: new Walker(ENTRANCE) });
  say(`the player goes to ${player.map}`);
}

async function spawn(zones, monster, seed) {
  const avoid = player.map === monster.map ? [{ point: player.walker.position, radius: SIGHT }] : [];
  const { points } = await zones.sample("den", 1, { ...IN_DEN, avoid, reachable_from: [EXIT], seed });
  if (points.length === 0) return;
  Object.assign(monster, { home: points[0], walker: new Walker(points[0]), mood: "roaming" });
  say(`${monster.name} ${monster.dueAt > 0 ? "respawns" : "spawns"}`);
}

async function roam(zones, monster, seed) {
  const { walker } = monster;
  const isNear = player.map === monster.map && gap(walker.position, player.walker.position) < SIGHT;
  const [sight, walk] = await Promise.all([
    isNear ? zones.raycast("walkable", walker.position, player.walker.position) : undefined,
    walker.isWalking ? undefined : zones.wander("den", walker.position, { ...IN_DEN, max_length: 40, seed }),
  ]);
  if (walk) walker.follow(walk.points);
  if (!sight || sight.hit) return;
  monster.mood = "chasing";
  say(`${monster.name} notices the player`);
}

async function chase(zones, monster) {
  const { walker, home } = monster;
  const isWorthIt = player.map === monster.map && gap(walker.position, home) < LEASH;
  const way =
    isWorthIt &&
    (await zones.path("walkable", walker.position, player.walker.position, { ...BODY, max_length: LEASH }));
  walker.follow(way ? way.points : []);
  if (way?.found) return;
  monster.mood = "returning";
  say(`${monster.name} gives up`);
}

async function goHome(zones, monster) {
  const { walker, home } = monster;
  if (gap(walker.position, home) === 0) monster.mood = "roaming";
  else if (!walker.isWalking) walker.follow((await zones.path("walkable", walker.position, home, BODY)).points);
}

async function think(zones, monster) {
  const seed = `${monster.name} ${tick}`;
  if (!monster.walker) return tick >= monster.dueAt ? spawn(zones, monster, seed) : undefined;
  const act = { roaming: roam, chasing: chase, returning: goHome }[monster.mood];
  const [isOnGround] = await Promise.all([
    zones.contains("walkable", monster.walker.position),
    act(zones, monster, seed),
  ]);
  if (!isOnGround) stepsInWalls++;
}

function move(monster) {
  const at = monster.walker?.advance(MONSTER_STRIDE);
  if (!at || monster.map !== player.map || gap(at, player.walker.position) > SWORD) return;
  Object.assign(monster, { walker: undefined, dueAt: tick + RESPAWN_TICKS });
  say(`${monster.name} is slain`);
}

for (requests = 0; tick < TICKS; tick++) {
  await server.batch((batch) =>
    Promise.all([
      travel(batch.inWorld(player.map)),
      ...monsters.map((monster) => think(batch.inWorld(monster.map), monster)),
    ]),
  );
  player.walker.advance(PLAYER_STRIDE);
  monsters.forEach(move);
}
console.log(`${TICKS} ticks took ${requests} requests, and ${stepsInWalls} steps ended in a wall`);
