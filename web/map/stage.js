// The two canvases and the frames that they are drawn in.
//
// The base canvas holds what is costly and seldom changes. It is drawn off screen, a slice each frame, while the last
// finished picture is moved and stretched to follow the view; so no number of zones holds up a pan or a zoom.
// The overlay holds what follows the pointer or moves, and is drawn whole.
import { byId } from "./dom.js";
import { paintBase } from "./paint-base.js";
import { darkMode } from "./palette.js";
import { state, watch } from "./state.js";
import { View } from "./view.js";

/** How long a frame may spend on the base picture. */
const SLICE_MS = 8;
/** Bounds on a slice's work, in about the cost of one short line. The upper one allows for a GPU, whose time is unseen. */
const SLICE_WORK = { least: 4000, most: 40_000 };

export const surface = byId("surface");
const overlay = byId("overlay", HTMLCanvasElement);
let front = byId("base", HTMLCanvasElement);
let back = /** @type {HTMLCanvasElement} */ (front.cloneNode());

const coarsePointer = matchMedia("(pointer: coarse)");
/** How near a vertex a press must be to count as on it. A finger is less exact than a mouse. */
export const reachPixels = () => (coarsePointer.matches ? 16 : 8);

export let view = new View([40, 25], 8, [surface.clientWidth, surface.clientHeight], true);
let frontView = view;
/** @type {{ view: View, slices: Generator<number> } | null} */
let drawing = null;
let baseStale = true;
let frameRequested = false;
let sliceWork = SLICE_WORK.least;

/** @type {((pen: CanvasRenderingContext2D, now: number) => void)[]} */
export const overlayPainters = [(pen) => state.tool?.paint?.(pen)];

/**
 * Clears a canvas, and sizes it to the view.
 * @param {HTMLCanvasElement} canvas
 */
function freshPen(canvas) {
  const [width, height] = view.size.map((pixels) => Math.max(1, Math.round(pixels * devicePixelRatio)));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

function drawBaseSlice() {
  if (!drawing && baseStale) {
    drawing = { view, slices: paintBase(freshPen(back), view) };
    baseStale = false;
  }
  if (!drawing) return;
  const began = performance.now();
  for (let work = 0; work < sliceWork;) {
    const slice = drawing.slices.next();
    if (slice.done) {
      front.replaceWith(back);
      [front, back, frontView, drawing] = [back, front, drawing.view, null];
      return;
    }
    work += slice.value;
  }
  // A canvas only records its commands until its pixels are needed. Needing them now spreads the real work too.
  overlay.getContext("2d")?.drawImage(back, 0, 0, 1, 1, 0, 0, 1, 1);
  const fitting = sliceWork * Math.min(2, SLICE_MS / (performance.now() - began));
  sliceWork = Math.min(Math.max(fitting, SLICE_WORK.least), SLICE_WORK.most);
}

function alignBase() {
  const [x, y] = frontView === view ? [0, 0] : view.toScreen(frontView.toWorld([0, 0]));
  const across = (view.scale / frontView.scale) * (frontView.size[0] / view.size[0]);
  const down = (view.scaleY / frontView.scaleY) * (frontView.size[1] / view.size[1]);
  front.style.transform = `matrix(${across}, 0, 0, ${down}, ${x}, ${y})`;
}

/** @param {number} now */
function drawFrame(now) {
  frameRequested = false;
  drawBaseSlice();
  alignBase();
  const pen = freshPen(overlay);
  for (const paint of overlayPainters) paint(pen, now);
  const hint = state.tool?.hint() ?? "";
  if (byId("hint").textContent !== hint) byId("hint").textContent = hint;
  const unfinished = drawing !== null || baseStale;
  surface.ariaBusy = String(unfinished);
  if (unfinished) redrawOverlay();
}

export function redrawOverlay() {
  if (!frameRequested) requestAnimationFrame(drawFrame);
  frameRequested = true;
}

function redrawBase() {
  baseStale = true;
  surface.ariaBusy = "true";
  redrawOverlay();
}

/** @param {View} next */
export function setView(next) {
  view = next;
  redrawBase();
}

new ResizeObserver(() => setView(view.with({ size: [surface.clientWidth, surface.clientHeight] }))).observe(
  surface,
);
darkMode.addEventListener("change", redrawBase);
watch(
  [
    "listed",
    "preview",
    "chosen",
    "composed",
    "triangles",
    "samples",
    "pathArea",
    "playAreas",
    "grounds",
    "relief",
  ],
  redrawBase,
);
watch(["tool", "detail", "playing", "floor"], redrawOverlay);
