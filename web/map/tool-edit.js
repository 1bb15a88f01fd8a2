// The tool that moves, adds and removes the chosen zone's vertices.
/** @import { Tool, Vec } from "../types.js" */
/** @import { Vertex } from "./shape.js" */
import { save } from "./edits.js";
import { notify } from "./notice.js";
import { ink } from "./palette.js";
import { dot, sidesBeyond, stroke, traceLine } from "./pen.js";
import { Shape } from "./shape.js";
import { redrawOverlay, setView, view } from "./stage.js";
import { state, watch } from "./state.js";
import { chooseAt } from "./tool-select.js";

const GRAB_PIXELS = 8;
/** An edge gets a handle in its middle once it is this long. */
const SPLITTABLE_PIXELS = 26;
/** More handles than this on the screen could not be told apart. */
const MOST_HANDLES = 1000;

/** @type {Shape | null} */
let shape = null;
/** @type {Vertex | null} */
let active = null;
/** While a vertex is held, the shape stays on the revision that the edit began on. */
let held = false;
let changed = false;
/** Set from a save until the zone comes back with its new revision, which the next edit needs. */
let saving = false;
let crowded = false;

function currentShape() {
  if (!held && shape?.base !== state.detail) {
    shape = state.detail && new Shape(state.detail);
    if (active && !shape?.world[active.ring]?.[active.index]) active = null;
  }
  return shape;
}

/**
 * The vertices, and the middles of long edges, that are on the screen.
 * @returns {(Vertex & { at: Vec, isMiddle: boolean })[]}
 */
function handles() {
  const edited = currentShape();
  const found = [];
  crowded = false;
  for (const [ring, points] of edited?.world.entries() ?? []) {
    for (let index = 0; index < points.length; index++) {
      const at = points[index];
      if (!sidesBeyond(view.screenX(at[0]), view.screenY(at[1]), view))
        found.push({ ring, index, at, isMiddle: false });
      crowded = found.length > MOST_HANDLES;
      if (crowded) return [];
      if (edited && view.pixelsBetween(at, points[(index + 1) % points.length]) > SPLITTABLE_PIXELS) {
        const middle = edited.middleAfter({ ring, index });
        if (!sidesBeyond(...view.toScreen(middle), view))
          found.push({ ring, index, at: middle, isMiddle: true });
      }
    }
  }
  return found;
}

/** @param {Vec} point */
const handleAt = (point) =>
  handles()
    .filter(({ at }) => view.pixelsBetween(at, point) <= GRAB_PIXELS)
    .sort((a, b) => view.pixelsBetween(a.at, point) - view.pixelsBetween(b.at, point))[0];

/** @param {Vec} point */
function grab(point) {
  const handle = handleAt(point);
  if (!shape || !handle || saving) return false;
  held = true;
  changed = handle.isMiddle;
  active = handle.isMiddle ? shape.split(handle) : handle;
  return true;
}

/** @param {Vec} to */
function drag(to) {
  if (!held || !shape || !active) return;
  shape.move(active, to);
  changed = true;
}

async function drop() {
  const edited = held && changed && shape;
  held = changed = false;
  if (!edited) return;
  saving = true;
  if (!(await save(edited.base.id, edited.base, edited.toDefinition()))) reset();
  redrawOverlay();
}

function reset() {
  shape = active = null;
  held = changed = saving = false;
}

function removeActive() {
  if (!active || saving) return;
  held = changed = Boolean(currentShape()?.remove(active));
  if (!changed) notify("A zone needs at least three vertices.");
  active = null;
  drop();
}

/**
 * Makes the next or the previous vertex the active one, and brings it under the crosshair.
 * @param {1 | -1} direction
 */
function step(direction) {
  const rings = currentShape()?.world;
  if (!rings || held) return;
  let { ring, index } = active
    ? { ring: active.ring, index: active.index + direction }
    : { ring: 0, index: 0 };
  if (!rings[ring][index]) {
    ring = (ring + direction + rings.length) % rings.length;
    index = direction > 0 ? 0 : rings[ring].length - 1;
  }
  active = { ring, index };
  setView(view.with({ centre: rings[ring][index] }));
}

watch(["chosen"], reset);
watch(["detail"], () => (saving = false));

/** @type {Tool} */
export const editTool = {
  hint() {
    if (!state.detail) return "Click the zone to edit.";
    if (saving) return "Saving…";
    if (held) return "Let go, or press Space, to save. Esc cancels.";
    if (crowded) return "Zoom in to edit: there are too many vertices on the screen.";
    return "Drag a vertex, or an edge's middle to add one. Double-click removes. Keys: [ ] step, Space lifts, Delete.";
  },
  grab,
  drag,
  drop,
  reset,
  // From the keyboard, a vertex is lifted with Space, carried by the crosshair, and put down with Space.
  hover: drag,
  click(at) {
    if (held) drop();
    else if (!grab(at) && !saving) chooseAt(at);
  },
  doubleClick(at) {
    if (handleAt(at)) removeActive();
  },
  key({ key }) {
    if (key === "]" || key === "[") step(key === "]" ? 1 : -1);
    else if (key === "Delete" || key === "Backspace") removeActive();
    else if (key === "Escape" && held) reset();
    else return false;
    return true;
  },
  paint(pen) {
    const { accent, paper } = ink();
    const shown = handles();
    if (shape && active && (held || saving)) {
      traceLine(pen, view, [shape.at(active, -1), shape.at(active), shape.at(active, 1)]);
      stroke(pen, ink().mark, 2);
    }
    for (const { at, isMiddle } of shown) {
      if (isMiddle) dot(pen, view.toScreen(at), 2.5, accent);
      else dot(pen, view.toScreen(at), 3.5, paper, accent);
    }
    if (shape && active) dot(pen, view.toScreen(shape.at(active)), 6, ink().mark);
  },
};
