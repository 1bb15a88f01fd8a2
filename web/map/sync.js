// Keeps the open world's zones, and the chosen zone's definition, equal to the server's.
/** @import { Detail, Summary, Zone } from "../types.js" */
import { ask, hasStatus, send, zoneCall } from "./api.js";
import { listen } from "./events.js";
import { latest } from "./latest.js";
import { report } from "./notice.js";
import { choose, chosenZone, openWorld, state, update, watch } from "./state.js";
import { toZone } from "./zone.js";

/** With more changed zones than this, reading the world in pages is quicker than asking for each. */
const MOST_SINGLE_FETCHES = 50;
/** Changes that come together are fetched together. */
const GATHER_MS = 30;
const RETRY_MS = 2000;

/** What happened last to each zone that has yet to be fetched. @type {Map<string, "put" | "delete">} */
let pending = new Map();
let everythingStale = true;
/** Until a world has been shown or linked to, any world with zones is better than an empty default. */
let mayPickWorld = !location.hash;

/** @param {string} world */
async function fetchWorld(world) {
  /** @type {Map<string, Zone>} */
  const zones = new Map();
  let after;
  do {
    /** @type {{ zones: Summary[], next?: string }} */
    const page = await ask({ path: "zones", query: { world, rings: true, after } });
    for (const summary of page.zones) zones.set(summary.id, toZone(summary));
    after = page.next;
  } while (after && world === state.world);
  return zones;
}

/** @param {Map<string, "put" | "delete">} changes */
async function fetchChanges(changes) {
  const zones = new Map(state.zones);
  await Promise.all(
    [...changes].map(async ([id, change]) => {
      const summary = change === "put" && (await ask(zoneCall(id, "", { rings: true })).catch(ignoreMissing));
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

const catchUp = latest(
  async () => {
    await new Promise((resume) => setTimeout(resume, GATHER_MS));
    /** @type {Pick<typeof state, "worlds">} */
    const { worlds } = await ask({ path: "worlds" });
    if (mayPickWorld && worlds.length && !worlds.some(({ name }) => name === state.world))
      openWorld(worlds[0].name);
    mayPickWorld = false;

    const { world } = state;
    const changes = pending;
    const whole = everythingStale || changes.size > MOST_SINGLE_FETCHES;
    pending = new Map();
    everythingStale = false;
    if (!whole && !changes.size) return update({ worlds });
    const zones = await (whole ? fetchWorld(world) : fetchChanges(changes));
    if (world !== state.world || (!whole && !state.zones)) return;
    update({ worlds, zones });
    if (state.chosen !== null && !zones.has(state.chosen) && !pending.has(state.chosen)) choose(null);
  },
  (error) => {
    report(error);
    everythingStale = true;
    if (hasStatus(error, 0, 503)) setTimeout(catchUp, RETRY_MS);
  },
);

function reload() {
  everythingStale = true;
  catchUp();
}

/**
 * Has a zone of the open world fetched again.
 * @param {string} id
 * @param {"put" | "delete"} change
 */
export function refresh(id, change) {
  pending.set(id, change);
  catchUp();
}

/**
 * Parses JSON, keeping each number's digits, so that saving a zone cannot round a 64-bit id in its properties.
 * @param {string} text
 */
function parseVerbatim(text) {
  const { rawJSON } = /** @type {{ rawJSON?: (text: string) => unknown }} */ (JSON);
  /** @type {(key: string, value: unknown, context?: { source: string }) => unknown} */
  const keepDigits = (_, value, context) =>
    typeof value === "number" && rawJSON && context ? rawJSON(context.source) : value;
  return JSON.parse(text, keepDigits);
}

const loadDetail = latest(
  async () => {
    const zone = chosenZone();
    if (!zone) return;
    const text = await (await send(zoneCall(zone.id, "", { rings: true }))).text();
    /** @type {Detail} */
    const detail = JSON.parse(text);
    if (detail.definition.properties)
      detail.definition.properties = parseVerbatim(text).definition.properties;
    if (state.world === detail.world && state.chosen === detail.id) update({ detail });
  },
  (error) => hasStatus(error, 404) || report(error),
);

export function startSync() {
  /** @type {Zone | undefined} */
  let detailed;
  watch(["zones", "chosen", "preview"], () => {
    if (chosenZone() === detailed) return;
    detailed = chosenZone();
    loadDetail();
  });
  watch(["world"], reload);
  listen({
    reset: reload,
    change: ({ world, id, change }) => (world === state.world ? refresh(id, change) : catchUp()),
  });
}
