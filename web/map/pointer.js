// The mouse, pen or fingers on the map: panning and zooming, with the rest passed to the tool.
/** @import { Vec } from "../types.js" */
import { byId } from "./dom.js";
import { describePoint } from "./plane.js";
import { redrawOverlay, setView, surface, view } from "./stage.js";
import { currentPlane, state } from "./state.js";

/** A press that moves less than this is a click. */
const CLICK_PIXELS = 4;
const LINE_PIXELS = 30;

/** Where each pointer that is down was last seen. @type {Map<number, Vec>} */
const pressed = new Map();
/** @type {{ grabbed: boolean, moved: boolean }} */
let gesture = { grabbed: false, moved: false };

/**
 * @param {MouseEvent} event
 * @returns {Vec}
 */
function pixelOf(event) {
  const { left, top } = surface.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {MouseEvent} event */
const pointOf = (event) => view.round(view.toWorld(pixelOf(event)));

/**
 * @param {Vec} a
 * @param {Vec} b
 */
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Vec} point */
export function hoverAt(point) {
  byId("cursor").textContent = describePoint(point, currentPlane());
  state.tool?.hover?.(point);
  redrawOverlay();
}

/** @param {PointerEvent} event */
function press(event) {
  if (event.button > 1) return;
  // A field that has the focus saves its text now, before the press can choose something else.
  surface.focus();
  surface.setPointerCapture(event.pointerId);
  surface.classList.remove("keyboard");
  pressed.set(event.pointerId, pixelOf(event));
  if (pressed.size > 1) gesture.moved = true;
  else
    gesture = {
      grabbed: event.button === 0 && Boolean(state.tool?.grab?.(pointOf(event))),
      moved: event.button !== 0,
    };
  redrawOverlay();
}

/** @param {PointerEvent} event */
function move(event) {
  const last = pressed.get(event.pointerId);
  if (!last) return hoverAt(pointOf(event));
  const pixel = pixelOf(event);
  if (!gesture.moved && apart(last, pixel) < CLICK_PIXELS) return;
  gesture.moved = true;
  pressed.set(event.pointerId, pixel);
  const otherFinger = [...pressed].find(([id]) => id !== event.pointerId)?.[1];
  if (otherFinger) {
    setView(
      view.zoomed(apart(pixel, otherFinger) / apart(last, otherFinger) || 1, view.toWorld(otherFinger)),
    );
  } else if (gesture.grabbed) {
    state.tool?.drag?.(pointOf(event));
    hoverAt(pointOf(event));
  } else {
    setView(view.panned([pixel[0] - last[0], pixel[1] - last[1]]));
  }
}

/** @param {PointerEvent} event */
function release(event) {
  if (!pressed.delete(event.pointerId) || pressed.size) return;
  if (event.type === "pointercancel") state.tool?.reset?.();
  else if (gesture.grabbed) state.tool?.drop?.();
  else if (!gesture.moved) state.tool?.click?.(pointOf(event));
  redrawOverlay();
}

/** @param {WheelEvent} event */
function wheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LINE_PIXELS);
  // A pinch on a trackpad arrives as small steps of the wheel with Ctrl.
  setView(view.zoomed(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), view.toWorld(pixelOf(event))));
}

export function startPointer() {
  surface.onpointerdown = press;
  surface.onpointermove = move;
  surface.onpointerup = surface.onpointercancel = release;
  surface.ondblclick = (event) => state.tool?.doubleClick?.(pointOf(event));
  surface.addEventListener("wheel", wheel, { passive: false });
}
