// A benchmark, not a test: how the map's frames keep up while it pans and zooms over large worlds.
// Chromium draws in software here, so a machine with a GPU does better. The world of one zone is the baseline.
// An argument, such as `tiles`, chooses the worlds whose names hold it.
import { readFileSync } from "node:fs";
import { launchBrowser } from "./browser.js";
import { startProxy } from "./proxy.js";
import { inRepository, startServer } from "./server.js";

const FRAMES = 300;
const CORPUS = process.env.ZONEKEEPER_CORPUS ?? inRepository("../shared/data");

const blob = (x, y, radius, length) =>
  Array.from({ length }, (_, i) => {
    const angle = (2 * Math.PI * i) / length;
    const reach =
      radius *
      [5, 37, 301, 2903].reduce((sum, waves) => sum + Math.sin(waves * angle + x) / (2 * waves ** 0.7), 1);
    return [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
  });

const TILES_ACROSS = 500;

/** A Tiled map of winding caves, whose walls are one layer of tiles. */
function caves() {
  const data = Array.from({ length: TILES_ACROSS ** 2 }, (_, i) => {
    const [x, y] = [i % TILES_ACROSS, Math.floor(i / TILES_ACROSS)];
    return Number(Math.sin(x / 3 + 2 * Math.sin(y / 7)) * Math.sin(y / 4 + 2 * Math.sin(x / 11)) > 0.3);
  });
  const [size, tile] = [
    { width: TILES_ACROSS, height: TILES_ACROSS },
    { tilewidth: 16, tileheight: 16 },
  ];
  const layers = [{ type: "tilelayer", id: 1, name: "Collision", ...size, data }];
  const tilesets = [{ firstgid: 1, name: "rock", ...tile, tilecount: 1, columns: 1 }];
  return { type: "map", orientation: "orthogonal", ...size, ...tile, tilesets, layers };
}

/** Each world's file, or its path in the corpus, and the zone that is chosen in it. */
const WORLDS = {
  "1 zone of 16 vertices": { file: { zones: [{ id: "z0", polygon: blob(0, 0, 500, 16) }] } },
  "10,000 zones of 16 vertices": {
    file: {
      zones: Array.from({ length: 10_000 }, (_, i) => ({
        id: `z${i}`,
        polygon: blob((i % 100) * 10, Math.floor(i / 100) * 10, 3.5, 16),
      })),
    },
  },
  "1 zone of 40,000 vertices": { file: { zones: [{ id: "z0", polygon: blob(0, 0, 500, 40_000) }] } },
  "a map of 500 by 500 tiles": { file: caves(), query: "?walkable=true", chosen: "walkable" },
  "the car park, with all floors": { path: "navmesh/car-park.obj", chosen: "navmesh" },
  "undulating ground": { path: "navmesh/undulating.obj", chosen: "navmesh" },
};

/** Runs in the page: zooms in twentyfold and out again while circling, and returns each frame's length. */
async function fly(frames) {
  const stage = await import("/map/stage.js");
  (await import("/map/camera.js")).fitAll();
  const home = stage.view;
  const times = [];
  for (let frame = 0; frame <= frames; frame++) {
    times.push(await new Promise(requestAnimationFrame));
    const turn = (2 * Math.PI * frame) / frames;
    stage.setView(
      home.panned([250 * Math.sin(turn / 2), 60 * Math.sin(turn)]).zoomed(20 ** Math.sin(turn / 2)),
    );
  }
  return times
    .slice(1)
    .map((time, i) => time - times[i])
    .sort((a, b) => a - b);
}

const browser = await launchBrowser();
const rows = {};
for (const [name, { file, path, query = "", chosen = "z0" }] of Object.entries(WORLDS)) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  const server = await startServer();
  const site = process.env.PAGES_FROM_DISK ? await startProxy(server) : server;
  try {
    const { zones } = await server.call(
      "POST",
      `/import${query}`,
      file ?? readFileSync(`${CORPUS}/${path}`, "utf8"),
    );
    const page = await browser.newPage({ viewport: { width: 1360, height: 800 } });
    const opened = performance.now();
    await page.goto(`${site.url}/#zone=${chosen}`);
    await page.locator("#zone").waitFor();
    const isShaded = async () => (await import("/map/state.js")).state.grounds.size > 0;
    while (path && !(await page.evaluate(isShaded))) await page.waitForTimeout(10);
    await page.locator("#surface[aria-busy=false]").waitFor();
    const shown = performance.now() - opened;
    const devtools = await page.context().newCDPSession(page);
    await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
    const lengths = await page.evaluate(fly, FRAMES);
    const { metrics } = await devtools.send("Performance.getMetrics");
    const busy = metrics.find((metric) => metric.name === "TaskDuration").value;
    const at = (share) => Math.round(lengths[Math.ceil(share * FRAMES) - 1]);
    rows[name] = {
      vertices: zones.reduce((sum, zone) => sum + zone.vertex_count, 0),
      "shown, ms": Math.round(shown),
      "median frame, ms": at(0.5),
      p95: at(0.95),
      worst: at(1),
      "CPU a frame, ms": Number(((1000 * busy) / FRAMES).toFixed(1)),
    };
    await page.close();
  } finally {
    if (site !== server) site.stop();
    await server.stop();
  }
}
await browser.close();
console.table(rows);
