import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { test } from "node:test";
import assert from "node:assert/strict";
import { KEYS } from "./support/journey.js";
import { requireTool } from "./support/repository.js";
import { FARM, startServer } from "./support/server.js";

const PAGE = `<script type="importmap">{"imports": {"zonekeeper": "/node_modules/zonekeeper/dist/index.js"}}</script>`;

test("in Chromium, a mirror has the server's answers through writes, lost replies, a restart and a wipe", async (t) => {
  const served = [];
  const site = createServer(async ({ url }, response) => {
    served.push(url);
    response.setHeader("Content-Type", url.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(/\.(js|wasm)$/.test(url) ? await readFile(`.${new URL(url, "http://site").pathname}`) : PAGE);
  }).listen(0, "127.0.0.1");
  t.after(() => site.close());
  await once(site, "listening");
  const origin = `http://127.0.0.1:${site.address().port}`;
  const server = await startServer(t, [...KEYS, "--allow-origin", origin]);

  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  const browser = await requireTool("playwright-core").chromium.launch({ executablePath, args: ["--disable-gpu"] });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.exposeFunction("control", (action) => server[action]());
  await page.goto(origin);

  await page.evaluate(async (url) => new (await import("zonekeeper")).Zonekeeper(url).health(), server.url);
  assert.ok(!served.some((url) => url.endsWith(".wasm")), "the client alone must not download the engine");

  await page.evaluate(
    async ([url, farm]) => {
      const [stop, start, wipe] = ["stop", "start", "wipe"].map((action) => () => globalThis.control(action));
      await (await import("/tests/support/journey.js")).journey({ url, stop, start, wipe }, farm);
    },
    [server.url, readFileSync(FARM, "utf8")],
  );
  assert.equal(served.filter((url) => url.endsWith(".wasm")).length, 1);

  // An address as a bundler's `?url` gives it.
  const isWet = await page.evaluate(
    async ([farm, engine]) => {
      const { Mirror } = await import("zonekeeper");
      return (await Mirror.fromExport(farm, { engine })).contains("pond", { x: 15, y: 20 });
    },
    [readFileSync(FARM, "utf8"), "/node_modules/zonekeeper/dist/engine.wasm"],
  );
  assert.equal(isWet, true);
});
