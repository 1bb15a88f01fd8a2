// Random points in the chosen zone, with controls for their number, margin and spacing.
/** @import { Schemas } from "../types.js" */
import { zoneCall } from "./api.js";
import { byId, counted } from "./dom.js";
import { isShownPoint } from "./floor.js";
import { lengthIn } from "./inputs.js";
import { flatten } from "./plane.js";
import { question } from "./question.js";
import { currentPlane, state, update, watch } from "./state.js";

const buttons = byId("sample-count").querySelectorAll("button");
const margin = byId("sample-margin", HTMLInputElement);
const spacing = byId("sample-spacing", HTMLInputElement);

let n = 0;
/** In the call, so that the curl command gives the very points on the screen. Each press of a count takes the next. */
let seed = 0;

const sample = question({
  status: byId("sample-result"),
  curl: byId("sample-curl"),
  calls() {
    const [fromWalls, apart] = [lengthIn(margin), lengthIn(spacing)];
    if (!state.detail || state.detail.link || !n || fromWalls === null || apart === null) return [];
    return [zoneCall(state.detail.id, "/sample", { n, seed, margin: fromWalls, min_distance: apart })];
  },
  show(/** @type {Schemas["Sample"][]} */ [{ points, complete }]) {
    const shown = points.filter(isShownPoint);
    update({ samples: flatten(shown, currentPlane()) });
    const part = shown.length < points.length ? `, ${shown.length.toLocaleString("en")} on this floor` : "";
    return `${counted(points.length, "point")}${part}${complete ? "." : ": there is no room for more."}`;
  },
  clear: () => update({ samples: null }),
});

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
  watch(["detail", "floor"], sample);
  pick(buttons[0]);
}
