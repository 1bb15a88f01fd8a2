// Keeps the chosen zone's definition at hand, and says why when the zone goes.
/** @import { Detail, Zone } from "../types.js" */
import { hasStatus } from "./api.js";
import { askForDetail, detailCall } from "./definition.js";
import { byId } from "./dom.js";
import { drafted } from "./draft.js";
import { restore } from "./edits.js";
import { messageOf, notify } from "./notice.js";
import { question } from "./question.js";
import { choose, state, update, watch } from "./state.js";
import { publish } from "./waiting.js";
import { successorOf, titleOf, toZone } from "./zone.js";

/** The stored zones when the chosen one was last among them. @type {Map<string, Zone> | null} */
let lastWithChosen = null;

/** @param {Detail} gone */
function explainAbsence(gone) {
  const successor = successorOf(toZone(gone), lastWithChosen, state.stored?.values() ?? []);
  if (successor) {
    // Its panel stays open, since a field may hold typing.
    const { id, detail = drafted(gone, { ...gone.definition, id }) } = successor;
    update({ chosen: id, detail, composed: detail.composed ? toZone(detail) : null });
    return notify(`Someone else renamed ${gone.id} to ${id}.`);
  }
  choose(null);
  if (state.fate) return notify(state.fate, { isError: true });
  const action = { name: "Bring it back", run: () => restore(gone) };
  notify(`Someone else deleted ${titleOf(gone)}.`, { isError: true, action });
}

function show() {
  const { chosen, zones, stored, detail: shown } = state;
  const zone = zones?.get(chosen ?? "");
  if (chosen !== null && zones && !zone && shown) return explainAbsence(shown);
  if (stored?.has(chosen ?? "")) lastWithChosen = stored;
  // The last definition stays while a newer one loads, since its fields may hold typing.
  const detail = zone?.detail ?? (shown?.id === chosen ? shown : null);
  if (detail !== shown) update({ detail, composed: detail?.composed ? toZone(detail) : null });
}

const loadDetail = question({
  status: byId("zone-status"),
  calls() {
    const { chosen, zones, stored, world } = state;
    if (chosen === null || !zones) return [];
    const zone = stored?.get(chosen);
    // A composed zone changes with any of its parts. Of one that does not exist, the server guesses what was meant.
    const isWanted = zone ? !zone.detail || zone.composed : !zones.has(chosen);
    return isWanted ? [detailCall(world, chosen)] : [];
  },
  async read(call, signal) {
    const zone = state.stored?.get(state.chosen ?? "");
    const detail = await askForDetail(call, signal);
    if (zone) zone.detail = detail;
  },
  show() {
    publish({});
    show();
  },
  clear() {},
  explain(error) {
    if (!hasStatus(error, 404)) return undefined;
    if (state.detail) return "";
    choose(null);
    notify(`The map cannot go there: ${messageOf(error)}`, { isError: true });
    return "";
  },
});

export function startChosen() {
  watch(["chosen", "zones"], show);
  watch(["chosen", "stored"], loadDetail);
}
