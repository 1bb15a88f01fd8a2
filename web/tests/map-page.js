// The map as a user works it, and the frame that every test of it runs in.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser } from "./browser.js";
import { startServer } from "./server.js";

const PATIENCE_MS = 20_000;

/** A square from 0 to 40, with a hole from 15 to 25. */
export const POND = {
  id: "pond",
  tags: ["water"],
  polygon: [
    [0, 0],
    [40, 0],
    [40, 40],
    [0, 40],
  ],
  holes: [
    [
      [15, 15],
      [25, 15],
      [25, 25],
      [15, 25],
    ],
  ],
};

/** Waits until `read` gives what is expected: an equal value, or text that matches. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(25)) {
    try {
      return (expected instanceof RegExp ? assert.match : assert.deepEqual)(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

class MapPage {
  constructor(page) {
    this.page = page;
  }

  press = (name) => this.page.getByRole("button", { name, exact: true }).click();
  shows = (selector, expected) => eventually(() => this.page.locator(selector).innerText(), expected);
  lists = (names) => eventually(() => this.page.locator("#rows span:first-of-type").allInnerTexts(), names);
  drawn = () => this.page.locator("#surface[aria-busy=false]").waitFor();

  /** Where a point of the world is in the window. */
  pixel = (point) =>
    this.page.evaluate(async (at) => {
      const { view, surface } = await import("/map/stage.js");
      const { left, top } = surface.getBoundingClientRect();
      return [view.screenX(at[0]) + left, view.screenY(at[1]) + top];
    }, point);

  async click(...points) {
    for (const point of points) await this.page.mouse.click(...(await this.pixel(point)));
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async drag(from, to, beforeLettingGo) {
    await this.page.mouse.move(...(await this.pixel(from)));
    await this.page.mouse.down();
    await this.page.mouse.move(...(await this.pixel(to)), { steps: 3 });
    await beforeLettingGo?.();
    await this.page.mouse.up();
  }

  async choose(name) {
    await this.page.locator("#rows").getByText(name, { exact: true }).first().click();
    await this.shows("#zone-name", name);
  }

  /** Waits until the chosen zone is shown at a revision. */
  at = (revision) => this.shows("#zone-facts dd:last-child", String(revision));

  /** The colour that is drawn at a point of the world, once the picture is finished. */
  async colourAt(point) {
    await this.drawn();
    return this.page.evaluate(async (at) => {
      const { view } = await import("/map/stage.js");
      const pen = new OffscreenCanvas(1, 1).getContext("2d");
      pen.drawImage(
        document.getElementById("base"),
        ...view.toScreen(at).map((pixels) => -Math.round(pixels)),
      );
      return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
    }, point);
  }

  async drop(name, text) {
    const dataTransfer = await this.page.evaluateHandle(
      (file) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([file.text], file.name));
        return transfer;
      },
      { name, text },
    );
    await this.page.dispatchEvent("#stage", "drop", { dataTransfer });
  }
}

let browser;
after(async () => (await browser)?.close());

/**
 * A test with its own server and page. It fails on any error or warning in the console, which includes a breach of
 * the content security policy; `logs` matches the browser's own lines about requests that are meant to fail.
 */
export function mapTest(name, { zones = [], path = "/", logs, ...serverOptions }, body) {
  test(name, async (context) => {
    const server = await startServer(serverOptions);
    context.after(server.stop);
    if (zones.length) await server.call("POST", "/zones", { zones });
    const page = await (
      await (browser ??= launchBrowser())
    ).newPage({ viewport: { width: 1280, height: 800 } });
    context.after(() => page.close());
    page.setDefaultTimeout(PATIENCE_MS);
    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("console", (message) => logs?.test(message.text()) || complaints.push(message.text()));
    page.on("request", (request) => request.url().startsWith(server.url) || complaints.push(request.url()));
    await page.goto(server.url + path);
    const map = new MapPage(page);
    if (path === "/" && !serverOptions.key) await map.shows("#count", /zone/);
    await body({ map, page, server, context }).catch((cause) => {
      throw new Error(`the console holds ${JSON.stringify(complaints)}`, { cause });
    });
    assert.deepEqual(complaints, []);
  });
}
