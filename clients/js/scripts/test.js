// Packs the built package, installs it outside the checkout, and runs the tests there. Arguments name test files.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const source = fileURLToPath(new URL("..", import.meta.url));
const repository = join(source, "..", "..");
const game = mkdtempSync(join(tmpdir(), "zonekeeper-js-"));
const options = { cwd: game, stdio: "inherit", env: { ...process.env, ZONEKEEPER_REPOSITORY: repository } };

try {
  writeFileSync(join(game, "package.json"), '{"private": true, "type": "module"}');
  const tarball = execFileSync("npm", ["pack", "--silent", source], { cwd: game, encoding: "utf8" }).trim();
  execFileSync("npm", ["install", "--silent", "--offline", "--no-audit", `./${tarball}`], options);
  cpSync(join(source, "tests"), join(game, "tests"), { recursive: true });
  for (const example of ["farm.mjs", "monsters.mjs"])
    cpSync(join(repository, "examples", example), join(game, example));

  const all = readdirSync(join(game, "tests")).filter((name) => name.endsWith(".test.js"));
  const files = (process.argv.length > 2 ? process.argv.slice(2) : all).map((name) => join("tests", name));
  execFileSync(
    process.execPath,
    ["--expose-gc", "--test", "--test-concurrency=2", "--test-reporter=spec", ...files],
    options,
  );
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  rmSync(game, { recursive: true, force: true });
}
