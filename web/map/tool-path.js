// The tool that finds the shortest path between two clicks, and shows the allowed area that it keeps to.
/** @import { Call, Named, Summary, Tool, Vec } from "../types.js" */
import { ApiError, zoneCall } from "./api.js";
import { byId, counted, measure } from "./dom.js";
import { lengthIn, readTags, writeTags } from "./inputs.js";
import { OBSTACLE_TAGS, obstacleTags } from "./obstacles.js";
import { ink } from "./palette.js";
import { dot, stroke, traceLine } from "./pen.js";
import { flatten, toParameters, toPlane } from "./plane.js";
import { question } from "./question.js";
import { redrawOverlay, view } from "./stage.js";
import { choose, chosenZone, currentPlane, state, update, watch } from "./state.js";
import { covers, titleOf, zonesAt } from "./zone.js";

/** @typedef {{ found: boolean, points: Named[], length: number, start_moved?: number, goal_moved?: number }} Path */

const margin = byId("path-margin", HTMLInputElement);
const keepOut = byId("path-exclude", HTMLInputElement);

/** @type {Vec[]} */
let ends = [];
/** @type {Vec[]} */
let way = [];
/** Until the user types in it, the field of tags follows the chosen zone's obstacles. */
let areTagsTyped = false;

/** The chosen zone, while this tool is in use. A composed one is of no use until its steps have loaded. */
function ground() {
  const zone = state.tool === pathTool ? chosenZone() : undefined;
  return zone?.composed && !zone.definition ? undefined : zone;
}

/**
 * A call about the allowed area, if there is one to ask about.
 * @param {string} route
 * @param {Call["query"]} [query]
 */
function areaCalls(route, query) {
  const [zone, radius] = [ground(), lengthIn(margin)];
  if (!zone || radius === null) return [];
  return [zoneCall(zone.id, route, { ...query, margin: radius, exclude_tag: readTags(keepOut.value) })];
}

const NO_ROOM = "This radius and these tags leave no room.";

/** @param {unknown} error */
function explain(error) {
  const code = error instanceof ApiError && error.code;
  if (code === "outside_zone") return `Both ends must be in ${titleOf(chosenZone() ?? { id: "the zone" })}.`;
  if (code === "needs_height") return "Several floors lie there. Choose a place with only one.";
  return code === "no_room" ? NO_ROOM : undefined;
}

const showArea = question({
  status: byId("path-area"),
  calls: () => areaCalls("/mesh"),
  show(/** @type {Pick<Summary, "rings">[]} */ [{ rings }]) {
    update({ pathArea: rings.map(({ points }) => flatten(points, currentPlane())) });
    return rings.length ? "" : NO_ROOM;
  },
  clear: () => update({ pathArea: null }),
  explain,
});

/** @param {Path} path */
function describe({ found, points, length, start_moved: startMoved, goal_moved: goalMoved }) {
  const moves = Object.entries({ start: startMoved, goal: goalMoved }).map(([end, distance]) =>
    distance ? ` The ${end} is not in the allowed area, and was moved ${measure(distance)}.` : "",
  );
  const result = found
    ? `${measure(length)} long, through ${counted(points.length, "point")}.`
    : "No path: the two ends are on different islands.";
  return result + moves.join("");
}

const findPath = question({
  status: byId("path-result"),
  curl: byId("path-curl"),
  calls: () =>
    ends.length < 2
      ? []
      : areaCalls("/path", {
          ...toParameters(ends[0], currentPlane(), "from_"),
          ...toParameters(ends[1], currentPlane(), "to_"),
        }),
  show(/** @type {Path[]} */ [path]) {
    way = path.points.map((point) => toPlane(point, currentPlane()));
    redrawOverlay();
    return describe(path);
  },
  clear() {
    way = [];
    redrawOverlay();
  },
  explain,
});

function askAgain() {
  const zone = ground();
  byId("path").hidden = state.tool !== pathTool;
  byId("path-zone").textContent = zone ? `Zone: ${titleOf(zone)}` : "No zone yet";
  if (!areTagsTyped) keepOut.value = zone ? writeTags(obstacleTags(zone)) : "";
  showArea();
  findPath();
}

/**
 * Where a mover that starts at a point may walk: in the pen or pond that it is in, or else a composed zone, which was
 * made for that, or else the topmost zone.
 * @param {Vec} at
 */
function groundAt(at) {
  const [topmost] = zonesAt(state.listed, at);
  if (topmost?.tags.some((tag) => OBSTACLE_TAGS.includes(tag))) return topmost;
  return state.listed.find((zone) => zone.composed && covers(zone, at)) ?? topmost;
}

/** @type {Tool} */
export const pathTool = {
  hasPanel: true,
  hint: () => (ends.length === 1 ? "Click the goal, in the same zone." : "Click where the path starts."),
  reset() {
    ends = [];
    findPath();
  },
  click(at) {
    const zone = chosenZone();
    if (ends.length === 1) {
      ends = [ends[0], at];
    } else {
      if (!zone || !covers(zone, at)) choose(groundAt(at)?.id ?? null);
      ends = chosenZone() ? [at] : [];
    }
    findPath();
  },
  paint(pen) {
    traceLine(pen, view, way);
    stroke(pen, ink().paper, 5);
    stroke(pen, ink().mark, 2.5);
    // An end that was moved is joined by a dotted line to where it went.
    pen.setLineDash([2, 3]);
    for (const [index, end] of way.length ? ends.entries() : []) {
      traceLine(pen, view, [end, way[index ? way.length - 1 : 0]]);
      stroke(pen, ink().mark, 1.5);
    }
    pen.setLineDash([]);
    for (const end of ends) dot(pen, view.toScreen(end), 5.5, ink().mark);
  },
};

margin.oninput = askAgain;
keepOut.oninput = () => {
  areTagsTyped = true;
  askAgain();
};
watch(["chosen", "world"], () => {
  ends = [];
  areTagsTyped = false;
});
watch(["tool", "chosen", "zones", "composed"], askAgain);
