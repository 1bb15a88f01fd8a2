import assert from "node:assert/strict";
import { test } from "node:test";
import { launchBrowser } from "./browser.js";
import { startServer } from "./server.js";

test("the API page sends its examples with a key, and shows replies as text", async (context) => {
  const server = await startServer({ flags: ["--write-key", "secret"], key: "secret" });
  context.after(server.stop);
  const browser = await launchBrowser();
  context.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  await page.goto(`${server.url}/docs`);
  await page.getByLabel("Key", { exact: true }).fill("secret");

  async function send(operationId, expected) {
    const operation = page.locator(`#${operationId}`);
    await operation.locator("summary").first().click();
    await operation.getByRole("button", { name: "Send" }).click();
    await operation.locator(".reply", { hasText: expected }).waitFor();
    assert.doesNotMatch(await operation.innerText(), /secret/);
  }
  await send("create_zones", '"id":"pond"');
  await send("test_point", '{"inside":true,"location":"interior"}');
  await server.call("PATCH", "/zones/pond", { name: "<img src=x>" });
  await send("get_zone", '"name":"<img src=x>"');
  await send("get_events", "event: reset");
  assert.deepEqual(errors, []);
});
