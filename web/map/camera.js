// The controls that move the view: zoom, fit, and which way is up.
/** @import { Zone } from "../types.js" */
import { byId } from "./dom.js";
import { iconButton } from "./icons.js";
import { AXES } from "./plane.js";
import { setView, view } from "./stage.js";
import { chosenZone, currentPlane, state, watch } from "./state.js";
import { boxAround, overlap } from "./zone.js";

/** Tiled, Godot and LDtk count y downward. */
const Y_DOWN_SOURCE = /\.(tmx|tmj|tscn|ldtk)$/i;
const ZOOM_STEP = 1.5;
const LEAST_VISIBLE_PIXELS = 32;

export const zoomIn = () => setView(view.zoomed(ZOOM_STEP));
export const zoomOut = () => setView(view.zoomed(1 / ZOOM_STEP));

/** @param {Zone[]} zones */
export function fit(zones) {
  const drawn = zones.filter(({ rings, link }) => rings.length || link);
  if (drawn.length) setView(view.fitted(boxAround(drawn)));
}

/**
 * Fits a zone if it is out of sight or too small to see.
 * @param {Zone} zone
 */
export function bringIntoView(zone) {
  const { box } = zone;
  if (!overlap(box, view.box()) || view.pixelsBetween(box.min, box.max) < LEAST_VISIBLE_PIXELS) fit([zone]);
}

export const fitAll = () => fit(state.preview ?? state.listed);

export function fitChosen() {
  const zone = chosenZone();
  if (zone) fit([zone]);
  else fitAll();
}

const directionKey = () => `zonekeeper.down.${state.world}`;
const flip = iconButton("flip", "Flip the vertical axis", () => setDirection(!view.yUp), { labelled: true });

/**
 * Turns the view, and remembers that for the open world.
 * @param {boolean} yUp
 */
export function setDirection(yUp) {
  localStorage.setItem(directionKey(), String(!yUp));
  showDirection(yUp);
}

/** As the open world was last turned, or else as the editor that its zones came from has it. */
function isUsuallyYUp() {
  const wasDown = localStorage.getItem(directionKey());
  if (wasDown) return wasDown !== "true";
  const zones = [...(state.zones?.values() ?? [])];
  return !zones.some(({ plane, source = "" }) => plane === "xy" && Y_DOWN_SOURCE.test(source));
}

/** @param {boolean} [yUp] */
export function showDirection(yUp = isUsuallyYUp()) {
  if (yUp !== view.yUp) setView(view.with({ yUp }));
  flip.lastChild?.replaceWith(`${AXES[currentPlane()][1]} ${yUp ? "up" : "down"}`);
}

export function startCamera() {
  byId("camera").append(
    iconButton("minus", "Zoom out", zoomOut, { shortcut: "-" }),
    iconButton("plus", "Zoom in", zoomIn, { shortcut: "+" }),
    iconButton("fit", "Fit all zones", fitAll, { shortcut: "Shift+F" }),
    flip,
  );
  showDirection();
  watch(["world"], () => showDirection());
  watch(["worlds", "emptyPlane"], () => showDirection(view.yUp));

  // A world is framed when its first zones arrive, unless they were drawn right here.
  let framed = false;
  watch(["zones"], () => {
    if (!framed && state.zones && !state.tool?.draws && !state.preview) {
      showDirection();
      fit([...state.zones.values()]);
    }
    framed = Boolean(state.zones?.size);
  });
}
