// Calls to the server's public routes. Every call ends: one that falls silent fails as a lost connection does.
/** @import { Call } from "../types.js" */
import { askForKey, currentKey, keepKey } from "./key.js";
import { state } from "./state.js";
import { inMapWords } from "./wording.js";

/** Allowed for the network and the store, beyond the time that the server gives a request's work. */
const SPARE_MS = 5000;
/** The slowest upload that is waited for. */
const UPLOAD_BYTES_A_MS = 100;

export const RETRY_MS = 1000;

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no reply
   * @param {{ detail: string, code?: string, field?: string }} problem
   */
  constructor(status, { detail, code, field }) {
    super(inMapWords(detail));
    this.status = status;
    this.code = code;
    this.field = field;
  }
}

/**
 * @param {unknown} error
 * @param {number[]} statuses
 */
export const hasStatus = (error, ...statuses) => error instanceof ApiError && statuses.includes(error.status);

/**
 * Whether the same call may work later.
 * @param {unknown} error
 */
export const isTemporary = (error) => hasStatus(error, 0, 408, 429, 502, 503, 504);

/**
 * For `catch`: a 404 gives null.
 * @param {unknown} error
 */
export function nullIfMissing(error) {
  if (!hasStatus(error, 404)) throw error;
  return null;
}

/** @param {number} milliseconds */
export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));

/** The event stream tells the server's own before anything else is asked. */
let timeLimitMs = 30_000;

/** @param {number} seconds */
export function heardOfTimeLimit(seconds) {
  // A longer timer would overflow, and fire at once.
  timeLimitMs = Math.min(seconds * 1000, 2 ** 30);
}

/** The newest revision heard of, and when. Sending it keeps a lagging replica from answering with older zones. */
export let newest = { revision: 0, heardAt: 0 };

/** @param {number} revision */
export function heardOfRevision(revision) {
  if (revision > newest.revision) newest = { revision, heardAt: performance.now() };
}

/** A restarted or restored server may count from lower down. */
export function forgetRevision() {
  newest = { revision: 0, heardAt: 0 };
}

/**
 * A call about one zone, by default of the open world.
 * @param {string} id
 * @param {string} [route] such as "/mesh"
 * @param {Call["query"]} [query]
 * @returns {Call}
 */
export const zoneCall = (id, route = "", query = {}) => ({
  path: `zones/${encodeURIComponent(id)}${route}`,
  query: { world: state.world, ...query },
});

/** @param {Call} call */
export function urlOf({ path, query = {} }) {
  const url = new URL(path, location.href);
  for (const [name, value] of Object.entries(query)) {
    // Only to an import does no world mean something other than the default one.
    if (value === undefined || (name === "world" && value === "default" && path !== "import")) continue;
    for (const each of [value].flat()) url.searchParams.append(name, String(each));
  }
  return url;
}

/**
 * @param {Call} call
 * @param {string | null} key
 */
function headersOf(call, key) {
  const headers = new Headers(call.headers);
  if (key) headers.set("Authorization", `Bearer ${key}`);
  if (newest.revision && !call.atAnyRevision) headers.set("Zonekeeper-Min-Revision", String(newest.revision));
  return headers;
}

/**
 * @param {number} status
 * @param {string} body a problem, unless it comes from a proxy
 */
function refusal(status, body) {
  const detail = `The server answered ${status}.`;
  try {
    return new ApiError(status, { detail, ...JSON.parse(body) });
  } catch {
    return new ApiError(status, { detail });
  }
}

/**
 * Sends a call once, and passes on the text of a successful reply as it arrives.
 * @param {Call} call
 * @param {{ key: string | null, isNew: boolean }} credentials
 * @param {(text: string) => void} take
 * @param {AbortSignal} [signal]
 */
async function attempt(call, { key, isNew }, take, signal) {
  const body = call.file ?? call.text ?? JSON.stringify(call.json);
  const bytes = call.file?.size ?? call.text?.length ?? 0;
  const patience = (call.patience ?? timeLimitMs + SPARE_MS) + bytes / UPLOAD_BYTES_A_MS;
  const silence = new AbortController();
  /** @type {<T>(step: Promise<T>) => Promise<T>} */
  const inTime = async (step) => {
    const timer = setTimeout(() => silence.abort(), patience);
    try {
      return await step;
    } catch {
      signal?.throwIfAborted();
      const detail = silence.signal.aborted ? "The server does not answer." : "The server cannot be reached.";
      throw new ApiError(0, { detail });
    } finally {
      clearTimeout(timer);
    }
  };

  const response = await inTime(
    fetch(urlOf(call), {
      method: call.method,
      headers: headersOf(call, key),
      body,
      signal: AbortSignal.any(signal ? [signal, silence.signal] : [silence.signal]),
      cache: "no-store",
    }),
  );
  const { status } = response;
  // A key replaces the one in use only once it has worked, so a wrong write key does not cost the read key.
  if (key && isNew && status < 500 && status !== 401 && status !== 403) keepKey(key);
  if (!response.ok) throw refusal(status, await inTime(response.text()));
  heardOfRevision(Number(response.headers.get("Zonekeeper-Revision")));

  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  while (reader) {
    const { done, value } = await inTime(reader.read());
    if (done) break;
    take(value);
  }
}

/**
 * Sends a call, asking for a key if need be. Rejects with an `ApiError`.
 * @param {Call} call
 * @param {(text: string) => void} take is given each piece of the reply
 * @param {AbortSignal} [signal]
 */
export async function send(call, take, signal) {
  let credentials = { key: currentKey(), isNew: false };
  for (;;) {
    try {
      return await attempt(call, credentials, take, signal);
    } catch (error) {
      const { key, isNew } = credentials;
      if (!(error instanceof ApiError) || !(error.status === 401 || (error.status === 403 && key)))
        throw error;
      if (!isNew && key !== currentKey()) {
        credentials = { key: currentKey(), isNew: false };
      } else {
        credentials = { key: await askForKey(key ? error.message : ""), isNew: true };
        if (!credentials.key) throw error;
      }
    }
  }
}

/**
 * @param {Call} call
 * @param {AbortSignal} [signal]
 */
export async function askForText(call, signal) {
  let reply = "";
  await send(call, (text) => (reply += text), signal);
  return reply;
}

/**
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>} the reply's JSON
 */
export const ask = async (call, signal) => JSON.parse((await askForText(call, signal)) || "null");
