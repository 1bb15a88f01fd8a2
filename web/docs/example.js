// The examples ask about one zone, in a world of their own. It is made when one of them first needs it.

import { example, resolve, spec } from "./spec.js";
import { make, prose } from "./text.js";

/** @import { Operation } from "./spec.js" */
/** @import { Call } from "./send.js" */

const creation = spec.paths["/zones"].post;
const definition = example(creation.requestBody?.content?.["application/json"] ?? {});
const world = example(creation.parameters?.map(resolve).find(({ name }) => name === "world") ?? {});

/**
 * Resolves to a note for the reader, if it made the zone.
 * @param {Call} call
 * @param {Operation} operation
 */
export async function makeExampleZone({ method, url, body, key }, operation) {
  const isInExample =
    url.searchParams.get("world") === world || body?.includes(world) || url.pathname.endsWith(`/${world}`);
  const needsZone = operation !== creation && method !== "DELETE" && !operation.tags?.includes("operation");
  if (!isInExample || !needsZone) return [];
  const { id } = JSON.parse(definition);
  try {
    const headers = new Headers(key ? { Authorization: `Bearer ${key}` } : {});
    if ((await fetch(`zones/${id}?world=${world}`, { headers })).status !== 404) return [];
    if (!(await fetch(`zones?world=${world}`, { method: "POST", headers, body: definition })).ok) return [];
    return [
      make(
        "p",
        {},
        ...prose(
          `The page first made the zone \`${id}\`, in the world \`${world}\`, for the examples to ask about.`,
        ),
      ),
    ];
  } catch {
    // The call itself will fail in the same way, and say so.
    return [];
  }
}
