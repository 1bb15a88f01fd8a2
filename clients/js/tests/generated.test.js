// Clients that the usual generators make from openapi.yaml, and this package's own types, as a user's compiler sees them.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { test } from "node:test";
import { inRepository } from "./support/repository.js";
import { FARM, startServer } from "./support/server.js";

const SPEC = inRepository("openapi.yaml");
const TOOLS = inRepository("clients/js/node_modules");

function run(program, ...parameters) {
  const { status, stdout, stderr, error } = spawnSync(program, parameters, {
    cwd: "tests/generated",
    encoding: "utf8",
  });
  assert.equal(status, 0, `${program}: ${error ?? stdout + stderr}`);
  return stdout + stderr;
}

test("strict TypeScript compiles and runs against openapi-fetch, and against this package", async (t) => {
  const { url } = await startServer(t, ["--zones", FARM]);
  symlinkSync(TOOLS, "tests/generated/node_modules");
  run(`${TOOLS}/.bin/openapi-typescript`, SPEC, "--output", "schema.ts");
  const strict = [
    "--strict",
    "--noUncheckedIndexedAccess",
    "--module",
    "nodenext",
    "--target",
    "es2022",
    "--types",
    "node",
  ];
  run(`${TOOLS}/.bin/tsc`, ...strict, "fetch.ts", "package.ts");
  run(process.execPath, "fetch.js", url);
  run(process.execPath, "package.js", url);
});

test("openapi-python-client makes every route with no warning, and its client passes mypy and runs", async (t) => {
  const { url } = await startServer(t, ["--zones", FARM]);
  run("openapi-python-client", "generate", "--path", SPEC, "--meta", "none", "--fail-on-warning");
  // Whatever the spec, the generator's client.py fails mypy, and a model with two fields of one type repeats a variable.
  const allowances = ["--follow-imports=silent", "--disable-error-code=no-redef"];
  run("mypy", "--strict", ...allowances, "scenario.py", "zonekeeper_client/api", "zonekeeper_client/models");
  run("python3", "scenario.py", url);
});
