// The real binary, on a free port, by default with an empty memory store.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export async function startServer({ flags = [], key, listen = "127.0.0.1:0", store = "memory" } = {}) {
  const binary = process.env.ZONEKEEPER_BINARY ?? inRepository("target/debug/zonekeeper");
  const usual = ["--listen", listen, "--store", store, "--log-format", "json"];
  const child = spawn(binary, [...usual, ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
    env: { RUST_LOG: "info" },
  });
  const exited = once(child, "exit");
  const address = await new Promise((listening, failed) => {
    const log = [];
    createInterface(child.stderr).on("line", (line) => {
      log.push(line);
      if (line.includes('"address"')) listening(JSON.parse(line).address);
    });
    exited.then(() => failed(new Error(`the server did not start:\n${log.join("\n")}`)), failed);
  });
  const url = `http://${address}`;

  /** Calls the server as another client would, and returns the reply's text. */
  async function text(method, path, body) {
    const headers = key ? { Authorization: `Bearer ${key}` } : {};
    const response = await fetch(url + path, {
      method,
      headers,
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    const reply = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${reply}`);
    return reply;
  }

  const call = async (...request) => JSON.parse((await text(...request)) || "null");
  const command = (...words) => promisify(execFile)(binary, [...words, "--url", url], { env: {} });
  const stop = () => child.kill("SIGKILL") && exited;
  const zone = (id) => call("GET", `/zones/${id}`);
  const definition = async (id) => (await zone(id)).definition;
  const ids = async (world = "default") =>
    (await call("GET", `/zones?world=${world}`)).zones.map(({ id }) => id);
  return { address, url, text, call, command, zone, definition, ids, stop };
}
