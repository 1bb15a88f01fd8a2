// The page's address, which holds the world and the chosen zone: it follows the map, and the map follows it.
/** @import { Plane } from "../types.js" */
import { bringIntoView } from "./camera.js";
import { readId } from "./inputs.js";
import { messageOf, notify } from "./notice.js";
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
  try {
    openWorld(readId(link.get("world") || "default"));
  } catch (error) {
    notify(`No world can be called "${link.get("world")}". ${messageOf(error)}`, { isError: true });
    return writeAddress();
  }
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

export function startAddress() {
  watch(["world", "chosen", "emptyPlane"], writeAddress);
  watch(["zones"], arrive);
  addEventListener("hashchange", followAddress);
  followAddress();
}
