// Zones' definitions, to and from the server. `priority` and `properties` stay text, so that saving cannot alter them.
/** @import { Call, Definition, Detail, Schemas, Summary } from "../types.js" */
import { ask, askForText, heardOfRevision, zoneCall } from "./api.js";
import { memberText } from "./json-text.js";

/**
 * @param {string} world
 * @param {string} id
 */
export const detailCall = (world, id) => zoneCall(id, "", { world, rings: true });

/**
 * @param {Call} call a `detailCall`
 * @param {AbortSignal} [signal]
 */
export async function askForDetail(call, signal) {
  const text = await askForText(call, signal);
  /** @type {Detail} */
  const detail = JSON.parse(text);
  for (const field of /** @type {const} */ (["priority", "properties"])) {
    if (field in detail.definition) detail.definition[field] = memberText(text, field);
  }
  heardOfRevision(detail.revision);
  return detail;
}

/** @param {Definition} definition */
export function definitionText({ priority, properties, ...rest }) {
  const members = [JSON.stringify(rest).slice(1, -1)];
  if (priority) members.push(`"priority":${priority}`);
  if (properties) members.push(`"properties":${properties}`);
  return `{${members.join(",")}}`;
}

/**
 * Every zone of a world, a page at a time.
 * @param {Call["query"]} query
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Summary[]>}
 */
export async function* pagesOfZones(query, signal) {
  let after;
  do {
    /** @type {Omit<Schemas["ZonePage"], "zones"> & { zones: Summary[] }} */
    const page = await ask({ path: "zones", query: { ...query, after } }, signal);
    yield page.zones;
    after = page.next;
  } while (after);
}
