// The page at /docs.
import assert from "node:assert/strict";
import { eventually, FARM, mapTest } from "./map-page.js";

/** Sends an operation's example, and returns its part of the page. */
async function send(page, operationId) {
  const operation = page.locator(`#${operationId}`);
  await operation.evaluate((details) => {
    details.open = true;
    details.querySelector("form").requestSubmit();
  });
  return operation;
}
const statusOf = (operation) => () => operation.getByRole("status").innerText();

mapTest(
  "every example succeeds when they are sent in order, and the farm is left alone",
  { flags: FARM, path: "/docs/" },
  async ({ page, server }) => {
    const before = await server.text("GET", "/export?world=*");
    await page.locator(".operation").first().waitFor();
    const ids = await page.locator(".operation").evaluateAll((all) => all.map(({ id }) => id));
    assert.ok(ids.length > 30);
    for (const id of ids) {
      const operation = await send(page, id);
      await eventually(statusOf(operation), /^\d/);
      const reply = `${id}: ${await statusOf(operation)()} ${await operation.locator(".reply").innerText()}`;
      assert.match(reply, /^\w+: 2/);
      assert.doesNotMatch(reply, /"error":|"found":false/);
    }
    assert.equal(await server.text("GET", "/export?world=*"), before);
  },
);

mapTest(
  "the API page sends a key, shows replies as text, stops a stream, and words its failures",
  { flags: ["--write-key", "secret"], key: "secret", path: "/docs", isMain: true },
  async ({ page, server, proxy }) => {
    async function replies(operationId, expected) {
      const operation = await send(page, operationId);
      await operation.locator(".reply", { hasText: expected }).waitFor();
      assert.doesNotMatch(await operation.innerText(), /secret/);
      return operation;
    }
    await page.getByLabel("Key", { exact: true }).fill("secret");
    await replies("create_zones", '"id":"pond"');
    await replies("test_point", '{"inside":true,"location":"interior"}');
    await server.call("PATCH", "/zones/pond?world=example", { name: "<img src=x>" });
    await replies("get_zone", '"name":"<img src=x>"');
    const events = await replies("get_events", "event: reset");
    await events.getByRole("button", { name: "Stop" }).click();
    await eventually(statusOf(events), "Stopped.");

    proxy.stop();
    await eventually(statusOf(await send(page, "get_zone")), "The server cannot be reached.");
    await page.getByLabel("Key", { exact: true }).fill("ключ");
    await eventually(statusOf(await send(page, "get_zone")), "A key can hold only ASCII characters.");
  },
);

mapTest(
  "a link opens its operation, whose example works as the first query",
  { path: "/docs#find_path" },
  async ({ page }) => {
    const operation = page.locator("#find_path");
    await operation.getByRole("button", { name: "Send" }).click();
    await operation.locator(".reply", { hasText: '"found":true' }).waitFor();
    assert.match(await operation.innerText(), /first made the zone pond, in the world example/);
  },
);
