// What a world without zones shows: three ways to get some.
import { showCurl } from "./curl.js";
import { byId } from "./dom.js";
import { currentPlane, state, watch } from "./state.js";
import { drawTool } from "./tool-draw.js";
import { useTool } from "./toolbar.js";

const EXAMPLE = { id: "pond", tags: ["water"], circle: { center: [40, 25], radius: 20 } };

export function startEmptyState() {
  byId("empty-import").onclick = () => byId("import").click();
  byId("empty-draw").onclick = () => useTool(drawTool);
  watch(["zones", "preview", "tool", "emptyPlane", "fate"], () => {
    byId("empty").hidden =
      state.zones?.size !== 0 || state.preview !== null || Boolean(state.tool?.draws || state.fate);
    const json = currentPlane() === "xy" ? EXAMPLE : { ...EXAMPLE, plane: currentPlane() };
    showCurl(byId("empty-curl"), { path: "zones", query: { world: state.world }, json });
  });
}
