// The chosen zone's triangles, when they are switched on.
/** @import { Named } from "../types.js" */
import { zoneCall } from "./api.js";
import { byId } from "./dom.js";
import { flatten } from "./plane.js";
import { question } from "./question.js";
import { currentPlane, state, update, watch } from "./state.js";

const shown = byId("triangles", HTMLInputElement);

const load = question({
  status: byId("triangles-result"),
  curl: byId("triangles-curl"),
  calls: () => (state.detail && shown.checked ? [zoneCall(state.detail.id, "/mesh")] : []),
  show(/** @type {{ vertices: Named[], triangles: number[] }[]} */ [{ vertices, triangles }]) {
    const corners = triangles.map((index) => vertices[index]);
    update({ triangles: flatten(corners, currentPlane()) });
  },
  clear: () => update({ triangles: null }),
});

export function startTriangles() {
  shown.onchange = load;
  watch(["detail"], load);
}
