// Runs each block of JavaScript in the manual as a program of its own, beside the real server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inRepository } from "./support/repository.js";
import { FARM, startServer } from "./support/server.js";

function programsIn(page) {
  const programs = [...readFileSync(inRepository(page), "utf8").matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  assert.notEqual(programs.length, 0);
  return programs;
}

function run(program, url) {
  const input = program.replaceAll("http://127.0.0.1:8080", url);
  return execFileSync(process.execPath, ["--input-type=module"], { input, encoding: "utf8", timeout: 120_000 });
}

for (const page of ["docs/javascript.md", "clients/js/README.md"]) {
  test(`the programs in ${page} print what their comments say`, async (t) => {
    const { url } = await startServer(t, ["--zones", FARM]);
    for (const program of programsIn(page)) {
      const promised = [...program.matchAll(/^console\.log.* \/\/ (.*)$/gm)].map(([, line]) => `${line}\n`);
      assert.equal(run(program, url), promised.join(""));
    }
  });
}

test("the tutorial's sheep roam its level", async (t) => {
  const { url } = await startServer(t);
  const body = readFileSync(inRepository("examples/glade.tmx"));
  assert.ok((await fetch(`${url}/import?walkable=true&solid=water`, { method: "POST", body })).ok);
  for (const program of programsIn("docs/tutorial.md")) {
    const turns = run(program, url).trim().split("\n");
    assert.equal(new Set(turns).size, 5);
    for (const turn of turns) assert.equal(turn.match(/a sheep at \d+, \d+/g).length, 3);
  }
});
