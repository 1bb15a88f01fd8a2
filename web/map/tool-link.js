// The tool that draws a link, such as a ladder or a teleporter. The floor may change between its two clicks.
/** @import { Position, Tool, Vec } from "../types.js" */
import { heightInSight } from "./floor.js";
import { createNamed } from "./new-zone.js";
import { notify } from "./notice.js";
import { paintLink } from "./paint-ground.js";
import { ink } from "./palette.js";
import { toPosition } from "./plane.js";
import { view } from "./stage.js";
import { currentPlane } from "./state.js";

/** @type {{ at: Vec, position: Position } | null} */
let start = null;
/** @type {Vec | null} */
let cursor = null;

/** Returns whether there was a start to forget. */
function forget() {
  const hadStart = start !== null;
  start = null;
  return hadStart;
}

/** @type {Tool} */
export const linkTool = {
  hint: () =>
    start ? "Click where it leads. You can choose another floor first." : "Click where the link starts.",
  isBusy: () => start !== null,
  undo: forget,
  reset: forget,
  key: ({ key }) => key === "Escape" && forget(),
  hover(at) {
    cursor = at;
  },
  click(at) {
    const position = toPosition(at, currentPlane(), heightInSight(at));
    cursor = at;
    if (!start) {
      start = { at, position };
    } else if (String(position) === String(start.position)) {
      notify("A link needs two different ends. For a ladder, choose another floor.");
    } else {
      createNamed("New link", { link: { from: start.position, to: position } });
      forget();
    }
  },
  paint(pen) {
    if (start) paintLink(pen, view, [start.at, cursor ?? start.at], { colour: ink().mark });
  },
};
