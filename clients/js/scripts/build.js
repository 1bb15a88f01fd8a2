// Builds dist/: the types from openapi.yaml, the JavaScript, and the engine. Any arguments go to cargo.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cwd = fileURLToPath(new URL("..", import.meta.url));
const TARGET = "wasm32-unknown-unknown";

/** @type {(program: string, args: string[], env?: NodeJS.ProcessEnv) => string} */
const run = (program, args, env) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });

/** @type {(script: string, args: string[]) => unknown} */
const node = (script, args) =>
  execFileSync(process.execPath, [`node_modules/${script}`, ...args], { cwd, stdio: "inherit" });

rmSync(join(cwd, "dist"), { recursive: true, force: true });
node("openapi-typescript/bin/cli.js", ["../../openapi.yaml", "--output", "src/schema.ts"]);
node("typescript/bin/tsc", []);

// Node, and every browser since 2023, has WebAssembly's vector instructions.
const RUSTFLAGS = `${process.env.RUSTFLAGS ?? ""} -Ctarget-feature=+simd128`;
const build = [
  "rustc",
  "--package",
  "zonekeeper-native",
  "--crate-type",
  "cdylib",
  "--profile",
  "wasm",
  "--target",
  TARGET,
];
run("cargo", [...build, ...process.argv.slice(2)], { ...process.env, RUSTFLAGS });
const { target_directory } = JSON.parse(run("cargo", ["metadata", "--format-version", "1", "--no-deps"]));
copyFileSync(join(target_directory, TARGET, "wasm", "zonekeeper_native.wasm"), join(cwd, "dist", "engine.wasm"));

for (const licence of ["LICENSE-APACHE", "LICENSE-MIT"]) {
  copyFileSync(join(cwd, "..", "..", licence), join(cwd, "dist", licence));
}
