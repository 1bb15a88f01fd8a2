// The one queue that every write to a zone goes through.
//
// An edit names the revision that the user saw. If the zone has moved on only by this queue's own writes, the edit is
// made on the latest of them; if anyone else has changed it, the edit is refused. A write that fails for a passing
// reason is sent again, and one whose reply was lost is recognised, so nothing is saved twice.
/** @import { Call, Change, Definition, Detail, Version } from "../types.js" */
import { hasStatus, isTemporary, pause, RETRY_MS, send, zoneCall } from "./api.js";
import { withPartRenamed } from "./compose.js";
import { askForDetail, definitionText, detailCall, dryRun, pagesOfZones } from "./definition.js";
import { messageOf } from "./notice.js";
import { choose, state, update } from "./state.js";
import { refresh, reload } from "./sync.js";

/** A write that was refused because of what someone else did. */
export class Conflict extends Error {}

export class IdTaken extends Conflict {}

/**
 * A zone's unbroken run of writes from this page: the revisions that it went through, and where they led.
 * @typedef {{ revisions: Set<number | null>, latest: Version }} Run
 */

/** By `keyOf` each id that the zone has had. @type {Map<string, Run>} */
const runs = new Map();
/** The `keyOf` the zone that is being deleted or renamed. */
let removing = "";
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let patience = new AbortController();

/**
 * @param {string} world
 * @param {string} id
 */
export const keyOf = (world, id) => `${world}/${id}`;

/** @type {(world: string, id: string) => boolean} */
export const isBeingRemoved = (world, id) => removing === keyOf(world, id);

/**
 * What this page's own writes have made of a version.
 * @param {Version} version
 */
export function afterOwnWrites(version) {
  const run = runs.get(keyOf(version.world, version.id));
  return version.revision !== null && run?.revisions.has(version.revision) ? run.latest : version;
}

/**
 * @param {Version} from
 * @param {Version} to
 */
function record(from, to) {
  const known = runs.get(keyOf(from.world, from.id));
  const isUnbroken = known?.latest.id === from.id && known.latest.revision === from.revision;
  const run = isUnbroken ? known : { revisions: new Set([from.revision]), latest: to };
  run.revisions.add(to.revision);
  run.latest = to;
  for (const { world, id } of [from, to]) runs.set(keyOf(world, id), run);
}

/**
 * Runs `work` after all that was queued before it.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} work
 */
export function enqueue(work) {
  const { signal } = patience;
  update({ unsaved: state.unsaved + 1 });
  const done = queue
    .then(() => work(signal))
    .finally(() => update({ unsaved: state.unsaved - 1, saveTrouble: "" }));
  queue = done.catch(() => {});
  return done;
}

/** Stops trying to save what is in the queue. */
export function giveUp() {
  patience.abort(new Error("You stopped trying, so this change may not be saved."));
  patience = new AbortController();
  reload();
}

/**
 * Tries until the server gives an answer, good or bad.
 * @template T
 * @param {() => Promise<T>} attempt
 * @param {AbortSignal} signal
 */
async function persistently(attempt, signal) {
  for (;;) {
    signal.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      if (!isTemporary(error)) throw error;
      update({ saveTrouble: `Not saved yet. ${messageOf(error)} Trying again…` });
      await pause(RETRY_MS);
    }
  }
}

/**
 * Makes a zone `definition`, or deletes it, if it still is `from`. Resolves to what it then is.
 * @param {Version} from
 * @param {Definition | null} definition
 * @param {AbortSignal} signal
 * @returns {Promise<Version>}
 */
async function replace({ world, id, revision }, definition, signal) {
  /** @type {Call} */
  const call = {
    ...zoneCall(id, "", { world }),
    method: definition ? "PUT" : "DELETE",
    headers: revision === null ? { "If-None-Match": "*" } : { "If-Match": `"${revision}"` },
    text: definition ? definitionText(definition) : undefined,
  };
  const attempt = async () => {
    let reply = "";
    const committed = await send(call, (text) => (reply += text), signal);
    refresh({ world, id, revision: committed, change: definition ? "put" : "delete" });
    return definition && /** @type {number} */ (JSON.parse(reply).revision);
  };
  try {
    return { world, id, revision: await persistently(attempt, signal) };
  } catch (error) {
    // To a PUT, a 404 is about a composed zone's part.
    if (!hasStatus(error, 412) && (definition || !hasStatus(error, 404))) throw error;
  }

  // What stands in the way may be this very write, sent before by the map or by the browser, whose reply was lost.
  reload();
  if (definition) {
    const trial = await persistently(() => dryRun(world, definition, signal), signal).catch(unless(409));
    if (trial?.isStored) return { world, id, revision: trial.summary.revision };
  } else if (!(await read(world, id, signal))) {
    return { world, id, revision: null };
  }
  throw revision === null ? new IdTaken(`Another zone has the id "${id}".`) : changedByAnother();
}

const changedByAnother = () => new Conflict("Someone else changed this zone, so your change was not saved.");

/** @param {number} status */
const unless = (status) => (/** @type {unknown} */ error) => {
  if (!hasStatus(error, status)) throw error;
  return null;
};

/** @type {(world: string, id: string, signal: AbortSignal) => Promise<Detail | null>} */
const read = (world, id, signal) =>
  persistently(() => askForDetail(detailCall(world, id), signal), signal).catch(unless(404));

/**
 * Gives a zone another id: first the new zone, then the composed zones that name it, and last the old zone goes.
 * @param {Version} from
 * @param {Definition} definition
 * @param {AbortSignal} signal
 */
async function rename(from, definition, signal) {
  const { world } = from;
  const to = await replace({ world, id: definition.id, revision: null }, definition, signal);
  await persistently(async () => {
    for await (const page of pagesOfZones({ world }, signal)) {
      for (const user of page.filter(({ composed }) => composed))
        await write(user, (zone) => withPartRenamed(zone.definition, from.id, to.id), signal);
    }
  }, signal);
  await replace(from, null, signal);
  return to;
}

/**
 * Creates a zone. To be called from the queue.
 * @param {string} world
 * @param {Definition} definition
 * @param {AbortSignal} signal
 */
export async function writeNew(world, definition, signal) {
  const from = { world, id: definition.id, revision: null };
  const to = await replace(from, definition, signal);
  record(from, to);
  if (world === state.world) choose(to.id);
  return to;
}

/**
 * Changes, renames or deletes a zone. To be called from the queue. Resolves to what the zone is now, and to what it
 * was if this changed it.
 * @param {Version} seen the zone that the edit was made on
 * @param {Change} change
 * @param {AbortSignal} signal
 * @returns {Promise<{ to: Version, was?: Definition }>}
 */
export async function write(seen, change, signal) {
  const { world, id, revision } = afterOwnWrites(seen);
  const from = { world, id, revision };
  if (revision === null) return { to: from };
  const zone = await read(world, id, signal);
  if (!zone) throw new Conflict("Someone else deleted this zone, so your change was not saved.");
  if (zone.revision !== revision) throw changedByAnother();
  const definition = await persistently(async () => change(zone, signal), signal);
  if (definition === zone.definition) return { to: from };

  const isRemoval = definition?.id !== id;
  if (isRemoval) removing = keyOf(world, id);
  try {
    const to = await (definition && isRemoval
      ? rename(from, definition, signal)
      : replace(from, definition, signal));
    record(from, to);
    if (isRemoval && world === state.world && id === state.chosen) {
      // A renamed zone's panel stays open, since the next field may have the focus.
      if (definition) update({ chosen: to.id });
      else choose(null);
    }
    return { to, was: to.revision === revision ? undefined : zone.definition };
  } finally {
    if (isRemoval) removing = "";
  }
}
