// The tool that asks about the point under the cursor: its zones, and its angle sum in the chosen zone.
/** @import { Call, Tool, Vec, Zone } from "../types.js" */
import { ask, hasStatus, zoneCall } from "./api.js";
import { byId, measure, showFacts } from "./dom.js";
import { allHeightsAt, heightInSight } from "./floor.js";
import { ink } from "./palette.js";
import { caption, dot, stroke } from "./pen.js";
import { describePoint, fromPlane, toParameters } from "./plane.js";
import { question } from "./question.js";
import { redrawOverlay, view } from "./stage.js";
import { chosenZone, currentPlane, state, watch } from "./state.js";

const MOST_RAYS = 160;
/** The sweep winds outward between these radii, so that a turn back does not hide the turn forward. */
const SWEEP_PIXELS = { from: 16, to: 52 };

/** @type {Vec | null} */
let point = null;
let pinned = false;
let verdict = "";

/** With every floor in view, a point gives no height, and so is in the zones of all. @param {Vec} at */
const heightFor = (at) => (state.floor ? heightInSight(at) : undefined);

/** The chosen zone, unless it is no place. */
const place = () => (chosenZone()?.link ? undefined : chosenZone());

/** Floors have no angle sum. @param {Zone} zone */
const hasAngleSum = ({ id, detail }) => !detail?.definition.mesh && !state.grounds.has(id);

/** A composed zone may have floors that are all at one height. @type {(call: Call, signal: AbortSignal) => Promise<object>} */
const askPlainlyIfNeedBe = (call, signal) =>
  ask(call, signal).catch((error) => {
    if (!hasStatus(error, 400) || !call.query?.method) throw error;
    return ask({ ...call, query: { ...call.query, method: undefined } }, signal);
  });

const probe = question({
  status: byId("probe-status"),
  curl: byId("probe-curl"),
  followsPointer: true,
  calls() {
    const zone = place();
    if (!point) return [];
    const where = toParameters(fromPlane(point, currentPlane(), heightFor(point)));
    const locate = { path: "locate", query: { world: state.world, ...where } };
    const method = zone && hasAngleSum(zone) ? "angle" : undefined;
    return zone ? [locate, zoneCall(zone.id, "/contains", { ...where, method })] : [locate];
  },
  // The pointer may have moved on, so an answer carries the point that it is about.
  read: async (call, signal) => ({
    at: point,
    zone: state.chosen,
    ...(await askPlainlyIfNeedBe(call, signal)),
  }),
  show([located, contained]) {
    const angle = contained?.angle === undefined ? undefined : `${Number(contained.angle.toFixed(3))}°`;
    verdict = contained ? [angle, contained.inside ? "inside" : "outside"].join(" ") : "";
    showFacts(byId("probe-result"), {
      At: describePoint(located.at, currentPlane(), heightFor(located.at)),
      Ground: allHeightsAt(located.at).map(measure).join(", "),
      Zones: located.zones.join(", ") || "none",
      Location: contained && `${contained.location} of ${contained.zone}`,
      "Angle sum": angle,
    });
    redrawOverlay();
  },
  clear() {
    verdict = "";
    showFacts(byId("probe-result"), {});
    redrawOverlay();
  },
});

/**
 * Rays to the vertices, and an arc that sweeps through the angle of each edge in turn.
 * @param {CanvasRenderingContext2D} pen
 * @param {Zone} zone
 * @param {Vec} pixel
 */
function paintAngleSum(pen, zone, [x, y]) {
  const total = zone.rings.reduce((sum, ring) => sum + ring.length / 2, 0);
  const stride = Math.ceil(total / MOST_RAYS);
  const sweep = new Path2D();
  let seen = 0;
  pen.beginPath();
  for (const ring of zone.rings) {
    let swept = NaN;
    for (let i = 0; i <= ring.length; i += 2, seen++) {
      const [toX, toY] = [view.screenX(ring[i % ring.length]), view.screenY(ring[(i + 1) % ring.length])];
      const angle = Math.atan2(toY - y, toX - x);
      const radius = SWEEP_PIXELS.from + ((SWEEP_PIXELS.to - SWEEP_PIXELS.from) * seen) / total;
      const turn = Math.atan2(Math.sin(angle - swept), Math.cos(angle - swept));
      if (i === 0) sweep.moveTo(x + radius * Math.cos(angle), y + radius * Math.sin(angle));
      else if (seen % stride === 0 || i === ring.length || Math.abs(turn) > 1)
        sweep.arc(x, y, radius, swept, swept + turn, turn < 0);
      else continue;
      swept = angle;
      pen.moveTo(x, y);
      pen.lineTo(toX, toY);
    }
  }
  stroke(pen, `${ink().mark}44`, 1 / devicePixelRatio);
  Object.assign(pen, { strokeStyle: ink().mark, lineWidth: 2 });
  pen.stroke(sweep);
}

/** @type {Tool} */
export const probeTool = {
  hasPanel: true,
  hint() {
    if (pinned) return "Click to let go of the point.";
    return `Move over the map; click to pin the point.${chosenZone() ? "" : " Choose a zone to see its angle sum."}`;
  },
  hover(at) {
    if (pinned) return;
    point = at;
    probe();
  },
  click(at) {
    pinned = !pinned;
    point = at;
    probe();
  },
  reset() {
    point = null;
    pinned = false;
    probe();
  },
  paint(pen) {
    if (!point) return;
    const [pixel, zone] = [view.toScreen(point), place()];
    if (zone && hasAngleSum(zone)) paintAngleSum(pen, zone, pixel);
    dot(pen, pixel, 4, ink().mark);
    caption(pen, verdict, [pixel[0], pixel[1] - SWEEP_PIXELS.to - 12]);
  },
};

watch(["tool"], () => (byId("probe").hidden = state.tool !== probeTool));
watch(["zones", "chosen", "floor", "detail"], probe);
