// Keeps the list of worlds, and the open world's zones, equal to the server's.
/** @import { Edit, Schemas, Zone } from "../types.js" */
import { ask, hasStatus, heardOfRevision, nullIfMissing, pause, RETRY_MS } from "./api.js";
import { askForDetail, detailCall, pagesOfZones } from "./definition.js";
import { listen } from "./events.js";
import { messageOf } from "./notice.js";
import { isMatch, openWorld, state, storedWorld, update, watch } from "./state.js";
import { afterEdits, publish } from "./waiting.js";
import { toZone } from "./zone.js";

/** With more changed zones than this, reading the world in pages is quicker than asking for each. */
const MOST_SINGLE_FETCHES = 50;
/** Changes that come together are fetched together. */
const GATHER_MS = 30;
/** A change that takes longer than this to fetch leaves the map out of date, and it says so. */
const SLOW_MS = 1000;

const UPDATING = { label: "Updating", reason: "" };

/** The ids of the zones that have yet to be fetched. @type {Set<string>} */
let stale = new Set();
/** The edits that were saved since the fetching began, which may have missed them. @type {Edit[]} */
let savedMeanwhile = [];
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
 * @param {string[]} ids
 * @param {AbortSignal} signal
 */
async function fetchZones(ids, signal) {
  const zones = new Map(state.stored);
  await Promise.all(
    ids.map(async (id) => {
      const detail = await askForDetail(detailCall(state.world, id), signal).catch(nullIfMissing);
      if (detail) zones.set(id, toZone(detail));
      else zones.delete(id);
    }),
  );
  return zones;
}

/**
 * What has become of the open world, which the server does not list.
 * @param {AbortSignal} signal
 */
async function fetchFate(signal) {
  const was = storedWorld();
  if (!was && (state.stored || state.world === "default")) return state.fate;
  const reason = await ask({ path: `worlds/${encodeURIComponent(state.world)}` }, signal).catch(messageOf);
  if (/has expired/.test(reason)) return `The world ${state.world} has expired.`;
  return was && isMatch(was) ? `The world ${state.world} has been deleted.` : "";
}

/** @param {AbortSignal} signal */
async function fetchWhatIsStale(signal) {
  /** @type {Schemas["WorldList"]} */
  const { worlds } = await ask({ path: "worlds" }, signal);
  if (mayPickWorld && worlds.length && !worlds.some(({ name }) => name === state.world))
    openWorld(worlds[0].name);
  mayPickWorld = false;
  const fate = worlds.some(({ name }) => name === state.world) ? "" : await fetchFate(signal);
  signal.throwIfAborted();

  // A world that has ended has no zones, whether or not the news of each has come.
  const [ids, whole] = [
    [...stale],
    everythingStale || stale.size > MOST_SINGLE_FETCHES || fate !== state.fate,
  ];
  [stale, savedMeanwhile, everythingStale] = [new Set(), [], false];
  if (!whole && !ids.length) return update({ worlds });
  const zones = await (whole ? fetchWorld(signal) : fetchZones(ids, signal));
  signal.throwIfAborted();
  for (const { revision } of zones.values()) heardOfRevision(revision);
  publish({ worlds, fate, stored: afterEdits(zones, savedMeanwhile) });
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

/** @param {{ world: string, id: string }} zone */
function markStale({ world, id }) {
  if (world === state.world) stale.add(id);
  catchUp();
}

/**
 * Has the zones of an edit that has left the queue fetched again.
 * @param {Edit} edit
 * @param {{ isSaved?: boolean }} [outcome]
 */
export function refetch(edit, { isSaved } = {}) {
  if (isSaved) savedMeanwhile.push(edit);
  for (const zone of [edit.from, edit.to]) if (zone) markStale(zone);
}

export function startSync() {
  watch(["world"], () => {
    visit.abort();
    visit = new AbortController();
    mayPickWorld = false;
    reload();
  });
  // A world's heartbeat, and the end of one that has no zones, change only the revision.
  let lastRevision = 0;
  const status = (/** @type {number} */ revision) => {
    if (revision !== lastRevision) catchUp();
    lastRevision = revision;
  };
  listen({ reset: reload, change: markStale, status });
}
