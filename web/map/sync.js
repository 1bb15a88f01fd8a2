// Keeps the list of worlds, and the open world's zones, equal to the server's.
/** @import { Zone } from "../types.js" */
/** @import { Change } from "./events.js" */
import { ask, hasStatus, heardOfRevision, pause, RETRY_MS } from "./api.js";
import { detailCall, pagesOfZones } from "./definition.js";
import { listen } from "./events.js";
import { messageOf } from "./notice.js";
import { openWorld, state, update, watch } from "./state.js";
import { toZone } from "./zone.js";

/** With more changed zones than this, reading the world in pages is quicker than asking for each. */
const MOST_SINGLE_FETCHES = 50;
/** Changes that come together are fetched together. */
const GATHER_MS = 30;
/** A change that takes longer than this to fetch leaves the map out of date, and it says so. */
const SLOW_MS = 1000;

const UPDATING = { label: "Updating", reason: "" };

/** What happened last to each zone that has yet to be fetched. @type {Map<string, Change>} */
let pending = new Map();
let everythingStale = true;
/** Until a world has been shown or linked to, any world with zones is better than an empty default. */
let mayPickWorld = !new URLSearchParams(location.hash.slice(1)).has("world");
let isWanted = false;
let isRunning = false;
/** Aborted when another world is opened. */
let visit = new AbortController();

/** @param {AbortSignal} signal */
async function fetchWorld(signal) {
  /** @type {Map<string, Zone>} */
  const zones = new Map();
  for await (const page of pagesOfZones({ world: state.world, rings: true }, signal)) {
    for (const summary of page) zones.set(summary.id, toZone(summary));
  }
  return zones;
}

/**
 * @param {Change[]} changes
 * @param {AbortSignal} signal
 */
async function fetchChanges(changes, signal) {
  const zones = new Map(state.zones);
  await Promise.all(
    changes.map(async ({ world, id, change }) => {
      const summary = change === "put" && (await ask(detailCall(world, id), signal).catch(ignoreMissing));
      if (summary) zones.set(id, toZone(summary));
      else zones.delete(id);
    }),
  );
  return zones;
}

/**
 * A zone may be deleted between the news of it and the request for it.
 * @param {unknown} error
 */
function ignoreMissing(error) {
  if (!hasStatus(error, 404)) throw error;
}

/** @param {AbortSignal} signal */
async function fetchWhatIsStale(signal) {
  /** @type {Pick<typeof state, "worlds">} */
  const { worlds } = await ask({ path: "worlds" }, signal);
  if (mayPickWorld && worlds.length && !worlds.some(({ name }) => name === state.world))
    openWorld(worlds[0].name);
  mayPickWorld = false;
  signal.throwIfAborted();

  // The stream's news of the map's own write, or a lagging replica's news, may be older than what is shown.
  const changes = [...pending.values()].filter(
    ({ id, revision }) => revision > (state.zones?.get(id)?.revision ?? 0),
  );
  const whole = everythingStale || changes.length > MOST_SINGLE_FETCHES;
  pending = new Map();
  everythingStale = false;
  if (!whole && !changes.length) return update({ worlds });
  const zones = await (whole ? fetchWorld(signal) : fetchChanges(changes, signal));
  signal.throwIfAborted();
  for (const { revision } of zones.values()) heardOfRevision(revision);
  update({ worlds, zones });
}

/** Fetches what is stale, one round at a time, until nothing is. */
async function catchUp() {
  isWanted = true;
  if (isRunning) return;
  isRunning = true;
  while (isWanted) {
    await pause(GATHER_MS);
    isWanted = false;
    const { signal } = visit;
    const slow = setTimeout(() => update({ syncTrouble: state.syncTrouble ?? UPDATING }), SLOW_MS);
    try {
      await fetchWhatIsStale(signal);
      if (!everythingStale) update({ syncTrouble: null });
    } catch (error) {
      everythingStale = true;
      if (signal.aborted) continue;
      update({ syncTrouble: { label: "Offline", reason: messageOf(error) } });
      isWanted ||= !hasStatus(error, 400, 401, 403);
      await pause(RETRY_MS);
    } finally {
      clearTimeout(slow);
    }
  }
  isRunning = false;
}

/** Has the whole world fetched again. */
export function reload() {
  everythingStale = true;
  update({ syncTrouble: UPDATING });
  catchUp();
}

/**
 * Has a changed zone fetched again.
 * @param {Change} change
 */
export function refresh(change) {
  const isNews = change.revision >= (pending.get(change.id)?.revision ?? 0);
  if (change.world === state.world && isNews) pending.set(change.id, change);
  catchUp();
}

export function startSync() {
  watch(["world"], () => {
    visit.abort();
    visit = new AbortController();
    mayPickWorld = false;
    reload();
  });
  listen({ reset: reload, change: refresh });
}
