// The real binary, on a SQLite file of its own. It keeps its port when it is started again.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { inRepository } from "./repository.js";

export const FARM = inRepository("examples/farm.json");

/** The server is stopped when `test` ends. */
export async function startServer(test, flags = []) {
  const binary = process.env.ZONEKEEPER_BINARY ?? inRepository("target/debug/zonekeeper");
  const folder = mkdtempSync(join(tmpdir(), "zonekeeper-store-"));
  let [address, stores] = ["127.0.0.1:0", 0];
  let child, exited;

  async function start() {
    const usual = ["--listen", address, "--store", join(folder, `${stores}.db`), "--log-format", "json"];
    child = spawn(binary, [...usual, ...flags], { stdio: ["ignore", "ignore", "pipe"], env: { RUST_LOG: "info" } });
    exited = once(child, "exit");
    address = await new Promise((listening, failed) => {
      const log = [];
      createInterface(child.stderr).on("line", (line) => {
        log.push(line);
        if (line.includes('"address"')) listening(JSON.parse(line).address);
      });
      exited.then(() => failed(new Error(`the server did not start:\n${log.join("\n")}`)), failed);
    });
  }

  async function stop(signal = "SIGTERM") {
    child.kill(signal);
    await exited;
  }

  test.after(async () => {
    await stop("SIGKILL");
    rmSync(folder, { recursive: true });
  });
  await start();
  return { url: `http://${address}`, start, stop, wipe: () => void stores++ };
}
