// A game loop on the example farm. Three cats wander, and no frame waits for the server.
//
//   cargo run --release -- --store memory --zones examples/farm.json
//   node farm.mjs http://127.0.0.1:8080      (in a project that has installed the package: see docs/javascript.md)
import { setTimeout as sleep } from "node:timers/promises";
import { Walker, Zonekeeper } from "zonekeeper";

const FRAMES = 120;
const FRAME_MILLISECONDS = 16;
const STRIDE = 0.8;
const CAT = { margin: 0.5 };

const zones = new Zonekeeper(process.argv[2] ?? "http://127.0.0.1:8080");
const farm = await zones.mirror("default");
const { points } = farm.sample("cat-ground", 3, { ...CAT, min_distance: 10, seed: "cats" });
const cats = points.map((at, index) => ({ name: ["Tom", "Mog", "Pip"][index], walker: new Walker(at), zones: [] }));

farm.onChange(({ put, deleted }) => {
  console.log(`changed: ${[...put, ...deleted].join(", ")}`);
  for (const cat of cats) {
    // The water may have risen under it, or across its way.
    cat.walker = new Walker(farm.nearest("cat-ground", cat.walker.position, CAT).point);
  }
});

function walk({ walker }) {
  if (!walker.isWalking) walker.follow(farm.wander("cat-ground", walker.position, { ...CAT, radius: 30 }).points);
  walker.advance(STRIDE);
}

function playFrame() {
  cats.forEach(walk);
  const moves = cats.map((cat) => ({ to: cat.walker.position, zones: cat.zones }));
  farm.transitions(moves, { exit_margin: 0.5 }).results.forEach(({ zones: now, entered, left }, index) => {
    const cat = cats[index];
    cat.zones = now;
    for (const zone of entered) console.log(`${cat.name} entered ${zone}`);
    for (const zone of left) console.log(`${cat.name} left ${zone}`);
  });
}

async function play(frames) {
  for (let frame = 0; frame < frames; frame++) {
    playFrame();
    await sleep(FRAME_MILLISECONDS);
  }
}

await play(FRAMES / 2);
// Any program can write a zone, and every mirror follows. The game goes on meanwhile.
const flood = zones.putZone("flood", { tags: ["water"], circle: { center: cats[0].walker.position, radius: 6 } });
await Promise.all([flood.then(() => farm.refresh()), play(FRAMES / 2)]);

farm.close();
await zones.deleteZone("flood");
