// The page's address, which holds the world and the chosen zone: it follows the map, and the map follows it.
/** @import { Plane } from "../types.js" */
import { bringIntoView } from "./camera.js";
import { AXES } from "./plane.js";
import { choose, chosenZone, openWorld, state, storedWorld, update, watch } from "./state.js";

/** The zone that the address named, until the map has gone there. @type {string | null} */
let destination = null;

function writeAddress() {
  const link = new URLSearchParams({ world: state.world });
  if (state.chosen !== null) link.set("zone", state.chosen);
  if (state.emptyPlane !== "xy" && !storedWorld()) link.set("plane", state.emptyPlane);
  if (location.hash !== `#${link}`) history.replaceState(null, "", `#${link}`);
}

function followAddress() {
  const link = new URLSearchParams(location.hash.slice(1));
  const plane = /** @type {Plane | undefined} */ (
    Object.keys(AXES).find((name) => name === link.get("plane"))
  );
  openWorld(link.get("world") || "default");
  if (plane) update({ emptyPlane: plane });
  destination = link.get("zone") || null;
  choose(destination);
  arrive();
}

function arrive() {
  const zone = chosenZone();
  if (zone?.id !== destination) return;
  destination = null;
  bringIntoView(zone);
}

export function startLink() {
  watch(["world", "chosen", "emptyPlane"], writeAddress);
  watch(["zones"], arrive);
  addEventListener("hashchange", followAddress);
  followAddress();
}
