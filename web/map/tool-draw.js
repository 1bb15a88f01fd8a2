// The tools that draw a new zone, and a hole in the chosen one.
/** @import { Tool, Vec } from "../types.js" */
import { byId } from "./dom.js";
import { save } from "./edits.js";
import { withHole } from "./hole.js";
import { createNamed } from "./new-zone.js";
import { report } from "./notice.js";
import { ink } from "./palette.js";
import { dot, stroke, traceLine } from "./pen.js";
import { toPosition } from "./plane.js";
import { overlayPainters, reachPixels, redrawOverlay, surface, view } from "./stage.js";
import { currentPlane, state, watch } from "./state.js";
import { chooseAt } from "./tool-select.js";

/** A ring that is being drawn, and the tool that draws it. @implements {Tool} */
class RingTool {
  /** @type {Vec[]} */
  ring = [];
  /** @type {Vec | null} */
  #cursor = null;
  #store;

  /** @param {(ring: Vec[]) => boolean | Promise<boolean>} store gives whether the ring was taken */
  constructor(store) {
    this.#store = store;
  }

  async finish() {
    const { ring } = this;
    if (ring.length < 3) return;
    // A ring that is refused stays, to be mended or tried again.
    if ((await this.#store([...ring])) && this.ring === ring) this.reset();
    redrawOverlay();
  }

  /** @returns {string} */
  hint() {
    return this.ring.length
      ? "Click the first vertex or press Enter to finish. Backspace takes one back, Esc cancels."
      : "Click to place the first vertex of a new zone.";
  }

  isBusy() {
    return this.ring.length > 0;
  }

  undo() {
    return this.isBusy() && Boolean(this.ring.pop());
  }

  reset() {
    this.ring = [];
  }

  /** @param {Vec} at */
  hover(at) {
    this.#cursor = at;
  }

  /** @param {Vec} at */
  click(at) {
    const ends = [this.ring[0], this.ring.at(-1)];
    this.#cursor = null;
    if (ends.some((end) => end && view.pixelsBetween(end, at) < reachPixels())) this.finish();
    else this.ring.push(at);
  }

  /** @param {KeyboardEvent} event */
  key({ key }) {
    if (!this.ring.length) return false;
    if (key === "Enter") this.finish();
    else if (key === "Backspace") this.undo();
    else if (key === "Escape") this.reset();
    else return false;
    return true;
  }

  /** @param {CanvasRenderingContext2D} pen */
  paint(pen) {
    const { ring } = this;
    if (!ring.length) return;
    traceLine(pen, view, this.#cursor ? [...ring, this.#cursor] : ring);
    pen.fillStyle = `${ink().accent}22`;
    pen.fill();
    stroke(pen, ink().accent, 2);
    ring.forEach((point, i) => dot(pen, view.toScreen(point), i ? 3.5 : 6, ink().accent));
  }
}

class HoleTool extends RingTool {
  hint() {
    if (!state.detail) return "Click the zone to cut a hole in.";
    if (state.detail.composed)
      return "A composed zone has no rings of its own. Draw a zone, and subtract it.";
    if (state.detail.link) return "A link has no rings.";
    if (state.detail.definition.mesh) return "A mesh has no rings of its own. Draw a zone, and subtract it.";
    return this.ring.length ? super.hint() : "Click to place the first vertex of a hole in the chosen zone.";
  }

  /** @param {Vec} at */
  click(at) {
    const { chosen, detail } = state;
    if (chosen === null || detail?.composed || detail?.link || detail?.definition.mesh) chooseAt(at);
    else super.click(at);
  }
}

/** @param {Vec[]} ring */
function cutHole(ring) {
  if (!state.detail) return false;
  try {
    save(state.detail, withHole(state.detail, ring));
    return true;
  } catch (error) {
    report(error);
    return false;
  }
}

/**
 * A zone that is drawn on a floor lies on it, and holds only its heights.
 * @param {Vec[]} ring
 */
function createZone(ring) {
  const { floor } = state;
  const polygon = ring.map((at) => toPosition(at, currentPlane(), floor?.level));
  const [min, max] = [floor?.min, floor?.max].map((end) => (Number.isFinite(end) ? end : undefined));
  return createNamed("New zone", { polygon, height: floor ? { min, max } : undefined });
}

export const drawTool = Object.assign(new RingTool(createZone), { draws: true });
export const holeTool = new HoleTool(cutHole);
watch(["chosen"], () => holeTool.reset());

// Buttons for what Enter, Backspace and Esc do, since a phone has no such keys.
for (const [name, key] of Object.entries({ finish: "Enter", back: "Backspace", cancel: "Escape" })) {
  byId(`drawing-${name}`).onclick = () => {
    surface.focus();
    state.tool?.key?.(new KeyboardEvent("keydown", { key }));
    redrawOverlay();
  };
}
overlayPainters.push(() => {
  const count = state.tool instanceof RingTool ? state.tool.ring.length : 0;
  byId("drawing").hidden = !count;
  byId("drawing-finish", HTMLButtonElement).disabled = count < 3;
});
