// What a panel asks the server. The panel shows the answer to its current question, or that it is waiting, or why it
// failed; and a failure that may pass is tried again.
/** @import { Call } from "../types.js" */
import { ask, isTemporary, RETRY_MS, urlOf } from "./api.js";
import { showCurl } from "./curl.js";
import { messageOf } from "./notice.js";

/** How long an answer may stay while a fresher one is on its way, so that a busy zone does not make it flicker. */
const GRACE_MS = 400;

/**
 * @typedef {object} Panel
 * @property {HTMLElement} status where waiting and failure are told, and what `show` returns
 * @property {HTMLElement} [curl] where the calls are shown as commands
 * @property {() => Call[]} calls the current question; none if there is nothing to ask
 * @property {(replies: any[]) => string | void} show
 * @property {() => void} clear
 * @property {(call: Call, signal: AbortSignal) => Promise<unknown>} [read] by default, the reply's JSON
 * @property {(error: unknown) => string | void} [explain] words for a failure, in place of the server's
 * @property {boolean} [followsPointer] its answer names its question, so the last one may stay for a moment
 */

/**
 * Returns the function to call whenever the question, or the answer to it, may have changed.
 * @param {Panel} panel
 */
export function question({ status, curl, calls, show, clear, read = ask, explain, followsPointer }) {
  /** @type {Call[]} */
  let current = [];
  /** One request runs at a time, so that a moving pointer cannot pile them up. @type {AbortController | null} */
  let running = null;
  let isRunningOutdated = false;
  let waitingTimer = 0;
  let retryTimer = 0;

  /**
   * @param {string} text
   * @param {boolean} [isError]
   */
  function tell(text, isError = false) {
    clearTimeout(waitingTimer);
    waitingTimer = 0;
    status.textContent = text;
    status.classList.toggle("error", isError);
  }

  function showWaiting() {
    clear();
    tell("Waiting for the server…");
  }

  async function run() {
    const { signal } = (running = new AbortController());
    isRunningOutdated = false;
    try {
      const replies = await Promise.all(current.map((call) => read(call, signal)));
      if (signal.aborted) return;
      const text = show(replies) ?? "";
      // Showing an answer may have changed the question.
      if (!signal.aborted) tell(text);
    } catch (error) {
      if (signal.aborted) return;
      clear();
      const again = isTemporary(error);
      const text = explain?.(error) ?? `${messageOf(error)}${again ? " Trying again…" : ""}`;
      if (!signal.aborted) tell(text, true);
      if (again && !isRunningOutdated) retryTimer = setTimeout(run, RETRY_MS);
    }
    if (signal.aborted) return;
    running = null;
    if (isRunningOutdated) askAgain();
  }

  function askAgain() {
    waitingTimer ||= setTimeout(showWaiting, GRACE_MS);
    if (running) isRunningOutdated = true;
    else run();
  }

  return () => {
    const previous = current;
    current = calls();
    clearTimeout(retryTimer);
    const isSame = sameCalls(previous, current);
    if (curl && !isSame) showCurl(curl, ...current);
    if (current.length && previous.length && (isSame || followsPointer)) return askAgain();
    running?.abort();
    running = null;
    if (current.length) {
      showWaiting();
      run();
    } else {
      clear();
      tell("");
    }
  };
}

/**
 * @param {Call[]} a
 * @param {Call[]} b
 */
const sameCalls = (a, b) =>
  a.length === b.length &&
  a.every((call, i) => urlOf(call).href === urlOf(b[i]).href && call.file === b[i].file);
