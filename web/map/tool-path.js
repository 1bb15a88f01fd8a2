// The tool that finds the shortest path between two clicks.
/** @import { Named, Tool, Vec } from "../types.js" */
import { ask, zoneCall } from "./api.js";
import { showCurl } from "./curl.js";
import { byId, counted, measure, positiveValue } from "./dom.js";
import { latest } from "./latest.js";
import { messageOf } from "./notice.js";
import { ink } from "./palette.js";
import { dot, stroke, traceLine } from "./pen.js";
import { toParameters, toPlane } from "./plane.js";
import { redrawOverlay, view } from "./stage.js";
import { chosenZone, state, watch } from "./state.js";
import { chooseAt } from "./tool-select.js";
import { covers } from "./zone.js";

const margin = byId("path-margin", HTMLInputElement);

/** @type {Vec[]} */
let ends = [];
/** @type {Vec[]} */
let way = [];

/**
 * @param {Vec[]} points
 * @param {string} text
 */
function show(points, text) {
  way = points;
  byId("path-result").textContent = text;
  redrawOverlay();
}

const findPath = latest(
  async (outdated) => {
    const zone = chosenZone();
    if (!zone || ends.length < 2) {
      showCurl(byId("path-curl"));
      return show([], "");
    }
    const call = zoneCall(zone.id, "/path", {
      ...toParameters(ends[0], zone.plane, "from_"),
      ...toParameters(ends[1], zone.plane, "to_"),
      margin: positiveValue(margin),
    });
    showCurl(byId("path-curl"), call);
    /** @type {{ found: boolean, points: Named[], length: number }} */
    const { found, points, length } = await ask(call);
    if (outdated()) return;
    if (!found) return show([], "No path: the two ends are on different islands.");
    show(
      points.map((point) => toPlane(point, zone.plane)),
      `${measure(length)} long, through ${counted(points.length, "point")}.`,
    );
  },
  (error) => show([], messageOf(error)),
);

function reset() {
  ends = [];
  findPath();
}

/** @type {Tool} */
export const pathTool = {
  hint: () => (ends.length === 1 ? "Click the goal, in the same zone." : "Click where the path starts."),
  reset,
  click(at) {
    const zone = chosenZone();
    if (!zone || !covers(zone, at)) chooseAt(at);
    if (chosenZone()) ends = ends.length === 1 ? [ends[0], at] : [at];
    findPath();
  },
  paint(pen) {
    traceLine(pen, view, way);
    stroke(pen, ink().paper, 5);
    stroke(pen, ink().mark, 2.5);
    for (const end of ends) dot(pen, view.toScreen(end), 5.5, ink().mark);
  },
};

margin.oninput = findPath;
watch(["tool"], () => (byId("path").hidden = state.tool !== pathTool));
watch(["chosen"], reset);
watch(["detail"], findPath);
