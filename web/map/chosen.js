// Keeps the chosen zone's definition equal to the server's, and says so when there is no such zone.
/** @import { Detail, Zone } from "../types.js" */
import { hasStatus } from "./api.js";
import { askForDetail, detailCall } from "./definition.js";
import { byId } from "./dom.js";
import { create } from "./edits.js";
import { messageOf, notify, report } from "./notice.js";
import { question } from "./question.js";
import { choose, state, update, watch } from "./state.js";
import { isBeingRemoved } from "./writes.js";
import { titleOf, toZone } from "./zone.js";

/** @param {unknown} error */
function chosenIsMissing(error) {
  const { detail, chosen } = state;
  if (chosen === null || isBeingRemoved(state.world, chosen)) return;
  choose(null);
  if (!detail) return notify(`The map cannot go there: ${messageOf(error)}`, { isError: true });
  const action = { name: "Bring it back", run: () => create(detail.world, detail.definition).catch(report) };
  notify(`Someone else deleted ${titleOf(detail)}.`, { isError: true, action });
}

const loadDetail = question({
  status: byId("zone-status"),
  calls: () => (state.chosen !== null && state.zones ? [detailCall(state.world, state.chosen)] : []),
  read: askForDetail,
  show(/** @type {Detail[]} */ [detail]) {
    update({ detail, composed: detail.composed ? toZone(detail) : null });
  },
  // The last definition stays under the status line, since its fields may hold typing.
  clear() {},
  explain(error) {
    if (!hasStatus(error, 404)) return undefined;
    chosenIsMissing(error);
    return "";
  },
});

export function startChosen() {
  /** @type {Zone | undefined} */
  let listedAs;
  const listing = () => state.zones?.get(state.chosen ?? "");
  watch(["chosen", "world"], () => {
    listedAs = listing();
    loadDetail();
  });
  watch(["zones"], () => {
    // A composed zone changes with any of its parts.
    const isStale = listing() !== listedAs || !listedAs || listedAs.composed || !state.detail;
    listedAs = listing();
    if (isStale && !isBeingRemoved(state.world, state.chosen ?? "")) loadDetail();
  });
}
