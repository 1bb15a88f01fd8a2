// The tool that chooses a zone.
/** @import { Tool, Vec } from "../types.js" */
import { zonesAt } from "./floor.js";
import { reachPixels, view } from "./stage.js";
import { choose, state } from "./state.js";
import { distanceToSegment, endsOf } from "./zone.js";

const SAME_SPOT_PIXELS = 4;

/** @type {Vec | null} */
let lastClick = null;

/**
 * Chooses the link or the topmost zone at a point; at the same point again, the next one down.
 * @param {Vec} at
 */
export function chooseAt(at) {
  if (state.preview) return;
  const links = state.listed.filter(
    (zone) => zone.link && distanceToSegment(at, endsOf(zone)) * view.scale < reachPixels(),
  );
  const ids = [...links, ...zonesAt(at)].map(({ id }) => id);
  const again = lastClick && view.pixelsBetween(lastClick, at) < SAME_SPOT_PIXELS;
  lastClick = at;
  choose(ids[again ? ids.indexOf(state.chosen ?? "") + 1 : 0] ?? ids[0] ?? null);
}

/** @type {Tool} */
export const selectTool = {
  hint: () =>
    state.preview
      ? "This is a preview: nothing is stored until you import it."
      : "Click a zone to choose it, and again for the one beneath. Drag to pan, scroll to zoom.",
  click: chooseAt,
};
