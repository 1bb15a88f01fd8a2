// Makes an edit on a zone that someone else has changed meanwhile, where the two changed different things.
/** @import { Definition } from "../types.js" */
import { indented } from "./json-text.js";
import { SHAPE_FIELDS } from "./shape.js";

/**
 * The fields that an edit can change, by what the user calls them. Those of one group mean nothing apart.
 * @type {Record<string, (keyof Definition)[]>}
 */
const GROUPS = {
  id: ["id"],
  name: ["name"],
  tags: ["tags"],
  priority: ["priority"],
  properties: ["properties"],
  heights: ["height"],
  weld: ["weld"],
  steps: ["compose"],
  shape: [...SHAPE_FIELDS, "mesh", "transform"],
};

/** The server leaves these out. */
const BLANKS = [undefined, "null", '""', "[]", "{}"];

/**
 * Equal for two definitions that agree in these fields, in whatever order their members are.
 * @param {Definition} definition
 * @param {(keyof Definition)[]} fields
 */
function spelling({ priority, properties = "{}", ...rest }, fields) {
  const plain = { ...rest, priority: priority === "0" ? "" : priority, properties: indented(properties) };
  /** @type {(key: string, value: unknown) => unknown} */
  const sorted = (_, value) => {
    if (!value || typeof value !== "object" || Array.isArray(value)) return value;
    return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
  };
  const texts = fields.map((field) => JSON.stringify(plain[field], sorted));
  return texts.map((text) => (BLANKS.includes(text) ? "" : text)).join();
}

/**
 * What an edit changes, such as "tags" or "shape".
 * @param {Definition} from
 * @param {Definition} to
 */
export const changedGroups = (from, to) =>
  Object.keys(GROUPS).filter((name) => spelling(from, GROUPS[name]) !== spelling(to, GROUPS[name]));

/**
 * `theirs`, with what an edit changed. Null if they have changed any of that in another way.
 * @param {Definition} from
 * @param {Definition} to
 * @param {Definition} theirs
 * @returns {Definition | null}
 */
export function merged(from, to, theirs) {
  let result = theirs;
  for (const fields of Object.values(GROUPS)) {
    const [before, mine, other] = [from, to, theirs].map((definition) => spelling(definition, fields));
    if (mine === before) continue;
    if (other !== before && other !== mine) return null;
    result = { ...result, ...Object.fromEntries(fields.map((field) => [field, to[field]])) };
  }
  return result;
}
