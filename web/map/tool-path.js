// The tool that finds the shortest path between two clicks, and shows the allowed area that it keeps to.
/** @import { Call, Range, Schemas, Tool, Vec } from "../types.js" */
import { ApiError, zoneCall } from "./api.js";
import { byId, counted, measure, showLines } from "./dom.js";
import { heightsAt, isShownPoint } from "./floor.js";
import { Ground } from "./ground.js";
import { isUneven } from "./grounds.js";
import { lengthIn, readTags, writeTags } from "./inputs.js";
import { report } from "./notice.js";
import { obstacleTags } from "./obstacles.js";
import { ink } from "./palette.js";
import { zoneToWalkIn } from "./path-zone.js";
import { dot, stroke, traceLine } from "./pen.js";
import { flatten, fromPlane, toParameters, toPlane } from "./plane.js";
import { question } from "./question.js";
import { redrawOverlay, view } from "./stage.js";
import { choose, chosenZone, currentPlane, state, update, watch } from "./state.js";
import { inMapWords } from "./wording.js";
import { titleOf } from "./zone.js";

/** A click, and the floor that was in view. @typedef {{ at: Vec, floor: (Range & { level: number }) | null }} End */

const margin = byId("path-margin", HTMLInputElement);
const keepOut = byId("path-exclude", HTMLInputElement);
const costs = byId("path-costs", HTMLInputElement);
const takesLinks = byId("path-links", HTMLInputElement);

/** @type {End[]} */
let ends = [];
/** @type {Schemas["FoundPath"] | null} */
let way = null;
/** Until the user types in it, the field of tags follows the chosen zone's obstacles. */
let areTagsTyped = false;
/** Whether it is not known yet which zone the first end is in. */
let isChoosing = false;

/** The chosen zone, while this tool is in use. A composed one is of no use until its steps have loaded. */
function ground() {
  const zone = state.tool === pathTool && !isChoosing ? chosenZone() : undefined;
  return zone?.link || (zone?.composed && !zone.detail) ? undefined : zone;
}

const hasLinks = () => [...(state.zones?.values() ?? [])].some(({ link }) => link);
const usesLinks = () => takesLinks.checked && hasLinks();

/**
 * An end is on the highest ground that was in view there.
 * @param {End} end
 * @param {string} prefix
 */
function parametersOf({ at, floor }, prefix) {
  const zone = ground();
  const heights = zone && isUneven(zone) ? heightsAt(zone, at) : [];
  const inView = heights.findLast((height) => !floor || (floor.min <= height && height <= floor.max));
  const height = inView ?? (zone && isUneven(zone) ? floor?.level : undefined);
  return toParameters(fromPlane(at, currentPlane(), height), prefix);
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
  if (code === "needs_height") return "Several floors lie there. Choose one of them, and click again.";
  return code === "no_room" ? NO_ROOM : undefined;
}

const showArea = question({
  status: byId("path-area"),
  calls: () => areaCalls("/mesh"),
  show(/** @type {Schemas["Mesh"][]} */ [mesh]) {
    const pathArea = mesh.rings.map(({ points }) => flatten(points, currentPlane()));
    const isOnRelief = state.grounds.has(state.chosen ?? "");
    update({ pathArea, pathGround: isOnRelief ? Ground.of(mesh, currentPlane()) : null });
    showLines(byId("path-area-warnings"), (mesh.warnings ?? []).map(inMapWords));
    return pathArea.length ? "" : NO_ROOM;
  },
  clear() {
    update({ pathArea: null, pathGround: null });
    showLines(byId("path-area-warnings"), []);
  },
  explain,
});

/** @param {Schemas["FoundPath"]} path */
function describe({
  found,
  points,
  length,
  cost,
  links = [],
  start_moved: startMoved,
  goal_moved: goalMoved,
}) {
  if (!found) {
    const noLink = usesLinks() ? ", and no link leads from the start's to the goal's" : "";
    return `No path: the two ends are on different islands${noLink}.`;
  }
  const moves = Object.entries({ start: startMoved, goal: goalMoved }).map(([end, distance]) =>
    distance ? ` The ${end} is not in the allowed area, and was moved ${measure(distance)}.` : "",
  );
  const taken = links.length
    ? ` It takes ${links.map(({ id }) => titleOf(state.zones?.get(id) ?? { id })).join(", ")}.`
    : "";
  const price = cost === undefined ? "" : ` It costs ${measure(cost)}.`;
  return `${measure(length)} long, through ${counted(points.length, "point")}.${taken}${price}${moves.join("")}`;
}

/** @param {Schemas["FoundPath"] | null} path */
function showWay(path) {
  way = path;
  // The path repeats what is wrong with its area.
  byId("path-area-warnings").hidden = path !== null;
  showLines(byId("path-warnings"), (path?.warnings ?? []).map(inMapWords));
  redrawOverlay();
}

const findPath = question({
  status: byId("path-result"),
  curl: byId("path-curl"),
  calls: () =>
    ends.length < 2
      ? []
      : areaCalls("/path", {
          ...parametersOf(ends[0], "from_"),
          ...parametersOf(ends[1], "to_"),
          cost: readTags(costs.value).map((entry) => entry.replace(/\s*[:=\s]\s*(?=[^\s:=]+$)/, ":")),
          links: usesLinks() || undefined,
        }),
  show(/** @type {Schemas["FoundPath"][]} */ [path]) {
    showWay(path);
    return describe(path);
  },
  clear: () => showWay(null),
  explain,
});

function askAgain() {
  const zone = ground();
  byId("path").hidden = state.tool !== pathTool;
  byId("path-links-choice").hidden = state.tool !== pathTool || !hasLinks();
  byId("path-zone").textContent = zone ? `Zone: ${titleOf(zone)}` : "No zone yet";
  if (!areTagsTyped) keepOut.value = zone ? writeTags(obstacleTags(zone)) : "";
  showArea();
  findPath();
}

/** @param {End} start */
async function begin(start) {
  ends = [start];
  isChoosing = true;
  findPath();
  const zone = await zoneToWalkIn(start.at, readTags(keepOut.value)).catch(report);
  if (ends[0] !== start) return;
  const clicked = ends;
  choose(zone?.id ?? null);
  [ends, isChoosing] = [zone ? clicked : [], false];
  askAgain();
}

/**
 * What is on another floor is faint, and a link is dashed.
 * @param {CanvasRenderingContext2D} pen
 * @param {Schemas["FoundPath"]} path
 */
function paintWay(pen, { points, links = [] }) {
  const plane = currentPlane();
  for (let i = 1; i < points.length; i++) {
    const step = points.slice(i - 1, i + 1);
    const isInView = step.every(isShownPoint);
    traceLine(
      pen,
      view,
      step.map((point) => toPlane(point, plane)),
    );
    pen.setLineDash(links.some(({ at }) => at === i - 1) ? [6, 5] : []);
    if (isInView) stroke(pen, ink().paper, 5);
    stroke(pen, isInView ? ink().mark : `${ink().mark}55`, isInView ? 2.5 : 1.5);
  }
  // An end that was moved is joined by a dotted line to where it went.
  pen.setLineDash([2, 3]);
  for (const [index, { at }] of points.length ? ends.entries() : []) {
    traceLine(pen, view, [at, toPlane(points[index ? points.length - 1 : 0], plane)]);
    stroke(pen, ink().mark, 1.5);
  }
  pen.setLineDash([]);
}

function forgetEnds() {
  [ends, isChoosing] = [[], false];
}

/** @type {Tool} */
export const pathTool = {
  hasPanel: true,
  hint() {
    if (ends.length !== 1) return "Click where the path starts.";
    return `Click the goal, in the same zone.${state.relief ? " You can choose another floor first." : ""}`;
  },
  reset() {
    forgetEnds();
    findPath();
  },
  click(at) {
    const end = { at, floor: state.floor };
    if (ends.length !== 1) return void begin(end);
    ends = [ends[0], end];
    findPath();
  },
  paint(pen) {
    if (way) paintWay(pen, way);
    for (const { at } of ends) dot(pen, view.toScreen(at), 5.5, ink().mark);
  },
};

margin.oninput = costs.oninput = takesLinks.oninput = askAgain;
keepOut.oninput = () => {
  areTagsTyped = true;
  askAgain();
};
watch(["chosen", "world"], () => {
  forgetEnds();
  areTagsTyped = false;
});
watch(["tool", "chosen", "zones", "composed", "grounds"], askAgain);
