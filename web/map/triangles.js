// The chosen zone's triangles, when they are switched on.
/** @import { Named } from "../types.js" */
import { ask, zoneCall } from "./api.js";
import { showCurl } from "./curl.js";
import { byId } from "./dom.js";
import { latest } from "./latest.js";
import { report } from "./notice.js";
import { flatten } from "./plane.js";
import { state, update, watch } from "./state.js";

const shown = byId("triangles", HTMLInputElement);

const load = latest(async () => {
  const { detail } = state;
  if (!detail || !shown.checked) {
    showCurl(byId("triangles-curl"));
    return update({ triangles: null });
  }
  const call = zoneCall(detail.id, "/mesh");
  showCurl(byId("triangles-curl"), call);
  /** @type {{ vertices: Named[], triangles: number[] }} */
  const { vertices, triangles } = await ask(call);
  const corners = triangles.map((index) => vertices[index]);
  if (state.chosen === detail.id) update({ triangles: flatten(corners, detail.plane) });
}, report);

export function startTriangles() {
  shown.onchange = load;
  watch(["detail"], load);
}
