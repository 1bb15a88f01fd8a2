// The tools that draw a new zone, and a hole in the chosen one.
/** @import { Detail, Named, Tool, Vec } from "../types.js" */
import { ask, zoneCall } from "./api.js";
import { save } from "./edits.js";
import { report } from "./notice.js";
import { ink } from "./palette.js";
import { dot, stroke, traceLine } from "./pen.js";
import { heightOf } from "./plane.js";
import { Shape } from "./shape.js";
import { redrawOverlay, view } from "./stage.js";
import { currentPlane, state, watch } from "./state.js";
import { chooseAt } from "./tool-select.js";

/** A click this near the first or the last vertex closes the ring. */
const CLOSING_PIXELS = 7;

/**
 * @param {string} invitation the hint before the first vertex
 * @param {(ring: Vec[]) => Promise<boolean>} store resolves to whether the ring was saved
 * @returns {Tool & Required<Pick<Tool, "click" | "reset">>}
 */
function ringTool(invitation, store) {
  /** @type {Vec[]} */
  let ring = [];
  /** @type {Vec | null} */
  let cursor = null;
  let saving = false;

  async function finish() {
    if (ring.length < 3 || saving) return;
    saving = true;
    // A ring that is refused stays, to be mended or tried again.
    if (await store(ring)) ring = [];
    saving = false;
    redrawOverlay();
  }

  return {
    hint: () =>
      ring.length
        ? "Click the first vertex or press Enter to finish. Backspace takes one back, Esc cancels."
        : invitation,
    reset: () => (ring = []),
    hover: (at) => (cursor = at),
    click(at) {
      const closes = [ring[0], ring.at(-1)].some(
        (end) => end && view.pixelsBetween(end, at) < CLOSING_PIXELS,
      );
      if (closes) finish();
      else if (!saving) ring.push(at);
    },
    key({ key }) {
      if (!ring.length) return false;
      if (key === "Enter") finish();
      else if (key === "Backspace") ring.pop();
      else if (key === "Escape") ring = [];
      else return false;
      return true;
    },
    paint(pen) {
      if (!ring.length) return;
      traceLine(pen, view, cursor ? [...ring, cursor] : ring);
      pen.fillStyle = `${ink().accent}22`;
      pen.fill();
      stroke(pen, ink().accent, 2);
      ring.forEach((point, i) => dot(pen, view.toScreen(point), i ? 3.5 : 6, ink().accent));
    },
  };
}

/** @param {Vec[]} polygon */
function createZone(polygon) {
  let number = 1;
  while (state.zones?.has(`zone-${number}`)) number++;
  const id = `zone-${number}`;
  return save(id, null, { id, plane: currentPlane(), polygon });
}

/**
 * The heights of the zone's surface under some points.
 * @param {Detail} zone
 * @param {Vec[]} points
 */
async function surfaceHeights(zone, points) {
  const json = { queries: points.map((point) => ({ point })) };
  /** @type {{ results: { point: Named }[] }} */
  const { results } = await ask({ ...zoneCall(zone.id, "/nearest"), method: "POST", json });
  return results.map(({ point }) => heightOf(point, zone.plane));
}

/** @param {Vec[]} ring */
async function cutHole(ring) {
  const { detail } = state;
  if (!detail) return false;
  // Under the non-zero rule one more ring need not be a hole; in the repaired outline it always is.
  const shape = new Shape(detail, detail.definition.fill === "nonzero");
  const heights = shape.hasHeights() ? await surfaceHeights(detail, ring).catch(report) : [];
  if (!heights) return false;
  shape.addRing(ring, heights);
  return save(detail.id, detail, shape.toDefinition());
}

/** @type {Tool} */
export const drawTool = {
  ...ringTool("Click to place the first vertex of a new zone.", createZone),
  draws: true,
};

const hole = ringTool("Click to place the first vertex of a hole in the chosen zone.", cutHole);
watch(["chosen"], hole.reset);

/** @type {Tool} */
export const holeTool = {
  ...hole,
  hint: () => (state.chosen === null ? "Click the zone to cut a hole in." : hole.hint()),
  click: (at) => (state.chosen === null ? chooseAt(at) : hole.click(at)),
};
