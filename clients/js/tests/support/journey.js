// A mirror follows a server through writes, lost replies, a restart and a wiped store. It runs in Node and in a browser.
import { Mirror, Zonekeeper } from "zonekeeper";
import { check, checkAgreement, MORE_ZONES, outcome, SOUND } from "./questions.js";

export async function eventually(what, condition) {
  for (const started = Date.now(); !condition(); await new Promise((resume) => setTimeout(resume, 5))) {
    check(Date.now() - started < 60_000, `gave up waiting until ${what}`);
  }
}

/** `server` has `url`, `stop()`, `start()` and `wipe()`. `farm` is the text of farm.json. */
export async function journey(server, farm) {
  let [isLossy, requests, lost] = [false, 0, 0];
  async function lossyFetch(url, request) {
    const response = await fetch(url, request);
    if (!isLossy || requests++ % 2 > 0) return response;
    await response.arrayBuffer();
    lost++;
    throw new TypeError("the reply was lost");
  }
  const options = { world: "farm", key: "writer", retryDelay: 0.01 };
  const client = new Zonekeeper(server.url, options);
  const fill = () => client.createZones([...JSON.parse(farm).zones, ...MORE_ZONES]);
  await fill();

  const mirror = await new Zonekeeper(server.url, { ...options, key: "reader", fetch: lossyFetch }).mirror();
  const caughtUp = () => eventually("the mirror has caught up", () => mirror.revision === client.revision);
  const [changes, errors] = [[], []];
  mirror.onChange((change) => changes.push(change));
  mirror.onError((error) => errors.push(error));
  try {
    await checkAgreement(client, mirror);

    // Each commit moves two zones together, so a mirror that showed half of one would show them apart.
    const twins = ["twin-a", "twin-b"];
    await client.createZones(twins.map((id) => ({ id, circle: { radius: 2 } })));
    await caughtUp();
    const gaps = new Set();
    const stopWatching = mirror.onChange(() => {
      const [one, other] = twins.map((id) => mirror.getZone(id).bounds.min.x);
      gaps.add(one - other);
    });
    isLossy = true;
    for (let turn = 1; turn <= 30; turn++) {
      await client.patchZones(twins.map((id) => ({ id, transform: { position: [turn * 1.1, 9] } })));
      await client.patchZone("pond", { transform: { rotation: turn / 30 } });
      await client.putZone(`puddle-${turn}`, { tags: ["water"], circle: { center: [turn * 3, 60], radius: 1 } });
      if (turn > 3) await client.deleteZone(`puddle-${turn - 3}`);
    }
    await caughtUp();
    isLossy = false;
    stopWatching();
    check(lost > 0 && errors.length === lost, `${lost} replies were lost, and ${errors.length} errors reported`);
    check([...gaps].join() === "0", `the twins were apart by ${[...gaps]}`);
    check(!changes.some((change) => change.reset), "a lost reply should not need a reset");
    await checkAgreement(client, mirror);

    const before = await Promise.all(SOUND.map((question) => outcome(mirror, question)));
    await server.stop();
    await eventually("the mirror is out of touch", () => !mirror.isConnected && mirror.staleness > 0.3);
    const during = await Promise.all(SOUND.map((question) => outcome(mirror, question)));
    check(during.join() === before.join(), "its answers changed while the server was away");

    changes.length = 0;
    await server.start();
    await client.deleteTagged(["trees"]);
    await caughtUp();
    const expected = [{ revision: client.revision, put: [], deleted: ["orchard"], reset: false }];
    check(JSON.stringify(changes) === JSON.stringify(expected), `after a restart: ${JSON.stringify(changes)}`);
    check(mirror.isConnected, "it should be connected again");
    await checkAgreement(client, mirror);

    await server.stop();
    await server.wipe();
    await server.start();
    await fill();
    await caughtUp();
    check(
      changes.some((change) => change.reset && change.deleted.includes("twin-a")),
      "the wipe was not reported",
    );
    await checkAgreement(client, mirror);

    // The store has had one write, so its zones have the revision that those of a file get.
    await checkAgreement(client, await Mirror.fromExport(await client.exportZones(), { world: "farm" }));
  } finally {
    mirror.close();
  }
}

export const KEYS = ["--write-key", "writer", "--read-key", "reader"];
