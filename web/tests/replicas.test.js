// Two PostgreSQL replicas behind one address, of which one lags. It runs under `.ci/with-postgres`.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { isFirefox } from "./browser.js";
import { box, eventually, openMap, POND } from "./map-page.js";
import { startServer } from "./server.js";

/** A way to the database that can be cut and mended. */
async function startLink(store) {
  const url = new URL(store);
  const [port, sockets] = [Number(url.port), new Set()];
  const link = { isCut: false };
  const listener = createServer((near) => {
    if (link.isCut) return near.destroy();
    const far = connect(port, url.hostname);
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  url.port = listener.address().port;
  link.store = url.href;
  link.cut = () => {
    link.isCut = true;
    for (const socket of sockets) socket.destroy();
  };
  link.stop = () => listener.close() && link.cut();
  return link;
}

test("a lagging replica neither passes for live nor undoes an edit", { skip: isFirefox }, async (context) => {
  const store = process.env.ZONEKEEPER_TEST_POSTGRES;
  assert.ok(store, "run this under .ci/with-postgres");
  const link = await startLink(store);
  const current = await startServer({ store });
  context.after(current.stop);
  await current.call("POST", "/zones", POND);
  const lagging = await startServer({ store: link.store });
  context.after(lagging.stop);
  context.after(link.stop);
  const { map, proxy } = await openMap(context, lagging);
  await map.shows("#connection", "Live");
  await map.choose("pond");

  link.cut();
  await current.call("POST", "/zones", box("barn", 50));
  await map.shows("#connection", "Behind");

  // One edit reaches the current replica, and all else the lagging one, even after a reconnection.
  proxy.route = (request) => (request.startsWith("POST /edit") ? current : lagging);
  await map.type("#field-name", "Duck pond");
  await eventually(async () => (await current.zone("pond")).name, "Duck pond");
  await map.saved();
  proxy.route = () => lagging;
  proxy.cutStreams();
  await map.shows("#connection", "Offline");
  await map.shows("#connection", "Behind");
  await map.holds("#field-name", "Duck pond");
  await map.type("#field-priority", "2");
  await map.shows("#saving-text", /^Not saved yet.*not yet/);

  link.isCut = false;
  await map.shows("#connection", "Live");
  await map.lists(["barn", "Duck pond"]);
  await map.saved();
  const { name, priority } = await current.zone("pond");
  assert.deepEqual([name, priority], ["Duck pond", 2]);
});
