// The headless browser: Chromium, or Firefox if $TEST_BROWSER says so. $CHROMIUM and $FIREFOX name their programs.
import { execFileSync } from "node:child_process";
import { chromium, firefox } from "playwright-core";

export const isFirefox = process.env.TEST_BROWSER === "firefox";

const onPath = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

export function launchBrowser() {
  // This channel drives an ordinary Firefox, by WebDriver BiDi. playwright-core is pinned because later releases send
  // `emulation.setMediaFeaturesOverride`, which Firefox ESR 153 refuses.
  if (isFirefox)
    return firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
    });
  const executablePath = process.env.CHROMIUM ?? onPath("chromium");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
