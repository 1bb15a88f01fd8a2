// Lays the edits that wait to be saved over the stored zones, so that later edits build on them.
/** @import { Detail, Edit, Zone } from "../types.js" */
/** @import { State } from "./state.js" */
import { withPartRenamed } from "./compose.js";
import { state, update } from "./state.js";
import { toZone } from "./zone.js";

/** An edit is laid over the zones again and again, and must look unchanged each time. @type {WeakMap<Detail, Zone>} */
const zonesOfDetails = new WeakMap();

/** @param {Detail} detail */
function zoneOf(detail) {
  const zone = zonesOfDetails.get(detail) ?? toZone(detail);
  zonesOfDetails.set(detail, zone);
  return zone;
}

/**
 * The open world's zones after some edits, as the server makes them.
 * @param {Map<string, Zone> | null} before
 * @param {Edit[]} edits
 */
export function afterEdits(before, edits) {
  const own = edits.filter(({ world }) => world === state.world);
  if (!before || !own.length) return before;
  const zones = new Map(before);
  for (const { from, to } of own) {
    if (from) zones.delete(from.id);
    if (to) zones.set(to.id, zoneOf(to));
    if (!from || !to || from.id === to.id) continue;
    for (const { detail } of zones.values()) {
      if (!detail?.composed) continue;
      const definition = withPartRenamed(detail.definition, from.id, to.id);
      if (definition !== detail.definition) zones.set(detail.id, toZone({ ...detail, definition }));
    }
  }
  return zones;
}

/**
 * As `update`, for a change to `stored` or `waiting`.
 * @param {Partial<State>} changes
 */
export function publish(changes) {
  const { stored, waiting } = { ...state, ...changes };
  update({ ...changes, zones: afterEdits(stored, waiting) });
}
