// Shortcuts, and working the map without a pointer: its centre is the cursor.
/** @import { Vec } from "../types.js" */
import { fitAll, fitChosen, zoomIn, zoomOut } from "./camera.js";
import { byId } from "./dom.js";
import { redo, undo } from "./edits.js";
import { stepFloor } from "./floor-choice.js";
import { cancelPreview } from "./importer.js";
import { hoverAt } from "./pointer.js";
import { redrawOverlay, setView, surface, view } from "./stage.js";
import { choose, state, update } from "./state.js";
import { TOOLS, useTool } from "./toolbar.js";

/** Each arrow's direction on the screen. @type {Record<string, Vec | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEP_PIXELS = 40;
const FINE_STEP_PIXELS = 4;

/** @type {Record<string, (() => void) | undefined>} */
const SHORTCUTS = {
  "+": zoomIn,
  "=": zoomIn,
  "-": zoomOut,
  f: fitChosen,
  F: fitAll,
  p: () => update({ playing: !state.playing }),
  PageUp: () => stepFloor(1),
  PageDown: () => stepFloor(-1),
  "/": () => byId("search").focus(),
  Escape: () => (state.tool === TOOLS[0].tool ? choose(null) : useTool(TOOLS[0].tool)),
  ...Object.fromEntries(TOOLS.map(({ tool }, index) => [index + 1, () => useTool(tool)])),
};

/**
 * The keys that need the map to have the focus. Returns whether it used this one.
 * @param {KeyboardEvent} event
 */
function mapKey(event) {
  if (state.tool?.key?.(event)) return true;
  const arrow = ARROWS[event.key];
  if (arrow) {
    const step = event.shiftKey ? FINE_STEP_PIXELS : STEP_PIXELS;
    setView(view.panned([-arrow[0] * step, -arrow[1] * step]));
    hoverAt(view.round(view.centre));
  } else if (event.key === " ") {
    state.tool?.click?.(view.round(view.centre));
  } else {
    return false;
  }
  surface.classList.add("keyboard");
  return true;
}

/**
 * Returns whether it used the key.
 * @param {KeyboardEvent} event
 */
function anyKey(event) {
  const { target, key } = event;
  if (event.altKey || event.defaultPrevented || document.querySelector("dialog[open]")) return false;
  if (key === "Escape" && state.preview) {
    cancelPreview();
    return true;
  }
  if (target instanceof Element && target.closest("input:not([type=checkbox]), select, textarea"))
    return false;
  if (event.ctrlKey || event.metaKey) {
    const action = { z: event.shiftKey ? redo : undo, y: redo }[key.toLowerCase()];
    // A key held down to take back a ring's vertices must not run on into what is saved.
    if (!event.repeat || state.tool?.isBusy?.()) action?.();
    return Boolean(action);
  }
  if ((target === surface || (target === document.body && state.tool?.isBusy?.())) && mapKey(event))
    return true;
  SHORTCUTS[key]?.();
  return Boolean(SHORTCUTS[key]);
}

export function startKeyboard() {
  document.addEventListener("keydown", (event) => {
    if (!anyKey(event)) return;
    event.preventDefault();
    redrawOverlay();
  });
  surface.addEventListener("keyup", ({ key }) => key === "Tab" && surface.classList.add("keyboard"));
}
