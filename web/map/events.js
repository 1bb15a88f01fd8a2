// Listens to /events, and reconnects. It reads the stream itself because EventSource cannot send a key.
import { forgetRevision, hasStatus, heardOfRevision, send } from "./api.js";
import { byId } from "./dom.js";
import { messageOf, notify } from "./notice.js";

/** @typedef {{ revision: number, world: string, id: string, change: "put" | "delete" }} Change */
/** @typedef {{ reset(): void, change(change: Change): void }} Listener */

const RECONNECT_MS = 1000;

/** @param {string} text */
function showConnection(text) {
  byId("connection").textContent = text;
  byId("connection").classList.toggle("live", text === "Live");
}

/**
 * @param {string} block one event's lines
 * @param {Listener} listener
 */
function dispatch(block, listener) {
  const data = /^data: ?(.*)$/m.exec(block)?.[1];
  if (/^event: ?reset$/m.test(block)) {
    forgetRevision();
    listener.reset();
  } else if (data) {
    const change = JSON.parse(data);
    heardOfRevision(change.revision);
    listener.change(change);
  }
}

/**
 * @param {Listener} listener
 * @param {AbortSignal} signal
 */
async function readStream(listener, signal) {
  forgetRevision();
  const { body } = await send({ path: "events" }, signal);
  if (!body) return;
  showConnection("Live");
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const blocks = (unfinished + chunk.value).split("\n\n");
    unfinished = blocks.pop() ?? "";
    for (const block of blocks) dispatch(block, listener);
  }
}

/**
 * @param {Listener} listener
 * @param {AbortSignal} signal
 */
async function stayConnected(listener, signal) {
  while (!signal.aborted) {
    try {
      await readStream(listener, signal);
    } catch (error) {
      if (hasStatus(error, 401, 403)) {
        showConnection("Refused");
        notify(`${messageOf(error)}. Reload the page to try again.`, true);
        return;
      }
    }
    if (signal.aborted) return;
    showConnection("Offline");
    await new Promise((resume) => setTimeout(resume, RECONNECT_MS));
  }
}

/** @param {Listener} listener */
export function listen(listener) {
  let connection = new AbortController();
  // A browser allows six connections to a host, so hidden tabs give theirs up.
  document.addEventListener("visibilitychange", () => {
    connection.abort();
    connection = new AbortController();
    if (!document.hidden) stayConnected(listener, connection.signal);
  });
  stayConnected(listener, connection.signal);
}
