// The tool that moves, adds and removes the chosen zone's vertices.
/** @import { Tool, Vec } from "../types.js" */
/** @import { Vertex } from "./shape.js" */
import { byId } from "./dom.js";
import { save } from "./edits.js";
import { heightUnder } from "./floor.js";
import { notify } from "./notice.js";
import { ink } from "./palette.js";
import { dot, sidesBeyond, stroke, traceLine } from "./pen.js";
import { Shape } from "./shape.js";
import { reachPixels, redrawOverlay, setView, view } from "./stage.js";
import { state, update, watch } from "./state.js";
import { chooseAt } from "./tool-select.js";

/** An edge gets a handle in its middle once it is this long. */
const SPLITTABLE_PIXELS = 26;
/** More handles than this on the screen could not be told apart. */
const MOST_HANDLES = 1000;

/** What the user sees and edits. @type {Shape | null} */
let shape = null;
/** @type {Vertex | null} */
let active = null;
/** The handle that is held. @type {{ vertex: Vertex, hasMoved: boolean } | null} */
let held = null;
let crowded = false;

/** Takes the chosen zone's shape, unless a vertex is being moved. */
function follow() {
  const { detail } = state;
  if (state.tool !== editTool || !detail || detail.composed || detail.definition.mesh) return reset();
  if (held || shape?.base === detail) return;
  const last = shape;
  shape = new Shape(detail);
  if (last && active && last.fingerprint() !== shape.fingerprint()) {
    // The same index may be another vertex now.
    active = null;
    if (detail.revision > last.base.revision)
      notify("Someone else reshaped this zone. Choose the vertex again.");
  }
  showActive();
}

function showActive() {
  update({ vertex: shape && active && { at: shape.at(active), height: shape.heightAt(active) } });
  redrawOverlay();
}

/**
 * The vertices, and the middles of long edges, that are on the screen.
 * @returns {(Vertex & { at: Vec, isMiddle: boolean })[]}
 */
function handles() {
  const edited = shape;
  const found = [];
  crowded = false;
  for (const [ring, points] of edited?.world.entries() ?? []) {
    for (let index = 0; index < points.length; index++) {
      const at = points[index];
      if (!sidesBeyond(view.screenX(at[0]), view.screenY(at[1]), view))
        found.push({ ring, index, at, isMiddle: false });
      crowded = found.length > MOST_HANDLES;
      if (crowded) return [];
      const pixels = view.pixelsBetween(at, points[(index + 1) % points.length]);
      if (edited && !edited.base.link && pixels > SPLITTABLE_PIXELS) {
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
    .filter(({ at }) => view.pixelsBetween(at, point) <= reachPixels())
    .sort((a, b) => view.pixelsBetween(a.at, point) - view.pixelsBetween(b.at, point))[0];

/** @param {Vec} point */
function grab(point) {
  const handle = handleAt(point);
  if (!shape || !handle) return false;
  held = { vertex: handle, hasMoved: false };
  active = handle.isMiddle ? null : handle;
  showActive();
  return true;
}

/** @param {Vec} to */
function drag(to) {
  if (!held || !shape) return;
  // An edge's middle becomes a vertex only once it moves.
  active ??= shape.split(held.vertex);
  shape.move(active, to);
  held.hasMoved = true;
  showActive();
}

function drop() {
  const hasMoved = held?.hasMoved;
  held = null;
  if (!shape || !active || !hasMoved) return follow();
  // A link's end stays on the ground, on the floor that it was on.
  const height = shape.base.link && shape.heightAt(active);
  if (height !== undefined) shape.setHeight(active, heightUnder(shape.at(active), height) ?? height);
  store(shape);
}

/** @param {Shape} edited */
const store = (edited) => save(edited.base, edited.toDefinition());

function reset() {
  shape = active = held = null;
  showActive();
}

/** Puts a held vertex back. */
function letGo() {
  const wasHeld = Boolean(held);
  if (wasHeld) reset();
  follow();
  return wasHeld;
}

function removeActive() {
  if (!shape || !active || held) return;
  if (!shape.remove(active))
    return notify(
      shape.base.link ? "A link needs both of its ends." : "A zone needs at least three vertices.",
    );
  active = null;
  store(shape);
}

/**
 * @param {Vec} at
 * @param {number | undefined} height
 */
export function placeActiveVertex(at, height) {
  if (!shape || !active || held) return;
  if (at !== shape.at(active)) shape.move(active, at);
  if (height !== shape.heightAt(active)) shape.setHeight(active, height);
  store(shape);
}

/**
 * Makes the next or the previous vertex the active one, and brings it under the crosshair.
 * @param {1 | -1} direction
 */
function step(direction) {
  const rings = shape?.world;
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
  showActive();
}

/** @type {Tool} */
export const editTool = {
  hint() {
    if (!state.detail) return "Click the zone to edit.";
    if (state.detail.composed) return "A composed zone has no vertices of its own. Click one of its parts.";
    if (state.detail.link && !held) return "Drag an end, or click one to type its place and its height.";
    if (state.detail.definition.mesh) return "A mesh is edited where it was baked. Import it again.";
    if (held) return "Let go, or press Space, to save. Esc cancels.";
    if (crowded) return "Zoom in to edit: there are too many vertices on the screen.";
    return "Drag a vertex, or an edge's middle to add one. Double-click removes. Keys: [ ] Space Delete.";
  },
  grab,
  drag,
  drop,
  reset: letGo,
  undo: letGo,
  isBusy: () => Boolean(held),
  // From the keyboard, a vertex is lifted with Space, carried by the crosshair, and put down with Space.
  hover: drag,
  click(at) {
    if (held) drop();
    else if (!grab(at)) chooseAt(at);
  },
  doubleClick(at) {
    if (handleAt(at)) removeActive();
  },
  key({ key }) {
    if (key === "]" || key === "[") step(key === "]" ? 1 : -1);
    else if (key === "Delete" || key === "Backspace") removeActive();
    else return key === "Escape" && letGo();
    return true;
  },
  paint(pen) {
    const { accent, paper } = ink();
    const shown = handles();
    if (shape && active && held) {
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

watch(["chosen", "world"], reset);
watch(["detail", "tool"], follow);
byId("vertex-remove").onclick = removeActive;
