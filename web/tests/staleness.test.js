// The map and its panels show what is true now, or say that they cannot.
import assert from "node:assert/strict";
import { box, mapTest, POND } from "./map-page.js";

mapTest(
  "a map that cannot fetch a change is not live until it can",
  { zones: [POND], isMain: true },
  async ({ map, server, proxy }) => {
    const failing = proxy.fail(/^GET \/zones/);
    await server.call("POST", "/zones", box("barn", 50));
    await map.shows("#connection", "Offline");
    await map.shows("#trouble", /502/);
    failing.end();
    await map.shows("#connection", "Live");
    await map.hides("#trouble");
    await map.lists(["barn", "pond"]);

    const slow = proxy.hold(/^GET \/zones/);
    await server.call("POST", "/zones", box("shed", 60));
    await map.shows("#connection", "Updating");
    slow.end();
    await map.shows("#connection", "Live");
    await map.lists(["barn", "pond", "shed"]);
  },
);

mapTest(
  "a stalled event stream is noticed and replaced",
  { zones: [POND], hasClock: true },
  async ({ map, page, server, proxy }) => {
    const reconnection = proxy.hold(/^GET \/events/);
    proxy.stallStreams();
    await server.call("POST", "/zones", box("barn", 50));
    await page.clock.fastForward(8000);
    await map.shows("#connection", "Offline");
    reconnection.end();
    await map.shows("#connection", "Live");
    await map.lists(["barn", "pond"]);
  },
);

mapTest(
  "a hung request holds up neither the map nor a panel",
  { zones: [POND], hasClock: true, flags: ["--compute-timeout", "10"] },
  async ({ map, page, server, proxy }) => {
    await map.choose("pond");
    const hung = proxy.hold(/^GET \/(worlds|zones\/pond\/sample)/);
    await server.call("POST", "/zones", box("barn", 50));
    await hung.met;
    await map.press("100");
    await map.shows("#sample-result", /^Waiting/);
    // Later requests get through, but these never do.
    hung.pattern = /^$/;
    await page.clock.fastForward(16_000);
    await map.shows("#sample-result", "100 points.");
    await map.lists(["barn", "pond"]);
  },
);

mapTest(
  "each panel shows that it waits or why it failed, never an older answer, and recovers",
  { zones: [POND, box("barn", 50)] },
  async ({ map, page, proxy }) => {
    async function check(route, status, askAnother, isAnswered) {
      const failing = proxy.fail(route);
      await askAnother();
      await map.shows(status, /502. Trying again/);
      assert.ok(!(await isAnswered()), status);
      failing.end();
      await map.shows(status, /^(?!.*(502|Waiting))/s);
      assert.ok(await isAnswered(), status);
    }
    await check(
      /zones\/pond/,
      "#zone-status",
      () => map.click([5, 5]),
      () => page.locator("#zone").isVisible(),
    );
    await map.press("100");
    await map.shows("#sample-result", "100 points.");
    await check(
      /sample/,
      "#sample-result",
      () => map.press("100"),
      () => map.state("samples"),
    );
    await check(
      /mesh/,
      "#triangles-result",
      () => page.getByLabel("Show triangles").check(),
      () => map.state("triangles"),
    );
    await map.press("Probe");
    await check(
      /locate/,
      "#probe-status",
      () => map.click([5, 5]),
      () => page.locator("#probe-result").isVisible(),
    );

    const slow = proxy.holdReply(/zones\/pond\/sample/);
    await map.press("10,000");
    await map.shows("#sample-result", /^Waiting/);
    await map.choose("barn");
    await map.shows("#sample-result", "10,000 points.");
    slow.end();
    assert.ok((await map.state("samples")).every((value, i) => i % 2 || value >= 50));
  },
);
