// Calls to the server's public routes.
/** @import { Call } from "../types.js" */
import { askForKey, currentKey } from "./key.js";
import { state } from "./state.js";

export class ApiError extends Error {
  /**
   * @param {number} status 0 if there was no reply
   * @param {string} detail
   */
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

/** The newest revision heard of. Sending it keeps a lagging replica from answering with older zones. */
let newestRevision = 0;

/** @param {number} revision */
export function heardOfRevision(revision) {
  newestRevision = Math.max(newestRevision, revision);
}

/** A restarted or restored server may count from lower down. */
export function forgetRevision() {
  newestRevision = 0;
}

/**
 * A call about one zone of the open world.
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
    if (value === undefined || (name === "world" && value === "default")) continue;
    for (const each of [value].flat()) url.searchParams.append(name, String(each));
  }
  return url;
}

/**
 * Resolves to a successful response, asking for a key if need be; rejects with an `ApiError`.
 * @param {Call} call
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response>}
 */
export async function send(call, signal) {
  const key = currentKey();
  const headers = new Headers();
  if (key) headers.set("Authorization", `Bearer ${key}`);
  if (newestRevision) headers.set("Zonekeeper-Min-Revision", String(newestRevision));
  if (call.ifMatch !== undefined) headers.set("If-Match", `"${call.ifMatch}"`);
  const body = call.file ?? JSON.stringify(call.json);
  const response = await fetch(urlOf(call), {
    method: call.method,
    headers,
    body,
    signal,
    cache: "no-store",
  }).catch(() => {
    throw new ApiError(0, "The server cannot be reached.");
  });
  if (response.ok) {
    heardOfRevision(Number(response.headers.get("Zonekeeper-Revision")));
    return response;
  }
  const problem = await response.json().catch(() => ({}));
  const detail = problem.detail ?? `The server answered ${response.status}.`;
  if (response.status === 401 || (response.status === 403 && key)) {
    if (key !== currentKey() || (await askForKey(key ? detail : ""))) return send(call, signal);
  }
  throw new ApiError(response.status, detail);
}

/**
 * @param {Call} call
 * @returns {Promise<any>} the reply's JSON
 */
export const ask = async (call) => (await send(call)).json();

/**
 * @param {unknown} error
 * @param {number[]} statuses
 */
export const hasStatus = (error, ...statuses) => error instanceof ApiError && statuses.includes(error.status);
