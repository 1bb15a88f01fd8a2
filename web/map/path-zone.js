// Which zone a path that starts at a click moves in.
/** @import { Schemas, Vec } from "../types.js" */
import { ask, urlOf, zoneCall } from "./api.js";
import { isDrawnAt, zonesAt } from "./floor.js";
import { OBSTACLE_TAGS } from "./obstacles.js";
import { fromPlane, toParameters } from "./plane.js";
import { chosenZone, currentPlane, state } from "./state.js";

const MOST_COMPOSED_ASKED = 200;

/**
 * The first composed zone that holds a point. The server is asked, since their listed outlines do not follow their parts.
 * @param {Vec} at
 */
async function composedAt(at) {
  const zones = state.listed.filter(({ composed }) => composed).slice(0, MOST_COMPOSED_ASKED);
  if (!zones.length) return undefined;
  const requests = zones.map(({ id }) => {
    const call = zoneCall(id, "/contains", toParameters(fromPlane(at, currentPlane())));
    return { url: `/${call.path}${urlOf(call).search}` };
  });
  /** @type {{ results: { body: Partial<Schemas["Containment"]> }[] }} */
  const { results } = await ask({ method: "POST", path: "batch", json: { requests } });
  return zones.find((_, index) => results[index].body.inside);
}

/**
 * The chosen zone, unless the point is outside it or in something that it keeps out of. Otherwise the pen or pond that
 * the point is in, or else a composed zone, which was made to be walked in, or else the topmost zone.
 * @param {Vec} at
 * @param {string[]} keptOutOf tags
 */
export async function zoneToWalkIn(at, keptOutOf) {
  const [chosen, [topmost]] = [chosenZone(), zonesAt(at)];
  const isTagged = (/** @type {string[]} */ tags) => topmost?.tags.some((tag) => tags.includes(tag));
  // What is solid may be the very floor, or a roof.
  const enclosures = OBSTACLE_TAGS.filter((tag) => tag !== "solid");
  if (chosen && isDrawnAt(chosen, at) && !isTagged(enclosures.filter((tag) => keptOutOf.includes(tag))))
    return chosen;
  return isTagged(enclosures) ? topmost : ((await composedAt(at)) ?? topmost);
}
