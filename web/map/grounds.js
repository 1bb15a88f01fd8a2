// Fetches the triangles of the zones whose ground is not level, and of the chosen composed zone in such a world.
/** @import { Zone } from "../types.js" */
import { ask, isTemporary, pause, RETRY_MS, zoneCall } from "./api.js";
import { Ground } from "./ground.js";
import { state, update, watch } from "./state.js";

/** Past these, the smallest zones are drawn in one shade each. */
const MOST_ZONES = 500;
const MOST_TRIANGLES = 300_000;

/** The zones whose ground has been asked for. @type {WeakSet<Zone>} */
const fetched = new WeakSet();
let isRunning = false;

/** @param {Zone} zone */
export const isUneven = ({ ground, composed }) =>
  composed ? state.relief !== null : ground?.min !== ground?.max;

function wanted() {
  const own = [...(state.stored?.values() ?? [])].filter((zone) => !zone.composed && isUneven(zone));
  const zones = own.sort((a, b) => b.area - a.area).slice(0, MOST_ZONES);
  if (state.composed && isUneven(state.composed)) zones.unshift(state.composed);
  let triangles = 0;
  return zones.filter((zone) => (triangles += zone.triangle_count) <= MOST_TRIANGLES);
}

/** @param {Zone} zone */
async function fetchGround(zone) {
  try {
    const mesh = await ask(zoneCall(zone.id, "/mesh", { world: zone.world }));
    fetched.add(zone);
    return Ground.of(mesh, zone.plane);
  } catch (error) {
    if (isTemporary(error)) await pause(RETRY_MS);
    else fetched.add(zone);
    return state.grounds.get(zone.id);
  }
}

async function catchUp() {
  if (isRunning) return;
  isRunning = true;
  for (;;) {
    const [zones, { world }] = [wanted(), state];
    // A zone's last ground stays until its next has come.
    const grounds = new Map([...state.grounds].filter(([id]) => zones.some((zone) => zone.id === id)));
    const missing = zones.filter((zone) => !fetched.has(zone));
    if (!missing.length && grounds.size === state.grounds.size) break;
    for (const [index, ground] of (await Promise.all(missing.map(fetchGround))).entries()) {
      if (ground) grounds.set(missing[index].id, ground);
      else grounds.delete(missing[index].id);
    }
    update({ grounds: world === state.world ? grounds : new Map() });
  }
  isRunning = false;
}

function findRelief() {
  const relief = { min: Infinity, max: -Infinity };
  for (const { ground } of state.preview ?? state.zones?.values() ?? []) {
    relief.min = Math.min(relief.min, ground?.min ?? Infinity);
    relief.max = Math.max(relief.max, ground?.max ?? -Infinity);
  }
  if (relief.min !== state.relief?.min || relief.max !== state.relief.max)
    update({ relief: relief.min < relief.max ? relief : null });
}

export function startGrounds() {
  watch(["zones", "preview"], findRelief);
  watch(["stored", "composed"], catchUp);
}
