// Listens to /events, and reconnects. It reads the stream itself because EventSource cannot send a key.
import {
  forgetRevision,
  hasStatus,
  heardOfRevision,
  heardOfTimeLimit,
  newest,
  pause,
  RETRY_MS,
  send,
} from "./api.js";
import { messageOf } from "./notice.js";
import { update } from "./state.js";

/** @typedef {{ reset(): void, change(zone: { world: string, id: string }): void, status(revision: number): void }} Listener */

/** The server sends its status every 2 s, so a stream that misses three has stalled. */
const STALLED_MS = 7000;
/** A healthy replica is under a second behind its database. */
const MOST_STALENESS_SECONDS = 3;
/** Allowed for a status to travel, while news of a later revision overtakes it on another connection. */
const TRANSIT_MS = 1000;

const CONNECTING = { label: "Connecting", reason: "" };
const BEHIND = {
  label: "Behind",
  reason: "This server has lost touch with its database, so zones may be out of date.",
};

/**
 * @param {{ revision: number, staleness: number, timeout: number }} status
 * @param {Listener} listener
 */
function takeStatus({ revision, staleness, timeout }, listener) {
  heardOfTimeLimit(timeout);
  listener.status(revision);
  const knownCurrentAt = performance.now() - staleness * 1000 - TRANSIT_MS;
  // A server that was current since we heard of a later revision is not lagging: its store has gone back.
  if (revision < newest.revision && knownCurrentAt > newest.heardAt) {
    forgetRevision();
    listener.reset();
  }
  update({ streamTrouble: staleness > MOST_STALENESS_SECONDS ? BEHIND : null });
}

/**
 * @param {string} block one event's lines
 * @param {Listener} listener
 */
function dispatch(block, listener) {
  const name = /^event: ?(.*)$/m.exec(block)?.[1];
  const data = JSON.parse(/^data: ?(.*)$/m.exec(block)?.[1] ?? "null");
  if (!data) return;
  heardOfRevision(data.revision);
  if (name === "status") takeStatus(data, listener);
  else if (name === "reset") listener.reset();
  else listener.change(data);
}

/**
 * @param {Listener} listener
 * @param {AbortSignal} signal
 */
function readStream(listener, signal) {
  let unfinished = "";
  const call = { path: "events", query: { status: true }, patience: STALLED_MS, atAnyRevision: true };
  const take = (/** @type {string} */ text) => {
    const blocks = (unfinished + text).split("\n\n");
    unfinished = blocks.pop() ?? "";
    for (const block of blocks) dispatch(block, listener);
  };
  return send(call, take, signal);
}

/**
 * @param {Listener} listener
 * @param {AbortSignal} signal
 */
async function stayConnected(listener, signal) {
  while (!signal.aborted) {
    const error = await readStream(listener, signal).then(
      () => "The server closed the connection.",
      (cause) => cause,
    );
    if (signal.aborted) return;
    if (hasStatus(error, 401, 403)) {
      const reason = `${messageOf(error)}. Reload the page to try again.`;
      return update({ streamTrouble: { label: "Refused", reason } });
    }
    update({ streamTrouble: { label: "Offline", reason: `${messageOf(error)} Trying again…` } });
    await pause(RETRY_MS);
  }
}

/** @param {Listener} listener */
export function listen(listener) {
  let connection = new AbortController();
  function reconnect() {
    connection.abort();
    connection = new AbortController();
    update({ streamTrouble: CONNECTING });
    // A browser allows six connections to a host, so hidden tabs give theirs up.
    if (!document.hidden) stayConnected(listener, connection.signal);
  }
  document.addEventListener("visibilitychange", reconnect);
  reconnect();
}
