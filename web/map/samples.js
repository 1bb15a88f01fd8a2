// Random points in the chosen zone, with controls for their number, margin and spacing.
/** @import { Named } from "../types.js" */
import { ask, zoneCall } from "./api.js";
import { showCurl } from "./curl.js";
import { byId, counted, positiveValue } from "./dom.js";
import { latest } from "./latest.js";
import { messageOf } from "./notice.js";
import { flatten } from "./plane.js";
import { state, update, watch } from "./state.js";

const buttons = byId("sample-count").querySelectorAll("button");
const margin = byId("sample-margin", HTMLInputElement);
const spacing = byId("sample-spacing", HTMLInputElement);

let n = 0;
/** In the call, so that the curl command gives the very points on the screen. Each press of a count takes the next. */
let seed = 0;

/**
 * @param {Float64Array | null} samples
 * @param {string} text
 */
function show(samples, text) {
  update({ samples });
  byId("sample-result").textContent = text;
}

const sample = latest(
  async (outdated) => {
    const { detail } = state;
    if (!detail || !n) {
      showCurl(byId("sample-curl"));
      return show(null, "");
    }
    const call = zoneCall(detail.id, "/sample", {
      n,
      seed,
      margin: positiveValue(margin),
      min_distance: positiveValue(spacing),
    });
    showCurl(byId("sample-curl"), call);
    /** @type {{ points: Named[], complete: boolean }} */
    const { points, complete } = await ask(call);
    if (outdated() && state.chosen !== detail.id) return;
    show(
      flatten(points, detail.plane),
      `${counted(points.length, "point")}${complete ? "." : ": there is no room for more."}`,
    );
  },
  (error) => show(null, messageOf(error)),
);

/** @param {HTMLButtonElement} pressed */
function pick(pressed) {
  for (const button of buttons) button.ariaPressed = String(button === pressed);
  n = Number(pressed.value);
  if (n) seed++;
  sample();
}

export function startSamples() {
  for (const button of buttons) button.onclick = () => pick(button);
  margin.oninput = spacing.oninput = () => (n ? sample() : pick(buttons[1]));
  watch(["detail"], sample);
  pick(buttons[0]);
}
