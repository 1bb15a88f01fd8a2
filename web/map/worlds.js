// The choice of world; starting one, copying one and deleting one.
/** @import { Plane } from "../types.js" */
import { ApiError, ask, hasStatus, nullIfMissing } from "./api.js";
import { setDirection } from "./camera.js";
import { byId, counted, natural, offer } from "./dom.js";
import { forgetHistoryOf } from "./edits.js";
import { runDialog } from "./form-dialog.js";
import { iconButton } from "./icons.js";
import { readId } from "./inputs.js";
import { notify } from "./notice.js";
import { view } from "./stage.js";
import { currentPlane, openWorld, state, storedWorld, update, watch } from "./state.js";
import { reload } from "./sync.js";
import { allSent } from "./writes.js";

const worldSelect = byId("world", HTMLSelectElement);
const name = byId("world-name", HTMLInputElement);
const plane = byId("world-plane", HTMLSelectElement);

const pathOf = (/** @type {string} */ world) => `worlds/${encodeURIComponent(world)}`;

/**
 * @param {"start" | "copy" | "delete"} kind which of the dialog's fields show
 * @param {{ title: string, note: string, button: string }} words
 * @param {(closed: AbortSignal) => Promise<void>} act
 */
function worldDialog(kind, { title, note, button }, act) {
  byId("world-dialog").dataset.kind = kind;
  byId("world-title").textContent = title;
  byId("world-note").textContent = note;
  byId("world-submit").textContent = button;
  byId("world-submit").className = kind === "delete" ? "danger" : "primary";
  name.value = "";
  plane.value = currentPlane();
  const isAboutName = (/** @type {unknown} */ error) =>
    !(error instanceof ApiError) || hasStatus(error, 400, 409);
  runDialog("world", act, (error) => (isAboutName(error) ? name : undefined));
  if (kind === "delete") byId("world-cancel").focus();
}

function unusedName() {
  const world = readId(name.value);
  if (state.worlds.some((other) => other.name === world))
    throw new Error(`There is a world "${world}" already.`);
  return world;
}

function startWorld() {
  const note = "The world is stored with its first zone. All of its zones lie in one plane.";
  worldDialog("start", { title: "New world", note, button: "Start" }, async () => {
    openWorld(unusedName());
    update({ emptyPlane: /** @type {Plane} */ (plane.value) });
  });
}

function copyWorld() {
  const [original, { yUp }] = [state.world, view];
  const note = "The copy starts with the same zones. Later changes to either leave the other alone.";
  /** @type {string | undefined} */
  let sentAs;
  worldDialog("copy", { title: `Copy ${original}`, note, button: "Copy" }, async (closed) => {
    // After a lost reply the name is taken by this very copy, and the call is safe to repeat.
    const copy = name.value.trim() === sentAs ? sentAs : unusedName();
    sentAs = copy;
    await allSent();
    closed.throwIfAborted();
    await ask({ method: "PUT", path: pathOf(copy), json: { copy_of: original } });
    openWorld(copy);
    setDirection(yUp);
  });
}

function deleteWorld() {
  const { world } = state;
  const note = `This deletes ${counted(storedWorld()?.zone_count ?? 0, "zone")}, and cannot be undone.`;
  worldDialog("delete", { title: `Delete ${world}?`, note, button: "Delete world" }, async (closed) => {
    await allSent();
    closed.throwIfAborted();
    update({ chosen: null, detail: null, composed: null });
    await ask({ method: "DELETE", path: pathOf(world) }).catch(nullIfMissing);
    forgetHistoryOf(world);
    openWorld(state.worlds.find((other) => other.name !== world)?.name ?? "default");
    reload();
    notify(`Deleted the world ${world}.`);
  });
}

/** When the open world ends, or that it has. */
function lifeOfWorld() {
  const time = storedWorld()?.expires_at;
  if (!time) return state.fate;
  const end = new Date(time);
  const isToday = end.toDateString() === new Date().toDateString();
  return `Expires at ${isToday ? end.toLocaleTimeString() : end.toLocaleString()}, unless it is renewed.`;
}

export function startWorlds() {
  const copy = iconButton("copy", "Copy this world", copyWorld);
  const remove = iconButton("bin", "Delete this world", deleteWorld);
  byId("world-buttons").append(iconButton("plus", "New world", startWorld), copy, remove);
  function show() {
    const names = new Set([state.world, ...state.worlds.map((world) => world.name)]);
    offer(worldSelect, [...names].sort(natural.compare), state.world);
    copy.disabled = remove.disabled = !storedWorld();
    byId("world-life").textContent = lifeOfWorld();
  }
  watch(["worlds", "world", "fate"], show);
  show();
  worldSelect.onchange = () => openWorld(worldSelect.value);
}
