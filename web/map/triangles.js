// The chosen zone's triangles, when they are switched on.
/** @import { Schemas } from "../types.js" */
import { zoneCall } from "./api.js";
import { byId } from "./dom.js";
import { isShownPoint } from "./floor.js";
import { flatten } from "./plane.js";
import { question } from "./question.js";
import { currentPlane, state, update, watch } from "./state.js";

const shown = byId("triangles", HTMLInputElement);

const load = question({
  status: byId("triangles-result"),
  curl: byId("triangles-curl"),
  calls: () =>
    state.detail && !state.detail.link && shown.checked ? [zoneCall(state.detail.id, "/mesh")] : [],
  show(/** @type {Schemas["Mesh"][]} */ [{ vertices, triangles }]) {
    const isShown = vertices.map(isShownPoint);
    const isTouched = (/** @type {number} */ i) => [0, 1, 2].some((k) => isShown[triangles[i - (i % 3) + k]]);
    const corners = triangles.filter((_, i) => isTouched(i)).map((index) => vertices[index]);
    update({ triangles: flatten(corners, currentPlane()) });
  },
  clear: () => update({ triangles: null }),
});

export function startTriangles() {
  shown.onchange = load;
  watch(["detail", "floor"], load);
}
