// The map as a user works it, and the frame that every test of it runs in.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isFirefox, launchBrowser } from "./browser.js";
import { startProxy } from "./proxy.js";
import { inRepository, startServer } from "./server.js";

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

/** For the proxy: the requests that save edits. */
export const EDITS = /^POST \/edit/;

export const FARM = ["--zones", inRepository("examples/farm.json")];

export const square = (left, bottom, side) => [
  [left, bottom],
  [left + side, bottom],
  [left + side, bottom + side],
  [left, bottom + side],
];

/** A square of side 8. */
export const box = (id, left, more = {}) => ({ id, rect: { min: [left, 0], max: [left + 8, 8] }, ...more });

/** Clicks land on pixels, so coordinates are compared to the nearest unit. */
export const rounded = (value) =>
  JSON.parse(JSON.stringify(value), (_, each) => (typeof each === "number" ? Math.round(each) + 0 : each));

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
  hides = (selector) => this.page.locator(selector).waitFor({ state: "hidden" });
  holds = (selector, text) => eventually(() => this.page.locator(selector).inputValue(), text);
  lists = (names) => eventually(() => this.page.locator("#rows span:first-of-type").allInnerTexts(), names);
  saved = () => this.page.locator("#saving[hidden]").waitFor({ state: "attached" });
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

  /** Types into a field in place of what it holds, and presses a key. */
  async type(selector, text, key = "Enter") {
    await this.page.locator(selector).fill(text);
    await this.keys(key);
  }

  /** Answers a new zone's question. */
  async name(name, { isOffline } = {}) {
    await this.type("#new-name", name);
    await this.shows("#zone-name", name);
    if (!isOffline) await this.saved();
  }

  /** A field of the page's state, with its lists of coordinates as arrays. */
  state = (name) =>
    this.page.evaluate(async (field) => {
      const { state } = await import("/map/state.js");
      return JSON.parse(JSON.stringify(state[field], (_, v) => (v instanceof Float64Array ? [...v] : v)));
    }, name);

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

  drop = (name, text) => this.dropFiles({ [name]: text });

  async dropFiles(texts) {
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of files) transfer.items.add(new File([text], name));
      return transfer;
    }, Object.entries(texts));
    await this.page.dispatchEvent("#stage", "drop", { dataTransfer });
  }

  /** Drags a folder in from the disk. Only Chromium can be told to. */
  async dropFolder(path) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 200, data });
  }
}

let browser;
after(async () => (await browser)?.close());

/** Opens the map through a proxy. The page and the proxy last as long as the test. */
export async function openMap(context, server, { path = "/", device, hasClock } = {}) {
  const proxy = await startProxy(server);
  context.after(proxy.stop);
  const page = await (
    await (browser ??= launchBrowser())
  ).newPage({ viewport: { width: 1280, height: 800 }, ...device });
  context.after(() => page.close());
  page.setDefaultTimeout(PATIENCE_MS);
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => /error|warn/.test(message.type()) && complaints.push(message.text()));
  page.on("request", (request) => request.url().startsWith(proxy.url) || complaints.push(request.url()));
  if (hasClock) await page.clock.install();
  await page.goto(proxy.url + path);
  return { map: new MapPage(page), page, proxy, complaints };
}

/**
 * A test with its own server, proxy and page. It fails on any error or warning in the console, which includes a breach
 * of the content security policy, but for the browser's own lines about failed requests and those that match `logs`.
 * Only a test that is marked `isMain` runs in Firefox too.
 */
export function mapTest(name, { zones = [], path, device, hasClock, logs, isMain, ...serverOptions }, body) {
  test(name, { skip: isFirefox && !isMain }, async (context) => {
    const server = await startServer(serverOptions);
    context.after(server.stop);
    if (zones.length) await server.call("POST", "/zones", { zones });
    const { map, page, proxy, complaints } = await openMap(context, server, { path, device, hasClock });
    try {
      if (!serverOptions.key && !path?.startsWith("/docs")) await map.shows("#connection", "Live");
      await body({ map, page, server, proxy, context });
    } catch (cause) {
      throw new Error(`the console holds ${JSON.stringify(complaints)}`, { cause });
    }
    const isExpected = (line) => /^Failed to load resource: (?!.* 500 )/.test(line) || logs?.test(line);
    assert.deepEqual(
      complaints.filter((line) => !isExpected(line)),
      [],
    );
  });
}
