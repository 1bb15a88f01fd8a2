// Headless Chromium: the one that $CHROMIUM names, or else the one on the PATH.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export function launchBrowser() {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
